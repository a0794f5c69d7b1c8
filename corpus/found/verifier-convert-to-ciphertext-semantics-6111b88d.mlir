// RUN: heir-opt --convert-to-ciphertext-semantics=min-slot-count=16 %s
// kind: verifier
// pass: convert-to-ciphertext-semantics
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: verifier: 'tensor.insert' op failed to verify that scalar type matches element type of dest
// origin: fuzzer
// id: verifier-convert-to-ciphertext-semantics-6111b88d
// why: --convert-to-ciphertext-semantics leaves invalid IR for tensor.insert with a length that is no power of two: 'tensor.insert' op failed to verify that scalar type matches element type of dest
#layout = #tensor_ext.layout<"{ [i0] -> [ct, slot] : ct = 0 and (-i0 + slot) mod 4 = 0 and 0 <= i0 <= 2 and 0 <= slot <= 15 }">
#layout1 = #tensor_ext.layout<"{ [] -> [ct, slot] : 0 <= ct <= 0 and 0 <= slot <= 15 }">
module {
  func.func @f(%arg0: !secret.secret<i8> {tensor_ext.layout = #layout1}, %arg1: !secret.secret<tensor<3xi8>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 3>}, tensor_ext.layout = #layout}, %arg2: index) -> (!secret.secret<tensor<3xi8>> {tensor_ext.layout = #layout}) {
    %0 = secret.generic(%arg0: !secret.secret<i8> {tensor_ext.layout = #layout1}, %arg1: !secret.secret<tensor<3xi8>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 3>}, tensor_ext.layout = #layout}) {
    ^body(%input0: i8, %input1: tensor<3xi8>):
      %inserted = tensor.insert %input0 into %input1[%arg2] {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 3>}, tensor_ext.layout = #layout} : tensor<3xi8>
      secret.yield %inserted : tensor<3xi8>
    } -> (!secret.secret<tensor<3xi8>> {tensor_ext.layout = #layout})
    return %0 : !secret.secret<tensor<3xi8>>
  }
}
