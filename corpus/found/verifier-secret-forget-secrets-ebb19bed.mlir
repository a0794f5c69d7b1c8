// RUN: heir-opt --secret-forget-secrets %s
// kind: verifier
// pass: secret-forget-secrets
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: verifier: 'affine.for' op along control flow edge from parent to Region #N: successor operand type #N T should match successor input type #N T
// origin: fuzzer
// id: verifier-secret-forget-secrets-ebb19bed
// why: --secret-forget-secrets leaves invalid IR for affine.for and secret.cast: 'affine.for' op along control flow edge from parent to Region #0: successor operand type...
module {
  func.func @f(%arg0: !secret.secret<i16>) -> !secret.secret<tensor<i16>> {
    %0 = secret.cast %arg0 : !secret.secret<i16> to !secret.secret<tensor<i16>>
    %1 = affine.for %arg1 = 0 to 1 iter_args(%arg2 = %0) -> (!secret.secret<tensor<i16>>) {
      %2 = secret.generic(%arg2: !secret.secret<tensor<i16>>) {
      ^body(%input0: tensor<i16>):
        secret.yield %input0 : tensor<i16>
      } -> !secret.secret<tensor<i16>>
      affine.yield %2 : !secret.secret<tensor<i16>>
    }
    return %1 : !secret.secret<tensor<i16>>
  }
}
