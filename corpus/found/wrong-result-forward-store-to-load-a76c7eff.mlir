// RUN: heir-opt --forward-store-to-load %s
// kind: wrong-result
// pass: forward-store-to-load
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: wrong-result: poison from memref.alloc
// origin: fuzzer
// id: wrong-result-forward-store-to-load-a76c7eff
// why: --forward-store-to-load miscompiles affine.store, memref.copy and memref.store: its memref.alloc is undefined
module {
  func.func @f(%arg0: memref<2xi16>, %arg1: i16) {
    %c1 = arith.constant 1 : index
    %alloc = memref.alloc() : memref<2xi16>
    memref.store %arg1, %alloc[%c1] : memref<2xi16>
    memref.copy %alloc, %arg0 : memref<2xi16> to memref<2xi16>
    affine.store %arg1, %alloc[1] : memref<2xi16>
    return
  }
}
