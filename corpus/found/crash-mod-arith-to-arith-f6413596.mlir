// RUN: heir-opt --mod-arith-to-arith %s
// kind: crash
// pass: mod-arith-to-arith
// release: 2026.11.1
// fails-on: 2026.10.1 2026.11.1
// symptom: crash: SIGSEGV
// origin: fuzzer
// id: crash-mod-arith-to-arith-f6413596
// why: --mod-arith-to-arith crashes on mod_arith.barrett_reduce (SIGSEGV)
module {
  func.func @f(%arg0: i64) -> i64 {
    %0 = mod_arith.barrett_reduce %arg0 <modulus = 217121998832 : i64> : i64
    return %0 : i64
  }
}
