// RUN: heir-opt --polynomial-approximation %s
// kind: ok
// family: polynomial
// release: 2026.8.1
// why: Two approximations in a row have about the same bound on their errors. The bounds add up; they do not cancel.
func.func @f(%arg0: f32) -> f32 {
  %cst = arith.constant 2.000000e+00 : f32
  %0 = math.powf %arg0, %cst : f32
  %1 = math.asinh %0 : f32
  return %1 : f32
}
