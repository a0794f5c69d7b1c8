// RUN: heir-opt --secret-distribute-generic %s
// kind: verifier
// pass: secret-distribute-generic
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: verifier: 'tensor.insert' op failed to verify that result type matches type of dest
// origin: fuzzer
// id: verifier-secret-distribute-generic-8bfcdcb2
// why: --secret-distribute-generic leaves invalid IR for affine.for and tensor.insert: 'tensor.insert' op failed to verify that result type matches type of dest
module {
  func.func @f(%arg0: !secret.secret<tensor<i32>>, %arg1: !secret.secret<tensor<i16>>, %arg2: !secret.secret<i16>) -> !secret.secret<tensor<i32>> {
    %0 = secret.generic(%arg0: !secret.secret<tensor<i32>>, %arg0: !secret.secret<tensor<i32>>, %arg1: !secret.secret<tensor<i16>>, %arg2: !secret.secret<i16>) {
    ^body(%input0: tensor<i32>, %input1: tensor<i32>, %input2: tensor<i16>, %input3: i16):
      %1:2 = affine.for %arg3 = 0 to 1 iter_args(%arg4 = %input0, %arg5 = %input0) -> (tensor<i32>, tensor<i32>) {
        %2:2 = affine.for %arg6 = 0 to 1 iter_args(%arg7 = %input0, %arg8 = %input2) -> (tensor<i32>, tensor<i16>) {
          %inserted = tensor.insert %input3 into %arg8[] : tensor<i16>
          affine.yield %input1, %inserted : tensor<i32>, tensor<i16>
        }
        affine.yield %input0, %2#0 : tensor<i32>, tensor<i32>
      }
      secret.yield %1#0 : tensor<i32>
    } -> !secret.secret<tensor<i32>>
    return %0 : !secret.secret<tensor<i32>>
  }
}
