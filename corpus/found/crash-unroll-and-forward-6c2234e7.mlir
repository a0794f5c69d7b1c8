// RUN: heir-opt --unroll-and-forward %s
// kind: crash
// pass: unroll-and-forward
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: crash: SIGSEGV
// origin: fuzzer
// id: crash-unroll-and-forward-6c2234e7
// why: --unroll-and-forward crashes on affine.store (SIGSEGV)
module {
  func.func @f(%arg0: i16) {
    %alloca = memref.alloca() : memref<1x1xi16>
    affine.store %arg0, %alloca[1, 0] : memref<1x1xi16>
    return
  }
}
