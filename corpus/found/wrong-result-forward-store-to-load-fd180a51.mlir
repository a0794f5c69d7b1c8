// RUN: heir-opt --forward-store-to-load %s
// kind: wrong-result
// pass: forward-store-to-load
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: wrong-result: differs
// origin: fuzzer
// id: wrong-result-forward-store-to-load-fd180a51
// why: --forward-store-to-load miscompiles affine.load, affine.store and memref.store
module {
  func.func @f(%arg0: f32, %arg1: index, %arg2: memref<2xf32>, %arg3: f32) -> f32 {
    %c1 = arith.constant 1 : index
    memref.store %arg0, %arg2[%c1] : memref<2xf32>
    affine.store %arg3, %arg2[(%arg1 floordiv 2) mod 2] : memref<2xf32>
    %0 = affine.load %arg2[1] : memref<2xf32>
    return %0 : f32
  }
}
