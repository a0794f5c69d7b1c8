// RUN: heir-opt --secret-forget-secrets %s
// kind: verifier
// pass: secret-forget-secrets
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: verifier: 'arith.extension' op operand type T and result type T are cast incompatible
// origin: fuzzer
// id: verifier-secret-forget-secrets-a137ed52
// why: --secret-forget-secrets leaves invalid IR for secret.cast: 'arith.extsi' op operand type 'i1' and result type 'i1' are cast incompatible
module {
  func.func @f(%arg0: !secret.secret<tensor<1xi1>>) -> !secret.secret<i1> {
    %0 = secret.cast %arg0 : !secret.secret<tensor<1xi1>> to !secret.secret<i1>
    return %0 : !secret.secret<i1>
  }
}
