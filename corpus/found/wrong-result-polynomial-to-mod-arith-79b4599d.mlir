// RUN: heir-opt --polynomial-to-mod-arith %s
// kind: wrong-result
// pass: polynomial-to-mod-arith
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: wrong-result: diverges
// origin: fuzzer
// id: wrong-result-polynomial-to-mod-arith-79b4599d
// why: --polynomial-to-mod-arith turns polynomial.mul with an ideal other than x^N + 1 into code that never ends
!Z7_i32 = !mod_arith.int<7 : i32>
#ring_Z7_i32_-1x_-1x2 = #polynomial.ring<coefficientType = !Z7_i32, polynomialModulus = <-1x + -1x**2>>
!poly = !polynomial.polynomial<ring = #ring_Z7_i32_-1x_-1x2>
module {
  func.func @f(%arg0: !poly) -> !poly {
    %0 = polynomial.mul %arg0, %arg0 : !poly
    return %0 : !poly
  }
}
