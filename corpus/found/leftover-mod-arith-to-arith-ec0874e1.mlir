// RUN: heir-opt --mod-arith-to-arith %s
// kind: leftover
// pass: mod-arith-to-arith
// release: 2026.11.1
// fails-on: 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: leftover: an unresolved materialization is left
// origin: fuzzer
// id: leftover-mod-arith-to-arith-ec0874e1
// why: --mod-arith-to-arith does not fully convert rns.constant with RNS: an unresolved materialization is left
!Z7_i32 = !mod_arith.int<7 : i32>
!rns_L0 = !rns.rns<!Z7_i32>
module {
  func.func @f() -> !rns_L0 {
    %0 = rns.constant <[#mod_arith.value<0 : !Z7_i32> : !Z7_i32]> : !rns_L0
    return %0 : !rns_L0
  }
}
