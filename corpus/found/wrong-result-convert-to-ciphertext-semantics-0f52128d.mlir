// RUN: heir-opt --convert-to-ciphertext-semantics=min-slot-count=16 %s
// kind: wrong-result
// pass: convert-to-ciphertext-semantics
// release: 2026.11.1
// fails-on: 2026.10.1 2026.11.1
// symptom: wrong-result: differs
// origin: fuzzer
// id: wrong-result-convert-to-ciphertext-semantics-0f52128d
// why: --convert-to-ciphertext-semantics miscompiles tensor.insert_slice
#layout = #tensor_ext.layout<"{ [i0, i1] -> [ct, slot] : ct = i0 and (i1 + slot) mod 2 = 0 and 0 <= i0 <= 1 and 0 <= i1 <= 1 and 0 <= slot <= 15 }">
#layout1 = #tensor_ext.layout<"{ [i0, i1] -> [ct, slot] : i0 = 0 and ct = 0 and (i1 + slot) mod 2 = 0 and 0 <= i1 <= 1 and 0 <= slot <= 15 }">
module {
  func.func @f(%arg0: !secret.secret<tensor<1x2xi16>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 1, 2>}, tensor_ext.layout = #layout1}) -> (!secret.secret<tensor<2x2xi16>> {tensor_ext.layout = #layout}) {
    %cst = arith.constant dense<0> : tensor<2x2xi16>
    %0 = secret.generic(%arg0: !secret.secret<tensor<1x2xi16>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 1, 2>}, tensor_ext.layout = #layout1}) {
    ^body(%input0: tensor<1x2xi16>):
      %1 = tensor_ext.assign_layout %cst <layout = #layout> {tensor_ext.layout = #layout} : tensor<2x2xi16>
      %inserted_slice = tensor.insert_slice %input0 into %1[1, 0] [1, 2] [1, 1] {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 2, 2>}, tensor_ext.layout = #layout} : tensor<1x2xi16> into tensor<2x2xi16>
      secret.yield %inserted_slice : tensor<2x2xi16>
    } -> (!secret.secret<tensor<2x2xi16>> {tensor_ext.layout = #layout})
    return %0 : !secret.secret<tensor<2x2xi16>>
  }
}
