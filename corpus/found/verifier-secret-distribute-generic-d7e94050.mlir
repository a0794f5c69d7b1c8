// RUN: heir-opt --secret-distribute-generic %s
// kind: verifier
// pass: secret-distribute-generic
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: verifier: 'affine.yield' op types mismatch between yield op and its parent
// origin: fuzzer
// id: verifier-secret-distribute-generic-d7e94050
// why: --secret-distribute-generic leaves invalid IR for affine.for: 'affine.yield' op types mismatch between yield op and its parent
#map = affine_map<(d0) -> (d0)>
module {
  func.func @f(%arg0: !secret.secret<index>, %arg1: !secret.secret<index>, %arg2: !secret.secret<tensor<1xindex>>, %arg3: tensor<1xindex>) -> !secret.secret<index> {
    %0 = secret.generic(%arg0: !secret.secret<index>, %arg1: !secret.secret<index>, %arg2: !secret.secret<tensor<1xindex>>) {
    ^body(%input0: index, %input1: index, %input2: tensor<1xindex>):
      %1:2 = affine.for %arg4 = 0 to 2 iter_args(%arg5 = %input0, %arg6 = %input0) -> (index, index) {
        %2:2 = affine.for %arg7 = 0 to #map(%arg4) iter_args(%arg8 = %arg3, %arg9 = %input0) -> (tensor<1xindex>, index) {
          affine.yield %input2, %input1 : tensor<1xindex>, index
        }
        affine.yield %2#1, %arg5 : index, index
      }
      secret.yield %1#0 : index
    } -> !secret.secret<index>
    return %0 : !secret.secret<index>
  }
}
