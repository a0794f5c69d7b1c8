// RUN: heir-opt --unroll-and-forward %s
// kind: wrong-result
// pass: unroll-and-forward
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: wrong-result: differs
// origin: fuzzer
// id: wrong-result-unroll-and-forward-0d86f851
// why: --unroll-and-forward miscompiles affine.load, affine.store and memref.copy
module {
  func.func @f(%arg0: memref<1xi4>, %arg1: memref<1xi4>, %arg2: i4) -> i4 {
    affine.store %arg2, %arg1[0] : memref<1xi4>
    memref.copy %arg0, %arg1 : memref<1xi4> to memref<1xi4>
    %0 = affine.load %arg1[0] : memref<1xi4>
    return %0 : i4
  }
}
