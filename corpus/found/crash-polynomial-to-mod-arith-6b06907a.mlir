// RUN: heir-opt --polynomial-to-mod-arith %s
// kind: crash
// pass: polynomial-to-mod-arith
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: crash: SIGABRT
// origin: fuzzer
// id: crash-polynomial-to-mod-arith-6b06907a
// why: --polynomial-to-mod-arith crashes on polynomial.mul with RNS (SIGABRT)
!Z17_i32 = !mod_arith.int<17 : i32>
!Z7_i32 = !mod_arith.int<7 : i32>
!rns_L1 = !rns.rns<!Z17_i32, !Z7_i32>
#ring_rns_L1_1_x = #polynomial.ring<coefficientType = !rns_L1, polynomialModulus = <1 + x>>
!poly = !polynomial.polynomial<ring = #ring_rns_L1_1_x>
module {
  func.func @f(%arg0: !poly) -> !poly {
    %0 = polynomial.mul %arg0, %arg0 : !poly
    return %0 : !poly
  }
}
