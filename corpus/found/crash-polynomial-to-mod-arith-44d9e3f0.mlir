// RUN: heir-opt --polynomial-to-mod-arith %s
// kind: crash
// pass: polynomial-to-mod-arith
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: crash: LLVM ERROR: Failed to infer result type(s):
// origin: fuzzer
// id: crash-polynomial-to-mod-arith-44d9e3f0
// why: --polynomial-to-mod-arith crashes on polynomial.monomial with plain coefficients (LLVM ERROR: Failed to infer result type(s):)
#ring_f32_1_x = #polynomial.ring<coefficientType = f32, polynomialModulus = <1 + x>>
!poly = !polynomial.polynomial<ring = #ring_f32_1_x>
module {
  func.func @f(%arg0: f32, %arg1: index) -> !poly {
    %0 = polynomial.monomial %arg0, %arg1 : (f32, index) -> !poly
    return %0 : !poly
  }
}
