// RUN: heir-opt --mod-arith-to-arith %s
// kind: wrong-result
// pass: mod-arith-to-arith
// release: 2026.11.1
// fails-on: 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: wrong-result: differs
// origin: fuzzer
// id: wrong-result-mod-arith-to-arith-9e0b40b0
// why: --mod-arith-to-arith miscompiles mod_arith.lift
!Z2147483647_i32 = !mod_arith.int<2147483647 : i32>
module {
  func.func @f(%arg0: !Z2147483647_i32) -> i32 {
    %0 = mod_arith.lift centered %arg0 : !Z2147483647_i32 -> i32
    return %0 : i32
  }
}
