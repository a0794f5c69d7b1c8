// RUN: heir-opt --polynomial-approximation %s
// kind: ok
// family: polynomial
// release: 2026.8.1
// why: The first operand folds to a constant, so the minimum is approximated in the second, and only on [-1, 1].
func.func @f(%arg0: f32) -> f32 {
  %cst = arith.constant 0.000000e+00 : f32
  %0 = arith.addf %cst, %cst : f32
  %1 = arith.minimumf %0, %arg0 : f32
  return %1 : f32
}
