// RUN: heir-opt --secret-generic-absorb-constants %s
// kind: verifier
// pass: secret-generic-absorb-constants
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: verifier: operand #N does not dominate this use
// origin: fuzzer
// id: verifier-secret-generic-absorb-constants-ec00be83
// why: --secret-generic-absorb-constants leaves invalid IR for tensor.extract: operand #1 does not dominate this use
module {
  func.func @f(%arg0: index) -> (!secret.secret<f32>, tensor<1xf32>) {
    %cst = arith.constant dense<0.000000e+00> : tensor<1xf32>
    %0 = secret.generic() {
      %extracted = tensor.extract %cst[%arg0] : tensor<1xf32>
      secret.yield %extracted : f32
    } -> !secret.secret<f32>
    return %0, %cst : !secret.secret<f32>, tensor<1xf32>
  }
}
