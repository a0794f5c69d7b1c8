// RUN: heir-opt --canonicalize %s
// kind: crash
// pass: canonicalize
// release: 2026.11.1
// fails-on: 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// passes-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1
// symptom: crash: libc++abi: terminating due to uncaught exception of type std::bad_alloc: std::bad_alloc
// origin: fuzzer
// id: crash-canonicalize-7dc5b7c2
// why: --canonicalize crashes on polynomial.add and polynomial.mul with RNS (libc++abi: terminating due to uncaught exception of type std::bad_alloc: std::bad_alloc)
!Z7_i32 = !mod_arith.int<7 : i32>
!rns_L0 = !rns.rns<!Z7_i32>
#ring_rns_L0_1_x = #polynomial.ring<coefficientType = !rns_L0, polynomialModulus = <1 + x>>
!poly = !polynomial.polynomial<ring = #ring_rns_L0_1_x>
module {
  func.func @f() -> !poly {
    %0 = polynomial.constant int<0> : !poly
    %1 = polynomial.add %0, %0 : !poly
    %2 = polynomial.mul %0, %1 : !poly
    return %2 : !poly
  }
}
