// RUN: heir-opt --secret-distribute-generic %s
// kind: verifier
// pass: secret-distribute-generic
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: verifier: an op on cleartexts has a secret operand or result
// origin: fuzzer
// id: verifier-secret-distribute-generic-10b14e04
// why: --secret-distribute-generic leaves invalid IR for affine.for: 'arith.addf' op operand #1 must be floating-point-like, but got '!secret.secret<f32>'
module {
  func.func @f(%arg0: !secret.secret<f32>) -> !secret.secret<f32> {
    %0 = secret.generic(%arg0: !secret.secret<f32>) {
    ^body(%input0: f32):
      %1 = affine.for %arg1 = 0 to 1 iter_args(%arg2 = %input0) -> (f32) {
        %2 = arith.addf %arg2, %input0 : f32
        affine.yield %2 : f32
      }
      secret.yield %1 : f32
    } -> !secret.secret<f32>
    return %0 : !secret.secret<f32>
  }
}
