// RUN: heir-opt --canonicalize %s
// kind: crash
// pass: canonicalize
// release: 2026.11.1
// fails-on: 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// passes-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1
// symptom: crash: SIGSEGV
// origin: fuzzer
// id: crash-canonicalize-dea90e19
// why: --canonicalize crashes on polynomial.mul with storage past 64 bits (SIGSEGV)
!Z170141183460469231729381460706670411777_i128 = !mod_arith.int<170141183460469231729381460706670411777 : i128>
#ring_Z170141183460469231729381460706670411777_i128_1_x = #polynomial.ring<coefficientType = !Z170141183460469231729381460706670411777_i128, polynomialModulus = <1 + x>>
!poly = !polynomial.polynomial<ring = #ring_Z170141183460469231729381460706670411777_i128_1_x>
module {
  func.func @f() -> !poly {
    %0 = polynomial.constant int<18446744073709551615> : !poly
    %1 = polynomial.constant int<0> : !poly
    %2 = polynomial.mul %0, %1 : !poly
    return %2 : !poly
  }
}
