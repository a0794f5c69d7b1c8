// RUN: heir-opt --secret-distribute-generic %s
// kind: crash
// pass: secret-distribute-generic
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.10.1 2026.11.1
// passes-on: 2026.7.1 2026.8.1 2026.9.1
// symptom: crash: SIGSEGV
// origin: fuzzer
// id: crash-secret-distribute-generic-1e37bef1
// why: --secret-distribute-generic crashes on affine.for and scf.while (SIGSEGV)
module {
  func.func @f(%arg0: f32, %arg1: i1) -> f32 {
    %0 = scf.while (%arg2 = %arg0) : (f32) -> f32 {
      scf.condition(%arg1) %arg0 : f32
    } do {
    ^bb0(%arg2: f32):
      %1:2 = affine.for %arg3 = 0 to 2 iter_args(%arg4 = %arg0, %arg5 = %arg0) -> (f32, f32) {
        affine.yield %arg0, %arg4 : f32, f32
      }
      scf.yield %1#0 : f32
    }
    return %0 : f32
  }
}
