// RUN: heir-opt --unroll-and-forward %s
// kind: crash
// pass: unroll-and-forward
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: crash: SIGSEGV
// origin: fuzzer
// id: crash-unroll-and-forward-53aae30c
// why: --unroll-and-forward crashes on affine.load and memref.store (SIGSEGV)
module {
  func.func @f(%arg0: i16, %arg1: index) -> i16 {
    %alloc = memref.alloc() : memref<1x1x1xi16>
    memref.store %arg0, %alloc[%arg1, %arg1, %arg1] : memref<1x1x1xi16>
    %0 = affine.load %alloc[0, 0, 0] : memref<1x1x1xi16>
    return %0 : i16
  }
}
