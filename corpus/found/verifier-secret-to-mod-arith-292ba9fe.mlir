// RUN: heir-opt --secret-to-mod-arith=modulus=257 %s
// kind: verifier
// pass: secret-to-mod-arith
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: verifier: 'arith.extension' op operand type T and result type T are cast incompatible
// origin: fuzzer
// id: verifier-secret-to-mod-arith-292ba9fe
// why: --secret-to-mod-arith leaves invalid IR for arith.addi: 'arith.extsi' op operand type 'i64' and result type 'i64' are cast incompatible
module {
  func.func @f(%arg0: !secret.secret<i64>, %arg1: i64) -> !secret.secret<i64> {
    %0 = secret.generic(%arg0: !secret.secret<i64>) {
    ^body(%input0: i64):
      %1 = arith.addi %arg1, %input0 : i64
      secret.yield %1 : i64
    } -> !secret.secret<i64>
    return %0 : !secret.secret<i64>
  }
}
