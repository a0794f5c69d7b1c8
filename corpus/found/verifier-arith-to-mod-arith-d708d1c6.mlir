// RUN: heir-opt --arith-to-mod-arith %s
// kind: verifier
// pass: arith-to-mod-arith
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: verifier: 'scf.for' op operand #N must be signless integer or index, but got T
// origin: fuzzer
// id: verifier-arith-to-mod-arith-d708d1c6
// why: --arith-to-mod-arith leaves invalid IR for scf.for: 'scf.for' op operand #0 must be signless integer or index, but got '!mod_arith.int<32768...
module {
  func.func @f(%arg0: i16) -> i16 {
    %0 = scf.for %arg1 = %arg0 to %arg0 step %arg0 iter_args(%arg2 = %arg0) -> (i16)  : i16 {
      scf.yield %arg0 : i16
    }
    return %0 : i16
  }
}
