// RUN: heir-opt --convert-to-ciphertext-semantics=min-slot-count=16 %s
// kind: wrong-result
// pass: convert-to-ciphertext-semantics
// release: 2026.11.1
// fails-on: 2026.10.1 2026.11.1
// symptom: wrong-result: poison from tensor_ext.unpack
// origin: fuzzer
// id: wrong-result-convert-to-ciphertext-semantics-49e4a9cc
// why: --convert-to-ciphertext-semantics miscompiles tensor.insert_slice with a length that is no power of two: its tensor_ext.unpack is undefined
#layout = #tensor_ext.layout<"{ [i0, i1] -> [ct, slot] : ct = 0 and (-3i0 - i1 + slot) mod 16 = 0 and 0 <= i0 <= 2 and 0 <= i1 <= 2 and 0 <= slot <= 15 }">
#layout1 = #tensor_ext.layout<"{ [i0, i1] -> [ct, slot] : ct = 0 and (-3i0 - i1 + slot) mod 16 = 0 and 0 <= i0 <= 2 and 0 <= i1 <= 15 - 3i0 and i1 <= 2 and 0 <= slot <= 15 }">
#layout2 = #tensor_ext.layout<"{ [i0, i1] -> [ct, slot] : (-5i0 - i1 + slot + 16*floor((5i0 + i1)/16)) mod 32 = 0 and 0 <= i0 <= 5 and 0 <= i1 <= 4 and 0 <= ct <= 1 and -15 + 5i0 + i1 <= 16ct <= 5i0 + i1 and 0 <= slot <= 15 }">
module {
  func.func @f(%arg0: !secret.secret<tensor<3x3xi16>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 3, 3>}, tensor_ext.layout = #layout1}, %arg1: !secret.secret<tensor<6x5xi16>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 6, 5>}, tensor_ext.layout = #layout2}) -> (!secret.secret<tensor<6x5xi16>> {tensor_ext.layout = #layout}) {
    %0 = secret.generic(%arg0: !secret.secret<tensor<3x3xi16>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 3, 3>}, tensor_ext.layout = #layout1}, %arg1: !secret.secret<tensor<6x5xi16>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 6, 5>}, tensor_ext.layout = #layout2}) {
    ^body(%input0: tensor<3x3xi16>, %input1: tensor<6x5xi16>):
      %1 = tensor_ext.convert_layout %input1 <from_layout = #layout2, to_layout = #layout> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 6, 5>}, tensor_ext.layout = #layout} : tensor<6x5xi16>
      %inserted_slice = tensor.insert_slice %input0 into %1[3, 2] [3, 3] [1, 1] {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 6, 5>}, tensor_ext.layout = #layout} : tensor<3x3xi16> into tensor<6x5xi16>
      secret.yield %inserted_slice : tensor<6x5xi16>
    } -> (!secret.secret<tensor<6x5xi16>> {tensor_ext.layout = #layout})
    return %0 : !secret.secret<tensor<6x5xi16>>
  }
}
