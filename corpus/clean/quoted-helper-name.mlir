// RUN: heir-opt --polynomial-to-mod-arith --mod-arith-to-arith %s
// kind: ok
// family: polynomial
// release: 2026.11.1
// why: A ring with a negative term gives aliases with a minus sign in them and a helper with a quoted name; values must still be compared.
!p = !polynomial.polynomial<ring = <coefficientType = !mod_arith.int<17 : i32>, polynomialModulus = <-1 + x**2>>>
func.func @f() -> !p {
  %a = polynomial.constant int<1 + 2x> : !p
  %square = polynomial.mul %a, %a : !p
  return %square : !p
}
