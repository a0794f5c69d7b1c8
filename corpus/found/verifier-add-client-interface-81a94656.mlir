// RUN: heir-opt --add-client-interface %s
// kind: verifier
// pass: add-client-interface
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: verifier: using value defined outside the region
// origin: fuzzer
// id: verifier-add-client-interface-81a94656
// why: --add-client-interface leaves invalid IR for tensor.insert: 'secret.conceal' op using value defined outside the region
#layout = #tensor_ext.layout<"{ [] -> [ct, slot] : ct = 0 and slot = 0 }">
#original_type = #tensor_ext.original_type<originalType = i16, layout = #layout>
module {
  func.func @f(%arg0: !secret.secret<tensor<1x16xi16>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64>}, tensor_ext.original_type = #tensor_ext.original_type<originalType = tensor<i16>, layout = #tensor_ext.layout<"{ [] -> [ct, slot] : ct = 0 and 0 <= slot <= 15 }">>}, %arg1: !secret.secret<tensor<1x16xi16>> {tensor_ext.original_type = #original_type}) -> (!secret.secret<tensor<1x16xi16>> {tensor_ext.original_type = #original_type}) {
    %c0 = arith.constant 0 : index
    %c1_i16 = arith.constant 1 : i16
    %cst = arith.constant dense<0> : tensor<1x16xi16>
    %inserted = tensor.insert %c1_i16 into %cst[%c0, %c0] : tensor<1x16xi16>
    %0 = secret.generic(%arg0: !secret.secret<tensor<1x16xi16>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64>}}, %arg1: !secret.secret<tensor<1x16xi16>>) {
    ^body(%input0: tensor<1x16xi16>, %input1: tensor<1x16xi16>):
      %1 = arith.muli %inserted, %input0 : tensor<1x16xi16>
      %2 = arith.addi %1, %input1 {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64>}} : tensor<1x16xi16>
      secret.yield %2 : tensor<1x16xi16>
    } -> !secret.secret<tensor<1x16xi16>>
    return %0 : !secret.secret<tensor<1x16xi16>>
  }
}
