// RUN: heir-opt --unroll-and-forward %s
// kind: crash
// pass: unroll-and-forward
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: crash: SIGSEGV
// origin: fuzzer
// id: crash-unroll-and-forward-f0efc3b2
// why: --unroll-and-forward crashes on affine.for (SIGSEGV)
module {
  func.func @f(%arg0: i16) -> i16 {
    %0 = affine.for %arg1 = 0 to 1 iter_args(%arg2 = %arg0) -> (i16) {
      affine.yield %arg0 : i16
    }
    return %0 : i16
  }
}
