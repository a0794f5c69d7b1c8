//! `scf`, with the promises that HEIR's data-oblivious passes read from loops.

use super::{at, from};
use crate::program::{Rule, Step};
use crate::{Datum, Machine, Required, Run, undefined};
use heir_fuzz_ir::{Attr, Int};
use heir_fuzz_ring::bits;

pub(super) fn rule(name: &str) -> Option<Rule> {
    Some(Rule::Many(match name {
        "for" => counted_loop,
        "while" => conditional_loop,
        "if" => |m, s, x| m.region(s, usize::from(!at(&x, 0)?.is_true()?), Vec::new()),
        "execute_region" => |m, s, x| m.region(s, 0, x),
        "index_switch" => |m, s, x| {
            let chosen = at(&x, 0)?.i64()?;
            let case = s.ints_attr("cases")?.iter().position(|case| *case == chosen);
            m.region(s, case.map_or(0, |case| case + 1), Vec::new())
        },
        _ => return None,
    }))
}

fn counted_loop<'p>(machine: &mut Machine<'p>, step: &'p Step<'p>, mut x: Vec<Datum>) -> Run<Vec<Datum>> {
    let width = step.input()?.width().required()?;
    let is_unsigned = step.op.attr("unsignedCmp").is_some();
    let bound = |index| {
        Ok(if is_unsigned {
            bits::unsigned(at(&x, index)?.int()?, width)
        } else {
            at(&x, index)?.int()?.clone()
        })
    };
    let (mut counter, upper, stride) = (bound(0)?, bound(1)?, bound(2)?);
    if stride <= Int::ZERO {
        return undefined("the step is not positive");
    }
    let promised = |name| step.op.attr(name).and_then(Attr::as_int).filter(|_| machine.is_source());
    if promised("lower").is_some_and(|lower| counter < *lower)
        || promised("upper").is_some_and(|limit| upper > *limit)
    {
        return undefined("the bounds are outside the promised `lower` and `upper`");
    }
    let mut carried = x.split_off(3);
    while counter < upper {
        carried.insert(0, bits::signed(&counter, width).into());
        carried = machine.region(step, 0, carried)?;
        counter += &stride;
    }
    if machine.is_source() && !is_unsigned && counter > bits::signed_max(width) {
        return undefined("the counter overflows");
    }
    Ok(carried)
}

fn conditional_loop<'p>(
    machine: &mut Machine<'p>,
    step: &'p Step<'p>,
    mut carried: Vec<Datum>,
) -> Run<Vec<Datum>> {
    let promised = step.op.attr("max_iter").and_then(Attr::as_i64).filter(|_| machine.is_source());
    for trips in 0.. {
        let tested = machine.region(step, 0, carried)?;
        carried = from(&tested, 1)?.to_vec();
        if !at(&tested, 0)?.is_true()? {
            break;
        }
        if promised.is_some_and(|limit| trips >= limit) {
            return undefined("the loop runs more often than its `max_iter` promises");
        }
        carried = machine.region(step, 1, carried)?;
    }
    Ok(carried)
}
