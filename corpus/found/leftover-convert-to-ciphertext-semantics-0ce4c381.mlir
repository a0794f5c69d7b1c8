// RUN: heir-opt --convert-to-ciphertext-semantics=min-slot-count=32 %s
// kind: leftover
// pass: convert-to-ciphertext-semantics
// release: 2026.11.1
// fails-on: 2026.10.1 2026.11.1
// symptom: leftover: unexpected unrealized conversion cast op found
// origin: fuzzer
// id: leftover-convert-to-ciphertext-semantics-0ce4c381
// why: --convert-to-ciphertext-semantics does not fully convert secret.conceal and tensor_ext.assign_layout: unexpected unrealized conversion cast op found
#layout = #tensor_ext.layout<"{ [] -> [ct, slot] : ct = 0 and 0 <= slot <= 31 }">
module {
  func.func @f(%arg0: !secret.secret<i16> {tensor_ext.layout = #layout}, %arg1: i16) -> (!secret.secret<i16> {tensor_ext.layout = #layout}) {
    %0 = secret.conceal %arg1 : i16 -> !secret.secret<i16>
    %1 = tensor_ext.assign_layout %0 <layout = #layout> {tensor_ext.layout = #layout} : !secret.secret<i16>
    return %1 : !secret.secret<i16>
  }
}
