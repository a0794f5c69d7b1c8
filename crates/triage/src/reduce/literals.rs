//! Variants with simpler constants, attributes and ops.

use super::edit::{edited, with_op};
use heir_fuzz_ir::{Attr, Int, Module, Number, Op, Polynomial, PolynomialKind, Type, TypeKind};
use heir_fuzz_ring::bits;

/// Ops, and the one that does the same kind of work most simply.
const SIMPLER_OPS: [(&str, &str); 5] = [
    (
        "arith.muli arith.subi arith.andi arith.ori arith.xori arith.maxsi arith.minsi arith.maxui arith.minui",
        "arith.addi",
    ),
    ("arith.mulf arith.subf arith.divf", "arith.addf"),
    ("mod_arith.mul mod_arith.sub", "mod_arith.add"),
    ("polynomial.mul polynomial.sub", "polynomial.add"),
    ("memref.alloca", "memref.alloc"),
];

/// A constant of this type made from `number`, if one op can spell it.
pub(super) fn simple_constant(module: &mut Module, ty: &Type, number: i64) -> Option<Op> {
    if let Some(degree) =
        ty.ring().filter(|ring| ring.coefficient.float_kind().is_none()).and_then(|ring| ring.degree())
    {
        // A multiple of x, where the ring has one, shows more than a number does.
        let literal = Polynomial {
            kind: PolynomialKind::Int,
            terms: vec![(usize::from(degree > 1), Number::Int(number.into()))],
            ty: ty.clone(),
        };
        let constant = Op::new("polynomial.constant", []).with("value", Attr::Polynomial(literal.into()));
        return Some(Op { results: vec![module.new_value(ty)], ..constant });
    }
    let (name, stored) = match ty.element().kind() {
        _ if ty.is_memref() || ty.shape().is_some_and(|shape| shape.iter().any(|size| *size < 0)) => {
            return None;
        }
        TypeKind::Int { .. } | TypeKind::Index | TypeKind::Float(_) => ("arith.constant", ty.clone()),
        TypeKind::ModArith { width, .. } if ty.shape().is_none() => ("mod_arith.constant", Type::int(*width)),
        _ => return None,
    };
    let number = Number::of(number, stored.element());
    let value =
        if ty.is_tensor() { Attr::dense(&stored, vec![number]) } else { Attr::Number(number, stored) };
    Some(Op { results: vec![module.new_value(ty)], ..Op::new(name, []).with("value", value) })
}

fn simpler_numbers(number: &Number) -> Vec<Number> {
    let like = |small: u8| {
        if let Number::Float(_) = number { Number::Float(small.into()) } else { Number::Int(small.into()) }
    };
    let mut simpler: Vec<Number> = [0, 1, 2].map(like).into();
    if let Number::Int(value) = number {
        simpler.extend((*value < Int::ZERO).then_some(Number::Int(Int::NEG_ONE)));
        simpler.extend(
            (bits::length(value) > 4).then(|| Number::Int(bits::power_of_two(bits::length(value) - 1))),
        );
        simpler.extend(
            (bits::length(value) > 4).then(|| Number::Int(value >> (bits::length(value) / 2) as usize)),
        );
    }
    simpler
}

/// The same polynomial with each coefficient below the first modulus.
fn reduced_terms(literal: &Polynomial) -> Option<Vec<(usize, Number)>> {
    let q = literal.ty.ring()?.coefficient.limbs().first()?.modulus().filter(|q| **q > Int::ZERO)?;
    let reduced = |(power, number): &(usize, Number)| match number {
        Number::Int(value) => Some((*power, Number::Int(value % q))),
        Number::Float(_) => None,
    };
    literal.terms.iter().map(reduced).collect()
}

fn simpler_attrs(attr: &Attr) -> Vec<Attr> {
    match attr {
        Attr::Number(number, ty) => simpler_numbers(number)
            .into_iter()
            .map(|number| Attr::Number(super::types::fitted(&number, ty), ty.clone()))
            .collect(),
        Attr::Dense(dense) => {
            let counting = (0..dense.elements.len()).map(|index| Number::of(index % 8, dense.ty.element()));
            let splat = |value: i64| vec![Number::of(value, dense.ty.element())];
            [splat(0), splat(1), counting.collect()].map(|elements| Attr::dense(&dense.ty, elements)).into()
        }
        Attr::RnsPolynomial(_, ty) => super::rns::plain_literals(ty),
        Attr::Polynomial(literal) => {
            let mut all = Vec::from_iter(reduced_terms(literal));
            for (index, (power, number)) in literal.terms.iter().enumerate().rev().take(8) {
                let is_dense = literal.kind == PolynomialKind::Chebyshev;
                let replacing = |terms: &[(usize, Number)]| {
                    [&literal.terms[..index], terms, &literal.terms[index + 1..]].concat()
                };
                all.extend(
                    (!is_dense || (index > 0 && index + 1 == literal.terms.len())).then(|| replacing(&[])),
                );
                all.extend((!is_dense).then(|| vec![(0, number.clone())]));
                all.extend(
                    simpler_numbers(number).into_iter().skip(1).map(|number| replacing(&[(*power, number)])),
                );
            }
            all.into_iter()
                .map(|terms| Attr::Polynomial(Polynomial { terms, ..(**literal).clone() }.into()))
                .collect()
        }
        _ => Vec::new(),
    }
}

pub(super) fn variants(module: &Module, position: usize) -> Vec<Module> {
    let (op, mut all) = (module.ops()[position], Vec::new());
    let mut edit =
        |change: &dyn Fn(&mut Op)| all.extend(edited(module, |copy| with_op(copy, position, change)));
    for name in ["value", "polynomial"] {
        for simpler in op.properties.get(name).map(simpler_attrs).unwrap_or_default() {
            edit(&|op| op.properties.set(name, simpler.clone()));
        }
    }
    if let Some((_, simpler)) =
        SIMPLER_OPS.iter().find(|entry| entry.0.split(' ').any(|name| op.name == name))
    {
        edit(&|op| op.name = (*simpler).into());
    }
    // An attribute with a dialect's prefix is what some analysis found, and a pass may count on it.
    for (name, _) in op.attributes.0.iter().filter(|entry| !entry.0.contains('.')) {
        let group: &[&str] = match name.as_str() {
            "domain_lower" | "domain_upper" => &["domain_lower", "domain_upper"],
            other => &[other],
        };
        edit(&|op| group.iter().for_each(|name| op.attributes.remove(name)));
    }
    all
}
