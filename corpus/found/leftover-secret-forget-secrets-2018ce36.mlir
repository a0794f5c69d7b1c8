// RUN: heir-opt --secret-forget-secrets %s
// kind: leftover
// pass: secret-forget-secrets
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: leftover: a secret type is left at control flow
// origin: fuzzer
// id: leftover-secret-forget-secrets-2018ce36
// why: --secret-forget-secrets does not fully convert scf.if: a secret type is left at scf.if
module {
  func.func @f(%arg0: i1, %arg1: !secret.secret<i8>) -> !secret.secret<i8> {
    %0 = scf.if %arg0 -> (!secret.secret<i8>) {
      scf.yield %arg1 : !secret.secret<i8>
    } else {
      scf.yield %arg1 : !secret.secret<i8>
    }
    return %0 : !secret.secret<i8>
  }
}
