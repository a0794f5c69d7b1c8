// RUN: heir-opt --mod-arith-to-arith %s
// kind: verifier
// pass: mod-arith-to-arith
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: verifier: failed to infer expectedType from sourceType T, specified resultType is T
// origin: fuzzer
// id: verifier-mod-arith-to-arith-266bd251
// why: --mod-arith-to-arith leaves invalid IR for tensor.pad with RNS: failed to infer expectedType from sourceType 'tensor<1x1xi32>', specified resultType is...
!Z7_i32 = !mod_arith.int<7 : i32>
!rns_L0 = !rns.rns<!Z7_i32>
module {
  func.func @f(%arg0: tensor<1x!rns_L0>, %arg1: !rns_L0) -> tensor<4x!rns_L0> {
    %padded = tensor.pad %arg0 low[0] high[3] {
    ^bb0(%arg2: index):
      tensor.yield %arg1 : !rns_L0
    } : tensor<1x!rns_L0> to tensor<4x!rns_L0>
    return %padded : tensor<4x!rns_L0>
  }
}
