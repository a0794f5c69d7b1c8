// RUN: heir-opt --linalg-fuse-linear-ops %s
// kind: verifier
// pass: linalg-fuse-linear-ops
// release: 2026.11.1
// fails-on: 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// passes-on: 2026.7.1
// symptom: verifier: null operand found
// origin: fuzzer
// id: verifier-linalg-fuse-linear-ops-5530e06f
// why: --linalg-fuse-linear-ops leaves invalid IR for affine.for and linalg.matmul with a length that is no power of two: null operand found
module {
  func.func @f(%arg0: tensor<3x5xf32>, %arg1: tensor<3x3xf32>, %arg2: tensor<5x3xf32>) -> tensor<3x3xf32> {
    %0 = linalg.matmul ins(%arg0, %arg2 : tensor<3x5xf32>, tensor<5x3xf32>) outs(%arg1 : tensor<3x3xf32>) -> tensor<3x3xf32>
    %1 = affine.for %arg3 = 0 to 3 iter_args(%arg4 = %0) -> (tensor<3x3xf32>) {
      %2 = arith.addf %0, %arg4 : tensor<3x3xf32>
      affine.yield %2 : tensor<3x3xf32>
    }
    return %1 : tensor<3x3xf32>
  }
}
