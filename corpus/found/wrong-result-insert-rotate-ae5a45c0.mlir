// RUN: heir-opt --insert-rotate %s
// kind: wrong-result
// pass: insert-rotate
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: wrong-result: poison from tensor.extract
// origin: fuzzer
// id: wrong-result-insert-rotate-ae5a45c0
// why: --insert-rotate miscompiles tensor.extract and tensor.insert: its tensor.extract is undefined
module {
  func.func @f(%arg0: tensor<2xi16>) -> tensor<2xi16> {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %extracted = tensor.extract %arg0[%c0] : tensor<2xi16>
    %0 = arith.addi %extracted, %extracted : i16
    %inserted = tensor.insert %0 into %arg0[%c1] : tensor<2xi16>
    return %inserted : tensor<2xi16>
  }
}
