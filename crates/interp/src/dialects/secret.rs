//! `secret`. A secret is its cleartext.

use super::at;
use crate::program::{IDENTITY, Rule, Step};
use crate::{Datum, Machine, Required, Run, unsupported};
use heir_fuzz_ir::Int;
use heir_fuzz_ring::bits;

pub(super) fn rule(name: &str) -> Option<Rule> {
    Some(match name {
        "conceal" | "reveal" => IDENTITY,
        "generic" => Rule::Many(|m, s, x| m.region(s, 0, x)),
        "separator" => Rule::Many(|_, _, _| Ok(Vec::new())),
        "cast" => Rule::Whole(cast),
        _ => return None,
    })
}

/// Regroups the same bits, lowest first.
fn cast(machine: &mut Machine, step: &Step, x: &mut [Datum]) -> Run<Datum> {
    let (from, to) = (step.operand_type(0)?, step.result_type()?);
    if from == to {
        return at(x, 0).cloned();
    }
    let (leaves, width) = (at(x, 0)?.leaves(from), from.element().width().required()?);
    let total = leaves.len() * width as usize;
    if crate::element_count(to.shape().unwrap_or_default())? * to.element().width().required()? as usize
        != total
    {
        return unsupported("secret.cast between types of different sizes");
    }
    machine.spend(total)?;
    let mut next = 0;
    Datum::build(to, &mut |ty| {
        let wanted = ty.width().required()?;
        let positions = next..next + wanted;
        next += wanted;
        let mut value = Int::ZERO;
        for position in positions.rev() {
            match &leaves[(position / width) as usize].0 {
                poison @ Datum::Poison(_) => return Ok(poison.clone()),
                leaf => value = (value << 1) + ((leaf.int()? >> (position % width) as usize) & Int::ONE),
            }
        }
        Ok(bits::signed(&value, wanted).into())
    })
}
