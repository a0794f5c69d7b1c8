// RUN: heir-opt --secret-capture-generic-ambient-scope %s
// kind: verifier
// pass: secret-capture-generic-ambient-scope
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: verifier: 'secret.generic' op Type mismatch between block argument N of type T and generic operand of type T. For a secret.secret<T> input to secret.generic, the corresponding block argument must have type T
// origin: fuzzer
// id: verifier-secret-capture-generic-ambient-scope-42b383f2
// why: --secret-capture-generic-ambient-scope leaves invalid IR for secret.reveal: 'secret.generic' op Type mismatch between block argument 0 of type '!secret.secret<i16>'...
module {
  func.func @f(%arg0: !secret.secret<i16>) -> !secret.secret<i16> {
    %0 = secret.generic() {
      %1 = secret.reveal %arg0 : !secret.secret<i16> -> i16
      secret.yield %1 : i16
    } -> !secret.secret<i16>
    return %0 : !secret.secret<i16>
  }
}
