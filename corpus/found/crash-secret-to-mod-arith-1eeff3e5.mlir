// RUN: heir-opt --secret-to-mod-arith %s
// kind: crash
// pass: secret-to-mod-arith
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: crash: SIGSEGV
// origin: fuzzer
// id: crash-secret-to-mod-arith-1eeff3e5
// why: --secret-to-mod-arith crashes on arith.constant and secret.generic (SIGSEGV)
module {
  func.func @f(%arg0: !secret.secret<i16>, %arg1: i16, %arg2: i16, %arg3: i16) -> !secret.secret<i16> {
    %0:2 = secret.generic() {
      %c0_i16 = arith.constant 0 : i16
      secret.yield %c0_i16, %arg3 : i16, i16
    } -> (!secret.secret<i16>, !secret.secret<i16>)
    return %0#1 : !secret.secret<i16>
  }
}
