// RUN: heir-opt --polynomial-to-mod-arith %s
// kind: wrong-result
// pass: polynomial-to-mod-arith
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: wrong-result: differs
// origin: fuzzer
// id: wrong-result-polynomial-to-mod-arith-cf701ea1
// why: --polynomial-to-mod-arith miscompiles polynomial.constant
!Z7_i32 = !mod_arith.int<7 : i32>
#ring_Z7_i32_1_x = #polynomial.ring<coefficientType = !Z7_i32, polynomialModulus = <1 + x>>
!poly = !polynomial.polynomial<ring = #ring_Z7_i32_1_x>
module {
  func.func @helper0() -> !poly {
    %0 = polynomial.constant int<2147483648> : !poly
    return %0 : !poly
  }
}
