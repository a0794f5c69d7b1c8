// RUN: heir-opt --secret-to-ckks=min-slot-count=16 %s
// kind: crash
// pass: secret-to-ckks
// release: 2026.11.1
// fails-on: 2026.10.1 2026.11.1
// passes-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1
// symptom: crash: SIGSEGV
// origin: fuzzer
// id: crash-secret-to-0f0e8b23
// why: --secret-to-ckks crashes on affine.for, func.call, scf.for and more with a length that is no power of two (SIGSEGV)
#layout = #tensor_ext.layout<"{ [i0] -> [ct, slot] : ct = 0 and (-i0 + slot) mod 8 = 0 and 0 <= i0 <= 5 and 0 <= slot <= 15 }">
#original_type = #tensor_ext.original_type<originalType = tensor<6xf32>, layout = #layout>
module attributes {ckks.schemeParam = #ckks.scheme_param<logN = 13, Q = [36028797018652673], P = [1152921504606994433], logDefaultScale = 45>, scheme.actual_slot_count = 4096 : i64, scheme.ckks, scheme.requested_slot_count = 16 : i64} {
  func.func private @_assign_layout_2870713958394851097(%arg0: tensor<6xf32>) -> tensor<1x16xf32> attributes {heir.interface = {func_name = "f", roles = ["client.pack"]}} {
    %c6_i32 = arith.constant 6 : i32
    %c1_i32 = arith.constant 1 : i32
    %c0_i32 = arith.constant 0 : i32
    %cst = arith.constant dense<0.000000e+00> : tensor<1x16xf32>
    %c8_i32 = arith.constant 8 : i32
    %c0 = arith.constant 0 : index
    %c16_i32 = arith.constant 16 : i32
    %0 = scf.for %arg1 = %c0_i32 to %c6_i32 step %c1_i32 iter_args(%arg2 = %cst) -> (tensor<1x16xf32>)  : i32 {
      %1 = scf.for %arg3 = %arg1 to %c16_i32 step %c8_i32 iter_args(%arg4 = %arg2) -> (tensor<1x16xf32>)  : i32 {
        %2 = arith.index_cast %arg1 : i32 to index
        %extracted = tensor.extract %arg0[%2] : tensor<6xf32>
        %3 = arith.index_cast %arg3 : i32 to index
        %inserted = tensor.insert %extracted into %arg4[%c0, %3] : tensor<1x16xf32>
        scf.yield %inserted : tensor<1x16xf32>
      }
      scf.yield %1 : tensor<1x16xf32>
    }
    return %0 : tensor<1x16xf32>
  }
  func.func @f(%arg0: !secret.secret<tensor<1x16xf32>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 6>}, mgmt.mgmt = #mgmt.mgmt<level = 0, scale = 90>, tensor_ext.original_type = #original_type}, %arg1: tensor<6x7xf32>, %arg2: tensor<6x7xf32>, %arg3: tensor<7xf32>) -> (!secret.secret<tensor<1x16xf32>> {mgmt.mgmt = #mgmt.mgmt<level = 0, scale = 90>, tensor_ext.original_type = #original_type}, !secret.secret<tensor<1x16xf32>> {mgmt.mgmt = #mgmt.mgmt<level = 0, scale = 90>, tensor_ext.original_type = #original_type}) attributes {heir.interface = {func_name = "f", input_types = [tensor<6xf32>, tensor<6x7xf32>, tensor<6x7xf32>, tensor<7xf32>], result_types = [tensor<6xf32>, tensor<6xf32>], roles = ["entry", "server.evaluate"]}} {
    %cst = arith.constant dense<0.000000e+00> : tensor<6xf32>
    %cst_0 = arith.constant dense<[[1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 0.000000e+00, 0.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 0.000000e+00, 0.000000e+00]]> : tensor<1x16xf32>
    %0:3 = affine.for %arg4 = 0 to 6 iter_args(%arg5 = %arg2, %arg6 = %arg1, %arg7 = %arg1) -> (tensor<6x7xf32>, tensor<6x7xf32>, tensor<6x7xf32>) {
      %7 = arith.addf %arg6, %arg7 : tensor<6x7xf32>
      affine.yield %7, %arg5, %arg7 : tensor<6x7xf32>, tensor<6x7xf32>, tensor<6x7xf32>
    }
    %1 = arith.addf %0#1, %0#2 : tensor<6x7xf32>
    %2 = affine.for %arg4 = 0 to 6 iter_args(%arg5 = %cst) -> (tensor<6xf32>) {
      %7 = affine.for %arg6 = 0 to 7 iter_args(%arg7 = %arg5) -> (tensor<6xf32>) {
        %extracted = tensor.extract %1[%arg4, %arg6] : tensor<6x7xf32>
        %extracted_1 = tensor.extract %arg3[%arg6] : tensor<7xf32>
        %extracted_2 = tensor.extract %arg7[%arg4] : tensor<6xf32>
        %8 = arith.mulf %extracted, %extracted_1 : f32
        %9 = arith.addf %extracted_2, %8 : f32
        %inserted = tensor.insert %9 into %arg7[%arg4] : tensor<6xf32>
        affine.yield %inserted : tensor<6xf32>
      }
      affine.yield %7 : tensor<6xf32>
    }
    %3 = call @_assign_layout_2870713958394851097(%2) : (tensor<6xf32>) -> tensor<1x16xf32>
    %4 = arith.addf %3, %cst_0 : tensor<1x16xf32>
    %5 = mgmt.init %4 {mgmt.mgmt = #mgmt.mgmt<level = 0, scale = 90>} : tensor<1x16xf32>
    %6:2 = secret.generic(%arg0: !secret.secret<tensor<1x16xf32>>) {
    ^body(%input0: tensor<1x16xf32>):
      %7 = arith.addf %5, %input0 {mgmt.mgmt = #mgmt.mgmt<level = 0, scale = 90>} : tensor<1x16xf32>
      secret.yield %7, %7 : tensor<1x16xf32>, tensor<1x16xf32>
    } -> (!secret.secret<tensor<1x16xf32>> {mgmt.mgmt = #mgmt.mgmt<level = 0, scale = 90>}, !secret.secret<tensor<1x16xf32>> {mgmt.mgmt = #mgmt.mgmt<level = 0, scale = 90>})
    return %6#0, %6#1 : !secret.secret<tensor<1x16xf32>>, !secret.secret<tensor<1x16xf32>>
  }
  func.func @f__encrypt__arg0(%arg0: tensor<6xf32>) -> (!secret.secret<tensor<1x16xf32>> {mgmt.mgmt = #mgmt.mgmt<level = 0, scale = 90>}) attributes {heir.interface = {func_name = "f", index = 0 : i64, roles = ["client.encrypt"]}} {
    %c6_i32 = arith.constant 6 : i32
    %c1_i32 = arith.constant 1 : i32
    %c0_i32 = arith.constant 0 : i32
    %cst = arith.constant dense<0.000000e+00> : tensor<1x16xf32>
    %c8_i32 = arith.constant 8 : i32
    %c16_i32 = arith.constant 16 : i32
    %c0 = arith.constant 0 : index
    %0 = scf.for %arg1 = %c0_i32 to %c6_i32 step %c1_i32 iter_args(%arg2 = %cst) -> (tensor<1x16xf32>)  : i32 {
      %2 = scf.for %arg3 = %arg1 to %c16_i32 step %c8_i32 iter_args(%arg4 = %arg2) -> (tensor<1x16xf32>)  : i32 {
        %3 = arith.index_cast %arg1 : i32 to index
        %extracted = tensor.extract %arg0[%3] : tensor<6xf32>
        %4 = arith.index_cast %arg3 : i32 to index
        %inserted = tensor.insert %extracted into %arg4[%c0, %4] : tensor<1x16xf32>
        scf.yield %inserted : tensor<1x16xf32>
      }
      scf.yield %2 : tensor<1x16xf32>
    }
    %1 = secret.conceal %0 {mgmt.mgmt = #mgmt.mgmt<level = 0, scale = 90>} : tensor<1x16xf32> -> !secret.secret<tensor<1x16xf32>>
    return %1 : !secret.secret<tensor<1x16xf32>>
  }
  func.func @f__decrypt__result0(%arg0: !secret.secret<tensor<1x16xf32>> {mgmt.mgmt = #mgmt.mgmt<level = 0, scale = 90>}) -> tensor<6xf32> attributes {heir.interface = {func_name = "f", index = 0 : i64, roles = ["client.decrypt"]}} {
    %c10_i32 = arith.constant 10 : i32
    %cst = arith.constant dense<0.000000e+00> : tensor<6xf32>
    %c0_i32 = arith.constant 0 : i32
    %c5_i32 = arith.constant 5 : i32
    %c1_i32 = arith.constant 1 : i32
    %c8_i32 = arith.constant 8 : i32
    %c6_i32 = arith.constant 6 : i32
    %c16_i32 = arith.constant 16 : i32
    %c0 = arith.constant 0 : index
    %0 = secret.reveal %arg0 : !secret.secret<tensor<1x16xf32>> -> tensor<1x16xf32>
    %1 = scf.for %arg1 = %c0_i32 to %c6_i32 step %c1_i32 iter_args(%arg2 = %cst) -> (tensor<6xf32>)  : i32 {
      %2 = arith.subi %c5_i32, %arg1 : i32
      %3 = scf.for %arg3 = %2 to %c16_i32 step %c8_i32 iter_args(%arg4 = %arg2) -> (tensor<6xf32>)  : i32 {
        %4 = arith.addi %arg1, %c10_i32 : i32
        %5 = arith.floordivsi %4, %c8_i32 : i32
        %6 = arith.muli %5, %c8_i32 : i32
        %7 = arith.addi %2, %6 : i32
        %8 = arith.subi %arg3, %2 : i32
        %9 = arith.subi %7, %8 : i32
        %10 = arith.index_cast %9 : i32 to index
        %extracted = tensor.extract %0[%c0, %10] : tensor<1x16xf32>
        %11 = arith.index_cast %2 : i32 to index
        %inserted = tensor.insert %extracted into %arg4[%11] : tensor<6xf32>
        scf.yield %inserted : tensor<6xf32>
      }
      scf.yield %3 : tensor<6xf32>
    }
    return %1 : tensor<6xf32>
  }
  func.func @f__decrypt__result1(%arg0: !secret.secret<tensor<1x16xf32>> {mgmt.mgmt = #mgmt.mgmt<level = 0, scale = 90>}) -> tensor<6xf32> attributes {heir.interface = {func_name = "f", index = 1 : i64, roles = ["client.decrypt"]}} {
    %c10_i32 = arith.constant 10 : i32
    %cst = arith.constant dense<0.000000e+00> : tensor<6xf32>
    %c0_i32 = arith.constant 0 : i32
    %c5_i32 = arith.constant 5 : i32
    %c1_i32 = arith.constant 1 : i32
    %c8_i32 = arith.constant 8 : i32
    %c6_i32 = arith.constant 6 : i32
    %c16_i32 = arith.constant 16 : i32
    %c0 = arith.constant 0 : index
    %0 = secret.reveal %arg0 : !secret.secret<tensor<1x16xf32>> -> tensor<1x16xf32>
    %1 = scf.for %arg1 = %c0_i32 to %c6_i32 step %c1_i32 iter_args(%arg2 = %cst) -> (tensor<6xf32>)  : i32 {
      %2 = arith.subi %c5_i32, %arg1 : i32
      %3 = scf.for %arg3 = %2 to %c16_i32 step %c8_i32 iter_args(%arg4 = %arg2) -> (tensor<6xf32>)  : i32 {
        %4 = arith.addi %arg1, %c10_i32 : i32
        %5 = arith.floordivsi %4, %c8_i32 : i32
        %6 = arith.muli %5, %c8_i32 : i32
        %7 = arith.addi %2, %6 : i32
        %8 = arith.subi %arg3, %2 : i32
        %9 = arith.subi %7, %8 : i32
        %10 = arith.index_cast %9 : i32 to index
        %extracted = tensor.extract %0[%c0, %10] : tensor<1x16xf32>
        %11 = arith.index_cast %2 : i32 to index
        %inserted = tensor.insert %extracted into %arg4[%11] : tensor<6xf32>
        scf.yield %inserted : tensor<6xf32>
      }
      scf.yield %3 : tensor<6xf32>
    }
    return %1 : tensor<6xf32>
  }
}
