// RUN: heir-opt --secret-to-bgv=min-slot-count=16 %s
// kind: leftover
// pass: secret-to-bgv
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: leftover: an unresolved materialization is left at scheme.binary
// origin: fuzzer
// id: leftover-secret-to-6f8ae6fa
// why: --secret-to-bgv does not fully convert func.call, scf.for, tensor.extract and more: an unresolved materialization is left at bgv.add_plain
#layout = #tensor_ext.layout<"{ [i0, i1] -> [ct, slot] : ct = i0 and (i1 + slot) mod 2 = 0 and 0 <= i0 <= 1 and 0 <= i1 <= 1 and 0 <= slot <= 15 }">
#original_type = #tensor_ext.original_type<originalType = tensor<2x2xi16>, layout = #layout>
module attributes {bgv.schemeParam = #bgv.scheme_param<logN = 12, Q = [1073750017], P = [1073815553], plaintextModulus = 65537>, scheme.actual_slot_count = 4096 : i64, scheme.bfv, scheme.requested_slot_count = 16 : i64} {
  func.func private @_assign_layout_14856178384526589196(%arg0: tensor<2x2xi16>) -> tensor<2x16xi16> attributes {heir.interface = {func_name = "f", roles = ["client.pack"]}} {
    %c1_i32 = arith.constant 1 : i32
    %c0_i32 = arith.constant 0 : i32
    %cst = arith.constant dense<0> : tensor<2x16xi16>
    %c2_i32 = arith.constant 2 : i32
    %c16_i32 = arith.constant 16 : i32
    %0 = scf.for %arg1 = %c0_i32 to %c2_i32 step %c1_i32 iter_args(%arg2 = %cst) -> (tensor<2x16xi16>)  : i32 {
      %1 = scf.for %arg3 = %c0_i32 to %c2_i32 step %c1_i32 iter_args(%arg4 = %arg2) -> (tensor<2x16xi16>)  : i32 {
        %2 = scf.for %arg5 = %arg3 to %c16_i32 step %c2_i32 iter_args(%arg6 = %arg4) -> (tensor<2x16xi16>)  : i32 {
          %3 = arith.index_cast %arg1 : i32 to index
          %4 = arith.index_cast %arg3 : i32 to index
          %extracted = tensor.extract %arg0[%3, %4] : tensor<2x2xi16>
          %5 = arith.index_cast %arg5 : i32 to index
          %inserted = tensor.insert %extracted into %arg6[%3, %5] : tensor<2x16xi16>
          scf.yield %inserted : tensor<2x16xi16>
        }
        scf.yield %2 : tensor<2x16xi16>
      }
      scf.yield %1 : tensor<2x16xi16>
    }
    return %0 : tensor<2x16xi16>
  }
  func.func @f(%arg0: !secret.secret<tensor<1x16xi16>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 2>}, mgmt.mgmt = #mgmt.mgmt<level = 0, scale = 1>, tensor_ext.original_type = #tensor_ext.original_type<originalType = tensor<2xi16>, layout = #tensor_ext.layout<"{ [i0] -> [ct, slot] : ct = 0 and (i0 + slot) mod 2 = 0 and 0 <= i0 <= 1 and 0 <= slot <= 15 }">>}, %arg1: tensor<2x2xi16>) -> (!secret.secret<tensor<2x16xi16>> {mgmt.mgmt = #mgmt.mgmt<level = 0, scale = 1>, tensor_ext.original_type = #original_type}) attributes {heir.interface = {func_name = "f", input_types = [tensor<2xi16>, tensor<2x2xi16>], result_types = [tensor<2x2xi16>], roles = ["entry", "server.evaluate"]}, mgmt.openfhe_params = #mgmt.openfhe_params<evalAddCount = 1, keySwitchCount = 0>} {
    %0 = call @_assign_layout_14856178384526589196(%arg1) : (tensor<2x2xi16>) -> tensor<2x16xi16>
    %1 = tensor.empty() : tensor<2x16xi16>
    %extracted_slice = tensor.extract_slice %0[0, 0] [1, 16] [1, 1] : tensor<2x16xi16> to tensor<1x16xi16>
    %inserted_slice = tensor.insert_slice %extracted_slice into %1[0, 0] [1, 16] [1, 1] : tensor<1x16xi16> into tensor<2x16xi16>
    %2 = mgmt.init %inserted_slice {mgmt.mgmt = #mgmt.mgmt<level = 0, scale = 1>} : tensor<2x16xi16>
    %3 = mgmt.init %0 {mgmt.mgmt = #mgmt.mgmt<level = 0, scale = 1>} : tensor<2x16xi16>
    %4 = secret.generic(%arg0: !secret.secret<tensor<1x16xi16>>) {
    ^body(%input0: tensor<1x16xi16>):
      %inserted_slice_0 = tensor.insert_slice %input0 into %2[1, 0] [1, 16] [1, 1] {mgmt.mgmt = #mgmt.mgmt<level = 0, scale = 1>} : tensor<1x16xi16> into tensor<2x16xi16>
      secret.yield %inserted_slice_0 : tensor<2x16xi16>
    } -> (!secret.secret<tensor<2x16xi16>> {mgmt.mgmt = #mgmt.mgmt<level = 0, scale = 1>})
    %5 = secret.generic(%4: !secret.secret<tensor<2x16xi16>> {mgmt.mgmt = #mgmt.mgmt<level = 0, scale = 1>}) {
    ^body(%input0: tensor<2x16xi16>):
      %6 = arith.addi %input0, %3 {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 2, 2>}, mgmt.mgmt = #mgmt.mgmt<level = 0, scale = 1>} : tensor<2x16xi16>
      secret.yield %6 : tensor<2x16xi16>
    } -> (!secret.secret<tensor<2x16xi16>> {mgmt.mgmt = #mgmt.mgmt<level = 0, scale = 1>})
    return %5 : !secret.secret<tensor<2x16xi16>>
  }
}
