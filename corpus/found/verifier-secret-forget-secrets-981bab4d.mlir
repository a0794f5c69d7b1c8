// RUN: heir-opt --secret-forget-secrets %s
// kind: verifier
// pass: secret-forget-secrets
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: verifier: 'affine.yield' op types mismatch between yield op and its parent
// origin: fuzzer
// id: verifier-secret-forget-secrets-981bab4d
// why: --secret-forget-secrets leaves invalid IR for affine.for and secret.cast: 'affine.yield' op types mismatch between yield op and its parent
module {
  func.func @f(%arg0: !secret.secret<tensor<1xi16>>, %arg1: !secret.secret<i16>) -> !secret.secret<tensor<1xi16>> {
    %0 = affine.for %arg2 = 0 to 1 iter_args(%arg3 = %arg0) -> (!secret.secret<tensor<1xi16>>) {
      %1 = secret.cast %arg1 : !secret.secret<i16> to !secret.secret<tensor<1xi16>>
      affine.yield %1 : !secret.secret<tensor<1xi16>>
    }
    return %0 : !secret.secret<tensor<1xi16>>
  }
}
