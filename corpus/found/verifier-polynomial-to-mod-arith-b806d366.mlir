// RUN: heir-opt --polynomial-to-mod-arith %s
// kind: verifier
// pass: polynomial-to-mod-arith
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: verifier: 'mod_arith.lift' op operand #N must be mod_arith-like, but got T
// origin: fuzzer
// id: verifier-polynomial-to-mod-arith-b806d366
// why: --polynomial-to-mod-arith leaves invalid IR for polynomial.leading_term with plain coefficients: 'mod_arith.lift' op operand #0 must be mod_arith-like, but got 'i16'
#ring_i16_1_x = #polynomial.ring<coefficientType = i16, polynomialModulus = <1 + x>>
!poly = !polynomial.polynomial<ring = #ring_i16_1_x>
module {
  func.func @f(%arg0: !poly) -> i16 {
    %degree, %coefficient = polynomial.leading_term %arg0 : !poly -> (index, i16)
    return %coefficient : i16
  }
}
