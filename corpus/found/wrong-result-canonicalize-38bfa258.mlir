// RUN: heir-opt --canonicalize %s
// kind: wrong-result
// pass: canonicalize
// release: 2026.11.1
// fails-on: 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// passes-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1
// symptom: wrong-result: differs
// origin: fuzzer
// id: wrong-result-canonicalize-38bfa258
// why: --canonicalize miscompiles polynomial.monomial with evaluation form
!Z17_i32 = !mod_arith.int<17 : i32>
#ring_Z17_i32_1_x2 = #polynomial.ring<coefficientType = !Z17_i32, polynomialModulus = <1 + x**2>>
!poly = !polynomial.polynomial<ring = #ring_Z17_i32_1_x2, form = eval>
module {
  func.func @f() -> !poly {
    %0 = mod_arith.constant 1 : !Z17_i32
    %c0 = arith.constant 0 : index
    %1 = polynomial.monomial %0, %c0 : (!Z17_i32, index) -> !poly
    return %1 : !poly
  }
}
