// RUN: heir-opt --convert-to-ciphertext-semantics=min-slot-count=16 %s
// kind: wrong-result
// pass: convert-to-ciphertext-semantics
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: wrong-result: differs
// origin: fuzzer
// id: wrong-result-convert-to-ciphertext-semantics-a4786bbb
// why: --convert-to-ciphertext-semantics miscompiles tensor.extract_slice
#layout = #tensor_ext.layout<"{ [i0, i1] -> [ct, slot] : i0 = 0 and ct = 0 and (slot) mod 8 = 0 and 0 <= i1 <= 7 and 0 <= slot <= 15 }">
#layout1 = #tensor_ext.layout<"{ [i0, i1, i2] -> [ct, slot] : i0 = 0 and i1 = 0 and ct = 0 and (-i2 + slot) mod 8 = 0 and 0 <= i2 <= 7 and 0 <= slot <= 15 }">
module {
  func.func @f(%arg0: !secret.secret<tensor<1x1x8xf32>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 1, 1, 8>}, tensor_ext.layout = #layout1}) -> (!secret.secret<tensor<1x8xf32>> {tensor_ext.layout = #layout}) {
    %0 = secret.generic(%arg0: !secret.secret<tensor<1x1x8xf32>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 1, 1, 8>}, tensor_ext.layout = #layout1}) {
    ^body(%input0: tensor<1x1x8xf32>):
      %extracted_slice = tensor.extract_slice %input0[0, 0, 0] [1, 1, 8] [1, 1, 1] {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 1, 8>}, tensor_ext.layout = #layout} : tensor<1x1x8xf32> to tensor<1x8xf32>
      secret.yield %extracted_slice : tensor<1x8xf32>
    } -> (!secret.secret<tensor<1x8xf32>> {tensor_ext.layout = #layout})
    return %0 : !secret.secret<tensor<1x8xf32>>
  }
}
