//! `polynomial`. A value holds N coefficients, or in evaluation form its values at the odd powers of a root.

use super::mod_arith::{modulus_of, ring_op};
use super::{at, rns, take};
use crate::program::{Rule, Step};
use crate::{Datum, Machine, Required, Run, Tensor, element_count, undefined, unsupported};
use heir_fuzz_ir::{Attr, Int, Number, Polynomial, PolynomialKind, Type};
use heir_fuzz_ring::{Modulus, PolyRing, bits, ntt, roots};
use rustc_hash::FxHashMap;
use std::cell::RefCell;

pub(super) fn rule(name: &str) -> Option<Rule> {
    use Rule::{Constant, Element, Many, Whole};
    Some(match name {
        "constant" => Constant(constant),
        "add" => Element(|m, s, x| entrywise(m, s, x, |x| Some(x[0] + *x.get(1)?), |a, b| a + b)),
        "sub" => Element(|m, s, x| entrywise(m, s, x, |x| Some(x[0] - *x.get(1)?), |a, b| a - b)),
        "mul_scalar" => Element(|m, s, x| {
            let (entries, scalar) = (at(x, 0)?.parts()?, at(x, 1)?);
            pointwise_product(m, s, &[x[0].clone(), Datum::Parts(vec![scalar.clone(); entries.len()].into())])
        }),
        "mul" => Element(|m, s, x| match s.output()?.is_eval_form() {
            true => pointwise_product(m, s, x),
            false => by_limb(m, s, x, |ring, _, x| Ok(ring.mul(&x[0], x.get(1).required()?))),
        }),
        "monic_monomial_mul" => Element(|m, s, x| {
            let exponent = exponent(at(x, 1)?)?;
            by_limb(m, s, &x[..1], |ring, _, x| Ok(ring.mul(&ring.monomial(exponent), &x[0])))
        }),
        "monomial" => Element(monomial),
        "leading_term" => Many(leading_term),
        "from_tensor" => Whole(|_, s, x| {
            let (mut entries, ty) = (take(x, 0)?.into_tensor()?.data, s.result_type()?);
            let zeros = zero(ty)?;
            entries.extend_from_slice(
                zeros.parts()?.get(entries.len()..).map_or_else(|| undefined("too many coefficients"), Ok)?,
            );
            Ok(Datum::Parts(entries.into()))
        }),
        "to_tensor" => Whole(|_, s, x| {
            let data = entries(at(x, 0)?, s.operand_type(0)?)?;
            Ok(Tensor { shape: vec![data.len() as i64], data }.into())
        }),
        "apply_coefficientwise" => Whole(apply_coefficientwise),
        "extract_slice" => Element(|_, s, x| {
            at(x, 0)?.parts()?.iter().map(|entry| rns::slice(s, entry)).collect::<Run<_>>().map(Datum::Parts)
        }),
        "ntt" => Element(|m, s, x| transform(m, s, x, true)),
        "intt" => Element(|m, s, x| transform(m, s, x, false)),
        "eval" => Element(eval),
        _ => return None,
    })
}

fn coefficient_type(ty: &Type) -> Run<&Type> {
    ty.ring().map(|ring| &ring.coefficient).required()
}

fn zero(ty: &Type) -> Run<Datum> {
    Datum::build(ty, &mut |leaf| {
        Ok(if leaf.float_kind().is_some() { Datum::Float(0.0) } else { Datum::index(0) })
    })
}

fn entries(value: &Datum, ty: &Type) -> Run<Vec<Datum>> {
    if let Datum::Poison(_) = value {
        Ok(vec![value.clone(); zero(ty)?.parts()?.len()])
    } else {
        value.parts().map(<[Datum]>::to_vec)
    }
}

fn exponent(value: &Datum) -> Run<u64> {
    u64::try_from(value.i64()?).or_else(|_| undefined("a negative exponent"))
}

/// The ring modulo each limb.
fn rings(ty: &Type) -> Run<Vec<PolyRing>> {
    let ring = ty.ring().required()?;
    let Some(ideal) = &ring.ideal else { return unsupported("polynomials without a polynomialModulus") };
    element_count(&[ring.degree().required()? as i64])?;
    let limb_ring = |limb: &Type| {
        PolyRing::new(modulus_of(limb)?, ideal)
            .map_or_else(|| undefined("the ideal has no invertible leading coefficient"), Ok)
    };
    ring.coefficient.limbs().iter().map(limb_ring).collect()
}

