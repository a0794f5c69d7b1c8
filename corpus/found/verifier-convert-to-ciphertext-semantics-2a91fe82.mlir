// RUN: heir-opt --convert-to-ciphertext-semantics=min-slot-count=16 %s
// kind: verifier
// pass: convert-to-ciphertext-semantics
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: verifier: 'tensor.splat' op failed to verify that operand type matches element type of result
// origin: fuzzer
// id: verifier-convert-to-ciphertext-semantics-2a91fe82
// why: --convert-to-ciphertext-semantics leaves invalid IR for tensor.splat: 'tensor.splat' op failed to verify that operand type matches element type of result
#layout = #tensor_ext.layout<"{ [] -> [ct, slot] : ct = 0 and 0 <= slot <= 15 }">
module {
  func.func @f(%arg0: !secret.secret<i16> {tensor_ext.layout = #layout}) -> (!secret.secret<tensor<1xi16>> {tensor_ext.layout = #layout}) {
    %0 = secret.generic(%arg0: !secret.secret<i16> {tensor_ext.layout = #layout}) {
    ^body(%input0: i16):
      %splat = tensor.splat %input0 {tensor_ext.layout = #layout} : tensor<1xi16>
      secret.yield %splat : tensor<1xi16>
    } -> (!secret.secret<tensor<1xi16>> {tensor_ext.layout = #layout})
    return %0 : !secret.secret<tensor<1xi16>>
  }
}
