// RUN: heir-opt --convert-to-ciphertext-semantics=min-slot-count=16 %s
// kind: wrong-result
// pass: convert-to-ciphertext-semantics
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: wrong-result: poison from tensor_ext.unpack
// origin: fuzzer
// id: wrong-result-convert-to-ciphertext-semantics-f97b8946
// why: --convert-to-ciphertext-semantics miscompiles tensor.pad: its tensor_ext.unpack is undefined
#layout = #tensor_ext.layout<"{ [i0] -> [ct, slot] : ct = 0 and (i0 + slot) mod 2 = 0 and 0 <= i0 <= 1 and 0 <= slot <= 15 }">
module {
  func.func @f(%arg0: !secret.secret<tensor<2xf32>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 2>}, tensor_ext.layout = #layout}) -> (!secret.secret<tensor<4xf32>> {tensor_ext.layout = #layout}) {
    %cst = arith.constant 0.000000e+00 : f32
    %0 = secret.generic(%arg0: !secret.secret<tensor<2xf32>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 2>}, tensor_ext.layout = #layout}) {
    ^body(%input0: tensor<2xf32>):
      %padded = tensor.pad %input0 low[0] high[2] {
      ^bb0(%arg1: index):
        tensor.yield %cst : f32
      } {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 4>}, tensor_ext.layout = #layout} : tensor<2xf32> to tensor<4xf32>
      secret.yield %padded : tensor<4xf32>
    } -> (!secret.secret<tensor<4xf32>> {tensor_ext.layout = #layout})
    return %0 : !secret.secret<tensor<4xf32>>
  }
}
