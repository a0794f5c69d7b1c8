// RUN: heir-opt --arith-to-mod-arith %s
// kind: verifier
// pass: arith-to-mod-arith
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: verifier: 'scf.if' op operand #N must be N-bit signless integer, but got T
// origin: fuzzer
// id: verifier-arith-to-mod-arith-342f2e10
// why: --arith-to-mod-arith leaves invalid IR for scf.if: 'scf.if' op operand #0 must be 1-bit signless integer, but got '!mod_arith.int<1 : i2>'
module {
  func.func @f(%arg0: i1, %arg1: i8) -> i8 {
    %0 = scf.if %arg0 -> (i8) {
      scf.yield %arg1 : i8
    } else {
      scf.yield %arg1 : i8
    }
    return %0 : i8
  }
}
