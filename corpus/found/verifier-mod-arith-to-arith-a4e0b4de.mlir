// RUN: heir-opt --mod-arith-to-arith %s
// kind: verifier
// pass: mod-arith-to-arith
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: verifier: must have one body argument per input dimension
// origin: fuzzer
// id: verifier-mod-arith-to-arith-a4e0b4de
// why: --mod-arith-to-arith leaves invalid IR for tensor.generate with RNS: must have one body argument per input dimension
!Z7_i32 = !mod_arith.int<7 : i32>
!rns_L0 = !rns.rns<!Z7_i32>
module {
  func.func @f(%arg0: !rns_L0) -> tensor<1x!rns_L0> {
    %generated = tensor.generate  {
    ^bb0(%arg1: index):
      tensor.yield %arg0 : !rns_L0
    } : tensor<1x!rns_L0>
    return %generated : tensor<1x!rns_L0>
  }
}
