// RUN: heir-opt --mlir-to-secret-arithmetic=min-slot-count=16 %s
// kind: undefined
// family: secret
// release: 2026.11.1
// why: The pipeline turns a comparison into a polynomial near the sign function, which promises no exact answer.
func.func @f(%a: i16 {secret.secret}, %b: i16) -> i1 {
  %greater = arith.cmpi sgt, %b, %a : i16
  return %greater : i1
}
