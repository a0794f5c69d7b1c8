// RUN: heir-opt --mlir-to-ckks=min-slot-count=16 %s
// kind: ok
// family: secret
// release: 2026.11.1
// why: a choice by an approximated sign may be off by half the gap, and the square of that is no new error.
module {
  func.func @f(%arg0: f32 {secret.secret}) -> f32 {
    %cst = arith.constant 1.000000e+00 : f32
    %0 = arith.cmpf olt, %arg0, %cst : f32
    %1 = arith.select %0, %arg0, %cst : f32
    %c2_i16 = arith.constant 2 : i16
    %2 = math.fpowi %1, %c2_i16 : f32, i16
    return %2 : f32
  }
}
