// RUN: heir-opt --canonicalize %s
// kind: wrong-result
// pass: canonicalize
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: wrong-result: differs
// origin: fuzzer
// id: wrong-result-canonicalize-48b2550b
// why: --canonicalize miscompiles tensor_ext.rotate
module {
  func.func @f() -> tensor<2x2xi16> {
    %cst = arith.constant dense<[[0, 1], [2, 3]]> : tensor<2x2xi16>
    %c1 = arith.constant 1 : index
    %0 = tensor_ext.rotate %cst, %c1 : tensor<2x2xi16>, index
    return %0 : tensor<2x2xi16>
  }
}
