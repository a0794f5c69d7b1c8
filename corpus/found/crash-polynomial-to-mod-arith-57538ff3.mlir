// RUN: heir-opt --polynomial-to-mod-arith %s
// kind: crash
// pass: polynomial-to-mod-arith
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: crash: LLVM ERROR: pattern 'ConvertAny' produced IR that could not be legalized. affine.for
// origin: fuzzer
// id: crash-polynomial-to-mod-arith-57538ff3
// why: --polynomial-to-mod-arith crashes on affine.for, polynomial.add and tensor.insert with plain coefficients (LLVM ERROR: pattern 'ConvertAny' produced IR that could not be legalized. new ops:...)
#ring_f32_1_x = #polynomial.ring<coefficientType = f32, polynomialModulus = <1 + x>>
!poly = !polynomial.polynomial<ring = #ring_f32_1_x>
module {
  func.func @f(%arg0: tensor<1x!poly>, %arg1: !poly) -> tensor<1x!poly> {
    %0 = affine.for %arg2 = 0 to 1 iter_args(%arg3 = %arg0) -> (tensor<1x!poly>) {
      %1 = polynomial.add %arg1, %arg1 : !poly
      %inserted = tensor.insert %1 into %arg0[%arg2] : tensor<1x!poly>
      affine.yield %inserted : tensor<1x!poly>
    }
    return %0 : tensor<1x!poly>
  }
}
