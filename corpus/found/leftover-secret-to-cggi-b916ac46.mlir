// RUN: heir-opt --secret-to-cggi %s
// kind: leftover
// pass: secret-to-cggi
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: leftover: an unresolved materialization is left at builtin.unrealized_conversion_cast
// origin: fuzzer
// id: leftover-secret-to-cggi-b916ac46
// why: --secret-to-cggi does not fully convert comb.truth_table: an unresolved materialization is left at builtin.unrealized_conversion_cast
module {
  func.func @f(%arg0: !secret.secret<i1>, %arg1: i1) -> !secret.secret<i1> {
    %0:2 = secret.generic(%arg0: !secret.secret<i1>) {
    ^body(%input0: i1):
      %1 = comb.truth_table %arg1, %arg1, %input0 -> 8 : ui8
      secret.yield %arg1, %1 : i1, i1
    } -> (!secret.secret<i1>, !secret.secret<i1>)
    return %0#1 : !secret.secret<i1>
  }
}
