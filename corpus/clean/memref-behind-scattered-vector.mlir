// RUN: heir-opt --convert-tensor-to-scalars %s
// kind: ok
// family: affine
// release: 2026.11.1
// why: the vector becomes two arguments, so the memref moves to the third place.
module {
  func.func @f(%arg0: tensor<2xindex>, %arg1: memref<index>) {
    return
  }
}
