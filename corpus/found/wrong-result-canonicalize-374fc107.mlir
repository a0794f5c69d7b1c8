// RUN: heir-opt --canonicalize %s
// kind: wrong-result
// pass: canonicalize
// release: 2026.11.1
// fails-on: 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// passes-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1
// symptom: wrong-result: differs
// origin: fuzzer
// id: wrong-result-canonicalize-374fc107
// why: --canonicalize miscompiles polynomial.mul with RNS
!Z7_i32 = !mod_arith.int<7 : i32>
!rns_L0 = !rns.rns<!Z7_i32>
#ring_rns_L0_1_x = #polynomial.ring<coefficientType = !rns_L0, polynomialModulus = <1 + x>>
!poly = !polynomial.polynomial<ring = #ring_rns_L0_1_x>
module {
  func.func @f() -> !poly {
    %0 = polynomial.constant int<4194304> : !poly
    %1 = polynomial.mul %0, %0 : !poly
    %2 = polynomial.mul %0, %1 : !poly
    return %2 : !poly
  }
}
