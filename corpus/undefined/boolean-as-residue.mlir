// RUN: heir-opt --arith-to-mod-arith %s
// kind: undefined
// family: polynomial
// release: 2026.11.1
// why: The pass drops the top bit of every integer, which leaves nothing of a boolean.
func.func @f(%a: i1) -> i1 {
  %square = arith.muli %a, %a : i1
  return %square : i1
}
