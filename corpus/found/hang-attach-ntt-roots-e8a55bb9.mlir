// RUN: heir-opt --attach-ntt-roots %s
// kind: hang
// pass: attach-ntt-roots
// release: 2026.11.1
// fails-on: 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: hang: over a limit
// origin: fuzzer
// id: hang-attach-ntt-roots-e8a55bb9
// why: --attach-ntt-roots does not finish on polynomial.ntt with evaluation form
!Z170141183460469231731615246121846177793_i128 = !mod_arith.int<170141183460469231731615246121846177793 : i128>
#ring_Z170141183460469231731615246121846177793_i128_1_x = #polynomial.ring<coefficientType = !Z170141183460469231731615246121846177793_i128, polynomialModulus = <1 + x>>
!poly = !polynomial.polynomial<ring = #ring_Z170141183460469231731615246121846177793_i128_1_x>
!poly1 = !polynomial.polynomial<ring = #ring_Z170141183460469231731615246121846177793_i128_1_x, form = eval>
module {
  func.func @f(%arg0: !poly) -> !poly1 {
    %0 = polynomial.ntt %arg0 : !poly
    return %0 : !poly1
  }
}
