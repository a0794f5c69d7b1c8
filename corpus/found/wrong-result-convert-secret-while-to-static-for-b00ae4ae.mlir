// RUN: heir-opt --convert-secret-while-to-static-for %s
// kind: wrong-result
// pass: convert-secret-while-to-static-for
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: wrong-result: differs
// origin: fuzzer
// id: wrong-result-convert-secret-while-to-static-for-b00ae4ae
// why: --convert-secret-while-to-static-for miscompiles scf.while
module {
  func.func @f(%arg0: i16 {secret.secret}, %arg1: i1 {secret.secret}, %arg2: i16) -> i16 {
    %0 = scf.while (%arg3 = %arg2) : (i16) -> i16 {
      %1 = arith.addi %arg1, %arg1 : i1
      scf.condition(%1) %arg0 : i16
    } do {
    ^bb0(%arg3: i16):
      scf.yield %arg0 : i16
    } attributes {max_iter = 4 : i64}
    return %0 : i16
  }
}
