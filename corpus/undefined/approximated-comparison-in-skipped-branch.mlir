// RUN: heir-opt --mlir-to-secret-arithmetic=min-slot-count=8 %s
// kind: undefined
// family: secret
// release: 2026.11.1
// why: Both branches are computed, so the comparison becomes a polynomial that overflows even when %c is false.
func.func @f(%c: i1 {secret.secret}, %a: i16 {secret.secret}, %b: i16) -> i16 {
  %chosen = scf.if %c -> (i16) {
    %less = arith.cmpi slt, %a, %b : i16
    %least = arith.select %less, %a, %b : i16
    scf.yield %least : i16
  } else {
    scf.yield %a : i16
  }
  return %chosen : i16
}
