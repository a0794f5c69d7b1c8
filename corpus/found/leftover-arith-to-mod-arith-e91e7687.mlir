// RUN: heir-opt --arith-to-mod-arith %s
// kind: leftover
// pass: arith-to-mod-arith
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: leftover: an unresolved materialization is left
// origin: fuzzer
// id: leftover-arith-to-mod-arith-e91e7687
// why: --arith-to-mod-arith does not fully convert tensor.collapse_shape: an unresolved materialization is left
module {
  func.func @f(%arg0: tensor<1x1x1xi16>) -> tensor<1x1xi16> {
    %collapsed = tensor.collapse_shape %arg0 [[0, 1], [2]] : tensor<1x1x1xi16> into tensor<1x1xi16>
    return %collapsed : tensor<1x1xi16>
  }
}
