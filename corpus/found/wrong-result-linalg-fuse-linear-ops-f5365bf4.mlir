// RUN: heir-opt --linalg-fuse-linear-ops %s
// kind: wrong-result
// pass: linalg-fuse-linear-ops
// release: 2026.11.1
// fails-on: 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: wrong-result: differs
// origin: fuzzer
// id: wrong-result-linalg-fuse-linear-ops-f5365bf4
// why: --linalg-fuse-linear-ops miscompiles linalg.vecmat
module {
  func.func @f(%arg0: tensor<1xf32>, %arg1: tensor<1x1xf32>) -> tensor<1xf32> {
    %0 = linalg.vecmat ins(%arg0, %arg1 : tensor<1xf32>, tensor<1x1xf32>) outs(%arg0 : tensor<1xf32>) -> tensor<1xf32>
    %1 = arith.subf %arg0, %0 : tensor<1xf32>
    return %1 : tensor<1xf32>
  }
}
