// RUN: heir-opt --convert-to-ciphertext-semantics=min-slot-count=8 %s
// kind: wrong-result
// pass: convert-to-ciphertext-semantics
// release: 2026.11.1
// fails-on: 2026.10.1 2026.11.1
// symptom: wrong-result: poison from tensor.empty
// origin: fuzzer
// id: wrong-result-convert-to-ciphertext-semantics-d0bd0a3f
// why: --convert-to-ciphertext-semantics miscompiles tensor.insert_slice with a length that is no power of two: its tensor.empty is undefined
#layout = #tensor_ext.layout<"{ [i0, i1, i2] -> [ct, slot] : ct = i0 and (-3i1 - i2 + slot) mod 8 = 0 and 0 <= i0 <= 1 and 0 <= i1 <= 1 and 0 <= i2 <= 2 and 0 <= slot <= 7 }">
#layout1 = #tensor_ext.layout<"{ [i0, i1] -> [ct, slot] : ct = 0 and (-3i0 - i1 + slot) mod 8 = 0 and 0 <= i0 <= 1 and 0 <= i1 <= 7 - 3i0 and i1 <= 2 and 0 <= slot <= 7 }">
module {
  func.func @f(%arg0: !secret.secret<tensor<2x3xf32>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 2, 3>}, tensor_ext.layout = #layout1}) -> (!secret.secret<tensor<2x2x3xf32>> {tensor_ext.layout = #layout}) {
    %0 = secret.generic(%arg0: !secret.secret<tensor<2x3xf32>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 2, 3>}, tensor_ext.layout = #layout1}) {
    ^body(%input0: tensor<2x3xf32>):
      %1 = tensor.empty() : tensor<2x2x3xf32>
      %2 = tensor_ext.assign_layout %1 <layout = #layout> {tensor_ext.layout = #layout} : tensor<2x2x3xf32>
      %inserted_slice = tensor.insert_slice %input0 into %2[1, 0, 0] [1, 2, 3] [1, 1, 1] {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 2, 2, 3>}, tensor_ext.layout = #layout} : tensor<2x3xf32> into tensor<2x2x3xf32>
      secret.yield %inserted_slice : tensor<2x2x3xf32>
    } -> (!secret.secret<tensor<2x2x3xf32>> {tensor_ext.layout = #layout})
    return %0 : !secret.secret<tensor<2x2x3xf32>>
  }
}
