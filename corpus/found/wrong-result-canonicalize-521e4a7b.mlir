// RUN: heir-opt --sccp %s
// kind: wrong-result
// pass: sccp
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: wrong-result: differs
// origin: fuzzer
// id: wrong-result-canonicalize-521e4a7b
// why: --sccp miscompiles mod_arith.reduce
!Z7_i32 = !mod_arith.int<7 : i32>
module {
  func.func @f() -> !Z7_i32 {
    %0 = mod_arith.constant -1 : !Z7_i32
    %1 = mod_arith.reduce %0 : !Z7_i32
    return %1 : !Z7_i32
  }
}
