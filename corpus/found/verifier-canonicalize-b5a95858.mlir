// RUN: heir-opt --canonicalize %s
// kind: verifier
// pass: canonicalize
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: verifier: 'arith.binary' op requires the same type for all operands and results
// origin: fuzzer
// id: verifier-canonicalize-b5a95858
// why: --canonicalize leaves invalid IR for tensor_ext.rotate: 'arith.addi' op requires the same type for all operands and results
module {
  func.func @f(%arg0: tensor<1xf32>) -> tensor<1xf32> {
    %c1 = arith.constant 1 : index
    %0 = tensor_ext.rotate %arg0, %c1 : tensor<1xf32>, index
    %c1_i16 = arith.constant 1 : i16
    %1 = tensor_ext.rotate %0, %c1_i16 : tensor<1xf32>, i16
    return %1 : tensor<1xf32>
  }
}
