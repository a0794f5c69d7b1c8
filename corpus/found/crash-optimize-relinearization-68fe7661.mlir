// RUN: heir-opt --optimize-relinearization=allow-mixed-degree-operands=false %s
// kind: crash
// pass: optimize-relinearization
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: crash: variable_and_expressions.h: Check failed: storage == storage_ (N vs. N) The input objects belongs to another model.
// origin: fuzzer
// id: crash-optimize-relinearization-68fe7661
// why: --optimize-relinearization crashes on affine.for, tensor.extract and tensor.insert (variable_and_expressions.h: Check failed: storage == storage_ (0x611 vs. 0x3c24b58) The...)
#layout = #tensor_ext.layout<"{ [i0, i1, i2] -> [ct, slot] : (7i0 - 3i1 - i2 + slot + 16*floor((-7i0 + 3i1 + i2)/16)) mod 32 = 0 and 0 <= i0 <= 2 and 0 <= i1 <= 2 and 0 <= i2 <= 2 and 0 <= ct <= 1 and -15 + 9i0 + 3i1 + i2 <= 16ct <= 9i0 + 3i1 + i2 and 0 <= slot <= 15 }">
#original_type = #tensor_ext.original_type<originalType = tensor<3x3x3xi16>, layout = #layout>
module attributes {scheme.bfv} {
  func.func @f(%arg0: !secret.secret<tensor<2x16xi16>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 3, 3, 3>}, mgmt.mgmt = #mgmt.mgmt<level = 2>, tensor_ext.original_type = #original_type}, %arg1: !secret.secret<tensor<2x16xi16>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 3, 3, 3>}, mgmt.mgmt = #mgmt.mgmt<level = 2>, tensor_ext.original_type = #original_type}) -> (!secret.secret<tensor<2x16xi16>> {mgmt.mgmt = #mgmt.mgmt<level = 2, dimension = 3>, tensor_ext.original_type = #original_type}) attributes {heir.interface = {func_name = "f", input_types = [tensor<3x3x3xi16>, tensor<3x3x3xi16>], result_types = [tensor<3x3x3xi16>], roles = ["entry", "server.evaluate"]}} {
    %0 = tensor.empty() : tensor<2x16xi16>
    %1 = secret.generic(%arg0: !secret.secret<tensor<2x16xi16>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 3, 3, 3>}, mgmt.mgmt = #mgmt.mgmt<level = 2>}, %arg1: !secret.secret<tensor<2x16xi16>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 3, 3, 3>}, mgmt.mgmt = #mgmt.mgmt<level = 2>}) {
    ^body(%input0: tensor<2x16xi16>, %input1: tensor<2x16xi16>):
      %2 = arith.muli %input1, %input0 {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 3, 3, 3>}, mgmt.mgmt = #mgmt.mgmt<level = 2, dimension = 3>} : tensor<2x16xi16>
      %3 = mgmt.relinearize %2 {mgmt.mgmt = #mgmt.mgmt<level = 2>} : tensor<2x16xi16>
      %4 = affine.for %arg2 = 0 to 2 iter_args(%arg3 = %0) -> (tensor<2x16xi16>) {
        %6 = affine.for %arg4 = 0 to 16 iter_args(%arg5 = %arg3) -> (tensor<2x16xi16>) {
          %extracted = tensor.extract %input1[%arg2, %arg4] {mgmt.mgmt = #mgmt.mgmt<level = 2>} : tensor<2x16xi16>
          %extracted_0 = tensor.extract %3[%arg2, %arg4] {mgmt.mgmt = #mgmt.mgmt<level = 2>} : tensor<2x16xi16>
          %7 = arith.addi %extracted, %extracted_0 {mgmt.mgmt = #mgmt.mgmt<level = 2>} : i16
          %8 = mgmt.init %arg2 {mgmt.mgmt = #mgmt.mgmt<level = 2>} : index
          %9 = mgmt.init %arg4 {mgmt.mgmt = #mgmt.mgmt<level = 2>} : index
          %inserted = tensor.insert %7 into %arg5[%8, %9] {mgmt.mgmt = #mgmt.mgmt<level = 2>} : tensor<2x16xi16>
          affine.yield %inserted : tensor<2x16xi16>
        } {__argattrs = [{mgmt.mgmt = #mgmt.mgmt<level = 2>}], __resattrs = [{mgmt.mgmt = #mgmt.mgmt<level = 2>}]}
        affine.yield %6 : tensor<2x16xi16>
      } {__argattrs = [{mgmt.mgmt = #mgmt.mgmt<level = 2>}], __resattrs = [{mgmt.mgmt = #mgmt.mgmt<level = 2>}]}
      %5 = arith.muli %4, %3 {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 3, 3, 3>}, mgmt.mgmt = #mgmt.mgmt<level = 2, dimension = 3>} : tensor<2x16xi16>
      secret.yield %5 : tensor<2x16xi16>
    } -> (!secret.secret<tensor<2x16xi16>> {mgmt.mgmt = #mgmt.mgmt<level = 2, dimension = 3>})
    return %1 : !secret.secret<tensor<2x16xi16>>
  }
}
