// RUN: heir-opt --convert-to-ciphertext-semantics=min-slot-count=16 %s
// kind: rejected
// release: 2026.11.1
// origin: fuzzer
// why: The pass says that it takes only unit strides. The invalid IR that it leaves after that is no finding.
#layout = #tensor_ext.layout<"{ [i0] -> [ct, slot] : ct = 0 and (-i0 + slot) mod 4 = 0 and 0 <= i0 <= 3 and 0 <= slot <= 15 }">
module {
  func.func @f(%arg0: !secret.secret<tensor<4xi16>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 4>}, tensor_ext.layout = #layout}, %arg1: !secret.secret<tensor<8xi16>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 8>}, tensor_ext.layout = #layout}) -> (!secret.secret<tensor<8xi16>> {tensor_ext.layout = #layout}) {
    %0 = secret.generic(%arg0: !secret.secret<tensor<4xi16>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 4>}, tensor_ext.layout = #layout}, %arg1: !secret.secret<tensor<8xi16>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 8>}, tensor_ext.layout = #layout}) {
    ^body(%input0: tensor<4xi16>, %input1: tensor<8xi16>):
      %inserted_slice = tensor.insert_slice %input0 into %input1[0] [4] [2] {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 8>}, tensor_ext.layout = #layout} : tensor<4xi16> into tensor<8xi16>
      secret.yield %inserted_slice : tensor<8xi16>
    } -> (!secret.secret<tensor<8xi16>> {tensor_ext.layout = #layout})
    return %0 : !secret.secret<tensor<8xi16>>
  }
}
