// RUN: heir-opt --forward-insert-slice-to-extract-slice %s
// kind: wrong-result
// pass: forward-insert-slice-to-extract-slice
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: wrong-result: poison from tensor.empty
// origin: fuzzer
// id: wrong-result-forward-insert-slice-to-extract-slice-cdf43b7e
// why: --forward-insert-slice-to-extract-slice miscompiles tensor.extract_slice and tensor.insert_slice: its tensor.empty is undefined
module {
  func.func @f(%arg0: tensor<16xi16>, %arg1: index) -> tensor<4x1x8xi16> {
    %0 = tensor.empty() : tensor<4x1x16xi16>
    %inserted_slice = tensor.insert_slice %arg0 into %0[3, 0, 0] [1, 1, 16] [1, 1, 1] : tensor<16xi16> into tensor<4x1x16xi16>
    %extracted_slice = tensor.extract_slice %inserted_slice[0, 0, %arg1] [4, 1, 8] [1, 1, 1] : tensor<4x1x16xi16> to tensor<4x1x8xi16>
    return %extracted_slice : tensor<4x1x8xi16>
  }
}
