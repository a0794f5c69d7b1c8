// RUN: heir-opt --convert-tensor-to-scalars=max-size=16 %s
// kind: wrong-result
// pass: convert-tensor-to-scalars
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: wrong-result: differs
// origin: fuzzer
// id: wrong-result-convert-tensor-to-scalars-c643c2e4
// why: --convert-tensor-to-scalars miscompiles tensor.insert and tensor.pad with a length that is no power of two
module {
  func.func @f(%arg0: f32) -> tensor<4x7xf32> {
    %cst = arith.constant dense<0.000000e+00> : tensor<2x7xf32>
    %c1 = arith.constant 1 : index
    %inserted = tensor.insert %arg0 into %cst[%c1, %c1] : tensor<2x7xf32>
    %padded = tensor.pad %inserted low[2, 0] high[0, 0] {
    ^bb0(%arg1: index, %arg2: index):
      tensor.yield %arg0 : f32
    } : tensor<2x7xf32> to tensor<4x7xf32>
    return %padded : tensor<4x7xf32>
  }
}
