// RUN: heir-opt --convert-to-ciphertext-semantics=min-slot-count=32 %s
// kind: crash
// pass: convert-to-ciphertext-semantics
// release: 2026.11.1
// fails-on: 2026.10.1 2026.11.1
// symptom: crash: SIGSEGV
// origin: fuzzer
// id: crash-convert-to-ciphertext-semantics-e236a6dc
// why: --convert-to-ciphertext-semantics crashes on tensor.extract_slice and tensor.insert_slice with a length that is no power of two (SIGSEGV)
#layout = #tensor_ext.layout<"{ [i0] -> [ct, slot] : ct = 0 and (-i0 + slot) mod 8 = 0 and 0 <= i0 <= 6 and 0 <= slot <= 31 }">
#layout1 = #tensor_ext.layout<"{ [i0] -> [ct, slot] : i0 = 0 and ct = 0 and 0 <= slot <= 31 }">
#layout2 = #tensor_ext.layout<"{ [i0] -> [ct, slot] : ct = 0 and (-i0 + slot) mod 8 = 0 and 0 <= i0 <= 7 and 0 <= slot <= 31 }">
#layout3 = #tensor_ext.layout<"{ [i0] -> [ct, slot] : ct = i0 and 0 <= i0 <= 7 and 0 <= slot <= 31 }">
module {
  func.func @f(%arg0: !secret.secret<tensor<1xi16>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 1>}, tensor_ext.layout = #layout1}, %arg1: !secret.secret<tensor<8xi16>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 8>}, tensor_ext.layout = #layout2}) -> (!secret.secret<tensor<8xi16>> {tensor_ext.layout = #layout}) {
    %0 = tensor.empty() : tensor<8xi16>
    %1 = secret.generic(%arg0: !secret.secret<tensor<1xi16>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 1>}, tensor_ext.layout = #layout1}, %arg1: !secret.secret<tensor<8xi16>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 8>}, tensor_ext.layout = #layout2}) {
    ^body(%input0: tensor<1xi16>, %input1: tensor<8xi16>):
      %extracted_slice = tensor.extract_slice %input1[0] [7] [1] {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 7>}, tensor_ext.layout = #layout} : tensor<8xi16> to tensor<7xi16>
      %2 = tensor_ext.assign_layout %0 <layout = #layout3> {tensor_ext.layout = #layout3} : tensor<8xi16>
      %inserted_slice = tensor.insert_slice %input0 into %2[0] [1] [1] {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 8>}, tensor_ext.layout = #layout3} : tensor<1xi16> into tensor<8xi16>
      %3 = tensor_ext.convert_layout %inserted_slice <from_layout = #layout3, to_layout = #layout> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 8>}, tensor_ext.layout = #layout} : tensor<8xi16>
      %inserted_slice_0 = tensor.insert_slice %extracted_slice into %3[1] [7] [1] {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 8>}, tensor_ext.layout = #layout} : tensor<7xi16> into tensor<8xi16>
      secret.yield %inserted_slice_0 : tensor<8xi16>
    } -> (!secret.secret<tensor<8xi16>> {tensor_ext.layout = #layout})
    return %1 : !secret.secret<tensor<8xi16>>
  }
}
