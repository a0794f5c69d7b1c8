// RUN: heir-opt --canonicalize %s
// kind: wrong-result
// pass: canonicalize
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: wrong-result: poison from tensor.extract
// origin: fuzzer
// id: wrong-result-canonicalize-adca6eb6
// why: --canonicalize miscompiles tensor.extract and tensor_ext.rotate: its tensor.extract is undefined
module {
  func.func @f(%arg0: tensor<2xf32>, %arg1: index) -> f32 {
    %0 = tensor_ext.rotate %arg0, %arg1 : tensor<2xf32>, index
    %extracted = tensor.extract %0[%arg1] : tensor<2xf32>
    return %extracted : f32
  }
}
