//! `cggi`, `comb` and the LWE ops of `lwe`. A ciphertext is the bit or unsigned integer that it encrypts.

use super::{arith, at};
use crate::program::{Rule, Step};
use crate::{Datum, Required, Run, Tensor, element_count};
use heir_fuzz_ir::views::Plaintext;
use heir_fuzz_ir::{Attr, Int, Type};
use heir_fuzz_ring::bits;

pub(super) fn rule(name: &str) -> Option<Rule> {
    Some(Rule::Element(match name {
        "create_trivial" => return Some(Rule::Constant(trivial)),
        "cmux" => return arith::rule("select"),
        "and" => |_, s, x| result(s, gate(x, |a, b| a & b)?),
        "or" => |_, s, x| result(s, gate(x, |a, b| a | b)?),
        "xor" => |_, s, x| result(s, gate(x, |a, b| a ^ b)?),
        "nand" => |_, s, x| result(s, !gate(x, |a, b| a & b)? & Int::ONE),
        "nor" => |_, s, x| result(s, !gate(x, |a, b| a | b)? & Int::ONE),
        "xnor" => |_, s, x| result(s, !gate(x, |a, b| a ^ b)? & Int::ONE),
        "not" | "inv" => |_, s, x| result(s, (at(x, 0)?.int()? & Int::ONE) ^ Int::ONE),
        "add" => |_, s, x| binary(s, x, |a, b| a + b),
        "sub" => |_, s, x| binary(s, x, |a, b| a - b),
        "mul" => |_, s, x| binary(s, x, |a, b| a * b),
        "eq" => |_, s, x| comparison(s, x, 0),
        "neq" => |_, s, x| comparison(s, x, 1),
        "cmp" => |_, s, x| comparison(s, x, s.int_attr("predicate")?),
        "cast" => |_, s, x| result(s, at(x, 0)?.int()?.clone()),
        "min" => |_, s, x| extremum(s, x, Ord::min),
        "max" => |_, s, x| extremum(s, x, Ord::max),
        "sshl" => |_, s, x| shifted(s, x, |value, amount| value << amount),
        "sshr" => |_, s, x| shifted(s, x, |value, amount| value >> amount),
        "lut2" | "lut3" | "lut4" | "truth_table" => |_, s, x| {
            // The first operand is the highest bit of the position.
            look_up(
                s,
                x.iter()
                    .try_fold(Int::ZERO, |position, bit| Ok((position << 1) + (bit.int()? & Int::ONE)))?,
            )
        },
        "lut_lincomb" | "lut" => |_, s, x| {
            let terms = x
                .iter()
                .zip(s.ints_attr("coefficients")?)
                .map(|(bit, weight)| Ok((bit.int()? & Int::ONE) * Int::from(*weight)));
            look_up(s, terms.sum::<Run<Int>>()?)
        },
        "programmable_bootstrap" => |_, s, x| look_up(s, at(x, 0)?.int()?.clone()),
        _ => return None,
    }))
}

pub(super) fn lwe_rule(name: &str) -> Option<Rule> {
    Some(Rule::Element(match name {
        "encode" => |_, s, x| Ok(bits::unsigned(at(x, 0)?.int()?, s.input()?.width().required()?).into()),
        "add" => |_, s, x| binary(s, x, |a, b| a + b),
        "mul_scalar" => |_, s, x| binary(s, x, |a, b| a * b),
        _ => return None,
    }))
}

/// The widths of the messages in an op's first operand and result.
struct Widths {
    input: Option<u32>,
    output: u32,
}

impl Widths {
    fn of(step: &Step) -> Run<Self> {
        let width = |ty: &Type| ty.width().or_else(|| Plaintext::of(ty)?.ring.coefficient.width());
        Ok(Self { input: step.input().ok().and_then(width), output: width(step.output()?).required()? })
    }
}

fn result(step: &Step, value: Int) -> Run<Datum> {
    let width = step.prepared(|| Widths::of(step))?.output;
    Ok(if step.output()?.is_int() { bits::signed(&value, width) } else { bits::unsigned(&value, width) }
        .into())
}

fn trivial(step: &Step) -> Run<Datum> {
    let encrypted = |value: &Attr| {
        let width = Widths::of(step)?.output;
        Ok(bits::unsigned(value.as_int().required()?, width).into())
    };
    let (value, shape) = (step.attr("value")?, step.result_type()?.shape());
    let Some(shape) = shape else { return encrypted(value) };
    let data: Vec<Datum> = match value.as_array() {
        Some(values) => values.iter().map(encrypted).collect::<Run<_>>()?,
        None => vec![encrypted(value)?; element_count(shape)?],
    };
    (data.len() == step.result_type()?.element_count())
        .then(|| Tensor { shape: shape.into(), data }.into())
        .required()
}

/// The second operand may be a cleartext, which is held as signed.
fn extremum(step: &Step, x: &[Datum], choose: fn(Int, Int) -> Int) -> Run<Datum> {
    let width = step.prepared(|| Widths::of(step))?.output;
    result(step, choose(bits::unsigned(at(x, 0)?.int()?, width), bits::unsigned(at(x, 1)?.int()?, width)))
}

/// HEIR's docs call the shift to the right arithmetic.
fn shifted(step: &Step, x: &[Datum], shift: fn(Int, usize) -> Int) -> Run<Datum> {
    let width = step.prepared(|| Widths::of(step))?.output;
    let amount =
        usize::try_from(step.int_attr("shiftAmount")?).ok().filter(|amount| *amount < width as usize);
    amount.map_or(Ok(step.poison()), |amount| {
        result(step, shift(bits::signed(at(x, 0)?.int()?, width), amount))
    })
}

fn binary(step: &Step, x: &[Datum], op: fn(&Int, &Int) -> Int) -> Run<Datum> {
    (x.len() == 2).then_some(()).required()?;
    result(step, op(x[0].int()?, x[1].int()?))
}

/// The gates of `comb` take any number of inputs.
fn gate(x: &[Datum], op: fn(&Int, &Int) -> Int) -> Run<Int> {
    let (first, rest) = x.split_first().required()?;
    rest.iter().try_fold(first.int()?.clone(), |so_far, next| Ok(op(&so_far, next.int()?)))
}

fn comparison(step: &Step, x: &[Datum], predicate: i64) -> Run<Datum> {
    let width = step.prepared(|| Widths::of(step))?.input.required()?;
    let holds = arith::compare(
        predicate,
        &bits::signed(at(x, 0)?.int()?, width),
        &bits::signed(at(x, 1)?.int()?, width),
        width,
    )?;
    result(step, -holds.int()?.clone())
}

fn look_up(step: &Step, position: Int) -> Run<Datum> {
    let table = ["lookup_table", "lookupTable"]
        .iter()
        .find_map(|name| step.op.attr(name))
        .and_then(Attr::as_int)
        .required()?;
    result(step, (table >> usize::try_from(position).ok().required()?) & Int::ONE)
}
