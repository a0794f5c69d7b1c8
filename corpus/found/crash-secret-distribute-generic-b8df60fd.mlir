// RUN: heir-opt --secret-distribute-generic %s
// kind: crash
// pass: secret-distribute-generic
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: crash: SIGSEGV
// origin: fuzzer
// id: crash-secret-distribute-generic-b8df60fd
// why: --secret-distribute-generic crashes on affine.for (SIGSEGV)
module {
  func.func @f(%arg0: !secret.secret<i16>) -> !secret.secret<i16> {
    %0 = secret.generic(%arg0: !secret.secret<i16>) {
    ^body(%input0: i16):
      %1 = affine.for %arg1 = 0 to 1 iter_args(%arg2 = %input0) -> (i16) {
        affine.yield %input0 : i16
      }
      secret.yield %1 : i16
    } -> !secret.secret<i16>
    return %0 : !secret.secret<i16>
  }
}
