// RUN: heir-opt --convert-to-ciphertext-semantics=min-slot-count=32 %s
// kind: verifier
// pass: convert-to-ciphertext-semantics
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: verifier: 'affine.yield' op types mismatch between yield op and its parent
// origin: fuzzer
// id: verifier-convert-to-ciphertext-semantics-d6b058f1
// why: --convert-to-ciphertext-semantics leaves invalid IR for affine.for and tensor.extract: 'affine.yield' op types mismatch between yield op and its parent
#layout = #tensor_ext.layout<"{ [] -> [ct, slot] : ct = 0 and 0 <= slot <= 31 }">
module {
  func.func @f(%arg0: !secret.secret<i16> {tensor_ext.layout = #layout}, %arg1: tensor<1xi16>, %arg2: index) -> (!secret.secret<i16> {tensor_ext.layout = #layout}) {
    %0 = secret.generic(%arg0: !secret.secret<i16> {tensor_ext.layout = #layout}) {
    ^body(%input0: i16):
      %1 = affine.for %arg3 = 0 to 1 iter_args(%arg4 = %input0) -> (i16) {
        %extracted = tensor.extract %arg1[%arg2] : tensor<1xi16>
        affine.yield %extracted : i16
      } {__argattrs = [{tensor_ext.layout = #layout}], tensor_ext.layout = #layout}
      secret.yield %1 : i16
    } -> (!secret.secret<i16> {tensor_ext.layout = #layout})
    return %0 : !secret.secret<i16>
  }
}
