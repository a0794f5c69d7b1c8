// RUN: heir-opt --compare-to-sign-rewrite %s
// kind: ok
// family: secret
// release: 2026.11.1
// why: The rewrite ends in fptosi of 1.0 to i1, which every back end takes for true.
func.func @f(%a: i8, %b: i8) -> i1 {
  %greater = arith.cmpi sgt, %a, %b : i8
  return %greater : i1
}
