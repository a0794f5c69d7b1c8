// RUN: heir-opt --secret-distribute-generic %s
// kind: verifier
// pass: secret-distribute-generic
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: verifier: 'scf.if' op operand #N must be N-bit signless integer, but got T
// origin: fuzzer
// id: verifier-secret-distribute-generic-aa85d21b
// why: --secret-distribute-generic leaves invalid IR for affine.for and scf.if: 'scf.if' op operand #0 must be 1-bit signless integer, but got 'i8'
module {
  func.func @f(%arg0: !secret.secret<i8>, %arg1: !secret.secret<i1>) -> !secret.secret<i8> {
    %0 = secret.generic(%arg0: !secret.secret<i8>, %arg1: !secret.secret<i1>, %arg0: !secret.secret<i8>) {
    ^body(%input0: i8, %input1: i1, %input2: i8):
      %1:2 = affine.for %arg2 = 0 to 1 iter_args(%arg3 = %input0, %arg4 = %input0) -> (i8, i8) {
        %2 = scf.if %input1 -> (i8) {
          scf.yield %input0 : i8
        } else {
          scf.yield %input2 : i8
        }
        affine.yield %2, %input0 : i8, i8
      }
      secret.yield %1#0 : i8
    } -> !secret.secret<i8>
    return %0 : !secret.secret<i8>
  }
}
