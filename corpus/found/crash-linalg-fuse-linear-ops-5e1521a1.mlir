// RUN: heir-opt --linalg-fuse-linear-ops %s
// kind: crash
// pass: linalg-fuse-linear-ops
// release: 2026.11.1
// fails-on: 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// passes-on: 2026.7.1
// symptom: crash: stack overflow
// origin: fuzzer
// id: crash-linalg-fuse-linear-ops-5e1521a1
// why: --linalg-fuse-linear-ops crashes on linalg.conv_2d and linalg.matmul with a length that is no power of two (stack overflow)
module {
  func.func @f(%arg0: tensor<6x4xf32>, %arg1: tensor<4x2xf32>) -> tensor<4x4xf32> {
    %cst = arith.constant dense<[[-2.000000e+00, 5.000000e-01, -1.000000e+00, 0.000000e+00, 0.000000e+00, -2.000000e+00, -2.500000e-01, 1.500000e+00], [7.500000e-01, 2.000000e+00, -1.000000e+00, 1.500000e+00, 1.000000e+00, -1.000000e+00, -2.000000e+00, 3.000000e+00], [3.000000e+00, 7.500000e-01, 2.000000e+00, 3.000000e+00, -2.000000e+00, 0.000000e+00, -2.000000e+00, -1.000000e+00], [1.500000e+00, 1.000000e+00, 2.000000e+00, 2.000000e+00, 2.000000e+00, 0.000000e+00, 1.500000e+00, 7.500000e-01]]> : tensor<4x8xf32>
    %cst_0 = arith.constant dense<[[0.000000e+00, -2.000000e+00, 2.000000e+00, -2.000000e+00], [-2.000000e+00, 0.000000e+00, -2.500000e-01, 7.500000e-01], [3.000000e+00, -2.000000e+00, 1.000000e+00, -1.000000e+00], [3.000000e+00, 0.000000e+00, 2.000000e+00, -2.000000e+00], [1.500000e+00, -2.500000e-01, 3.000000e+00, 1.000000e+00], [-2.500000e-01, 5.000000e-01, 1.000000e+00, 5.000000e-01], [7.500000e-01, 1.000000e+00, -2.000000e+00, 5.000000e-01], [1.500000e+00, -2.500000e-01, -2.500000e-01, -2.000000e+00]]> : tensor<8x4xf32>
    %cst_1 = arith.constant dense<[[0.000000e+00], [3.000000e+00], [2.000000e+00]]> : tensor<3x1xf32>
    %cst_2 = arith.constant dense<[[2.000000e+00, -1.000000e+00, -1.000000e+00, 7.500000e-01], [1.500000e+00, -1.000000e+00, 7.500000e-01, 0.000000e+00], [1.500000e+00, 1.500000e+00, 1.500000e+00, -2.000000e+00], [-2.000000e+00, -2.500000e-01, 2.000000e+00, 2.000000e+00]]> : tensor<4x4xf32>
    %0 = linalg.conv_2d ins(%arg0, %cst_1 : tensor<6x4xf32>, tensor<3x1xf32>) outs(%cst_2 : tensor<4x4xf32>) -> tensor<4x4xf32>
    %1 = linalg.matmul ins(%cst, %cst_0 : tensor<4x8xf32>, tensor<8x4xf32>) outs(%0 : tensor<4x4xf32>) -> tensor<4x4xf32>
    %2 = arith.addf %cst_2, %1 : tensor<4x4xf32>
    %3 = arith.addf %2, %1 : tensor<4x4xf32>
    return %3 : tensor<4x4xf32>
  }
}
