// RUN: heir-opt --polynomial-to-mod-arith %s
// kind: ok
// family: polynomial
// release: 2026.11.1
// why: Where the index is out of bounds, the source multiplies poison, and the lowered product may branch on it.
!Z = !mod_arith.int<7 : i32>
!p = !polynomial.polynomial<ring = <coefficientType = !Z, polynomialModulus = <1 + x**4>>>
func.func @f(%t: tensor<2x!p>, %i: index) -> (!p, index) {
  %a = tensor.extract %t[%i] : tensor<2x!p>
  %c = polynomial.constant int<2 + 3x + 5x**2 + x**3> : !p
  %s = polynomial.add %a, %c : !p
  %b = polynomial.mul %s, %c : !p
  return %b, %i : !p, index
}
