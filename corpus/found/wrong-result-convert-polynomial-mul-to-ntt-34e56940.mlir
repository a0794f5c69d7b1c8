// RUN: heir-opt --convert-polynomial-mul-to-ntt %s
// kind: wrong-result
// pass: convert-polynomial-mul-to-ntt
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: wrong-result: poison from polynomial.constant
// origin: fuzzer
// id: wrong-result-convert-polynomial-mul-to-ntt-34e56940
// why: --convert-polynomial-mul-to-ntt miscompiles polynomial.constant: its polynomial.constant is undefined
!Z7_i32 = !mod_arith.int<7 : i32>
#ring_Z7_i32_1_x = #polynomial.ring<coefficientType = !Z7_i32, polynomialModulus = <1 + x>>
!poly = !polynomial.polynomial<ring = #ring_Z7_i32_1_x>
module {
  func.func @f() -> !poly {
    %0 = polynomial.constant int<x**2> : !poly
    return %0 : !poly
  }
}
