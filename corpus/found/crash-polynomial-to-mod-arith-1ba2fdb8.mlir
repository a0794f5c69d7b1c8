// RUN: heir-opt --polynomial-to-mod-arith %s
// kind: crash
// pass: polynomial-to-mod-arith
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: crash: SIGSEGV
// origin: fuzzer
// id: crash-polynomial-to-mod-arith-1ba2fdb8
// why: --polynomial-to-mod-arith crashes on polynomial.mul with plain coefficients (SIGSEGV)
#ring_f32_1_x = #polynomial.ring<coefficientType = f32, polynomialModulus = <1 + x>>
!poly = !polynomial.polynomial<ring = #ring_f32_1_x>
module {
  func.func @helper0(%arg0: !poly) -> !poly {
    %0 = polynomial.mul %arg0, %arg0 : !poly
    return %0 : !poly
  }
}
