//! `bgv`, `ckks`, `preprocessing` and the RLWE ops of `lwe`, in a slot model.
//!
//! A plaintext or ciphertext is its vector of slots: residues modulo the plaintext modulus, or exact floats.
//! Noise, levels and scales do not exist here.

use super::tensor_ext::rotate_row;
use super::{at, from};
use crate::datum::i64s;
use crate::program::{IDENTITY, Rule, Step};
use crate::{Datum, Machine, Required, Run};
use heir_fuzz_ir::{Int, Type};
use heir_fuzz_ring::{Modulus, bits};

pub(super) fn scheme_rule(name: &str) -> Option<Rule> {
    Some(match name {
        "add" | "add_plain" => Rule::Element(|m, s, x| arithmetic(m, s, x, '+')),
        "sub" | "sub_plain" => Rule::Element(|m, s, x| arithmetic(m, s, x, '-')),
        "mul" | "mul_plain" => Rule::Element(|m, s, x| arithmetic(m, s, x, '*')),
        "negate" => Rule::Element(|m, s, x| {
            let zeros = arithmetic(m, s, &[at(x, 0)?.clone(), x[0].clone()], '-')?;
            arithmetic(m, s, &[zeros, x[0].clone()], '-')
        }),
        "rotate" | "rotate_cols" => Rule::Element(|m, s, x| {
            let fixed = || {
                s.op.attr("static_shift").or(s.op.attr("offset")).and_then(|shift| shift.as_int()).required()
            };
            m.spend(at(x, 0)?.parts()?.len())?;
            rotate(&x[0], x.get(1).map_or_else(fixed, Datum::int)?)
        }),
        "relinearize" | "modulus_switch" | "rescale" | "level_reduce" | "bootstrap" => {
            Rule::Whole(|_, _, x| super::take(x, 0))
        }
        _ => return None,
    })
}

pub(super) fn lwe_rule(name: &str) -> Option<Rule> {
    Some(match name {
        "rlwe_encode" => Rule::Whole(encode),
        "rlwe_decode" => Rule::Whole(decode),
        "rlwe_encrypt" | "rlwe_decrypt" => Rule::Whole(|_, _, x| super::take(x, 0)),
        "trivial_encrypt" | "reinterpret_application_data" => IDENTITY,
        _ => return scheme_rule(name.strip_prefix('r')?),
    })
}

pub(super) fn preprocessing_rule(name: &str) -> Option<Rule> {
    Some(match name {
        "empty" => Rule::Whole(|_, _, _| Ok(Datum::Storage(Default::default()))),
        "store" => Rule::Many(|_, s, x| {
            let Datum::Storage(storage) = at(&x, 1)? else { return None.required() };
            storage.borrow_mut().insert(storage_key(s, from(&x, 2)?)?, x[0].clone());
            Ok(Vec::new())
        }),
        "load" => Rule::Whole(|_, s, x| {
            let Datum::Storage(storage) = at(x, 0)? else { return None.required() };
            let stored = storage.borrow().get(&storage_key(s, from(x, 1)?)?).cloned();
            stored.map_or_else(|| Datum::build(s.result_type()?, &mut |_| Ok(s.poison())), Ok)
        }),
        _ => return None,
    })
}

fn storage_key(step: &Step, index: &[Datum]) -> Run<Vec<i64>> {
    Ok([vec![step.int_attr("site_id")?], i64s(index)?].concat())
}

/// The text of the coefficient type of the plaintext ring in an `lwe` type, and what follows it.
pub(super) fn plaintext_coefficient(ty: &Type) -> Option<&str> {
    Some(ty.text().split_once("plaintext_space")?.1.split_once("coefficientType = ")?.1)
}

/// The plaintext modulus of a BGV or BFV plaintext or ciphertext type.
pub fn plaintext_modulus(ty: &Type) -> Option<Modulus> {
    Modulus::new(
        plaintext_coefficient(ty)?.strip_prefix("!mod_arith.int<")?.split(' ').next()?.parse::<Int>().ok()?,
    )
}

pub(super) fn rotate(value: &Datum, shift: &Int) -> Run<Datum> {
    let mut slots = value.parts()?.to_vec();
    rotate_row(&mut slots, shift);
    Ok(Datum::Parts(slots.into()))
}

fn arithmetic(machine: &mut Machine, step: &Step, x: &[Datum], operator: char) -> Run<Datum> {
    let modulus = step.prepared(|| Ok(plaintext_modulus(step.output()?)))?;
    slotwise(machine, modulus.as_ref(), x, operator)
}

/// A shorter vector is repeated, as the backends repeat it to fill the ring.
pub(super) fn slotwise(
    machine: &mut Machine,
    modulus: Option<&Modulus>,
    x: &[Datum],
    operator: char,
) -> Run<Datum> {
    let (left, right) = (at(x, 0)?.parts()?, at(x, 1)?.parts()?);
    let length = left.len().max(right.len());
    machine.spend(length)?;
    let slot = |pair| match (pair, modulus, operator) {
        ((poison @ &Datum::Poison(_), _) | (_, poison @ &Datum::Poison(_)), ..) => Ok(poison.clone()),
        ((Datum::Int(a), Datum::Int(b)), Some(t), '+') => Ok(t.add(a, b).into()),
        ((Datum::Int(a), Datum::Int(b)), Some(t), '-') => Ok(t.sub(a, b).into()),
        ((Datum::Int(a), Datum::Int(b)), Some(t), _) => Ok(t.mul(a, b).into()),
        ((a, b), _, '+') => Ok(Datum::Float(real(a)? + real(b)?)),
        ((a, b), _, '-') => Ok(Datum::Float(real(a)? - real(b)?)),
        ((a, b), ..) => Ok(Datum::Float(real(a)? * real(b)?)),
    };
    left.iter().cycle().zip(right.iter().cycle()).take(length).map(slot).collect::<Run<_>>().map(Datum::Parts)
}

fn real(slot: &Datum) -> Run<f64> {
    if let Datum::Int(value) = slot { Ok(value.to_f64().value()) } else { slot.float() }
}

fn encode(machine: &mut Machine, step: &Step, x: &mut [Datum]) -> Run<Datum> {
    let leaves = at(x, 0)?.leaves(step.operand_type(0)?);
    machine.spend(leaves.len())?;
    let slot = |(leaf, ty): (Datum, Type)| match leaf {
        Datum::Int(value) if ty.width() == Some(1) => Datum::Int(-value),
        other => other,
    };
    Ok(Datum::Parts(leaves.into_iter().map(slot).collect()))
}

fn decode(machine: &mut Machine, step: &Step, x: &mut [Datum]) -> Run<Datum> {
    let (value, modulus) = (at(x, 0)?, plaintext_modulus(step.input()?));
    let mut slots = value.parts().unwrap_or(std::slice::from_ref(value)).iter().cycle();
    machine.spend(value.parts().map_or(1, <[Datum]>::len))?;
    Datum::build(step.result_type()?, &mut |ty| {
        Ok(match (slots.next().required()?, ty.width(), &modulus) {
            (poison @ Datum::Poison(_), ..) => poison.clone(),
            (Datum::Int(value), Some(width), Some(t)) => bits::signed(&t.centered(value), width).into(),
            (slot, Some(width), _) => bits::signed(&Int::from(real(slot)?.round() as i128), width).into(),
            (slot, None, _) => Datum::Float(ty.float_kind().required()?.round(real(slot)?)),
        })
    })
}
