// RUN: heir-opt --convert-to-ciphertext-semantics=min-slot-count=8 %s
// kind: crash
// pass: convert-to-ciphertext-semantics
// release: 2026.11.1
// fails-on: 2026.10.1 2026.11.1
// symptom: crash: SIGSEGV
// origin: fuzzer
// id: crash-convert-to-ciphertext-semantics-42db1fad
// why: --convert-to-ciphertext-semantics crashes on tensor.extract (SIGSEGV)
#layout = #tensor_ext.layout<"{ [] -> [ct, slot] : ct = 0 and slot = 0 }">
#layout1 = #tensor_ext.layout<"{ [] -> [ct, slot] : ct = 0 and 0 <= slot <= 7 }">
module {
  func.func @f(%arg0: !secret.secret<tensor<i16>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64>}, tensor_ext.layout = #layout1}, %arg1: i16) -> (!secret.secret<i16> {tensor_ext.layout = #layout}) {
    %0 = secret.generic(%arg0: !secret.secret<tensor<i16>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64>}, tensor_ext.layout = #layout1}) {
    ^body(%input0: tensor<i16>):
      %extracted = tensor.extract %input0[] {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64>}, tensor_ext.layout = #layout} : tensor<i16>
      %1 = tensor_ext.assign_layout %arg1 <layout = #layout> {tensor_ext.layout = #layout} : i16
      %2 = arith.addi %1, %extracted {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64>}, tensor_ext.layout = #layout} : i16
      secret.yield %2 : i16
    } -> (!secret.secret<i16> {tensor_ext.layout = #layout})
    return %0 : !secret.secret<i16>
  }
}
