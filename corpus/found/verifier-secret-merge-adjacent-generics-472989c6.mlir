// RUN: heir-opt --secret-merge-adjacent-generics %s
// kind: verifier
// pass: secret-merge-adjacent-generics
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: verifier: operand #N does not dominate this use
// origin: fuzzer
// id: verifier-secret-merge-adjacent-generics-472989c6
// why: --secret-merge-adjacent-generics leaves invalid IR for secret.reveal: operand #0 does not dominate this use
module {
  func.func @f(%arg0: !secret.secret<f32>) -> !secret.secret<f32> {
    %0 = secret.generic(%arg0: !secret.secret<f32>) {
    ^body(%input0: f32):
      secret.yield %input0 : f32
    } -> !secret.secret<f32>
    %1 = secret.generic() {
      %2 = secret.reveal %0 : !secret.secret<f32> -> f32
      secret.yield %2 : f32
    } -> !secret.secret<f32>
    return %1 : !secret.secret<f32>
  }
}
