// RUN: heir-opt --secret-extract-generic-body %s
// kind: crash
// pass: secret-extract-generic-body
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: crash: SIGSEGV
// origin: fuzzer
// id: crash-secret-extract-generic-body-70542037
// why: --secret-extract-generic-body crashes on secret.generic (SIGSEGV)
module {
  func.func @f(%arg0: i16) -> !secret.secret<i16> {
    %0 = secret.generic() {
      secret.yield %arg0 : i16
    } -> !secret.secret<i16>
    return %0 : !secret.secret<i16>
  }
}
