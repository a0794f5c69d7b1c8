// RUN: heir-opt --compare-to-sign-rewrite %s
// kind: wrong-result
// pass: compare-to-sign-rewrite
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: wrong-result: differs
// origin: fuzzer
// id: wrong-result-compare-to-sign-rewrite-68ecfc28
// why: --compare-to-sign-rewrite miscompiles arith.cmpi
module {
  func.func @f(%arg0: i8, %arg1: i8) -> i1 {
    %0 = arith.cmpi ugt, %arg0, %arg1 : i8
    return %0 : i1
  }
}
