// RUN: heir-opt --secret-forget-secrets %s
// kind: wrong-result
// pass: secret-forget-secrets
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: wrong-result: differs
// origin: fuzzer
// id: wrong-result-secret-forget-secrets-2185121a
// why: --secret-forget-secrets miscompiles secret.cast
module {
  func.func @f(%arg0: !secret.secret<tensor<8xi1>>) -> !secret.secret<i8> {
    %0 = secret.cast %arg0 : !secret.secret<tensor<8xi1>> to !secret.secret<i8>
    return %0 : !secret.secret<i8>
  }
}
