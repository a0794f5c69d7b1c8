// RUN: heir-opt --compare-to-sign-rewrite %s
// kind: verifier
// pass: compare-to-sign-rewrite
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: verifier: 'arith.sitofp' op failed to verify that input and output have the same tensor dimensions
// origin: fuzzer
// id: verifier-compare-to-sign-rewrite-594ab492
// why: --compare-to-sign-rewrite leaves invalid IR for arith.cmpi: 'arith.sitofp' op failed to verify that input and output have the same tensor dimensions
module {
  func.func @f(%arg0: tensor<1x1xi16>) -> tensor<1x1xi1> {
    %0 = arith.cmpi sgt, %arg0, %arg0 : tensor<1x1xi16>
    return %0 : tensor<1x1xi1>
  }
}
