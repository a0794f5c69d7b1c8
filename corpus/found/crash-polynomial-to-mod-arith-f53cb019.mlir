// RUN: heir-opt --polynomial-to-mod-arith %s
// kind: crash
// pass: polynomial-to-mod-arith
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: crash: SIGSEGV
// origin: fuzzer
// id: crash-polynomial-to-mod-arith-f53cb019
// why: --polynomial-to-mod-arith crashes on polynomial.from_tensor with plain coefficients (SIGSEGV)
#ring_f32_1_x2 = #polynomial.ring<coefficientType = f32, polynomialModulus = <1 + x**2>>
!poly = !polynomial.polynomial<ring = #ring_f32_1_x2>
module {
  func.func @f(%arg0: tensor<1xf32>) -> !poly {
    %0 = polynomial.from_tensor %arg0 : tensor<1xf32> -> !poly
    return %0 : !poly
  }
}
