// RUN: heir-opt --convert-polynomial-mul-to-ntt %s
// kind: wrong-result
// pass: convert-polynomial-mul-to-ntt
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: wrong-result: differs
// origin: fuzzer
// id: wrong-result-convert-polynomial-mul-to-ntt-83c12594
// why: --convert-polynomial-mul-to-ntt miscompiles polynomial.mul with an ideal other than x^N + 1
!Z17_i32 = !mod_arith.int<17 : i32>
#ring_Z17_i32_-1_x2 = #polynomial.ring<coefficientType = !Z17_i32, polynomialModulus = <-1 + x**2>>
!poly = !polynomial.polynomial<ring = #ring_Z17_i32_-1_x2>
module {
  func.func @f(%arg0: !poly) -> !poly {
    %0 = polynomial.mul %arg0, %arg0 : !poly
    return %0 : !poly
  }
}
