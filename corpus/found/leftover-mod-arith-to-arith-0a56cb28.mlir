// RUN: heir-opt --mod-arith-to-arith %s
// kind: leftover
// pass: mod-arith-to-arith
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: leftover: an unresolved materialization is left at arith.select
// origin: fuzzer
// id: leftover-mod-arith-to-arith-0a56cb28
// why: --mod-arith-to-arith does not fully convert arith.select: an unresolved materialization is left at arith.select
!Z7_i32 = !mod_arith.int<7 : i32>
module {
  func.func @f(%arg0: i1, %arg1: !Z7_i32) -> !Z7_i32 {
    %0 = arith.select %arg0, %arg1, %arg1 : !Z7_i32
    return %0 : !Z7_i32
  }
}
