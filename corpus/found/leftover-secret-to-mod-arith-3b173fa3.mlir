// RUN: heir-opt --secret-to-mod-arith=modulus=65537 %s
// kind: leftover
// pass: secret-to-mod-arith
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: leftover: an unresolved materialization is left at func.return
// origin: fuzzer
// id: leftover-secret-to-mod-arith-3b173fa3
// why: --secret-to-mod-arith does not fully convert secret.generic: an unresolved materialization is left at func.return
module {
  func.func @f(%arg0: !secret.secret<tensor<i16>>, %arg1: i16) -> !secret.secret<i16> {
    %0 = secret.generic(%arg0: !secret.secret<tensor<i16>>) {
    ^body(%input0: tensor<i16>):
      secret.yield %arg1 : i16
    } -> !secret.secret<i16>
    return %0 : !secret.secret<i16>
  }
}
