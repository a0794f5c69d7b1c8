// RUN: heir-opt --convert-to-ciphertext-semantics=min-slot-count=16 %s
// kind: verifier
// pass: convert-to-ciphertext-semantics
// release: 2026.11.1
// fails-on: 2026.10.1 2026.11.1
// symptom: verifier: slice along dimension N runs out-of-bounds: N >= N
// origin: fuzzer
// id: verifier-convert-to-ciphertext-semantics-75583143
// why: --convert-to-ciphertext-semantics leaves invalid IR for linalg.matmul: slice along dimension 0 runs out-of-bounds: 1 >= 1
#kernel = #secret.kernel<name = "MatmulDiagonal", force = false>
#layout = #tensor_ext.layout<"{ [i0, i1] -> [ct, slot] : ct = i0 and (i1 + slot) mod 2 = 0 and 0 <= i0 <= 1 and 0 <= i1 <= 1 and 0 <= slot <= 15 }">
#layout1 = #tensor_ext.layout<"{ [i0, i1] -> [ct, slot] : ct = 0 and (2i0 - i1 + slot) mod 4 = 0 and 0 <= i0 <= 1 and 0 <= i1 <= 1 and 0 <= slot <= 15 }">
module {
  func.func @f(%arg0: !secret.secret<tensor<2x2xi16>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 2, 2>}, tensor_ext.layout = #layout1}) -> (!secret.secret<tensor<2x2xi16>> {tensor_ext.layout = #layout}) {
    %0 = secret.generic(%arg0: !secret.secret<tensor<2x2xi16>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 2, 2>}, tensor_ext.layout = #layout1}) {
    ^body(%input0: tensor<2x2xi16>):
      %1 = tensor_ext.convert_layout %input0 <from_layout = #layout1, to_layout = #layout> {tensor_ext.layout = #layout} : tensor<2x2xi16>
      %2 = linalg.matmul {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 2, 2>}, secret.kernel = #kernel, tensor_ext.layout = #layout} ins(%1, %1 : tensor<2x2xi16>, tensor<2x2xi16>) outs(%1 : tensor<2x2xi16>) -> tensor<2x2xi16>
      %3 = tensor_ext.convert_layout %input0 <from_layout = #layout1, to_layout = #layout> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 2, 2>}, tensor_ext.layout = #layout} : tensor<2x2xi16>
      %4 = arith.addi %2, %3 {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 2, 2>}, tensor_ext.layout = #layout} : tensor<2x2xi16>
      secret.yield %4 : tensor<2x2xi16>
    } -> (!secret.secret<tensor<2x2xi16>> {tensor_ext.layout = #layout})
    return %0 : !secret.secret<tensor<2x2xi16>>
  }
}
