//! `mod_arith`, on single moduli and limb by limb on RNS values.

use super::{arith, at, rns, take};
use crate::program::{Rule, Step};
use crate::{Datum, Machine, Required, Run, Tensor, undefined};
use heir_fuzz_ir::{Int, Type};
use heir_fuzz_ring::{Modulus, bits};

pub(super) fn rule(name: &str) -> Option<Rule> {
    use Rule::{Constant, Element, Whole};
    Some(match name {
        "constant" => Constant(|s| {
            let width = s.output()?.width().required()?;
            let values = arith::constant(s.attr("value")?)?.leaves(s.output()?);
            let mut values = values.iter().cycle();
            Datum::build(s.result_type()?, &mut |_| {
                Ok(bits::signed(values.next().required()?.0.int()?, width).into())
            })
        }),
        "encapsulate" => Whole(encapsulate),
        "extract" => Whole(|_, s, x| {
            let mut leaves = at(x, 0)?.leaves(s.operand_type(0)?).into_iter();
            Datum::build(s.result_type()?, &mut |_| leaves.next().map(|leaf| leaf.0).required())
        }),
        "reduce" => Element(|_, s, x| limbwise(s.output()?, x, &|q, x| Ok(q.reduce(x[0])))),
        "lift" => Element(|_, s, x| {
            let centered = s.int_attr("lift_type")? == 1;
            limbwise(s.input()?, x, &|q, x| Ok(if centered { q.centered(x[0]) } else { q.reduce(x[0]) }))
        }),
        "add" => Element(|m, s, x| ring_op(m, s.output()?, x, |x| Some(x[0] + *x.get(1)?))),
        "sub" => Element(|m, s, x| ring_op(m, s.output()?, x, |x| Some(x[0] - *x.get(1)?))),
        "mul" => Element(|m, s, x| ring_op(m, s.output()?, x, |x| Some(x[0] * *x.get(1)?))),
        "mac" => Element(|m, s, x| ring_op(m, s.output()?, x, |x| Some(x[0] * *x.get(1)? + *x.get(2)?))),
        "mod_switch" => Element(mod_switch),
        "barrett_reduce" => Element(barrett_reduce),
        "subifge" => Element(|_, s, x| {
            let width = s.output()?.width().required()?;
            let (a, b) = (bits::unsigned(at(x, 0)?.int()?, width), bits::unsigned(at(x, 1)?.int()?, width));
            Ok(bits::signed(&if a >= b { a - b } else { a }, width).into())
        }),
        _ => return None,
    })
}

/// The modulus of a modular type; a plain integer type wraps at its width.
pub(super) fn modulus_of(ty: &Type) -> Run<Modulus> {
    let q = ty.modulus().cloned().or_else(|| ty.width().map(bits::power_of_two)).required()?;
    Modulus::new(q).map_or_else(|| undefined("a modulus below 2"), Ok)
}

/// The stored form of a canonical residue.
pub(super) fn stored(residue: Int, ty: &Type) -> Datum {
    if ty.is_int() { bits::signed(&residue, ty.width().unwrap_or(64)).into() } else { residue.into() }
}

/// Ring ops assume canonical operands, so a source that gives them others has no meaning.
pub(super) fn require_canonical(machine: &Machine, ty: &Type, value: &Int) -> Run<()> {
    match ty.modulus() {
        Some(q) if machine.is_source() && (*value < Int::ZERO || value >= q) => {
            undefined(format!("{value} is not canonical modulo {q}"))
        }
        _ => Ok(()),
    }
}

/// Applies `op` to each limb of one or more operands.
fn limbwise(ty: &Type, x: &[Datum], op: &dyn Fn(&Modulus, &[&Int]) -> Run<Int>) -> Run<Datum> {
    each_limb(ty, x, &|limb, x| Ok(stored(op(&modulus_of(limb)?, x)?, limb)))
}

fn each_limb(ty: &Type, x: &[Datum], op: &dyn Fn(&Type, &[&Int]) -> Run<Datum>) -> Run<Datum> {
    if let Some(poison) = x.iter().find(|operand| matches!(operand, Datum::Poison(_))) {
        return Ok(poison.clone());
    }
    if !ty.is_rns() {
        return at(x, 0).and_then(|_| op(ty, &x.iter().map(Datum::int).collect::<Run<Vec<_>>>()?));
    }
    let limb = |(index, limb)| {
        each_limb(
            limb,
            &x.iter().map(|operand| at(operand.parts()?, index).cloned()).collect::<Run<Vec<_>>>()?,
            op,
        )
    };
    ty.limbs().iter().enumerate().map(limb).collect::<Run<_>>().map(Datum::Parts)
}

/// `op` is a polynomial in its operands, of which there is at least one.
pub(super) fn ring_op(
    machine: &Machine,
    ty: &Type,
    x: &[Datum],
    op: fn(&[&Int]) -> Option<Int>,
) -> Run<Datum> {
    each_limb(ty, x, &|limb, x| {
        x.iter().try_for_each(|value| require_canonical(machine, limb, value))?;
        Ok(stored(modulus_of(limb)?.reduce(&op(x).required()?), limb))
    })
}

/// Keeps the bits. For RNS, the last axis of the operand holds the limbs.
fn encapsulate(_: &mut Machine, step: &Step, x: &mut [Datum]) -> Run<Datum> {
    let (value, ty) = (take(x, 0)?, step.result_type()?);
    if !ty.element().is_rns() {
        return Ok(value);
    }
    let Tensor { mut shape, data } = value.into_tensor()?;
    let mut data: Vec<Datum> = data
        .chunks(shape.pop().required()?.max(1) as usize)
        .map(|limbs| Datum::Parts(limbs.into()))
        .collect();
    if ty.is_rns() { data.pop().required() } else { Ok(Tensor { shape, data }.into()) }
}

/// Between single moduli the centered representative is kept; into and out of RNS, the standard one.
fn mod_switch(machine: &mut Machine, step: &Step, x: &[Datum]) -> Run<Datum> {
    let (from, to) = (step.input()?, step.output()?);
    if let Some(poison) = at(x, 0)?.poison() {
        return Ok(poison.clone());
    }
    let (source, target) = step.prepared(|| Ok((rns::basis(from)?, rns::basis(to)?)))?;
    let standard = source.interpolate(&rns::residues(machine, at(x, 0)?, from)?);
    let single = from.limbs().len() == 1 && to.limbs().len() == 1;
    let centered = source.product().centered(&standard);
    if single && (from.is_rns() || to.is_rns()) && target.decompose(&centered) != target.decompose(&standard)
    {
        return crate::unsupported(
            "mod_switch with a one-limb RNS type, whose representative the docs leave open",
        );
    }
    rns::from_residues(target.decompose(if single { &centered } else { &standard }), to)
}

fn barrett_reduce(_: &mut Machine, step: &Step, x: &[Datum]) -> Run<Datum> {
    let (q, width) = (step.attr("modulus")?.as_int().required()?, step.output()?.width().required()?);
    let value = bits::unsigned(at(x, 0)?.int()?, width);
    if *q < Int::from(2) || value >= q * q {
        return undefined("the operand is not below the square of the modulus");
    }
    let shift = 2 * bits::length(&(q - Int::ONE));
    let quotient = (&value * (bits::power_of_two(shift) / q)) >> shift as usize;
    Ok(bits::signed(&(value - quotient * q), width).into())
}
