// RUN: heir-opt --polynomial-to-mod-arith %s
// kind: wrong-result
// pass: polynomial-to-mod-arith
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: wrong-result: poison from tensor.extract_slice
// origin: fuzzer
// id: wrong-result-polynomial-to-mod-arith-405a31a1
// why: --polynomial-to-mod-arith miscompiles polynomial.monic_monomial_mul with an ideal other than x^N + 1: its tensor.extract_slice is undefined
!Z7_i32 = !mod_arith.int<7 : i32>
#ring_Z7_i32_-1_x = #polynomial.ring<coefficientType = !Z7_i32, polynomialModulus = <-1 + x>>
!poly = !polynomial.polynomial<ring = #ring_Z7_i32_-1_x>
module {
  func.func @f(%arg0: !poly, %arg1: index) -> !poly {
    %0 = polynomial.monic_monomial_mul %arg0, %arg1 : (!poly, index) -> !poly
    return %0 : !poly
  }
}
