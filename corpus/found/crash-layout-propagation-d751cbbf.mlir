// RUN: heir-opt --layout-propagation=min-slot-count=16 %s
// kind: crash
// pass: layout-propagation
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: crash: SIGSEGV
// origin: fuzzer
// id: crash-layout-propagation-d751cbbf
// why: --layout-propagation crashes on affine.if (SIGSEGV)
#set = affine_set<() : (-1 == 0)>
module attributes {backend.lattigo, scheme.bfv} {
  func.func @f(%arg0: !secret.secret<i16>) -> !secret.secret<i16> {
    %0 = secret.generic(%arg0: !secret.secret<i16>) {
    ^body(%input0: i16):
      %1 = affine.if #set() -> i16 {
        affine.yield %input0 : i16
      } else {
        affine.yield %input0 : i16
      }
      secret.yield %1 : i16
    } -> !secret.secret<i16>
    return %0 : !secret.secret<i16>
  }
}
