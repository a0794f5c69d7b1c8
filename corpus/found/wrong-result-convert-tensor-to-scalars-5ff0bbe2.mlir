// RUN: heir-opt --convert-tensor-to-scalars %s
// kind: wrong-result
// pass: convert-tensor-to-scalars
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: wrong-result: differs
// origin: fuzzer
// id: wrong-result-convert-tensor-to-scalars-5ff0bbe2
// why: --convert-tensor-to-scalars miscompiles arith.addf
module {
  func.func @f(%arg0: f32, %arg1: tensor<4xf32>) -> tensor<4xf32> {
    %cst = arith.constant 0.000000e+00 : f32
    %from_elements = tensor.from_elements %cst, %arg0, %arg0, %arg0 : tensor<4xf32>
    %0 = arith.addf %arg1, %from_elements : tensor<4xf32>
    return %0 : tensor<4xf32>
  }
}
