// RUN: heir-opt --convert-to-ciphertext-semantics=min-slot-count=16 %s
// kind: wrong-result
// pass: convert-to-ciphertext-semantics
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: wrong-result: differs
// origin: fuzzer
// id: wrong-result-convert-to-ciphertext-semantics-564182b0
// why: --convert-to-ciphertext-semantics miscompiles tensor_ext.rotate
#layout = #tensor_ext.layout<"{ [i0, i1, i2] -> [ct, slot] : i1 = 0 and ct = 0 and (2i0 - i2 + slot) mod 4 = 0 and 0 <= i0 <= 1 and 0 <= i2 <= 1 and 0 <= slot <= 15 }">
module {
  func.func @f(%arg0: !secret.secret<tensor<2x1x2xi16>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 2, 1, 2>}, tensor_ext.layout = #layout}, %arg1: index) -> (!secret.secret<tensor<2x1x2xi16>> {tensor_ext.layout = #layout}) {
    %0 = secret.generic(%arg0: !secret.secret<tensor<2x1x2xi16>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 2, 1, 2>}, tensor_ext.layout = #layout}) {
    ^body(%input0: tensor<2x1x2xi16>):
      %1 = tensor_ext.rotate %input0, %arg1 {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 2, 1, 2>}, tensor_ext.layout = #layout} : tensor<2x1x2xi16>, index
      secret.yield %1 : tensor<2x1x2xi16>
    } -> (!secret.secret<tensor<2x1x2xi16>> {tensor_ext.layout = #layout})
    return %0 : !secret.secret<tensor<2x1x2xi16>>
  }
}
