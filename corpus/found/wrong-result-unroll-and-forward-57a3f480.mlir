// RUN: heir-opt --unroll-and-forward %s
// kind: wrong-result
// pass: unroll-and-forward
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: wrong-result: differs
// origin: fuzzer
// id: wrong-result-unroll-and-forward-57a3f480
// why: --unroll-and-forward miscompiles affine.for
module {
  func.func @f(%arg0: i16) -> i16 {
    %c0_i16 = arith.constant 0 : i16
    %0:3 = affine.for %arg1 = 0 to 2 iter_args(%arg2 = %arg0, %arg3 = %arg0, %arg4 = %c0_i16) -> (i16, i16, i16) {
      %c0_i16_0 = arith.constant 0 : i16
      affine.yield %arg4, %c0_i16_0, %arg0 : i16, i16, i16
    }
    return %0#0 : i16
  }
}
