// RUN: heir-opt --convert-to-ciphertext-semantics=min-slot-count=16 %s
// kind: verifier
// pass: convert-to-ciphertext-semantics
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: verifier: 'tensor.from_elements' op failed to verify that operand types match result element type
// origin: fuzzer
// id: verifier-convert-to-ciphertext-semantics-d62506e1
// why: --convert-to-ciphertext-semantics leaves invalid IR for secret.generic and tensor.from_elements: 'tensor.from_elements' op failed to verify that operand types match result element type
#layout = #tensor_ext.layout<"{ [] -> [ct, slot] : ct = 0 and 0 <= slot <= 15 }">
module {
  func.func @f(%arg0: !secret.secret<f32> {tensor_ext.layout = #layout}) -> (!secret.secret<tensor<4xf32>> {tensor_ext.layout = #layout}) {
    %0 = secret.generic(%arg0: !secret.secret<f32> {tensor_ext.layout = #layout}) {
    ^body(%input0: f32):
      %from_elements = tensor.from_elements %input0, %input0, %input0, %input0 {tensor_ext.layout = #layout} : tensor<4xf32>
      secret.yield %from_elements : tensor<4xf32>
    } -> (!secret.secret<tensor<4xf32>> {tensor_ext.layout = #layout})
    return %0 : !secret.secret<tensor<4xf32>>
  }
}
