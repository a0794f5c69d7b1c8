// RUN: heir-opt --polynomial-to-mod-arith %s
// kind: crash
// pass: polynomial-to-mod-arith
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: crash: SIGSEGV
// origin: fuzzer
// id: crash-polynomial-to-mod-arith-05f60825
// why: --polynomial-to-mod-arith crashes on polynomial.monic_monomial_mul (SIGSEGV)
!Z7_i32 = !mod_arith.int<7 : i32>
#ring_Z7_i32_1_x = #polynomial.ring<coefficientType = !Z7_i32, polynomialModulus = <1 + x>>
!poly = !polynomial.polynomial<ring = #ring_Z7_i32_1_x>
module {
  func.func @f(%arg0: tensor<!poly>, %arg1: index) -> tensor<!poly> {
    %0 = polynomial.monic_monomial_mul %arg0, %arg1 : (tensor<!poly>, index) -> tensor<!poly>
    return %0 : tensor<!poly>
  }
}
