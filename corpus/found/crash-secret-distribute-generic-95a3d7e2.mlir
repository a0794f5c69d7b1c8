// RUN: heir-opt --secret-distribute-generic %s
// kind: crash
// pass: secret-distribute-generic
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.11.1
// passes-on: 2026.10.1
// symptom: crash: SIGSEGV
// origin: fuzzer
// id: crash-secret-distribute-generic-95a3d7e2
// why: --secret-distribute-generic crashes on affine.for and scf.while (SIGSEGV)
module {
  func.func @f(%arg0: f32, %arg1: i16) -> f32 {
    %0 = affine.for %arg2 = 0 to 1 iter_args(%arg3 = %arg0) -> (f32) {
      %1 = arith.addi %arg1, %arg1 : i16
      %2 = scf.while (%arg4 = %arg0) : (f32) -> f32 {
        %3 = arith.cmpi sgt, %1, %arg1 : i16
        scf.condition(%3) %arg0 : f32
      } do {
      ^bb0(%arg4: f32):
        scf.yield %arg0 : f32
      }
      affine.yield %2 : f32
    }
    return %0 : f32
  }
}
