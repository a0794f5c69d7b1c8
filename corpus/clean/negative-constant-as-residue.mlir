// RUN: heir-opt --arith-to-mod-arith=modulus=2147483647 %s
// kind: ok
// family: polynomial
// release: 2026.11.1
// why: Integers are signless, so the residue 65535 is a fair reading of the i16 that is all ones.
func.func @f() -> i16 {
  %ones = arith.constant -1 : i16
  return %ones : i16
}
