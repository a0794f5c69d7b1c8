// RUN: heir-opt --canonicalize %s
// kind: wrong-result
// pass: canonicalize
// release: 2026.11.1
// fails-on: 2026.10.1 2026.11.1
// symptom: wrong-result: differs
// origin: fuzzer
// id: wrong-result-canonicalize-ebdee2de
// why: --canonicalize miscompiles polynomial.intt with evaluation form
!Z17_i32 = !mod_arith.int<17 : i32>
#ring_Z17_i32_1_x2 = #polynomial.ring<coefficientType = !Z17_i32, polynomialModulus = <1 + x**2>>
!poly = !polynomial.polynomial<ring = #ring_Z17_i32_1_x2>
!poly1 = !polynomial.polynomial<ring = #ring_Z17_i32_1_x2, form = eval>
module {
  func.func @f() -> !poly {
    %0 = polynomial.constant int<1> : !poly1
    %1 = polynomial.intt %0 <root = <value = #mod_arith.value<4 : !Z17_i32> : !Z17_i32, degree = 4 : i32>> : !poly1
    return %1 : !poly
  }
}
