// RUN: heir-opt --convert-to-ciphertext-semantics=min-slot-count=32 %s
// kind: crash
// pass: convert-to-ciphertext-semantics
// release: 2026.11.1
// fails-on: 2026.10.1 2026.11.1
// symptom: crash: SIGSEGV
// origin: fuzzer
// id: crash-convert-to-ciphertext-semantics-ebd5c07a
// why: --convert-to-ciphertext-semantics crashes on tensor.extract with a length that is no power of two (SIGSEGV)
#layout = #tensor_ext.layout<"{ [] -> [ct, slot] : ct = 0 and slot = 0 }">
#layout1 = #tensor_ext.layout<"{ [i0] -> [ct, slot] : ct = 0 and (-i0 + slot) mod 8 = 0 and 0 <= i0 <= 5 and 0 <= slot <= 31 }">
#layout2 = #tensor_ext.layout<"{ [] -> [ct, slot] : ct = 0 and 0 <= slot <= 31 }">
module {
  func.func @f(%arg0: !secret.secret<tensor<6xi32>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 6>}, tensor_ext.layout = #layout1}, %arg1: tensor<6xi32>, %arg2: !secret.secret<i32> {tensor_ext.layout = #layout2}, %arg3: !secret.secret<i32> {tensor_ext.layout = #layout}, %arg4: !secret.secret<i32> {tensor_ext.layout = #layout2}) -> (!secret.secret<tensor<6xi32>> {tensor_ext.layout = #layout}) {
    %c1_i32 = arith.constant 1 : i32
    %c4 = arith.constant 4 : index
    %0 = secret.generic(%arg0: !secret.secret<tensor<6xi32>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 6>}, tensor_ext.layout = #layout1}, %arg2: !secret.secret<i32> {tensor_ext.layout = #layout2}, %arg3: !secret.secret<i32> {tensor_ext.layout = #layout}, %arg4: !secret.secret<i32> {tensor_ext.layout = #layout2}) {
    ^body(%input0: tensor<6xi32>, %input1: i32, %input2: i32, %input3: i32):
      %1 = arith.addi %input0, %input0 {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 6>}, tensor_ext.layout = #layout1} : tensor<6xi32>
      %extracted = tensor.extract %1[%c4] {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64>}, tensor_ext.layout = #layout} : tensor<6xi32>
      %2 = tensor_ext.convert_layout %input1 <from_layout = #layout2, to_layout = #layout> {tensor_ext.layout = #layout} : i32
      %3 = tensor_ext.assign_layout %c1_i32 <layout = #layout> {tensor_ext.layout = #layout} : i32
      %4 = arith.addi %2, %3 {tensor_ext.layout = #layout} : i32
      %5 = tensor_ext.convert_layout %input3 <from_layout = #layout2, to_layout = #layout> {tensor_ext.layout = #layout} : i32
      %from_elements = tensor.from_elements %extracted, %4, %input2, %2, %5, %5 {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64>}, tensor_ext.layout = #layout} : tensor<6xi32>
      secret.yield %from_elements : tensor<6xi32>
    } -> (!secret.secret<tensor<6xi32>> {tensor_ext.layout = #layout})
    return %0 : !secret.secret<tensor<6xi32>>
  }
}
