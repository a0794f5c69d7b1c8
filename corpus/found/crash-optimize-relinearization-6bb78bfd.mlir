// RUN: heir-opt --optimize-relinearization %s
// kind: crash
// pass: optimize-relinearization
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: crash: SIGSEGV
// origin: fuzzer
// id: crash-optimize-relinearization-6bb78bfd
// why: --optimize-relinearization crashes on secret.generic (SIGSEGV)
module attributes {backend.openfhe, scheme.ckks} {
  func.func @f(%arg0: !secret.secret<i16>) -> !secret.secret<i16> {
    %0 = secret.generic(%arg0: !secret.secret<i16>) {
    ^body(%input0: i16):
      secret.yield %input0 : i16
    } -> !secret.secret<i16>
    return %0 : !secret.secret<i16>
  }
}
