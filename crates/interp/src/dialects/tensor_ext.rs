//! `tensor_ext`, and the slot kernels of `kernel`.

use super::{at, from, rlwe};
use crate::layout::scatter;
use crate::program::{IDENTITY, Rule, Step};
use crate::{Datum, Layout, Machine, Required, Run, Tensor};
use heir_fuzz_ir::{Attr, Int, Type};
use heir_fuzz_ring::Modulus;

pub(super) fn rule(name: &str) -> Option<Rule> {
    use Rule::Whole;
    Some(match name {
        // Layouts say where data will go once it is packed; until then the data is unchanged.
        "assign_layout" | "convert_layout" => IDENTITY,
        "rotate" => Whole(|m, _, x| rotated(m, at(x, 0)?, at(x, 1)?)),
        "rotate_and_reduce" => Whole(rotate_and_reduce),
        "remap" => Whole(remap),
        "unpack" => Whole(|_, s, x| {
            let (packed, shape) = (at(x, 0)?.tensor()?, s.result_type()?.shape());
            let layout =
                s.prepared(|| Layout::new(s.attr("layout")?, shape.unwrap_or_default(), &packed.shape))?;
            let mut data = layout.unpack(&packed.data)?;
            if shape.is_some() { Ok(data.into()) } else { data.data.pop().required() }
        }),
        _ => return None,
    })
}

pub(super) fn kernel_rule(name: &str) -> Option<Rule> {
    Some(match name {
        "linear_transform" => Rule::Whole(|m, s, x| {
            let diagonals =
                x.get(1).cloned().map_or_else(|| super::arith::constant(s.attr("diagonals")?), Ok)?;
            linear_transform(m, s, at(x, 0)?, diagonals.tensor()?, s.ints_attr("diagonal_indices")?)
        }),
        "eval_chebyshev" => Rule::Element(|_, s, x| {
            let weights: Option<Vec<f64>> =
                s.attr("coefficients")?.as_array().required()?.iter().map(Attr::as_f64).collect();
            chebyshev_series(&weights.required()?, at(x, 0)?)
        }),
        "prepare_linear_transform" => Rule::Whole(|_, s, x| {
            let shifts = s.ints_attr("diagonal_indices")?.iter().copied().map(Datum::index);
            Ok(Datum::Parts(std::iter::once(at(x, 0)?.clone()).chain(shifts).collect()))
        }),
        "apply_linear_transform" => Rule::Whole(|m, s, x| {
            let prepared = at(x, 1)?.parts()?;
            linear_transform(
                m,
                s,
                at(x, 0)?,
                at(prepared, 0)?.tensor()?,
                &crate::datum::i64s(from(prepared, 1)?)?,
            )
        }),
        _ => return None,
    })
}

/// At a float, or at each slot of a ciphertext.
fn chebyshev_series(weights: &[f64], point: &Datum) -> Run<Datum> {
    match point {
        Datum::Parts(slots) => {
            slots.iter().map(|slot| chebyshev_series(weights, slot)).collect::<Run<_>>().map(Datum::Parts)
        }
        Datum::Poison(_) => Ok(point.clone()),
        _ => {
            let x = point.float()?;
            let bases =
                std::iter::successors(Some((1.0, x)), |(last, next)| Some((*next, 2.0 * x * next - last)));
            Ok(Datum::Float(weights.iter().zip(bases).map(|(weight, basis)| weight * basis.0).sum()))
        }
    }
}

/// Rotates left; a negative shift rotates right.
pub(super) fn rotate_row(row: &mut [Datum], shift: &Int) {
    if let Some(length) = Modulus::new(row.len()) {
        row.rotate_left(length.reduce(shift).try_into().unwrap_or(0));
    }
}

fn rotated(machine: &mut Machine, value: &Datum, shift: &Datum) -> Run<Datum> {
    let mut tensor = value.tensor()?.clone();
    machine.spend(tensor.data.len())?;
    let length = *tensor.shape.last().required()?;
    match shift {
        Datum::Poison(_) => tensor.data.fill(shift.clone()),
        _ => {
            let shift = shift.int()?;
            tensor.data.chunks_mut(length.max(1) as usize).for_each(|row| rotate_row(row, shift));
        }
    }
    Ok(tensor.into())
}

