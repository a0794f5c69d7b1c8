// RUN: heir-opt --arith-to-mod-arith=modulus=257 %s
// kind: wrong-result
// pass: arith-to-mod-arith
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: wrong-result: differs
// origin: fuzzer
// id: wrong-result-arith-to-mod-arith-f8067ec4
// why: --arith-to-mod-arith miscompiles arith.addi
module {
  func.func @f() -> i16 {
    %c-1_i16 = arith.constant -1 : i16
    %0 = arith.addi %c-1_i16, %c-1_i16 : i16
    return %0 : i16
  }
}
