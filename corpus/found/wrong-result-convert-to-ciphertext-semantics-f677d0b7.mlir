// RUN: heir-opt --convert-to-ciphertext-semantics=min-slot-count=16 %s
// kind: wrong-result
// pass: convert-to-ciphertext-semantics
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: wrong-result: differs
// origin: fuzzer
// id: wrong-result-convert-to-ciphertext-semantics-f677d0b7
// why: --convert-to-ciphertext-semantics miscompiles affine.for and tensor.extract_slice
#layout = #tensor_ext.layout<"{ [i0] -> [ct, slot] : ct = 0 and (-i0 + slot) mod 4 = 0 and 0 <= i0 <= 3 and 0 <= slot <= 15 }">
#layout1 = #tensor_ext.layout<"{ [i0, i1] -> [ct, slot] : ct = 0 and (-2i0 - i1 + slot) mod 8 = 0 and 0 <= i0 <= 3 and 0 <= i1 <= 1 and 0 <= slot <= 15 }">
#layout2 = #tensor_ext.layout<"{ [i0] -> [ct, slot] : ct = 0 and (-2i0 + slot) mod 8 = 0 and 0 <= i0 <= 3 and 0 <= slot <= 15 }">
module {
  func.func @f(%arg0: !secret.secret<tensor<4xf32>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 4>}, tensor_ext.layout = #layout}, %arg1: !secret.secret<tensor<4x2xf32>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 4, 2>}, tensor_ext.layout = #layout1}) -> (!secret.secret<tensor<4xf32>> {tensor_ext.layout = #layout}) {
    %0 = secret.generic(%arg0: !secret.secret<tensor<4xf32>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 4>}, tensor_ext.layout = #layout}, %arg1: !secret.secret<tensor<4x2xf32>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 4, 2>}, tensor_ext.layout = #layout1}) {
    ^body(%input0: tensor<4xf32>, %input1: tensor<4x2xf32>):
      %1 = affine.for %arg2 = 0 to 1 iter_args(%arg3 = %input0) -> (tensor<4xf32>) {
        %extracted_slice = tensor.extract_slice %input1[0, 0] [4, 1] [1, 1] {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 4>}, tensor_ext.layout = #layout2} : tensor<4x2xf32> to tensor<4xf32>
        affine.yield {tensor_ext.layout = []} %extracted_slice : tensor<4xf32>
      } {__argattrs = [{tensor_ext.layout = #layout}], __resattrs = [{heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 4>}}], tensor_ext.layout = #layout}
      secret.yield %1 : tensor<4xf32>
    } -> (!secret.secret<tensor<4xf32>> {tensor_ext.layout = #layout})
    return %0 : !secret.secret<tensor<4xf32>>
  }
}
