// RUN: heir-opt --secret-forget-secrets --canonicalize %s
// kind: leftover
// pass: secret-forget-secrets
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: leftover: a secret type is left
// origin: fuzzer
// id: leftover-secret-forget-secrets-abdcb5fd
// why: --secret-forget-secrets does not fully convert scf.if: a secret type is left
module {
  func.func @f(%arg0: !secret.secret<i16>, %arg1: i1) -> !secret.secret<i16> {
    %0 = scf.if %arg1 -> (!secret.secret<i16>) {
      scf.yield %arg0 : !secret.secret<i16>
    } else {
      scf.yield %arg0 : !secret.secret<i16>
    }
    return %0 : !secret.secret<i16>
  }
}
