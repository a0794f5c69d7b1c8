// RUN: heir-opt --insert-rotate %s
// kind: wrong-result
// pass: insert-rotate
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: wrong-result: differs
// origin: fuzzer
// id: wrong-result-insert-rotate-748397a3
// why: --insert-rotate miscompiles tensor.extract with a length that is no power of two
module {
  func.func @f(%arg0: tensor<3xi16>) -> i16 {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %extracted = tensor.extract %arg0[%c0] : tensor<3xi16>
    %extracted_0 = tensor.extract %arg0[%c1] : tensor<3xi16>
    %0 = arith.addi %extracted, %extracted : i16
    %1 = arith.addi %0, %extracted_0 : i16
    return %1 : i16
  }
}
