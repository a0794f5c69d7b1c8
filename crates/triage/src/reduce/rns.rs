//! Polynomial constants that are written limb by limb, and so tie a program to its basis and degree.

use heir_fuzz_ir::{Attr, Dense, Int, Number, Polynomial, PolynomialKind, Type};

fn literal(ty: &Type, coefficients: impl Iterator<Item = Int>) -> Attr {
    let terms = coefficients.enumerate().filter(|term| term.1 != Int::ZERO);
    let terms = terms.map(|(power, value)| (power, Number::Int(value))).collect();
    Attr::Polynomial(Polynomial { kind: PolynomialKind::Int, terms, ty: ty.clone() }.into())
}

/// Constants of this type that fit any basis: 1, x, and all powers below the degree.
pub(super) fn plain_literals(ty: &Type) -> Vec<Attr> {
    let degree = ty.ring().and_then(|ring| ring.degree()).unwrap_or(1);
    let ones = |powers: std::ops::Range<usize>| {
        literal(ty, (0..degree).map(|power| Int::from(u8::from(powers.contains(&power)))))
    };
    [0..1, 1..2, 0..degree].into_iter().filter(|powers| powers.start < degree).map(ones).collect()
}

/// The constant of type `old` with the limbs and coefficients that `new` has room for.
pub(super) fn refitted(dense: &Dense, old: &Type, new: &Type) -> Option<Attr> {
    let (old_ring, ring) = (old.ring()?, new.ring()?);
    let (old_degree, degree, limbs) = (old_ring.degree()?, ring.degree()?, ring.coefficient.limbs());
    let row = |(place, limb): (usize, &Type)| {
        let from = old_ring.coefficient.limbs().iter().position(|other| other == limb).unwrap_or(place);
        let (q, count) = (limb.modulus().filter(|q| **q > Int::ZERO)?, dense.elements.len().max(1));
        let residue = |power| match dense.elements.get((from * old_degree + power) % count)? {
            Number::Int(value) => Some((value % q + q) % q),
            Number::Float(_) => None,
        };
        (0..degree).map(residue).collect::<Option<Vec<Int>>>()
    };
    let values = limbs.iter().enumerate().map(row).collect::<Option<Vec<_>>>()?.concat().into_iter();
    if !ring.coefficient.is_rns() {
        return Some(literal(new, values));
    }
    let ty = Type::tensor(&[limbs.len() as i64, degree as i64], &Type::int(limbs.first()?.width()?));
    Some(Attr::RnsPolynomial(Dense { ty, elements: values.map(Number::Int).collect() }.into(), new.clone()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use heir_fuzz_ir::Ring;

    fn ring(coefficient: Type, degree: usize) -> Type {
        Type::polynomial(Ring { coefficient, ideal: Some(vec![(0, Int::ONE), (degree, Int::ONE)]) }, false)
    }

    fn basis(moduli: &[u8]) -> Type {
        Type::rns(moduli.iter().map(|q| Type::mod_arith(*q, 32)).collect())
    }

    #[test]
    fn a_constant_keeps_the_rows_of_the_limbs_that_stay() {
        let elements = (1..=8).map(|value| Number::Int((10 * value).into())).collect();
        let dense = Dense { ty: Type::tensor(&[2, 4], &Type::int(32)), elements };
        let as_type = |new: Type| refitted(&dense, &ring(basis(&[97, 193]), 4), &new).unwrap().to_string();
        assert!(as_type(ring(basis(&[193]), 2)).contains("[[50, 60]]"));
        assert!(as_type(ring(basis(&[7, 193]), 2)).contains("[[3, 6], [50, 60]]"));
        assert!(as_type(ring(Type::mod_arith(97, 32), 2)).contains("<10 + 20x"));
    }

    #[test]
    fn plain_literals_stay_below_the_degree() {
        let powers = |degree| {
            let of = |attr| match attr {
                Attr::Polynomial(literal) => Vec::from_iter(literal.terms.iter().map(|term| term.0)),
                other => panic!("{other}"),
            };
            Vec::from_iter(plain_literals(&ring(basis(&[7]), degree)).into_iter().map(of))
        };
        assert_eq!(powers(3), [vec![0], vec![1], vec![0, 1, 2]]);
        assert_eq!(powers(1), [[0], [0]]);
    }
}
