// RUN: heir-opt --forward-store-to-load %s
// kind: wrong-result
// pass: forward-store-to-load
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: wrong-result: differs
// origin: fuzzer
// id: wrong-result-forward-store-to-load-b4ff14c1
// why: --forward-store-to-load miscompiles affine.load, affine.store and func.call
module {
  func.func @f(%arg0: f32, %arg1: memref<f32>) -> f32 {
    affine.store %arg0, %arg1[] : memref<f32>
    call @helper0(%arg1) : (memref<f32>) -> ()
    %0 = affine.load %arg1[] : memref<f32>
    return %0 : f32
  }
  func.func private @helper0(%arg0: memref<f32>) {
    %cst = arith.constant 0.000000e+00 : f32
    affine.store %cst, %arg0[] : memref<f32>
    return
  }
}
