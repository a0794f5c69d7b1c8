// RUN: heir-opt --unroll-and-forward %s
// kind: crash
// pass: unroll-and-forward
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: crash: SIGFPE
// origin: fuzzer
// id: crash-unroll-and-forward-8c23ea40
// why: --unroll-and-forward crashes on affine.for and affine.store (SIGFPE)
module {
  func.func @f(%arg0: i16, %arg1: memref<1xi16>) {
    affine.for %arg2 = 5 to 4 {
      affine.store %arg0, %arg1[%arg2] : memref<1xi16>
    }
    return
  }
}
