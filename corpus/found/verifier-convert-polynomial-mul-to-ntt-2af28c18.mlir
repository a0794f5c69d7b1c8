// RUN: heir-opt --convert-polynomial-mul-to-ntt %s
// kind: verifier
// pass: convert-polynomial-mul-to-ntt
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: verifier: 'polynomial.binary' op requires all polynomial operands and results to have the same form
// origin: fuzzer
// id: verifier-convert-polynomial-mul-to-ntt-2af28c18
// why: --convert-polynomial-mul-to-ntt leaves invalid IR for polynomial.add with evaluation form: 'polynomial.add' op requires all polynomial operands and results to have the same form
!Z7_i32 = !mod_arith.int<7 : i32>
#ring_Z7_i32_1_x = #polynomial.ring<coefficientType = !Z7_i32, polynomialModulus = <1 + x>>
!poly = !polynomial.polynomial<ring = #ring_Z7_i32_1_x, form = eval>
module {
  func.func @f(%arg0: !poly) -> !poly {
    %0 = polynomial.add %arg0, %arg0 : !poly
    return %0 : !poly
  }
}
