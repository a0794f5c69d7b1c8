// RUN: heir-opt --convert-to-ciphertext-semantics=min-slot-count=16 %s
// kind: verifier
// pass: convert-to-ciphertext-semantics
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: verifier: 'secret.yield' op If a yield op returns types T, S, ..., then the enclosing generic op must have result types secret.secret<T>, secret.secret<S>, ... But this yield op has operand types: T; while the 
// origin: fuzzer
// id: verifier-convert-to-ciphertext-semantics-7dab1925
// why: --convert-to-ciphertext-semantics leaves invalid IR for arith.constant and secret.generic: 'secret.yield' op If a yield op returns types T, S, ..., then the enclosing generic op...
#layout = #tensor_ext.layout<"{ [] -> [ct, slot] : ct = 0 and 0 <= slot <= 15 }">
module {
  func.func @f(%arg0: !secret.secret<i16> {tensor_ext.layout = #layout}) -> (!secret.secret<i16> {tensor_ext.layout = #layout}) {
    %c0_i16 = arith.constant 0 : i16
    %0 = secret.generic(%arg0: !secret.secret<i16> {tensor_ext.layout = #layout}) {
    ^body(%input0: i16):
      secret.yield %c0_i16 : i16
    } -> (!secret.secret<i16> {tensor_ext.layout = #layout})
    return %0 : !secret.secret<i16>
  }
}
