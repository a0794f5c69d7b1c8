// RUN: heir-opt --convert-secret-for-to-static-for %s
// kind: verifier
// pass: convert-secret-for-to-static-for
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: verifier: 'arith.cmpi' op requires all operands to have the same type
// origin: fuzzer
// id: verifier-convert-secret-for-to-static-for-5c5c7eb8
// why: --convert-secret-for-to-static-for leaves invalid IR for scf.for and scf.if: 'arith.cmpi' op requires all operands to have the same type
module {
  func.func @f(%arg0: i16) -> i16 {
    %c1_i16 = arith.constant 1 : i16
    %0 = scf.for %arg1 = %arg0 to %arg0 step %c1_i16 iter_args(%arg2 = %arg0) -> (i16)  : i16 {
      %1 = arith.cmpi eq, %arg0, %arg1 : i16
      %2 = scf.if %1 -> (i16) {
        scf.yield %arg0 : i16
      } else {
        scf.yield %arg0 : i16
      }
      scf.yield %2 : i16
    }
    return %0 : i16
  }
}
