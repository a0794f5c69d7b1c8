// RUN: heir-opt --mod-arith-to-arith %s
// kind: verifier
// pass: mod-arith-to-arith
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: verifier: 'tensor.expand_shape' op expected number of static shape dims to be equal to the output rank (N) but found N inputs instead
// origin: fuzzer
// id: verifier-mod-arith-to-arith-f87e5ac4
// why: --mod-arith-to-arith leaves invalid IR for tensor.expand_shape with RNS: 'tensor.expand_shape' op expected number of static shape dims to be equal to the output...
!Z7_i32 = !mod_arith.int<7 : i32>
!rns_L0 = !rns.rns<!Z7_i32>
module {
  func.func @f(%arg0: tensor<9x!rns_L0>) -> tensor<3x3x!rns_L0> {
    %expanded = tensor.expand_shape %arg0 [[0, 1]] output_shape [3, 3] : tensor<9x!rns_L0> into tensor<3x3x!rns_L0>
    return %expanded : tensor<3x3x!rns_L0>
  }
}
