// RUN: heir-opt --convert-to-ciphertext-semantics=min-slot-count=32 %s
// kind: verifier
// pass: convert-to-ciphertext-semantics
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: verifier: 'linalg.broadcast' op input rank plus added dimensions does not match init rank. input rank: N, dimensions size: N, init rank: N
// origin: fuzzer
// id: verifier-convert-to-ciphertext-semantics-649e2d57
// why: --convert-to-ciphertext-semantics leaves invalid IR for linalg.broadcast: 'linalg.broadcast' op input rank plus added dimensions does not match init rank. input...
#layout = #tensor_ext.layout<"{ [i0, i1] -> [ct, slot] : i0 = 0 and i1 = 0 and ct = 0 and 0 <= slot <= 31 }">
#layout1 = #tensor_ext.layout<"{ [i0] -> [ct, slot] : i0 = 0 and ct = 0 and 0 <= slot <= 31 }">
module {
  func.func @f(%arg0: !secret.secret<tensor<1xf32>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 1>}, tensor_ext.layout = #layout1}, %arg1: !secret.secret<tensor<1x1xf32>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 1, 1>}, tensor_ext.layout = #layout}) -> (!secret.secret<tensor<1x1xf32>> {tensor_ext.layout = #layout}) {
    %0 = secret.generic(%arg0: !secret.secret<tensor<1xf32>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 1>}, tensor_ext.layout = #layout1}, %arg1: !secret.secret<tensor<1x1xf32>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 1, 1>}, tensor_ext.layout = #layout}) {
    ^body(%input0: tensor<1xf32>, %input1: tensor<1x1xf32>):
      %broadcasted = linalg.broadcast ins(%input0 : tensor<1xf32>) outs(%input1 : tensor<1x1xf32>) dimensions = [0]  {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 1, 1>}, tensor_ext.layout = #layout}
      secret.yield %broadcasted : tensor<1x1xf32>
    } -> (!secret.secret<tensor<1x1xf32>> {tensor_ext.layout = #layout})
    return %0 : !secret.secret<tensor<1x1xf32>>
  }
}
