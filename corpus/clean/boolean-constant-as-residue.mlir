// RUN: heir-opt --arith-to-mod-arith=modulus=65537 %s
// kind: ok
// family: polynomial
// release: 2026.11.1
// why: Integers are signless, so the residue of -1 is a fair reading of true.
func.func @f() -> tensor<2xi1> {
  %flags = arith.constant dense<[true, false]> : tensor<2xi1>
  return %flags : tensor<2xi1>
}
