//! `tensor_ext`, and the slot kernels of `kernel`.

mod rotations;
#[cfg(test)]
mod tests;

use super::rlwe::diagonals::Diagonals;
use super::rlwe::{self, slots};
use super::{arith, at};
use crate::layout::read_from_slots;
use crate::program::{IDENTITY, Rule, Step};
use crate::{Datum, Layout, Machine, Required, Run};
use rotations::{broadcasted_reduce, rotate_and_reduce, rotated, transformed};

pub(super) fn rule(name: &str) -> Option<Rule> {
    use Rule::Whole;
    Some(match name {
        // Layouts say where data will go once it is packed; until then the data is unchanged.
        "assign_layout" | "convert_layout" => IDENTITY,
        "read_from_slots" => Whole(read_from_slots),
        "rotate" => Whole(|m, s, x| rotated(m, s, at(x, 0)?, at(x, 1)?)),
        "rotate_and_reduce" => Whole(rotate_and_reduce),
        "broadcasted_reduce" => Whole(broadcasted_reduce),
        "remap" => Whole(remap),
        "unpack" => Whole(unpack),
        _ => return None,
    })
}

pub(super) fn kernel_rule(name: &str) -> Option<Rule> {
    Some(match name {
        "linear_transform" => Rule::Whole(|m, s, x| {
            let matrix = x.get(1).cloned().map_or_else(|| arith::constant_in(s, "diagonals"), Ok)?;
            let diagonals = Diagonals::of(m, s, &matrix)?;
            transformed(m, s, at(x, 0)?, &diagonals)
        }),
        "prepare_linear_transform" => Rule::Whole(|m, s, x| Ok(Diagonals::of(m, s, at(x, 0)?)?.0)),
        "apply_linear_transform" => {
            Rule::Whole(|m, s, x| transformed(m, s, at(x, 0)?, &Diagonals(at(x, 1)?.clone())))
        }
        "eval_chebyshev" => Rule::Element(|m, s, x| {
            slots::chebyshev(m, s.prepared(|| rlwe::coefficients(s))?, [-1.0, 1.0], at(x, 0)?)
        }),
        _ => return None,
    })
}

fn unpack(machine: &mut Machine, step: &Step, x: &mut [Datum]) -> Run<Datum> {
    let (packed, shape) = (at(x, 0)?.tensor()?, step.result_type()?.shape());
    let layout =
        step.prepared(|| Layout::new(step.attr("layout")?, shape.unwrap_or_default(), &packed.shape))?;
    machine.spend(packed.data.len())?;
    let mut data = layout.unpack_or(&packed.data, Layout::blank(step.output()?))?;
    if shape.is_some() { Ok(data.into()) } else { data.data.pop().required() }
}

/// Positions that nothing maps to become zero. Of several sources of one position, any may be taken.
fn remap(machine: &mut Machine, step: &Step, x: &mut [Datum]) -> Run<Datum> {
    let tensor = at(x, 0)?.tensor()?;
    machine.spend(tensor.data.len())?;
    let layout = step.prepared(|| Layout::new(step.attr("permutation")?, &tensor.shape, &tensor.shape))?;
    let mut moved = layout.pack(&tensor.data, Layout::blank(step.output()?))?;
    if machine.is_source() {
        for position in layout.contested(&tensor.data, &moved.data) {
            moved.data[position] = step.poison();
        }
    }
    Ok(moved.into())
}
