// RUN: heir-opt --tensor-ext-to-tensor %s
// kind: verifier
// pass: tensor-ext-to-tensor
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: verifier: offset N is out-of-bounds: N >= N
// origin: fuzzer
// id: verifier-tensor-ext-to-tensor-1662383f
// why: --tensor-ext-to-tensor leaves invalid IR for tensor_ext.rotate: offset 0 is out-of-bounds: 1 >= 1
module {
  func.func @f(%arg0: tensor<1xi16>) -> tensor<1xi16> {
    %c0 = arith.constant 0 : index
    %0 = tensor_ext.rotate %arg0, %c0 : tensor<1xi16>, index
    return %0 : tensor<1xi16>
  }
}
