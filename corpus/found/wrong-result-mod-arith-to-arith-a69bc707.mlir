// RUN: heir-opt --mod-arith-to-arith %s
// kind: wrong-result
// pass: mod-arith-to-arith
// release: 2026.11.1
// fails-on: 2026.10.1 2026.11.1
// symptom: wrong-result: differs
// origin: fuzzer
// id: wrong-result-mod-arith-to-arith-a69bc707
// why: --mod-arith-to-arith miscompiles mod_arith.barrett_reduce
module {
  func.func @f(%arg0: i32) -> i32 {
    %0 = mod_arith.barrett_reduce %arg0 <modulus = 7868035 : i64> : i32
    return %0 : i32
  }
}
