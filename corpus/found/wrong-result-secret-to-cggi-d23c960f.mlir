// RUN: heir-opt --secret-to-cggi %s
// kind: wrong-result
// pass: secret-to-cggi
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: wrong-result: differs
// origin: fuzzer
// id: wrong-result-secret-to-cggi-d23c960f
// why: --secret-to-cggi miscompiles secret.conceal
module {
  func.func @f(%arg0: tensor<2xi4>) -> !secret.secret<tensor<2xi4>> {
    %0 = secret.conceal %arg0 : tensor<2xi4> -> !secret.secret<tensor<2xi4>>
    return %0 : !secret.secret<tensor<2xi4>>
  }
}
