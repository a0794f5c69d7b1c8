// RUN: heir-opt --unroll-and-forward %s
// kind: wrong-result
// pass: unroll-and-forward
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: wrong-result: differs
// origin: fuzzer
// id: wrong-result-unroll-and-forward-0d0ef41d
// why: --unroll-and-forward miscompiles affine.for, affine.load, affine.store and more
module {
  func.func @f(%arg0: i16, %arg1: memref<8xi16>) -> i16 {
    %alloc = memref.alloc() : memref<8xi16>
    affine.for %arg2 = 0 to 8 {
      affine.store %arg0, %alloc[%arg2] : memref<8xi16>
    }
    memref.copy %arg1, %alloc : memref<8xi16> to memref<8xi16>
    %0 = affine.load %alloc[6] : memref<8xi16>
    return %0 : i16
  }
}
