// RUN: heir-opt --optimize-relinearization %s
// kind: hang
// pass: optimize-relinearization
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: hang: over a limit
// origin: fuzzer
// id: hang-optimize-relinearization-df3d4669
// why: --optimize-relinearization does not finish on affine.for
module attributes {backend.lattigo, scheme.ckks} {
  func.func @f(%arg0: !secret.secret<i16>) -> !secret.secret<i16> {
    %0 = secret.generic(%arg0: !secret.secret<i16>) {
    ^body(%input0: i16):
      %1 = affine.for %arg1 = 0 to 2 iter_args(%arg2 = %input0) -> (i16) {
        %2 = arith.muli %arg2, %input0 : i16
        affine.yield %2 : i16
      }
      secret.yield %1 : i16
    } -> !secret.secret<i16>
    return %0 : !secret.secret<i16>
  }
}
