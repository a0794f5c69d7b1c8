// RUN: heir-opt --secret-distribute-generic %s
// kind: verifier
// pass: secret-distribute-generic
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: verifier: operation's operand is unlinked
// origin: fuzzer
// id: verifier-secret-distribute-generic-69c811f6
// why: --secret-distribute-generic leaves invalid IR for scf.while: operation's operand is unlinked
module {
  func.func @f(%arg0: !secret.secret<i8>, %arg1: i1, %arg2: i8) -> !secret.secret<i8> {
    %0 = scf.while (%arg3 = %arg0) : (!secret.secret<i8>) -> !secret.secret<i8> {
      scf.condition(%arg1) %arg0 : !secret.secret<i8>
    } do {
    ^bb0(%arg3: !secret.secret<i8>):
      %1 = secret.conceal %arg2 : i8 -> !secret.secret<i8>
      scf.yield %1 : !secret.secret<i8>
    }
    return %0 : !secret.secret<i8>
  }
}
