// RUN: heir-opt --linalg-fuse-linear-ops %s
// kind: wrong-result
// pass: linalg-fuse-linear-ops
// release: 2026.11.1
// fails-on: 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: wrong-result: differs
// origin: fuzzer
// id: wrong-result-linalg-fuse-linear-ops-6007a468
// why: --linalg-fuse-linear-ops miscompiles linalg.matvec
module {
  func.func @f(%arg0: tensor<1x1xf32>, %arg1: tensor<1xf32>) -> tensor<1xf32> {
    %0 = linalg.matvec ins(%arg0, %arg1 : tensor<1x1xf32>, tensor<1xf32>) outs(%arg1 : tensor<1xf32>) -> tensor<1xf32>
    %1 = arith.divf %0, %arg1 : tensor<1xf32>
    return %1 : tensor<1xf32>
  }
}
