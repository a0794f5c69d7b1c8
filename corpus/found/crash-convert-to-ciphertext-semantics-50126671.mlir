// RUN: heir-opt --convert-to-ciphertext-semantics=min-slot-count=16 %s
// kind: crash
// pass: convert-to-ciphertext-semantics
// release: 2026.11.1
// fails-on: 2026.10.1 2026.11.1
// symptom: crash: SIGSEGV
// origin: fuzzer
// id: crash-convert-to-ciphertext-semantics-50126671
// why: --convert-to-ciphertext-semantics crashes on tensor.extract (SIGSEGV)
#layout = #tensor_ext.layout<"{ [] -> [ct, slot] : ct = 0 and slot = 0 }">
#layout1 = #tensor_ext.layout<"{ [] -> [ct, slot] : ct = 0 and 0 <= slot <= 15 }">
module {
  func.func @f(%arg0: !secret.secret<tensor<f32>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64>}, tensor_ext.layout = #layout1}, %arg1: f32) -> (!secret.secret<f32> {tensor_ext.layout = #layout}) {
    %0 = secret.generic(%arg0: !secret.secret<tensor<f32>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64>}, tensor_ext.layout = #layout1}) {
    ^body(%input0: tensor<f32>):
      %extracted = tensor.extract %input0[] {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64>}, tensor_ext.layout = #layout} : tensor<f32>
      %1 = tensor_ext.assign_layout %arg1 <layout = #layout> {tensor_ext.layout = #layout} : f32
      %2 = arith.addf %1, %extracted {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64>}, tensor_ext.layout = #layout} : f32
      secret.yield %2 : f32
    } -> (!secret.secret<f32> {tensor_ext.layout = #layout})
    return %0 : !secret.secret<f32>
  }
}
