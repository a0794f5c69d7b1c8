// RUN: heir-opt --arith-to-cggi-quart %s
// kind: ok
// family: affine
// release: 2026.11.1
// why: A limb of the sum may be 256, as its ciphertext has room for a carry.
func.func @f(%a: i32, %b: i32) -> i32 {
  %r = arith.addi %a, %b : i32
  return %r : i32
}
