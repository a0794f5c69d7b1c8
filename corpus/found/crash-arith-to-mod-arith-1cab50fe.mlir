// RUN: heir-opt --arith-to-mod-arith %s
// kind: crash
// pass: arith-to-mod-arith
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: crash: LLVM ERROR: pattern 'ConvertAny' produced IR that could not be legalized. affine.for
// origin: fuzzer
// id: crash-arith-to-mod-arith-1cab50fe
// why: --arith-to-mod-arith crashes on affine.for (LLVM ERROR: pattern 'ConvertAny' produced IR that could not be legalized. new ops:...)
module {
  func.func @f(%arg0: i1) -> i1 {
    %0 = affine.for %arg1 = 0 to 1 iter_args(%arg2 = %arg0) -> (i1) {
      %1 = arith.index_cast %arg1 : index to i1
      affine.yield %1 : i1
    }
    return %0 : i1
  }
}
