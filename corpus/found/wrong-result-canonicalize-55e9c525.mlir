// RUN: heir-opt --canonicalize %s
// kind: wrong-result
// pass: canonicalize
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: wrong-result: differs
// origin: fuzzer
// id: wrong-result-canonicalize-55e9c525
// why: --canonicalize miscompiles tensor_ext.rotate with a length that is no power of two
module {
  func.func @f(%arg0: tensor<3xi16>) -> tensor<3xi16> {
    %c-1 = arith.constant -1 : index
    %0 = tensor_ext.rotate %arg0, %c-1 : tensor<3xi16>, index
    return %0 : tensor<3xi16>
  }
}
