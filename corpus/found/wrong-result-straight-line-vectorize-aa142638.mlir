// RUN: heir-opt --straight-line-vectorize %s
// kind: wrong-result
// pass: straight-line-vectorize
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: wrong-result: differs
// origin: fuzzer
// id: wrong-result-straight-line-vectorize-aa142638
// why: --straight-line-vectorize miscompiles affine.load and affine.store
module {
  func.func @f(%arg0: i16, %arg1: memref<1xi16>) -> i16 {
    %0 = arith.addi %arg0, %arg0 : i16
    affine.store %0, %arg1[0] : memref<1xi16>
    %1 = affine.load %arg1[0] : memref<1xi16>
    %2 = arith.addi %arg0, %1 : i16
    return %2 : i16
  }
}
