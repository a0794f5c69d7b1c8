// RUN: heir-opt --convert-to-ciphertext-semantics=min-slot-count=16 %s
// kind: rejected
// release: 2026.11.1
// origin: fuzzer
// why: The pass says that the layouts must match. The invalid IR that it leaves after that is no finding.
#layout = #tensor_ext.layout<"{ [i0] -> [ct, slot] : ct = 0 and (-i0 + slot) mod 4 = 0 and 0 <= i0 <= 2 and 0 <= slot <= 15 }">
#layout1 = #tensor_ext.layout<"{ [] -> [ct, slot] : 0 <= ct <= 0 and 0 <= slot <= 15 }">
module {
  func.func @f(%arg0: !secret.secret<i8> {tensor_ext.layout = #layout1}, %arg1: !secret.secret<tensor<3xi8>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 3>}, tensor_ext.layout = #layout}, %arg2: index) -> (!secret.secret<tensor<3xi8>> {tensor_ext.layout = #layout}) {
    %0 = secret.generic(%arg0: !secret.secret<i8> {tensor_ext.layout = #layout1}, %arg1: !secret.secret<tensor<3xi8>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 3>}, tensor_ext.layout = #layout}) {
    ^body(%input0: i8, %input1: tensor<3xi8>):
      %inserted = tensor.insert %input0 into %input1[%arg2] {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 3>}, tensor_ext.layout = #layout} : tensor<3xi8>
      secret.yield %inserted : tensor<3xi8>
    } -> (!secret.secret<tensor<3xi8>> {tensor_ext.layout = #layout})
    return %0 : !secret.secret<tensor<3xi8>>
  }
}
