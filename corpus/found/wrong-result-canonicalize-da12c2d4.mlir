// RUN: heir-opt --canonicalize %s
// kind: wrong-result
// pass: canonicalize
// release: 2026.11.1
// fails-on: 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// passes-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1
// symptom: wrong-result: differs
// origin: fuzzer
// id: wrong-result-canonicalize-da12c2d4
// why: --canonicalize miscompiles polynomial.mul with an ideal other than x^N + 1
!Z17_i32 = !mod_arith.int<17 : i32>
#ring_Z17_i32_1_-1x4 = #polynomial.ring<coefficientType = !Z17_i32, polynomialModulus = <1 + -1x**4>>
!poly = !polynomial.polynomial<ring = #ring_Z17_i32_1_-1x4>
module {
  func.func @f() -> !poly {
    %0 = polynomial.constant int<x**2> : !poly
    %1 = polynomial.mul %0, %0 : !poly
    return %1 : !poly
  }
}
