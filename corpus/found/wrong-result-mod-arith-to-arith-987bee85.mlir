// RUN: heir-opt --mod-arith-to-arith %s
// kind: wrong-result
// pass: mod-arith-to-arith
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: wrong-result: differs
// origin: fuzzer
// id: wrong-result-mod-arith-to-arith-987bee85
// why: --mod-arith-to-arith miscompiles mod_arith.mod_switch
!Z3_i32 = !mod_arith.int<3 : i32>
!Z7_i32 = !mod_arith.int<7 : i32>
module {
  func.func @f(%arg0: !Z3_i32) -> !Z7_i32 {
    %0 = mod_arith.mod_switch %arg0 : !Z3_i32 to !Z7_i32
    return %0 : !Z7_i32
  }
}
