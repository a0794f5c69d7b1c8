// RUN: heir-opt --select-rewrite %s
// kind: verifier
// pass: select-rewrite
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: verifier: 'arith.uitofp' op failed to verify that input and output have the same tensor dimensions
// origin: fuzzer
// id: verifier-select-rewrite-cad829df
// why: --select-rewrite leaves invalid IR for arith.select: 'arith.uitofp' op failed to verify that input and output have the same tensor dimensions
module {
  func.func @f(%arg0: i1, %arg1: tensor<1xf32>, %arg2: tensor<1xf32>) -> tensor<1xf32> {
    %0 = arith.select %arg0, %arg1, %arg2 : tensor<1xf32>
    return %0 : tensor<1xf32>
  }
}