/// Builds a polynomial of type `ty` from its entries modulo each limb.
fn from_limbs(limbs: &[Vec<Int>], ty: &Type) -> Run<Datum> {
    let entry = |degree: usize| {
        rns::from_residues(
            limbs.iter().filter_map(|limb| limb.get(degree).cloned()).collect(),
            coefficient_type(ty)?,
        )
    };
    (0..limbs.first().required()?.len()).map(entry).collect::<Run<_>>().map(Datum::Parts)
}

/// Applies `op` in the ring of each limb, given its index and the entries of one or more operands.
fn by_limb(
    machine: &mut Machine,
    step: &Step,
    x: &[Datum],
    op: impl Fn(&PolyRing, usize, &[Vec<Int>]) -> Run<Vec<Int>>,
) -> Run<Datum> {
    if let Some(poison) = x.iter().find_map(Datum::poison) {
        return Ok(machine.spread(poison));
    }
    let ty = step.output()?;
    let rings = step.prepared(|| rings(ty))?;
    let degree = at(x, 0)?.parts()?.len();
    machine.spend(rings.len() * degree * if step.op.name.ends_with("ntt") { 16 } else { 1 + degree / 4 })?;
    let residues = |operand: &Datum| {
        operand.parts()?.iter().map(|entry| rns::residues(machine, entry, coefficient_type(ty)?)).collect()
    };
    let operands: Vec<Vec<Vec<Int>>> = x.iter().map(residues).collect::<Run<_>>()?;
    let limb = |(index, ring): (usize, &PolyRing)| {
        let column = |entries: &Vec<Vec<Int>>| entries.iter().map(|entry| entry[index].clone()).collect();
        op(ring, index, &operands.iter().map(column).collect::<Vec<_>>())
    };
    from_limbs(&rings.iter().enumerate().map(limb).collect::<Run<Vec<_>>>()?, ty)
}

fn entrywise(
    machine: &mut Machine,
    step: &Step,
    x: &[Datum],
    exact: fn(&[&Int]) -> Option<Int>,
    float: fn(f64, f64) -> f64,
) -> Run<Datum> {
    let (ty, left, right) = (coefficient_type(step.output()?)?, at(x, 0)?.parts()?, at(x, 1)?.parts()?);
    machine.spend(left.len())?;
    let entry = |pair| match pair {
        (Datum::Float(a), Datum::Float(b)) => machine.rounded(float(a, b), ty),
        (a, b) => ring_op(machine, ty, &[a, b], exact),
    };
    left.iter().cloned().zip(right.iter().cloned()).map(entry).collect::<Run<_>>().map(Datum::Parts)
}

fn pointwise_product(machine: &mut Machine, step: &Step, x: &[Datum]) -> Run<Datum> {
    entrywise(machine, step, x, |x| Some(x[0] * *x.get(1)?), |a, b| a * b)
}

/// In evaluation form the coefficient of x^k is evaluation k.
fn constant(step: &Step) -> Run<Datum> {
    let ty = step.result_type()?;
    let (coefficient, mut entries) = (coefficient_type(ty)?, zero(ty)?.parts()?.to_vec());
    let literal = match step.attr("value")? {
        Attr::Polynomial(literal) if literal.kind != PolynomialKind::Chebyshev => literal,
        Attr::RnsPolynomial(dense, _) => {
            let values = Datum::dense(dense)?
                .data
                .iter()
                .map(|value| value.int().cloned())
                .collect::<Run<Vec<_>>>()?;
            (values.len() == entries.len() * coefficient.limbs().len()).then_some(()).required()?;
            return from_limbs(
                &values.chunks(entries.len().max(1)).map(<[Int]>::to_vec).collect::<Vec<_>>(),
                ty,
            );
        }
        _ => return None.required(),
    };
    if let Some(kind) = coefficient.float_kind() {
        for (degree, number) in &literal.terms {
            *entries.get_mut(*degree).required()? = Datum::Float(kind.round(number.to_f64()));
        }
        return Ok(Datum::Parts(entries.into()));
    }
    let length = literal.terms.iter().map(|term| term.0.saturating_add(1)).max().unwrap_or(0);
    if ty.is_eval_form() && length > entries.len() {
        return undefined("more evaluations than the ring has");
    }
    let mut dense = vec![Int::ZERO; element_count(&[length as i64])?];
    for (degree, number) in &literal.terms {
        let Number::Int(value) = number else { return None.required() };
        dense[*degree] += value;
    }
    from_limbs(&rings(ty)?.iter().map(|ring| ring.reduce(dense.clone())).collect::<Vec<_>>(), ty)
}

