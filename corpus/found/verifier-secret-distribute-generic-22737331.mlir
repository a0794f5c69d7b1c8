// RUN: heir-opt --secret-distribute-generic %s
// kind: verifier
// pass: secret-distribute-generic
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: verifier: 'func.call' op operand type mismatch: expected operand type T, but provided T for operand number N
// origin: fuzzer
// id: verifier-secret-distribute-generic-22737331
// why: --secret-distribute-generic leaves invalid IR for affine.for and func.call: 'func.call' op operand type mismatch: expected operand type 'i16', but provided...
module {
  func.func @f(%arg0: !secret.secret<i16>) -> !secret.secret<i16> {
    %0 = secret.generic(%arg0: !secret.secret<i16>) {
    ^body(%input0: i16):
      %1 = affine.for %arg1 = 0 to 1 iter_args(%arg2 = %input0) -> (i16) {
        %2 = func.call @helper0(%arg2, %input0) : (i16, i16) -> i16
        affine.yield %2 : i16
      }
      secret.yield %1 : i16
    } -> !secret.secret<i16>
    return %0 : !secret.secret<i16>
  }
  func.func private @helper0(%arg0: i16, %arg1: i16) -> i16 {
    return %arg0 : i16
  }
}
