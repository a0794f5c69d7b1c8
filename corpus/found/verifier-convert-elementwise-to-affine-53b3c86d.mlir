// RUN: heir-opt --convert-elementwise-to-affine %s
// kind: verifier
// pass: convert-elementwise-to-affine
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: verifier: 'affine.yield' op must be the last operation in the parent block
// origin: fuzzer
// id: verifier-convert-elementwise-to-affine-53b3c86d
// why: --convert-elementwise-to-affine leaves invalid IR for arith.addi: 'affine.yield' op must be the last operation in the parent block
module {
  func.func @f(%arg0: tensor<i16>) -> tensor<i16> {
    %0 = arith.addi %arg0, %arg0 : tensor<i16>
    return %0 : tensor<i16>
  }
}
