// RUN: heir-opt --convert-secret-for-to-static-for %s
// kind: wrong-result
// pass: convert-secret-for-to-static-for
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: wrong-result: differs
// origin: fuzzer
// id: wrong-result-convert-secret-for-to-static-for-91217fe7
// why: --convert-secret-for-to-static-for miscompiles scf.for
module {
  func.func @f(%arg0: !secret.secret<index>, %arg1: i16, %arg2: i16) -> !secret.secret<i16> {
    %c2 = arith.constant 2 : index
    %0 = secret.generic(%arg0: !secret.secret<index>) {
    ^body(%input0: index):
      %1 = scf.for %arg3 = %input0 to %c2 step %c2 iter_args(%arg4 = %arg1) -> (i16) {
        scf.yield %arg2 : i16
      } {lower = 0 : i64}
      secret.yield %1 : i16
    } -> !secret.secret<i16>
    return %0 : !secret.secret<i16>
  }
}
