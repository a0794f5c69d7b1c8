// RUN: heir-opt --secret-capture-generic-ambient-scope %s
// kind: verifier
// pass: secret-capture-generic-ambient-scope
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: verifier: 'affine.if' op operand cannot be used as a dimension id
// origin: fuzzer
// id: verifier-secret-capture-generic-ambient-scope-d2183ad4
// why: --secret-capture-generic-ambient-scope leaves invalid IR for affine.if: 'affine.if' op operand cannot be used as a dimension id
#set = affine_set<(d0) : (d0 >= 0)>
module {
  func.func @f(%arg0: index, %arg1: i8) -> !secret.secret<i8> {
    %0 = secret.generic() {
      %1 = affine.if #set(%arg0) -> i8 {
        affine.yield %arg1 : i8
      } else {
        affine.yield %arg1 : i8
      }
      secret.yield %1 : i8
    } -> !secret.secret<i8>
    return %0 : !secret.secret<i8>
  }
}
