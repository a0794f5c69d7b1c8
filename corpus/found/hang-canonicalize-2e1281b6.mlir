// RUN: heir-opt --canonicalize=top-down=false %s
// kind: hang
// pass: canonicalize
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: hang: over a limit
// origin: fuzzer
// id: hang-canonicalize-2e1281b6
// why: --canonicalize does not finish on mod_arith.add
!Z7_i32 = !mod_arith.int<7 : i32>
module {
  func.func @f() -> !Z7_i32 {
    %0 = mod_arith.constant 0 : !Z7_i32
    %1 = mod_arith.add %0, %0 : !Z7_i32
    %2 = mod_arith.add %1, %0 : !Z7_i32
    return %2 : !Z7_i32
  }
}
