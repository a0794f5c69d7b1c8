// RUN: heir-opt --lower-polynomial-eval %s
// kind: crash
// pass: lower-polynomial-eval
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: crash: SIGSEGV
// origin: fuzzer
// id: crash-lower-polynomial-eval-c9b2531d
// why: --lower-polynomial-eval crashes on polynomial.eval (SIGSEGV)
#ring_f32 = #polynomial.ring<coefficientType = f32>
!poly = !polynomial.polynomial<ring = #ring_f32>
module {
  func.func @f(%arg0: f32) -> f32 {
    %0 = polynomial.eval #polynomial<typed_chebyshev_polynomial <[0.000000e+00]> : !poly>, %arg0 {domain_lower = -5.000000e-01 : f64, domain_upper = 5.000000e-01 : f64} : f32
    return %0 : f32
  }
}
