// RUN: heir-opt --extract-loop-body=min-loop-size=2 %s
// kind: crash
// pass: extract-loop-body
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: crash: SIGSEGV
// origin: fuzzer
// id: crash-extract-loop-body-3a74ed02
// why: --extract-loop-body crashes on affine.for (SIGSEGV)
module {
  func.func @f(%arg0: i16) -> i16 {
    %0 = affine.for %arg1 = 0 to 2 iter_args(%arg2 = %arg0) -> (i16) {
      %1 = arith.addi %arg0, %arg0 : i16
      affine.yield %1 : i16
    }
    return %0 : i16
  }
}
