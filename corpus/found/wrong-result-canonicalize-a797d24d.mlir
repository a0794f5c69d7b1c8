// RUN: heir-opt --canonicalize %s
// kind: wrong-result
// pass: canonicalize
// release: 2026.11.1
// fails-on: 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// passes-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1
// symptom: wrong-result: differs
// origin: fuzzer
// id: wrong-result-canonicalize-a797d24d
// why: --canonicalize miscompiles polynomial.monomial with storage past 64 bits
!Z170141183460469231729381460706670411777_i128 = !mod_arith.int<170141183460469231729381460706670411777 : i128>
#ring_Z170141183460469231729381460706670411777_i128_1_x = #polynomial.ring<coefficientType = !Z170141183460469231729381460706670411777_i128, polynomialModulus = <1 + x>>
!poly = !polynomial.polynomial<ring = #ring_Z170141183460469231729381460706670411777_i128_1_x>
module {
  func.func @f() -> !poly {
    %0 = mod_arith.constant 9223372036854775808 : !Z170141183460469231729381460706670411777_i128
    %c0 = arith.constant 0 : index
    %1 = polynomial.monomial %0, %c0 : (!Z170141183460469231729381460706670411777_i128, index) -> !poly
    return %1 : !poly
  }
}
