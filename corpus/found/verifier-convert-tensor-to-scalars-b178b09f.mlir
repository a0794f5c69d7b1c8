// RUN: heir-opt --convert-tensor-to-scalars %s
// kind: verifier
// pass: convert-tensor-to-scalars
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: verifier: 'tensor.from_elements' op failed to verify that operand types match result element type
// origin: fuzzer
// id: verifier-convert-tensor-to-scalars-b178b09f
// why: --convert-tensor-to-scalars leaves invalid IR for arith.addf: 'tensor.from_elements' op failed to verify that operand types match result element type
module {
  func.func @f(%arg0: f32, %arg1: tensor<4xf32>) -> tensor<4xf32> {
    %from_elements = tensor.from_elements %arg0, %arg0, %arg0, %arg0 : tensor<4xf32>
    %0 = arith.addf %arg1, %from_elements : tensor<4xf32>
    return %0 : tensor<4xf32>
  }
}
