// RUN: heir-opt --unroll-and-forward %s
// kind: hang
// pass: unroll-and-forward
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: hang: over a limit
// origin: fuzzer
// id: hang-unroll-and-forward-1669942d
// why: --unroll-and-forward does not finish on affine.for
#map = affine_map<(d0) -> (d0)>
module {
  func.func @f(%arg0: index, %arg1: i8) -> i8 {
    %0 = affine.for %arg2 = 0 to #map(%arg0) iter_args(%arg3 = %arg1) -> (i8) {
      %c0_i8 = arith.constant 0 : i8
      affine.yield %c0_i8 : i8
    }
    return %0 : i8
  }
}
