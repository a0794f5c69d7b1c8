// RUN: heir-opt --convert-polynomial-mul-to-ntt %s
// kind: verifier
// pass: convert-polynomial-mul-to-ntt
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: verifier: 'polynomial.ntt' op expected input with isCoeffForm=coeff
// origin: fuzzer
// id: verifier-convert-polynomial-mul-to-ntt-a6413224
// why: --convert-polynomial-mul-to-ntt leaves invalid IR for polynomial.from_tensor and polynomial.mul with evaluation form: 'polynomial.ntt' op expected input with isCoeffForm=coeff
!Z7_i32 = !mod_arith.int<7 : i32>
#ring_Z7_i32_1_x = #polynomial.ring<coefficientType = !Z7_i32, polynomialModulus = <1 + x>>
!poly = !polynomial.polynomial<ring = #ring_Z7_i32_1_x, form = eval>
module {
  func.func @f(%arg0: !poly, %arg1: tensor<1x!Z7_i32>) -> !poly {
    %0 = polynomial.from_tensor %arg1 : tensor<1x!Z7_i32> -> !poly
    %1 = polynomial.mul %arg0, %0 : !poly
    return %1 : !poly
  }
}
