// RUN: heir-opt --convert-polynomial-mul-to-ntt %s
// kind: wrong-result
// pass: convert-polynomial-mul-to-ntt
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: wrong-result: differs
// origin: fuzzer
// id: wrong-result-convert-polynomial-mul-to-ntt-c784e9d5
// why: --convert-polynomial-mul-to-ntt miscompiles polynomial.to_tensor with evaluation form
!Z17_i32 = !mod_arith.int<17 : i32>
#ring_Z17_i32_1_x2 = #polynomial.ring<coefficientType = !Z17_i32, polynomialModulus = <1 + x**2>>
!poly = !polynomial.polynomial<ring = #ring_Z17_i32_1_x2, form = eval>
module {
  func.func @f(%arg0: !poly) -> tensor<2x!Z17_i32> {
    %0 = polynomial.to_tensor %arg0 : !poly -> tensor<2x!Z17_i32>
    return %0 : tensor<2x!Z17_i32>
  }
}
