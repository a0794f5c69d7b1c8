// RUN: heir-opt --polynomial-to-mod-arith %s
// kind: wrong-result
// pass: polynomial-to-mod-arith
// release: 2026.11.1
// fails-on: 2026.4.1 2026.5.1 2026.5.18 2026.6.1 2026.7.1 2026.8.1 2026.9.1 2026.10.1 2026.11.1
// symptom: wrong-result: poison from tensor.extract
// origin: fuzzer
// id: wrong-result-polynomial-to-mod-arith-83a60d14
// why: --polynomial-to-mod-arith miscompiles polynomial.leading_term: its tensor.extract is undefined
!Z7_i32 = !mod_arith.int<7 : i32>
#ring_Z7_i32_1_x = #polynomial.ring<coefficientType = !Z7_i32, polynomialModulus = <1 + x>>
!poly = !polynomial.polynomial<ring = #ring_Z7_i32_1_x>
module {
  func.func @f() -> index {
    %0 = polynomial.constant int<x> : !poly
    %degree, %coefficient = polynomial.leading_term %0 : !poly -> (index, !Z7_i32)
    return %degree : index
  }
}
