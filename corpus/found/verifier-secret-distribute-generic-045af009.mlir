// RUN: heir-opt --secret-distribute-generic %s
// kind: verifier
// pass: secret-distribute-generic
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: verifier: type of return operand N (T) doesn't match function result type (T) in function _
// origin: fuzzer
// id: verifier-secret-distribute-generic-045af009
// why: --secret-distribute-generic leaves invalid IR for affine.for and linalg.generic: type of return operand 0 ('tensor<1xf32>') doesn't match function result type...
#map = affine_map<(d0) -> (d0)>
module {
  func.func @f(%arg0: tensor<1xf32>) -> !secret.secret<tensor<1xf32>> {
    %0 = secret.conceal %arg0 : tensor<1xf32> -> !secret.secret<tensor<1xf32>>
    %1 = secret.generic(%0: !secret.secret<tensor<1xf32>>) {
    ^body(%input0: tensor<1xf32>):
      %2 = affine.for %arg1 = 0 to 1 iter_args(%arg2 = %arg0) -> (tensor<1xf32>) {
        %3 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel"]} ins(%arg0, %input0 : tensor<1xf32>, tensor<1xf32>) outs(%arg0 : tensor<1xf32>) {
        ^bb0(%in: f32, %in_0: f32, %out: f32):
          linalg.yield %in : f32
        } -> tensor<1xf32>
        affine.yield %3 : tensor<1xf32>
      }
      secret.yield %2 : tensor<1xf32>
    } -> !secret.secret<tensor<1xf32>>
    return %1 : !secret.secret<tensor<1xf32>>
  }
}
