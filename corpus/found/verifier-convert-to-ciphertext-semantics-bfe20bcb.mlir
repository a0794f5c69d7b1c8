// RUN: heir-opt --convert-to-ciphertext-semantics=min-slot-count=32 %s
// kind: verifier
// pass: convert-to-ciphertext-semantics
// release: 2026.11.1
// fails-on: 2026.10.1 2026.11.1
// symptom: verifier: 'tensor_ext.rotate' op failed to verify that all of {tensor, output} have same type
// origin: fuzzer
// id: verifier-convert-to-ciphertext-semantics-bfe20bcb
// why: --convert-to-ciphertext-semantics leaves invalid IR for tensor_ext.rotate: 'tensor_ext.rotate' op failed to verify that all of {tensor, output} have same type
#layout = #tensor_ext.layout<"{ [i0] -> [ct, slot] : i0 = 0 and ct = 0 and 0 <= slot <= 31 }">
#layout1 = #tensor_ext.layout<"{ [] -> [ct, slot] : ct = 0 and 0 <= slot <= 31 }">
module {
  func.func @f(%arg0: !secret.secret<tensor<1xi16>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 1>}, tensor_ext.layout = #layout}, %arg1: tensor<1xi16>, %arg2: index) -> (!secret.secret<tensor<1xi16>> {tensor_ext.layout = #layout}) {
    %0 = tensor_ext.assign_layout %arg1 <layout = #layout> {tensor_ext.layout = #layout} : tensor<1xi16>
    %1 = tensor_ext.assign_layout %arg2 <layout = #layout1> {tensor_ext.layout = #layout1} : index
    %2 = secret.generic(%arg0: !secret.secret<tensor<1xi16>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 1>}, tensor_ext.layout = #layout}, %0: tensor<1xi16> {tensor_ext.layout = #layout}, %1: index {tensor_ext.layout = #layout1}) {
    ^body(%input0: tensor<1xi16>, %input1: tensor<1xi16>, %input2: index):
      %3 = tensor_ext.rotate %input1, %input2 : tensor<1xi16>, index
      %4 = tensor_ext.assign_layout %3 <layout = #layout> {tensor_ext.layout = #layout} : tensor<1xi16>
      secret.yield %4 : tensor<1xi16>
    } -> (!secret.secret<tensor<1xi16>> {tensor_ext.layout = #layout})
    return %2 : !secret.secret<tensor<1xi16>>
  }
}
