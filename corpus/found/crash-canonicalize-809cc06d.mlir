// RUN: heir-opt --sccp %s
// kind: crash
// pass: sccp
// release: 2026.11.1
// fails-on: 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// passes-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1
// symptom: crash: SIGSEGV
// origin: fuzzer
// id: crash-canonicalize-809cc06d
// why: --sccp crashes on polynomial.add with RNS (SIGSEGV)
!Z7_i32 = !mod_arith.int<7 : i32>
!rns_L0 = !rns.rns<!Z7_i32>
#ring_rns_L0_1_x = #polynomial.ring<coefficientType = !rns_L0, polynomialModulus = <1 + x>>
!poly = !polynomial.polynomial<ring = #ring_rns_L0_1_x>
module {
  func.func @f() -> !poly {
    %0 = polynomial.constant int<36893488147419103232> : !poly
    %1 = polynomial.constant int<0> : !poly
    %2 = polynomial.add %0, %1 : !poly
    return %2 : !poly
  }
}
