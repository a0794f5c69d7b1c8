// RUN: heir-opt --arith-to-mod-arith=modulus=257 --mod-arith-to-arith %s
// kind: wrong-result
// pass: mod-arith-to-arith
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: wrong-result: differs
// origin: fuzzer
// id: wrong-result-mod-arith-to-arith-019c1c31
// why: --mod-arith-to-arith miscompiles arith.muli
module {
  func.func @f(%arg0: tensor<2xi16>) -> tensor<2xi16> {
    %cst = arith.constant dense<[1, -2]> : tensor<2xi16>
    %0 = arith.muli %arg0, %cst : tensor<2xi16>
    return %0 : tensor<2xi16>
  }
}
