// RUN: heir-opt --layout-propagation=min-slot-count=16 %s
// kind: verifier
// pass: layout-propagation
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: verifier: 'affine.if' op operand cannot be used as a dimension id
// origin: fuzzer
// id: verifier-layout-propagation-8164aca8
// why: --layout-propagation leaves invalid IR for affine.for and affine.if: 'affine.if' op operand cannot be used as a dimension id
#set = affine_set<(d0) : (d0 - 2 == 0)>
module {
  func.func @f(%arg0: !secret.secret<i8>) -> !secret.secret<i8> {
    %0 = secret.generic(%arg0: !secret.secret<i8>) {
    ^body(%input0: i8):
      %1 = affine.for %arg1 = 0 to 1 iter_args(%arg2 = %input0) -> (i8) {
        %2 = affine.if #set(%arg1) -> i8 {
          affine.yield %input0 : i8
        } else {
          affine.yield %input0 : i8
        }
        affine.yield %2 : i8
      }
      secret.yield %1 : i8
    } -> !secret.secret<i8>
    return %0 : !secret.secret<i8>
  }
}
