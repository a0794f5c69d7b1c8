// RUN: heir-opt --convert-to-ciphertext-semantics=min-slot-count=16 %s
// kind: verifier
// pass: convert-to-ciphertext-semantics
// release: 2026.11.1
// fails-on: 2026.10.1 2026.11.1
// symptom: verifier: 'arith.constant' op requires attribute 'value'
// origin: fuzzer
// id: verifier-convert-to-ciphertext-semantics-c54f74a0
// why: --convert-to-ciphertext-semantics leaves invalid IR for secret.conceal and tensor_ext.assign_layout with a length that is no power of two: 'arith.constant' op requires attribute 'value'
#layout = #tensor_ext.layout<"{ [i0] -> [ct, slot] : ct = 0 and (-i0 + slot) mod 4 = 0 and 0 <= i0 <= 2 and 0 <= slot <= 15 }">
module {
  func.func @f(%arg0: !secret.secret<tensor<1xi8>> {heir.kernel_info = {gap_factor = 1 : i64, result_shape = array<i64: 1>}, tensor_ext.layout = #tensor_ext.layout<"{ [i0] -> [ct, slot] : i0 = 0 and ct = 0 and 0 <= slot <= 15 }">}, %arg1: tensor<3xi8>) -> (!secret.secret<tensor<3xi8>> {tensor_ext.layout = #layout}) {
    %0 = secret.conceal %arg1 : tensor<3xi8> -> !secret.secret<tensor<3xi8>>
    %1 = tensor_ext.assign_layout %0 <layout = #layout> {tensor_ext.layout = #layout} : !secret.secret<tensor<3xi8>>
    return %1 : !secret.secret<tensor<3xi8>>
  }
}
