// RUN: heir-opt --full-loop-unroll %s
// kind: wrong-result
// pass: full-loop-unroll
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: wrong-result: differs
// origin: fuzzer
// id: wrong-result-full-loop-unroll-e2defa61
// why: --full-loop-unroll miscompiles affine.for
module {
  func.func @f(%arg0: f32) -> f32 {
    %0:2 = affine.for %arg1 = 0 to 2 iter_args(%arg2 = %arg0, %arg3 = %arg0) -> (f32, f32) {
      %cst = arith.constant 0.000000e+00 : f32
      affine.yield %cst, %arg2 : f32, f32
    }
    return %0#1 : f32
  }
}
