// RUN: heir-opt --mod-arith-to-arith %s
// kind: verifier
// pass: mod-arith-to-arith
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: verifier: 'arith.trunci' op operand type T and result type T are cast incompatible
// origin: fuzzer
// id: verifier-mod-arith-to-arith-31c1f445
// why: --mod-arith-to-arith leaves invalid IR for mod_arith.mod_switch with RNS: 'arith.trunci' op operand type 'i32' and result type 'i32' are cast incompatible
!Z7_i32 = !mod_arith.int<7 : i32>
!rns_L0 = !rns.rns<!Z7_i32>
module {
  func.func @f(%arg0: !Z7_i32) -> !rns_L0 {
    %0 = mod_arith.mod_switch %arg0 : !Z7_i32 to !rns_L0
    return %0 : !rns_L0
  }
}
