// RUN: heir-opt --linalg-fuse-linear-ops %s
// kind: wrong-result
// pass: linalg-fuse-linear-ops
// release: 2026.11.1
// fails-on: 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// passes-on: 2026.7.1
// symptom: wrong-result: differs
// origin: fuzzer
// id: wrong-result-linalg-fuse-linear-ops-5c883fd3
// why: --linalg-fuse-linear-ops miscompiles linalg.conv_2d
module {
  func.func @f(%arg0: tensor<1x1xf32>) -> tensor<1x1xf32> {
    %0 = linalg.conv_2d ins(%arg0, %arg0 : tensor<1x1xf32>, tensor<1x1xf32>) outs(%arg0 : tensor<1x1xf32>) -> tensor<1x1xf32>
    %1 = arith.subf %arg0, %0 : tensor<1x1xf32>
    return %1 : tensor<1x1xf32>
  }
}
