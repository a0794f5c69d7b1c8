// RUN: heir-opt --extract-loop-body=min-body-size=2 %s
// kind: crash
// pass: extract-loop-body
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: crash: SIGSEGV
// origin: fuzzer
// id: crash-extract-loop-body-c7e6eac4
// why: --extract-loop-body crashes on affine.for, affine.load, affine.store and more (SIGSEGV)
module {
  func.func @f(%arg0: i16, %arg1: memref<4x4xi16>) {
    %0:2 = affine.for %arg2 = -1 to 3 iter_args(%arg3 = %arg0, %arg4 = %arg0) -> (i16, i16) {
      affine.store %arg0, %arg1[(%arg2 + 3) mod 4, 2] : memref<4x4xi16>
      %alloc = memref.alloc() : memref<4x4xi16>
      memref.copy %alloc, %alloc : memref<4x4xi16> to memref<4x4xi16>
      %1 = affine.load %arg1[%arg2 mod 4, 0] : memref<4x4xi16>
      %c0_i16 = arith.constant 0 : i16
      affine.yield %1, %c0_i16 : i16, i16
    }
    return
  }
}
