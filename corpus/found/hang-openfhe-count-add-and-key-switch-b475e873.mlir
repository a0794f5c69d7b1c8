// RUN: heir-opt --openfhe-count-add-and-key-switch %s
// kind: hang
// pass: openfhe-count-add-and-key-switch
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: hang: over a limit
// origin: fuzzer
// id: hang-openfhe-count-add-and-key-switch-b475e873
// why: --openfhe-count-add-and-key-switch does not finish on affine.for, secret.reveal, tensor.extract and more
#layout = #tensor_ext.layout<"{ [] -> [ct, slot] : ct = 0 and 0 <= slot <= 15 }">
#original_type = #tensor_ext.original_type<originalType = tensor<i32>, layout = #layout>
module attributes {backend.openfhe, bgv.schemeParam = #bgv.scheme_param<logN = 13, Q = [1152921504606994433], P = [1152921504607191041], plaintextModulus = 65537, encryptionTechnique = extended>, scheme.actual_slot_count = 8192 : i64, scheme.bfv, scheme.requested_slot_count = 16 : i64} {
  func.func @f(%arg0: !secret.secret<tensor<1x16xi32>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64>}, mgmt.mgmt = #mgmt.mgmt<level = 0>, tensor_ext.original_type = #original_type}, %arg1: !secret.secret<tensor<1x16xi32>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64>}, mgmt.mgmt = #mgmt.mgmt<level = 0>, tensor_ext.original_type = #original_type}, %arg2: !secret.secret<tensor<1x16xi32>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64>}, mgmt.mgmt = #mgmt.mgmt<level = 0>, tensor_ext.original_type = #original_type}) -> (!secret.secret<tensor<1x16xi32>> {mgmt.mgmt = #mgmt.mgmt<level = 0>, tensor_ext.original_type = #original_type}) attributes {heir.interface = {func_name = "f", input_types = [tensor<i32>, tensor<i32>, tensor<i32>], result_types = [tensor<i32>], roles = ["entry", "server.evaluate"]}} {
    %0 = secret.generic(%arg0: !secret.secret<tensor<1x16xi32>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64>}, mgmt.mgmt = #mgmt.mgmt<level = 0>}, %arg1: !secret.secret<tensor<1x16xi32>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64>}, mgmt.mgmt = #mgmt.mgmt<level = 0>}, %arg2: !secret.secret<tensor<1x16xi32>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64>}, mgmt.mgmt = #mgmt.mgmt<level = 0>}) {
    ^body(%input0: tensor<1x16xi32>, %input1: tensor<1x16xi32>, %input2: tensor<1x16xi32>):
      %1 = arith.addi %input0, %input2 {mgmt.mgmt = #mgmt.mgmt<level = 0>} : tensor<1x16xi32>
      %2 = arith.addi %1, %input1 {mgmt.mgmt = #mgmt.mgmt<level = 0>} : tensor<1x16xi32>
      %3 = affine.for %arg3 = 0 to 3 iter_args(%arg4 = %2) -> (tensor<1x16xi32>) {
        %5 = arith.subi %input0, %arg4 {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64>}, mgmt.mgmt = #mgmt.mgmt<level = 0>} : tensor<1x16xi32>
        affine.yield %5 : tensor<1x16xi32>
      } {__argattrs = [{mgmt.mgmt = #mgmt.mgmt<level = 0>}], __resattrs = [{heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64>}, mgmt.mgmt = #mgmt.mgmt<level = 0>}]}
      %4 = arith.addi %3, %input0 {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64>}, mgmt.mgmt = #mgmt.mgmt<level = 0>} : tensor<1x16xi32>
      secret.yield %4 : tensor<1x16xi32>
    } -> (!secret.secret<tensor<1x16xi32>> {mgmt.mgmt = #mgmt.mgmt<level = 0>})
    return %0 : !secret.secret<tensor<1x16xi32>>
  }
  func.func @f__encrypt__arg0(%arg0: tensor<i32>) -> (!secret.secret<tensor<1x16xi32>> {mgmt.mgmt = #mgmt.mgmt<level = 0>}) attributes {heir.interface = {func_name = "f", index = 0 : i64, roles = ["client.encrypt"]}} {
    %extracted = tensor.extract %arg0[] : tensor<i32>
    %splat = tensor.splat %extracted : tensor<1x16xi32>
    %0 = secret.conceal %splat {mgmt.mgmt = #mgmt.mgmt<level = 0>} : tensor<1x16xi32> -> !secret.secret<tensor<1x16xi32>>
    return %0 : !secret.secret<tensor<1x16xi32>>
  }
  func.func @f__encrypt__arg1(%arg0: tensor<i32>) -> (!secret.secret<tensor<1x16xi32>> {mgmt.mgmt = #mgmt.mgmt<level = 0>}) attributes {heir.interface = {func_name = "f", index = 1 : i64, roles = ["client.encrypt"]}} {
    %extracted = tensor.extract %arg0[] : tensor<i32>
    %splat = tensor.splat %extracted : tensor<1x16xi32>
    %0 = secret.conceal %splat {mgmt.mgmt = #mgmt.mgmt<level = 0>} : tensor<1x16xi32> -> !secret.secret<tensor<1x16xi32>>
    return %0 : !secret.secret<tensor<1x16xi32>>
  }
  func.func @f__encrypt__arg2(%arg0: tensor<i32>) -> (!secret.secret<tensor<1x16xi32>> {mgmt.mgmt = #mgmt.mgmt<level = 0>}) attributes {heir.interface = {func_name = "f", index = 2 : i64, roles = ["client.encrypt"]}} {
    %extracted = tensor.extract %arg0[] : tensor<i32>
    %splat = tensor.splat %extracted : tensor<1x16xi32>
    %0 = secret.conceal %splat {mgmt.mgmt = #mgmt.mgmt<level = 0>} : tensor<1x16xi32> -> !secret.secret<tensor<1x16xi32>>
    return %0 : !secret.secret<tensor<1x16xi32>>
  }
  func.func @f__decrypt__result0(%arg0: !secret.secret<tensor<1x16xi32>> {mgmt.mgmt = #mgmt.mgmt<level = 0>}) -> tensor<i32> attributes {heir.interface = {func_name = "f", index = 0 : i64, roles = ["client.decrypt"]}} {
    %c0 = arith.constant 0 : index
    %0 = secret.reveal %arg0 : !secret.secret<tensor<1x16xi32>> -> tensor<1x16xi32>
    %extracted = tensor.extract %0[%c0, %c0] : tensor<1x16xi32>
    %from_elements = tensor.from_elements %extracted : tensor<i32>
    return %from_elements : tensor<i32>
  }
}
