// RUN: heir-opt --lower-polynomial-eval %s
// kind: ok
// family: polynomial
// release: 2026.11.1
// why: Changing the basis of a series in f16 loses digits, which is rounding and no wrong result.
!p = !polynomial.polynomial<ring = <coefficientType = f16>>
func.func @f(%x: f16) -> f16 {
  %y = polynomial.eval #polynomial.typed_chebyshev_polynomial<[1.0, 1.0, 1.0, -2.0]> : !p, %x {domain_lower = -2.0 : f64, domain_upper = 3.0 : f64} : f16
  %z = polynomial.eval #polynomial.typed_chebyshev_polynomial<[0.0, 0.0, 1.0]> : !p, %y : f16
  return %z : f16
}
