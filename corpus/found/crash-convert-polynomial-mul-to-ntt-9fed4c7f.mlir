// RUN: heir-opt --convert-polynomial-mul-to-ntt %s
// kind: crash
// pass: convert-polynomial-mul-to-ntt
// release: 2026.11.1
// fails-on: 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// passes-on: 2026.4.1
// symptom: crash: SIGSEGV
// origin: fuzzer
// id: crash-convert-polynomial-mul-to-ntt-9fed4c7f
// why: --convert-polynomial-mul-to-ntt crashes on a function without ops with plain coefficients (SIGSEGV)
#ring_i16_1_x = #polynomial.ring<coefficientType = i16, polynomialModulus = <1 + x>>
!poly = !polynomial.polynomial<ring = #ring_i16_1_x>
module {
  func.func @f(%arg0: !poly) {
    return
  }
}
