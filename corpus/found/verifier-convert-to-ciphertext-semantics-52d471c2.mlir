// RUN: heir-opt --convert-to-ciphertext-semantics=min-slot-count=16 %s
// kind: verifier
// pass: convert-to-ciphertext-semantics
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: verifier: expected N offset values, got N
// origin: fuzzer
// id: verifier-convert-to-ciphertext-semantics-52d471c2
// why: --convert-to-ciphertext-semantics leaves invalid IR for tensor.insert_slice: expected 2 offset values, got 1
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
