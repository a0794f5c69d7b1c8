// RUN: heir-opt --polynomial-to-mod-arith %s
// kind: crash
// pass: polynomial-to-mod-arith
// release: 2026.11.1
// fails-on: 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: crash: LLVM ERROR: pattern 'mlir::heir::polynomial::ConvertApplyCoefficientwise' produced IR that could not be legalized. scf.yield
// origin: fuzzer
// id: crash-polynomial-to-mod-arith-581d2f55
// why: --polynomial-to-mod-arith crashes on polynomial.apply_coefficientwise, polynomial.leading_term and polynomial.monic_monomial_mul (LLVM ERROR: pattern 'mlir::heir::polynomial::ConvertApplyCoefficientwise' produced IR...)
!Z7_i32 = !mod_arith.int<7 : i32>
#ring_Z7_i32_1_x = #polynomial.ring<coefficientType = !Z7_i32, polynomialModulus = <1 + x>>
!poly = !polynomial.polynomial<ring = #ring_Z7_i32_1_x>
module {
  func.func @f(%arg0: !poly) -> !poly {
    %0 = polynomial.apply_coefficientwise(%arg0 : !poly) {
    ^bb0(%arg1: !Z7_i32, %arg2: index):
      %1 = polynomial.monic_monomial_mul %arg0, %arg2 : (!poly, index) -> !poly
      %degree, %coefficient = polynomial.leading_term %1 : !poly -> (index, !Z7_i32)
      polynomial.yield %coefficient : !Z7_i32
    } -> !poly
    return %0 : !poly
  }
}
