// RUN: heir-opt --convert-to-ciphertext-semantics=min-slot-count=8 %s
// kind: verifier
// pass: convert-to-ciphertext-semantics
// release: 2026.11.1
// fails-on: 2026.10.1 2026.11.1
// symptom: verifier: 'scf.while' op along control flow edge from Operation scf.yield to Region #N: successor operand type #N T should match successor input type #N T
// origin: fuzzer
// id: verifier-convert-to-ciphertext-semantics-5d834e37
// why: --convert-to-ciphertext-semantics leaves invalid IR for scf.while: 'scf.while' op along control flow edge from Operation scf.yield to Region #0: successor...
#layout = #tensor_ext.layout<"{ [] -> [ct, slot] : ct = 0 and 0 <= slot <= 7 }">
module {
  func.func @f(%arg0: !secret.secret<i16> {tensor_ext.layout = #layout}, %arg1: i16, %arg2: i1) -> (!secret.secret<i16> {tensor_ext.layout = #layout}) {
    %0 = secret.generic(%arg0: !secret.secret<i16> {tensor_ext.layout = #layout}) {
    ^body(%input0: i16):
      %1:2 = scf.while (%arg3 = %arg1, %arg4 = %arg1) : (i16, i16) -> (i16, i16) {
        scf.condition(%arg2) %arg3, %arg4 : i16, i16
      } do {
      ^bb0(%arg3: i16, %arg4: i16):
        %3 = arith.addi %arg3, %arg3 : i16
        scf.yield %3, %input0 : i16, i16
      }
      %2 = tensor_ext.assign_layout %1#1 <layout = #layout> {tensor_ext.layout = #layout} : i16
      secret.yield %2 : i16
    } -> (!secret.secret<i16> {tensor_ext.layout = #layout})
    return %0 : !secret.secret<i16>
  }
}