/// Adds or multiplies numbers, or ciphertexts and plaintext rows, element by element.
fn combine(machine: &mut Machine, ty: &Type, operands: [Datum; 2], multiply: bool) -> Run<Datum> {
    machine.map_elements(&operands, &mut |machine, pair| match pair {
        [Datum::Int(a), Datum::Int(b)] => machine.wrapped(if multiply { a * b } else { a + b }, ty),
        [Datum::Float(a), Datum::Float(b)] => machine.rounded(if multiply { a * b } else { a + b }, ty),
        _ => rlwe::slotwise(
            machine,
            rlwe::plaintext_modulus(ty).as_ref(),
            pair,
            if multiply { '*' } else { '+' },
        ),
    })
}

/// Row `index` of `rows`, in the shape of `like`.
fn row(rows: &Tensor, index: usize, like: &Tensor) -> Run<Datum> {
    let length = rows.data.len() / (*rows.shape.first().required()?).max(1) as usize;
    let row = rows.data.chunks(length.max(1)).nth(index).required()?;
    let data = match &like.data[..] {
        [Datum::Parts(_)] => vec![Datum::Parts(row.into())],
        _ if row.len() == 1 => vec![row[0].clone(); like.data.len()],
        _ => Some(row.to_vec()).filter(|row| row.len() == like.data.len()).required()?,
    };
    Ok(Tensor { shape: like.shape.clone(), data }.into())
}

/// Reduces the rotations of `value` by `shifts`, each times its row of `weights`.
fn reduce_rotations(
    machine: &mut Machine,
    step: &Step,
    value: &Datum,
    weights: Option<&Tensor>,
    shifts: &[i64],
    multiply: bool,
) -> Run<Datum> {
    let (ty, mut total) = (step.output()?, None);
    for (index, &shift) in shifts.iter().enumerate() {
        let shift = Datum::index(shift);
        let mut term = match value.tensor()?.data.first() {
            Some(Datum::Parts(_)) => {
                machine.map_elements(&[value.clone(), shift], &mut |_, x| rlwe::rotate(&x[0], x[1].int()?))?
            }
            _ => rotated(machine, value, &shift)?,
        };
        if let Some(weights) = weights {
            term = combine(machine, ty, [term, row(weights, index, value.tensor()?)?], true)?;
        }
        total = Some(match total {
            Some(total) => combine(machine, ty, [total, term], multiply)?,
            None => term,
        });
    }
    total.required()
}

fn linear_transform(
    machine: &mut Machine,
    step: &Step,
    value: &Datum,
    diagonals: &Tensor,
    shifts: &[i64],
) -> Run<Datum> {
    if let Datum::Parts(_) = value {
        let wrapped = Tensor { shape: vec![1], data: vec![value.clone()] }.into();
        return linear_transform(machine, step, &wrapped, diagonals, shifts)?
            .into_tensor()?
            .data
            .pop()
            .required();
    }
    (step.op.attr("source_row_indices").is_none()
        && step.operand_type(0)?.shape() == step.result_type()?.shape())
    .then_some(())
    .required()?;
    reduce_rotations(machine, step, value, Some(diagonals), shifts, false)
}

fn rotate_and_reduce(machine: &mut Machine, step: &Step, x: &mut [Datum]) -> Run<Datum> {
    let (period, steps) = (step.int_attr("period")?, crate::element_count(&[step.int_attr("steps")?])?);
    let multiply = step.op.attr("reduceOp").and_then(Attr::as_str).is_some_and(|name| name.contains("mul"));
    let shifts: Vec<i64> = (0..steps as i64).map(|i| i.wrapping_mul(period)).collect();
    reduce_rotations(machine, step, at(x, 0)?, x.get(1).map(Datum::tensor).transpose()?, &shifts, multiply)
}

/// Positions that nothing maps to become zero.
fn remap(machine: &mut Machine, step: &Step, x: &mut [Datum]) -> Run<Datum> {
    let tensor = at(x, 0)?.tensor()?;
    machine.spend(tensor.data.len())?;
    let zero = if step.output()?.float_kind().is_some() { Datum::Float(0.0) } else { Datum::index(0) };
    let Attr::Dense(rows) = step.attr("permutation")? else {
        let layout =
            step.prepared(|| Layout::new(step.attr("permutation")?, &tensor.shape, &tensor.shape))?;
        return layout.pack(&tensor.data, zero).map(Datum::from);
    };
    // Each row is a source index followed by a target index.
    let rank = Some(tensor.shape.len()).filter(|rank| *rank == 2).required()?;
    let rows = crate::datum::i64s(&Datum::dense(rows)?.data)?;
    let place = |index| tensor.position(index).unwrap_or(usize::MAX);
    let moves = rows.chunks_exact(2 * rank).map(|row| (place(&row[..rank]), place(&row[rank..])));
    scatter(moves, &tensor.data, Datum::filled(&tensor.shape, zero)?).map(Datum::from)
}
