//! `rns`.

use super::mod_arith::{modulus_of, require_canonical, stored};
use super::{arith, at};
use crate::program::{Rule, Step};
use crate::{Datum, Machine, Required, Run, undefined};
use heir_fuzz_ir::{Int, Type};
use heir_fuzz_ring::Basis;

pub(super) fn rule(name: &str) -> Option<Rule> {
    use Rule::{Constant, Element, Whole};
    Some(match name {
        "constant" => Constant(|s| {
            let limbs: Vec<Datum> =
                s.attr("value")?.as_array().required()?.iter().map(arith::constant).collect::<Run<_>>()?;
            let mut limbs = limbs.into_iter().cycle();
            Datum::build(s.result_type()?, &mut |_| limbs.next().required())
        }),
        "pack" => Whole(|_, _, x| Ok(Datum::Parts(x.to_vec().into()))),
        "extract_residue" => {
            Element(|_, s, x| at(at(x, 0)?.parts()?, s.int_attr("index")? as usize).cloned())
        }
        "extract_slice" => Element(|_, s, x| slice(s, at(x, 0)?)),
        "convert_basis" => Element(|m, s, x| convert_basis(m, at(x, 0)?, s.input()?, s.output()?, s)),
        _ => return None,
    })
}

pub(super) fn basis(ty: &Type) -> Run<Basis> {
    let limbs = ty.limbs().iter().map(modulus_of).collect::<Run<_>>()?;
    Basis::new(limbs).map_or_else(|| undefined("the moduli are not coprime"), Ok)
}

/// One integer a limb. A value that is not RNS has one limb.
pub(super) fn residues(machine: &Machine, value: &Datum, ty: &Type) -> Run<Vec<Int>> {
    let parts = if ty.is_rns() { value.parts()? } else { std::slice::from_ref(value) };
    let residue = |(index, limb)| {
        at(parts, index)?
            .int()
            .and_then(|value| require_canonical(machine, limb, value).map(|()| value.clone()))
    };
    ty.limbs().iter().enumerate().map(residue).collect()
}

pub(super) fn from_residues(residues: Vec<Int>, ty: &Type) -> Run<Datum> {
    let mut limbs = residues.into_iter().zip(ty.limbs()).map(|(residue, limb)| stored(residue, limb));
    if ty.is_rns() { Ok(Datum::Parts(limbs.collect())) } else { limbs.next().required() }
}

/// The limbs that the op's `start` and `size` select.
pub(super) fn slice(step: &Step, value: &Datum) -> Run<Datum> {
    if let Datum::Poison(_) = value {
        return Ok(value.clone());
    }
    let (start, size) = (step.int_attr("start")? as usize, step.int_attr("size")? as usize);
    Ok(Datum::Parts(value.parts()?.get(start..).and_then(|rest| rest.get(..size)).required()?.into()))
}

pub(super) fn convert_basis(
    machine: &Machine,
    value: &Datum,
    from: &Type,
    to: &Type,
    step: &Step,
) -> Run<Datum> {
    if let Some(poison) = value.poison() {
        return Ok(poison.clone());
    }
    let (source, target) = step.prepared(|| Ok((basis(from)?, basis(to)?)))?;
    if [source, target].iter().any(|basis| basis.product().value() & Int::ONE == Int::ZERO) {
        return undefined("a modulus is even");
    }
    from_residues(source.convert(&residues(machine, value, from)?, target), to)
}
