// RUN: heir-opt --polynomial-to-mod-arith %s
// kind: crash
// pass: polynomial-to-mod-arith
// release: 2026.11.1
// fails-on: 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// passes-on: 2026.7.1
// symptom: crash: LLVM ERROR: op 'polynomial.monomial' folder rollback of IR modifications requested
// origin: fuzzer
// id: crash-polynomial-to-mod-arith-f47467bc
// why: --polynomial-to-mod-arith crashes on polynomial.monomial with RNS (LLVM ERROR: op 'polynomial.monomial' folder rollback of IR modifications requested)
!Z17_i32 = !mod_arith.int<17 : i32>
!Z65537_i32 = !mod_arith.int<65537 : i32>
!Z7_i32 = !mod_arith.int<7 : i32>
!Z97_i32 = !mod_arith.int<97 : i32>
!rns_L3 = !rns.rns<!Z17_i32, !Z7_i32, !Z97_i32, !Z65537_i32>
#ring_rns_L3_1_x = #polynomial.ring<coefficientType = !rns_L3, polynomialModulus = <1 + x>>
!poly = !polynomial.polynomial<ring = #ring_rns_L3_1_x>
module {
  func.func @f() -> !poly {
    %0 = rns.constant <[#mod_arith.value<16 : !Z17_i32> : !Z17_i32, #mod_arith.value<0 : !Z7_i32> : !Z7_i32, #mod_arith.value<96 : !Z97_i32> : !Z97_i32, #mod_arith.value<4 : !Z65537_i32> : !Z65537_i32]> : !rns_L3
    %c0 = arith.constant 0 : index
    %1 = polynomial.monomial %0, %c0 : (!rns_L3, index) -> !poly
    return %1 : !poly
  }
}
