// RUN: heir-opt --convert-to-ciphertext-semantics=min-slot-count=32 %s
// kind: crash
// pass: convert-to-ciphertext-semantics
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: crash: SIGSEGV
// origin: fuzzer
// id: crash-convert-to-ciphertext-semantics-83acbc3c
// why: --convert-to-ciphertext-semantics crashes on linalg.reduce (SIGSEGV)
#layout = #tensor_ext.layout<"{ [i0, i1] -> [ct, slot] : i0 = 0 and i1 = 0 and ct = 0 and 0 <= slot <= 31 }">
#layout1 = #tensor_ext.layout<"{ [i0, i1, i2] -> [ct, slot] : i0 = 0 and i1 = 0 and i2 = 0 and ct = 0 and 0 <= slot <= 31 }">
module {
  func.func @f(%arg0: !secret.secret<tensor<1x1x1xi16>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 1, 1, 1>}, tensor_ext.layout = #layout1}, %arg1: !secret.secret<tensor<1x1xi16>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 1, 1>}, tensor_ext.layout = #layout}) -> (!secret.secret<tensor<1x1xi16>> {tensor_ext.layout = #layout}) {
    %0 = secret.generic(%arg0: !secret.secret<tensor<1x1x1xi16>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 1, 1, 1>}, tensor_ext.layout = #layout1}, %arg1: !secret.secret<tensor<1x1xi16>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 1, 1>}, tensor_ext.layout = #layout}) {
    ^body(%input0: tensor<1x1x1xi16>, %input1: tensor<1x1xi16>):
      %reduced = linalg.reduce ins(%input0 : tensor<1x1x1xi16>) outs(%input1 : tensor<1x1xi16>) dimensions = [0]  {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 1, 1, 1>}, tensor_ext.layout = #layout}
        (%in: i16, %init: i16) {
          %1 = arith.addi %in, %init : i16
          linalg.yield %1 : i16
        }
      secret.yield %reduced : tensor<1x1xi16>
    } -> (!secret.secret<tensor<1x1xi16>> {tensor_ext.layout = #layout})
    return %0 : !secret.secret<tensor<1x1xi16>>
  }
}
