// RUN: heir-opt --secret-forget-secrets %s
// kind: crash
// pass: secret-forget-secrets
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: crash: SIGSEGV
// origin: fuzzer
// id: crash-secret-forget-secrets-9a895f91
// why: --secret-forget-secrets crashes on secret.cast (SIGSEGV)
module {
  func.func @f(%arg0: !secret.secret<i16>) -> !secret.secret<tensor<1xi8>> {
    %0 = secret.cast %arg0 : !secret.secret<i16> to !secret.secret<tensor<1xi8>>
    return %0 : !secret.secret<tensor<1xi8>>
  }
}
