// RUN: heir-opt --convert-to-ciphertext-semantics=min-slot-count=8 %s
// kind: verifier
// pass: convert-to-ciphertext-semantics
// release: 2026.11.1
// fails-on: 2026.10.1 2026.11.1
// symptom: verifier: 'tensor.generate' op body must be terminated with a `yield` operation of the tensor element type
// origin: fuzzer
// id: verifier-convert-to-ciphertext-semantics-d446fff2
// why: --convert-to-ciphertext-semantics leaves invalid IR for tensor.generate: 'tensor.generate' op body must be terminated with a `yield` operation of the tensor...
#layout = #tensor_ext.layout<"{ [i0] -> [ct, slot] : i0 = 0 and ct = 0 and 0 <= slot <= 7 }">
#layout1 = #tensor_ext.layout<"{ [] -> [ct, slot] : ct = 0 and 0 <= slot <= 7 }">
module {
  func.func @f(%arg0: !secret.secret<i16> {tensor_ext.layout = #layout1}) -> (!secret.secret<tensor<1xi16>> {tensor_ext.layout = #layout}) {
    %0 = secret.generic(%arg0: !secret.secret<i16> {tensor_ext.layout = #layout1}) {
    ^body(%input0: i16):
      %generated = tensor.generate  {
      ^bb0(%arg1: index):
        tensor.yield %input0 {tensor_ext.layout = []} : i16
      } : tensor<1xi16>
      %1 = tensor_ext.assign_layout %generated <layout = #layout> {tensor_ext.layout = #layout} : tensor<1xi16>
      secret.yield %1 : tensor<1xi16>
    } -> (!secret.secret<tensor<1xi16>> {tensor_ext.layout = #layout})
    return %0 : !secret.secret<tensor<1xi16>>
  }
}
