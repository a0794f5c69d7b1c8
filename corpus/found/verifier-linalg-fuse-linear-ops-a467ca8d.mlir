// RUN: heir-opt --linalg-fuse-linear-ops %s
// kind: verifier
// pass: linalg-fuse-linear-ops
// release: 2026.11.1
// fails-on: 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// passes-on: 2026.7.1
// symptom: verifier: operand #N does not dominate this use
// origin: fuzzer
// id: verifier-linalg-fuse-linear-ops-a467ca8d
// why: --linalg-fuse-linear-ops leaves invalid IR for linalg.matmul: operand #2 does not dominate this use
module {
  func.func @f(%arg0: tensor<1x1xf64>) -> tensor<2x1xf64> {
    %cst = arith.constant dense<0.000000e+00> : tensor<2x1xf64>
    %0 = linalg.matmul ins(%cst, %arg0 : tensor<2x1xf64>, tensor<1x1xf64>) outs(%cst : tensor<2x1xf64>) -> tensor<2x1xf64>
    %1 = arith.subf %0, %0 : tensor<2x1xf64>
    return %1 : tensor<2x1xf64>
  }
}
