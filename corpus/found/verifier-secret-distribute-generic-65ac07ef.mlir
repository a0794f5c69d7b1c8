// RUN: heir-opt --secret-distribute-generic %s
// kind: verifier
// pass: secret-distribute-generic
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: verifier: 'secret.yield' op If a yield op returns types T, S, ..., then the enclosing generic op must have result types secret.secret<T>, secret.secret<S>, ... But this yield op has operand types: T; while the 
// origin: fuzzer
// id: verifier-secret-distribute-generic-65ac07ef
// why: --secret-distribute-generic leaves invalid IR for affine.for and tensor.extract: 'secret.yield' op If a yield op returns types T, S, ..., then the enclosing generic op...
module {
  func.func @f(%arg0: !secret.secret<tensor<1xi16>>, %arg1: i16) -> !secret.secret<i16> {
    %0 = secret.generic(%arg0: !secret.secret<tensor<1xi16>>) {
    ^body(%input0: tensor<1xi16>):
      %1 = affine.for %arg2 = 0 to 1 iter_args(%arg3 = %arg1) -> (i16) {
        %extracted = tensor.extract %input0[%arg2] : tensor<1xi16>
        affine.yield %extracted : i16
      }
      secret.yield %1 : i16
    } -> !secret.secret<i16>
    return %0 : !secret.secret<i16>
  }
}