fn monomial(machine: &mut Machine, step: &Step, x: &[Datum]) -> Run<Datum> {
    let (exponent, ty) = (exponent(at(x, 1)?)?, step.output()?);
    let mut entries = zero(ty)?.parts()?.to_vec();
    if let Some(entry) = entries.get_mut(exponent as usize).filter(|_| !ty.is_eval_form()) {
        *entry = x[0].clone();
        return Ok(Datum::Parts(entries.into()));
    }
    *entries.first_mut().required()? = x[0].clone();
    by_limb(machine, step, &[Datum::Parts(entries.into())], |ring, _, x| {
        let coefficients = ring.mul(&x[0], &ring.monomial(exponent));
        match ty.is_eval_form() {
            true if !ring.is_negacyclic() => undefined("the ring has no evaluation form"),
            true => Ok(ntt::forward(
                ring.modulus(),
                &implicit_root(ring.modulus(), ring.degree())?,
                &coefficients,
            )),
            false => Ok(coefficients),
        }
    })
}

fn leading_term(machine: &mut Machine, step: &Step, x: Vec<Datum>) -> Run<Vec<Datum>> {
    let ty = coefficient_type(step.operand_type(0)?)?;
    for (degree, entry) in entries(at(&x, 0)?, step.operand_type(0)?)?.into_iter().enumerate().rev() {
        let is_zero = match &entry {
            Datum::Float(value) => *value == 0.0,
            _ => rns::residues(machine, entry.poison().unwrap_or(&entry), ty)?
                .iter()
                .all(|residue| *residue == Int::ZERO),
        };
        if !is_zero {
            return Ok(vec![Datum::index(degree as i64), entry]);
        }
    }
    undefined("the zero polynomial has no leading term")
}

fn apply_coefficientwise<'p>(machine: &mut Machine<'p>, step: &'p Step<'p>, x: &mut [Datum]) -> Run<Datum> {
    let entries = entries(at(x, 0)?, step.operand_type(0)?)?;
    if step.result_type()?.ring().and_then(|ring| ring.degree()) != Some(entries.len()) {
        return undefined("the rings differ in degree");
    }
    let mapped = entries
        .into_iter()
        .zip(0..)
        .map(|(entry, degree)| machine.region_value(step, vec![entry, Datum::index(degree)]));
    mapped.collect::<Run<_>>().map(Datum::Parts)
}

/// The root of a transform that names none: the one that `--attach-ntt-roots` documents.
fn implicit_root(modulus: &Modulus, degree: usize) -> Run<Int> {
    thread_local!(static ROOTS: RefCell<FxHashMap<(Modulus, usize), Option<Int>>> = RefCell::default());
    let find = || roots::canonical_root(modulus, 2 * degree as u64);
    let root =
        ROOTS.with_borrow_mut(|known| known.entry((modulus.clone(), degree)).or_insert_with(find).clone());
    root.map_or_else(|| unsupported("an NTT modulo a number that has no suitable root"), Ok)
}

fn transform_entries(modulus: &Modulus, root: &Int, entries: &[Int], forward: bool) -> Run<Vec<Int>> {
    if forward {
        return Ok(ntt::forward(modulus, root, entries));
    }
    modulus
        .inverse(root)
        .and_then(|inverse| ntt::inverse(modulus, &inverse, entries))
        .map_or_else(|| undefined("the transform has no inverse"), Ok)
}

fn transform(machine: &mut Machine, step: &Step, x: &[Datum], forward: bool) -> Run<Datum> {
    let (is_source, inverted) = (machine.is_source(), !forward && machine.rules.intt_takes_inverse_root);
    by_limb(machine, step, x, |ring, limb, x| {
        let (modulus, degree) = (ring.modulus(), ring.degree());
        let root = match step.op.attr("root") {
            None => implicit_root(modulus, degree)?,
            Some(Attr::Root(value, _)) => {
                let given = value
                    .as_array()
                    .map_or(Some(&**value), |limbs| limbs.get(limb))
                    .and_then(Attr::as_int)
                    .required()?;
                if inverted { modulus.inverse(given).unwrap_or_default() } else { given.clone() }
            }
            Some(_) => return None.required(),
        };
        let is_negacyclic = modulus.pow(&root, &Int::from(degree)) == modulus.value() - Int::ONE
            && roots::has_order(modulus, &root, 2 * degree as u128);
        if is_source && !(is_negacyclic && ring.is_negacyclic()) {
            return undefined("the NTT needs the ideal x^N + 1 and a root of order 2N");
        }
        transform_entries(modulus, &root, &x[0], forward)
    })
}

