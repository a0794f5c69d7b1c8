// RUN: heir-opt --generate-param-bgv=min-slot-count=16 %s
// kind: crash
// pass: generate-param-bgv
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: crash: SIGSEGV
// origin: fuzzer
// id: crash-generate-param-59dc4dab
// why: --generate-param-bgv crashes on affine.for, tensor.extract, tensor.insert and more (SIGSEGV)
#layout = #tensor_ext.layout<"{ [i0] -> [ct, slot] : i0 = 0 and ct = 0 and 0 <= slot <= 15 }">
#original_type = #tensor_ext.original_type<originalType = tensor<1xi16>, layout = #layout>
module attributes {scheme.bgv} {
  func.func @f(%arg0: !secret.secret<tensor<1x16xi16>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 1>}, mgmt.mgmt = #mgmt.mgmt<level = 0>, tensor_ext.original_type = #original_type}, %arg1: tensor<1xi16>) -> (!secret.secret<tensor<1x16xi16>> {mgmt.mgmt = #mgmt.mgmt<level = 0>, tensor_ext.original_type = #original_type}) attributes {heir.interface = {func_name = "f", input_types = [tensor<1xi16>, tensor<1xi16>], result_types = [tensor<1xi16>], roles = ["entry", "server.evaluate"]}} {
    %c0 = arith.constant 0 : index
    %extracted = tensor.extract %arg1[%c0] : tensor<1xi16>
    %splat = tensor.splat %extracted : tensor<1x16xi16>
    %0 = secret.generic(%arg0: !secret.secret<tensor<1x16xi16>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 1>}, mgmt.mgmt = #mgmt.mgmt<level = 0>}) {
    ^body(%input0: tensor<1x16xi16>):
      %1 = affine.for %arg2 = 0 to 16 iter_args(%arg3 = %input0) -> (tensor<1x16xi16>) {
        %extracted_0 = tensor.extract %splat[%c0, %arg2] : tensor<1x16xi16>
        %2 = mgmt.init %extracted_0 {mgmt.mgmt = #mgmt.mgmt<level = 0>} : i16
        %3 = mgmt.init %c0 {mgmt.mgmt = #mgmt.mgmt<level = 0>} : index
        %4 = mgmt.init %arg2 {mgmt.mgmt = #mgmt.mgmt<level = 0>} : index
        %inserted = tensor.insert %2 into %arg3[%3, %4] {mgmt.mgmt = #mgmt.mgmt<level = 0>} : tensor<1x16xi16>
        affine.yield %inserted : tensor<1x16xi16>
      } {__argattrs = [{mgmt.mgmt = #mgmt.mgmt<level = 0>}], __resattrs = [{mgmt.mgmt = #mgmt.mgmt<level = 0>}]}
      secret.yield %1 : tensor<1x16xi16>
    } -> (!secret.secret<tensor<1x16xi16>> {mgmt.mgmt = #mgmt.mgmt<level = 0>})
    return %0 : !secret.secret<tensor<1x16xi16>>
  }
}
