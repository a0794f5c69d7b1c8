// RUN: heir-opt --mod-arith-to-arith %s
// kind: verifier
// pass: mod-arith-to-arith
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: verifier: expected N offset values, got N
// origin: fuzzer
// id: verifier-mod-arith-to-arith-b235d723
// why: --mod-arith-to-arith leaves invalid IR for tensor.extract_slice with RNS: expected 2 offset values, got 1
!Z7_i32 = !mod_arith.int<7 : i32>
!rns_L0 = !rns.rns<!Z7_i32>
module {
  func.func @"__heir_poly_mod_31x_rns_17_i33_257_i33_65537_i33_97_i33_-1_x16"(%arg0: tensor<1x!rns_L0>, %arg1: index) -> tensor<?x!rns_L0> attributes {llvm.linkage = #llvm.linkage<linkonce_odr>} {
    %extracted_slice = tensor.extract_slice %arg0[0] [%arg1] [1] : tensor<1x!rns_L0> to tensor<?x!rns_L0>
    return %extracted_slice : tensor<?x!rns_L0>
  }
}
