// RUN: heir-opt --canonicalize %s
// kind: wrong-result
// pass: canonicalize
// release: 2026.11.1
// fails-on: 2026.10.1 2026.11.1
// symptom: wrong-result: differs
// origin: fuzzer
// id: wrong-result-canonicalize-c51a771b
// why: --canonicalize miscompiles polynomial.ntt with evaluation form
!Z17_i32 = !mod_arith.int<17 : i32>
#ring_Z17_i32_1_x4 = #polynomial.ring<coefficientType = !Z17_i32, polynomialModulus = <1 + x**4>>
!poly = !polynomial.polynomial<ring = #ring_Z17_i32_1_x4, form = eval>
!poly1 = !polynomial.polynomial<ring = #ring_Z17_i32_1_x4>
module {
  func.func @f() -> !poly {
    %0 = polynomial.constant int<x> : !poly1
    %1 = polynomial.ntt %0 <root = <value = #mod_arith.value<9 : !Z17_i32> : !Z17_i32, degree = 8 : i32>> : !poly1
    return %1 : !poly
  }
}
