// RUN: heir-opt --secret-to-mod-arith=modulus=257 %s
// kind: verifier
// pass: secret-to-mod-arith
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: verifier: 'arith.extension' op operand #N must be signless-fixed-width-integer-like, but got T
// origin: fuzzer
// id: verifier-secret-to-mod-arith-4247ca53
// why: --secret-to-mod-arith leaves invalid IR for arith.extui: 'arith.extui' op operand #0 must be signless-fixed-width-integer-like, but got...
module {
  func.func @f(%arg0: !secret.secret<i16>) -> !secret.secret<i32> {
    %0 = secret.generic(%arg0: !secret.secret<i16>) {
    ^body(%input0: i16):
      %1 = arith.extui %input0 : i16 to i32
      secret.yield %1 : i32
    } -> !secret.secret<i32>
    return %0 : !secret.secret<i32>
  }
}
