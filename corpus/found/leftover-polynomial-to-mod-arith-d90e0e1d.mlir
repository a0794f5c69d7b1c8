// RUN: heir-opt --polynomial-to-mod-arith %s
// kind: leftover
// pass: polynomial-to-mod-arith
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: leftover: an unresolved materialization is left at arith.select
// origin: fuzzer
// id: leftover-polynomial-to-mod-arith-d90e0e1d
// why: --polynomial-to-mod-arith does not fully convert arith.select: an unresolved materialization is left at arith.select
!Z7_i32 = !mod_arith.int<7 : i32>
#ring_Z7_i32_1_x = #polynomial.ring<coefficientType = !Z7_i32, polynomialModulus = <1 + x>>
!poly = !polynomial.polynomial<ring = #ring_Z7_i32_1_x>
module {
  func.func @f(%arg0: i1, %arg1: !poly) -> !poly {
    %0 = arith.select %arg0, %arg1, %arg1 : !poly
    return %0 : !poly
  }
}
