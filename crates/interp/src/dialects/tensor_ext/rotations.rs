//! Rotations and their sums, on tensors of numbers and on ciphertexts.

use crate::dialects::at;
use crate::dialects::rlwe::diagonals::Diagonals;
use crate::dialects::rlwe::result_modulus;
use crate::dialects::rlwe::slots::{self, Operator};
use crate::program::Step;
use crate::{Datum, Machine, Required, Run, Tensor, element_count};
use heir_fuzz_ir::Attr;

/// Rotates the last axis of a tensor of numbers or polynomials, or the slots of each ciphertext.
pub(super) fn rotated(machine: &mut Machine, step: &Step, value: &Datum, shift: &Datum) -> Run<Datum> {
    if holds_ciphertexts(value) && !is_on_ring_values(step)? {
        return machine
            .map_elements(&[value.clone(), shift.clone()], &mut |m, x| slots::rotate(m, &x[0], x[1].int()?));
    }
    let mut tensor = value.tensor()?.clone();
    machine.spend(tensor.data.len())?;
    let length = *tensor.shape.last().required()?;
    match shift {
        Datum::Poison(_) => tensor.data.fill(shift.clone()),
        _ => {
            let shift = shift.int()?;
            tensor.data.chunks_mut(length.max(1) as usize).for_each(|row| slots::rotate_row(row, shift));
        }
    }
    Ok(tensor.into())
}

/// These have parts too, but those are no slots.
fn is_on_ring_values(step: &Step) -> Run<bool> {
    step.input().map(|ty| ty.is_rns() || ty.ring().is_some())
}

fn holds_ciphertexts(value: &Datum) -> bool {
    let first = value.tensor().map_or(Some(value), |tensor| tensor.data.first());
    matches!(first, Some(Datum::Parts(_)))
}

/// Adds or multiplies numbers, or vectors of slots, element by element.
fn combine(machine: &mut Machine, step: &Step, operands: [Datum; 2], operator: Operator) -> Run<Datum> {
    let (ty, is_product) = (step.output()?, operator == Operator::Multiply);
    (!is_on_ring_values(step)?).then_some(()).required()?;
    machine.map_elements(&operands, &mut |machine, pair| match pair {
        [Datum::Int(a), Datum::Int(b)] => machine.wrapped(if is_product { a * b } else { a + b }, ty),
        [Datum::Float(a), Datum::Float(b)] => machine.rounded(if is_product { a * b } else { a + b }, ty),
        _ => slots::combine(machine, result_modulus(step)?, operator, &pair[0], &pair[1]),
    })
}

/// A row of weights, as a factor of `value`.
fn shaped_like(row: &Datum, value: &Datum) -> Run<Datum> {
    match (row.parts()?, value.tensor()?) {
        (_, tensor) if holds_ciphertexts(value) && tensor.data.len() == 1 => Ok(row.clone()),
        ([weight], _) => Ok(weight.clone()),
        (row, tensor) if row.len() == tensor.data.len() => {
            Ok(Tensor { shape: tensor.shape.clone(), data: row.to_vec() }.into())
        }
        _ => None.required(),
    }
}

/// Reduces the rotations of `value` by some shifts, each times its row of weights if it has one.
fn reduce<'d>(
    machine: &mut Machine,
    step: &Step,
    value: &Datum,
    terms: impl Iterator<Item = (Datum, Option<&'d Datum>)>,
    operator: Operator,
) -> Run<Datum> {
    let mut total = None;
    for (shift, weights) in terms {
        let mut term = rotated(machine, step, value, &shift)?;
        if let Some(weights) = weights {
            term = combine(machine, step, [term, shaped_like(weights, value)?], Operator::Multiply)?;
        }
        total = Some(match total {
            Some(total) => combine(machine, step, [total, term], operator)?,
            None => term,
        });
    }
    total.required()
}

fn reduce_diagonals(
    machine: &mut Machine,
    step: &Step,
    value: &Datum,
    diagonals: &Diagonals,
    operator: Operator,
) -> Run<Datum> {
    let terms = diagonals.each()?.into_iter().map(|(shift, row)| (shift.clone(), Some(row)));
    reduce(machine, step, value, terms, operator)
}

pub(super) fn transformed(
    machine: &mut Machine,
    step: &Step,
    value: &Datum,
    diagonals: &Diagonals,
) -> Run<Datum> {
    (step.operand_type(0)?.shape() == step.result_type()?.shape()).then_some(()).required()?;
    if !holds_ciphertexts(value) {
        return reduce_diagonals(machine, step, value, diagonals, Operator::Add);
    }
    (step.result_type()?.element_count() == 1 && !is_on_ring_values(step)?).then_some(()).required()?;
    let modulus = result_modulus(step)?;
    machine.map_elements(std::slice::from_ref(value), &mut |m, x| diagonals.apply(m, modulus, &x[0]))
}

fn reduction(step: &Step) -> Run<Operator> {
    match step.op.attr("reduceOp").and_then(Attr::as_str) {
        None | Some("arith.addi" | "arith.addf") => Ok(Operator::Add),
        Some("arith.muli" | "arith.mulf") => Ok(Operator::Multiply),
        Some(_) => None.required(),
    }
}

/// Each element becomes the reduction of all along its `dimension`.
pub(super) fn broadcasted_reduce(machine: &mut Machine, step: &Step, x: &mut [Datum]) -> Run<Datum> {
    let (mut tensor, operator) = (at(x, 0)?.tensor()?.clone(), reduction(step)?);
    let axis = usize::try_from(step.int_attr("dimension")?).ok().required()?;
    let (&length, inner) = tensor.shape.get(axis..).and_then(<[i64]>::split_first).required()?;
    let stride = element_count(inner)?;
    machine.spend(tensor.data.len())?;
    for block in tensor.data.chunks_mut((length as usize * stride).max(1)) {
        for first in 0..stride {
            let mut total = block[first].clone();
            for item in block[first..].iter().step_by(stride).skip(1) {
                total = combine(machine, step, [total, item.clone()], operator)?;
            }
            block[first..].iter_mut().step_by(stride).for_each(|item| *item = total.clone());
        }
    }
    Ok(tensor.into())
}

/// `tensor_ext.diagonal_indices` names the steps whose weights are not zero. The weights then have a row for every
/// step, or for those alone.
pub(super) fn rotate_and_reduce(machine: &mut Machine, step: &Step, x: &mut [Datum]) -> Run<Datum> {
    let (period, steps) = (step.int_attr("period")?, element_count(&[step.int_attr("steps")?])? as i64);
    let operator = reduction(step)?;
    let Some(weights) = x.get(1).map(Datum::tensor).transpose()? else {
        let terms = (0..steps).map(|index| (Datum::index(index.wrapping_mul(period)), None));
        return reduce(machine, step, at(x, 0)?, terms, operator);
    };
    let listed = step.op.attr("tensor_ext.diagonal_indices").and_then(Attr::as_ints);
    let indices =
        listed.filter(|listed| !listed.is_empty()).map_or_else(|| (0..steps).collect(), <[i64]>::to_vec);
    let rows = *weights.shape.first().required()?;
    let is_compact = rows != steps && rows == indices.len() as i64;
    let row = |(place, &index): (usize, &i64)| {
        (index.wrapping_mul(period), if is_compact { place as i64 } else { index })
    };
    let diagonals = Diagonals::new(weights, indices.iter().enumerate().map(row))?;
    reduce_diagonals(machine, step, at(x, 0)?, &diagonals, operator)
}
