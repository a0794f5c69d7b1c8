// RUN: heir-opt --convert-secret-for-to-static-for %s
// kind: verifier
// pass: convert-secret-for-to-static-for
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: verifier: 'affine.for' op operand cannot be used as a symbol
// origin: fuzzer
// id: verifier-convert-secret-for-to-static-for-ca9aab79
// why: --convert-secret-for-to-static-for leaves invalid IR for scf.for and scf.if: 'affine.for' op operand cannot be used as a symbol
module {
  func.func @f(%arg0: i1, %arg1: i16) -> i16 {
    %c1 = arith.constant 1 : index
    %0:2 = scf.if %arg0 -> (i16, i16) {
      %1 = arith.index_cast %arg1 : i16 to index
      %2 = scf.for %arg2 = %c1 to %1 step %c1 iter_args(%arg3 = %arg1) -> (i16) {
        scf.yield %arg1 : i16
      }
      scf.yield %arg1, %2 : i16, i16
    } else {
      scf.yield %arg1, %arg1 : i16, i16
    }
    return %0#0 : i16
  }
}
