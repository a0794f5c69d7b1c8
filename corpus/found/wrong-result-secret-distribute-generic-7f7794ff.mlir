// RUN: heir-opt --secret-distribute-generic %s
// kind: wrong-result
// pass: secret-distribute-generic
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: wrong-result: differs
// origin: fuzzer
// id: wrong-result-secret-distribute-generic-7f7794ff
// why: --secret-distribute-generic miscompiles affine.for
module {
  func.func @f(%arg0: !secret.secret<i16>, %arg1: !secret.secret<i16>) -> !secret.secret<i16> {
    %0 = secret.generic(%arg0: !secret.secret<i16>, %arg1: !secret.secret<i16>) {
    ^body(%input0: i16, %input1: i16):
      %1:2 = affine.for %arg2 = 0 to 1 iter_args(%arg3 = %input0, %arg4 = %input0) -> (i16, i16) {
        affine.yield %input1, %input1 : i16, i16
      }
      secret.yield %1#0 : i16
    } -> !secret.secret<i16>
    return %0 : !secret.secret<i16>
  }
}
