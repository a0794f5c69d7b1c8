// RUN: heir-opt --convert-tensor-to-scalars %s
// kind: wrong-result
// pass: convert-tensor-to-scalars
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: wrong-result: differs
// origin: fuzzer
// id: wrong-result-convert-tensor-to-scalars-087c2b2c
// why: --convert-tensor-to-scalars miscompiles tensor.extract
module {
  func.func @f() -> f32 {
    %cst = arith.constant dense<[[0.000000e+00, 1.000000e+00], [2.000000e+00, 3.000000e+00], [4.000000e+00, 5.000000e+00], [6.000000e+00, 7.000000e+00]]> : tensor<4x2xf32>
    %c1 = arith.constant 1 : index
    %extracted = tensor.extract %cst[%c1, %c1] : tensor<4x2xf32>
    return %extracted : f32
  }
}
