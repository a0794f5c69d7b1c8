// RUN: heir-opt --mod-arith-to-arith %s
// kind: verifier
// pass: mod-arith-to-arith
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: verifier: 'tensor.collapse_shape' op expected collapsed rank (N) to equal the number of reassociation maps (N).
// origin: fuzzer
// id: verifier-mod-arith-to-arith-466b6741
// why: --mod-arith-to-arith leaves invalid IR for tensor.collapse_shape with RNS: 'tensor.collapse_shape' op expected collapsed rank (2) to equal the number of...
!Z7_i32 = !mod_arith.int<7 : i32>
!rns_L0 = !rns.rns<!Z7_i32>
module {
  func.func @f(%arg0: tensor<1x1x!rns_L0>) -> tensor<1x!rns_L0> {
    %collapsed = tensor.collapse_shape %arg0 [[0, 1]] : tensor<1x1x!rns_L0> into tensor<1x!rns_L0>
    return %collapsed : tensor<1x!rns_L0>
  }
}