fn change_form(value: &Datum, ty: &Type, forward: bool) -> Run<Datum> {
    if let Datum::Tensor(tensor) = value {
        let data =
            tensor.data.iter().map(|item| change_form(item, ty.element(), forward)).collect::<Run<_>>()?;
        return Ok(Tensor { shape: tensor.shape.clone(), data }.into());
    }
    if let Some(poison) = value.poison() {
        return Ok(poison.clone());
    }
    let (leaves, rings) = (value.leaves(ty), rings(ty)?);
    let limb = |(index, ring): (usize, &PolyRing)| {
        let entries: Vec<Int> = leaves
            .iter()
            .skip(index)
            .step_by(rings.len())
            .map(|leaf| leaf.0.int().cloned())
            .collect::<Run<_>>()?;
        transform_entries(ring.modulus(), &implicit_root(ring.modulus(), ring.degree())?, &entries, forward)
    };
    from_limbs(&rings.iter().enumerate().map(limb).collect::<Run<Vec<_>>>()?, ty)
}

/// The evaluation form of a polynomial, or of a tensor of them, under the implicit root.
pub fn to_evaluations(value: &Datum, ty: &Type) -> Run<Datum> {
    change_form(value, ty, true)
}

/// Undoes [`to_evaluations`].
pub fn to_coefficients(value: &Datum, ty: &Type) -> Run<Datum> {
    change_form(value, ty, false)
}

fn eval(machine: &mut Machine, step: &Step, x: &[Datum]) -> Run<Datum> {
    let (Attr::Polynomial(literal), ty) = (step.attr("polynomial")?, step.output()?) else {
        return None.required();
    };
    machine.spend(literal.terms.len())?;
    if let Datum::Float(point) = at(x, 0)? {
        let bound = |name, default| step.op.attr(name).and_then(Attr::as_f64).unwrap_or(default);
        return eval_float(
            machine,
            literal,
            *point,
            (bound("domain_lower", -1.0), bound("domain_upper", 1.0)),
            ty,
        );
    }
    let limb = |(point, limb): (Int, &Type)| {
        let q = modulus_of(limb)?;
        literal.terms.iter().try_fold(Int::ZERO, |sum, (degree, number)| match number {
            Number::Int(c) if literal.kind == PolynomialKind::Int => {
                Ok(q.add(&sum, &(c * q.pow(&point, &Int::from(*degree)))))
            }
            _ => None.required(),
        })
    };
    if let Some(poison) = x[0].poison() {
        return Ok(poison.clone());
    }
    if ty.is_int() && machine.rules.domain.no_wrap {
        let point = bits::abs(x[0].int()?);
        let terms = literal.terms.iter().filter_map(|term| {
            if let Number::Int(c) = &term.1 { Some(bits::abs(c) * point.pow(term.0.min(4096))) } else { None }
        });
        machine.wrapped(terms.sum(), ty)?;
    }
    rns::from_residues(
        rns::residues(machine, &x[0], ty)?.into_iter().zip(ty.limbs()).map(limb).collect::<Run<_>>()?,
        ty,
    )
}

/// A Chebyshev series is in the variable that maps `domain` to [-1, 1].
fn eval_float(
    machine: &mut Machine,
    literal: &Polynomial,
    point: f64,
    domain: (f64, f64),
    ty: &Type,
) -> Run<Datum> {
    let scaled = (2.0 * point - domain.0 - domain.1) / (domain.1 - domain.0);
    let (mut chebyshev, mut sum) = ((1.0, scaled), 0.0);
    for (degree, number) in &literal.terms {
        let basis =
            if literal.kind == PolynomialKind::Chebyshev { chebyshev.0 } else { point.powf(*degree as f64) };
        chebyshev = (chebyshev.1, 2.0 * scaled * chebyshev.1 - chebyshev.0);
        machine.rounded(basis, ty)?;
        sum += machine.rounded(number.to_f64() * basis, ty)?.float()?;
    }
    // A compiler may change to powers of x, in which the terms of T_k add up to about (1 + sqrt 2)^k.
    let growth = (1.0 + std::f64::consts::SQRT_2) * scaled.abs().max(1.0);
    let size: f64 = literal
        .terms
        .iter()
        .map(|(degree, number)| number.to_f64().abs() * growth.powf(*degree as f64))
        .sum();
    let sum = machine.blurred(sum, if literal.kind == PolynomialKind::Chebyshev { size } else { 0.0 }, ty)?;
    machine.rounded(sum, ty)
}
