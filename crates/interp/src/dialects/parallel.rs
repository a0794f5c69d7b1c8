//! `scf.parallel`, `scf.forall` and `affine.parallel`. Their trips have no order, so a run with jitter may go backwards.

use super::{affine, arith, float, tensor};
use crate::datum::i64s;
use crate::indices::Indices;
use crate::program::{Rule, Step};
use crate::races::Writes;
use crate::{Datum, Machine, Required, Run, undefined};
use heir_fuzz_ir::{Attr, Int, Op, Type};
use heir_fuzz_ring::bits;

pub(super) fn rule(op: &Op) -> Option<Rule> {
    Some(Rule::Many(match op.name.as_str() {
        "scf.parallel" => scf_parallel,
        "scf.forall" => forall,
        "affine.parallel" => affine_parallel,
        _ => return None,
    }))
}

/// Calls `trip` with the counters of each point.
fn each_point<'p>(
    machine: &mut Machine<'p>,
    [lower, upper, steps]: [Vec<i64>; 3],
    mut trip: impl FnMut(&mut Machine<'p>, Vec<Datum>) -> Run<()>,
) -> Run<()> {
    if steps.iter().any(|step| *step <= 0) {
        return undefined("a step is not positive");
    }
    let count = |((lower, upper), step): ((&i64, &i64), &i64)| {
        (upper.saturating_sub(*lower).max(0) as u64).div_ceil(*step as u64) as i64
    };
    let extents: Vec<i64> = lower.iter().zip(&upper).zip(&steps).map(count).collect();
    let (mut points, backwards) = (Indices::of_loops(&extents), machine.chooses_other());
    machine.sharing.parallel_loops.push(Writes::default());
    while let Some(point) = points.advance() {
        machine.sharing.parallel_loops.last_mut().required()?.trip += 1;
        let counter = |(axis, &number): (usize, &i64)| {
            let number = if backwards { extents[axis] - 1 - number } else { number };
            Datum::index(lower[axis] + number * steps[axis])
        };
        trip(machine, point.iter().enumerate().map(counter).collect())?;
    }
    machine.sharing.parallel_loops.pop();
    Ok(())
}

fn terminator<'p>(step: &'p Step<'p>) -> Run<&'p Step<'p>> {
    step.regions.first().and_then(|region| region.first()?.steps.last()).required()
}

fn scf_parallel<'p>(machine: &mut Machine<'p>, step: &'p Step<'p>, x: Vec<Datum>) -> Run<Vec<Datum>> {
    let list = |group| i64s(step.segment(&x, group)?);
    let (mut totals, reduce) = (step.segment(&x, 3)?.to_vec(), terminator(step)?);
    each_point(machine, [list(0)?, list(1)?, list(2)?], |machine, counters| {
        let terms = machine.region(step, 0, counters)?;
        for (region, (total, term)) in totals.iter_mut().zip(terms).enumerate() {
            *total = machine.region(reduce, region, vec![std::mem::take(total), term])?.pop().required()?;
        }
        Ok(())
    })?;
    Ok(totals)
}

fn forall<'p>(machine: &mut Machine<'p>, step: &'p Step<'p>, x: Vec<Datum>) -> Run<Vec<Datum>> {
    let list = |name, group| tensor::mixed(step.ints_attr(name)?, step.segment(&x, group)?);
    let bounds = [list("staticLowerBound", 0)?, list("staticUpperBound", 1)?, list("staticStep", 2)?];
    let shared = step.op.block(0).and_then(|body| body.args.get(bounds[0].len()..)).required()?;
    let writes = &terminator(step)?.regions.first().and_then(|region| region.first()).required()?.steps;
    let mut outputs = step.segment(&x, 3)?.to_vec();
    each_point(machine, bounds, |machine, mut arguments| {
        arguments.extend(outputs.iter().cloned());
        machine.region(step, 0, arguments)?;
        for write in writes {
            (write.op.name == "tensor.parallel_insert_slice").then_some(()).required()?;
            let target = shared.iter().position(|value| Some(value) == write.op.operands.get(1));
            let output = target.and_then(|target| outputs.get_mut(target)).required()?;
            let mut operands =
                Vec::from_iter(write.op.operands.iter().map(|v| machine.values[v.index()].clone()));
            operands[1] = std::mem::take(output);
            *output = tensor::insert_slice(machine, write, &mut operands)?;
        }
        Ok(())
    })?;
    Ok(outputs)
}

/// The bounds of each loop: the best of its group among the results of a map.
fn grouped(step: &Step, side: &str, inputs: &[Datum], best: fn(i64, i64) -> i64) -> Run<Vec<i64>> {
    let mut results = affine::apply(step, &format!("{side}BoundsMap"), inputs)?.into_iter();
    let sizes = i64s(&arith::constant(step.attr(&format!("{side}BoundsGroups"))?)?.into_tensor()?.data)?;
    sizes.iter().map(|size| results.by_ref().take(*size as usize).reduce(best).required()).collect()
}

fn numbers(list: &Attr) -> Run<Vec<i64>> {
    list.as_array().and_then(|items| items.iter().map(Attr::as_i64).collect()).required()
}

/// The result of no trips, by the number of the kind of reduction.
fn identity(kind: i64, ty: &Type) -> Run<Datum> {
    Ok(match (kind, ty.width()) {
        (0, _) => Datum::Float(0.0),
        (12, _) => Datum::Float(1.0),
        (4, _) => Datum::Float(f64::NEG_INFINITY),
        (8, _) => Datum::Float(f64::INFINITY),
        (1 | 7 | 14 | 15, _) => Int::ZERO.into(),
        (2 | 11, _) => Int::NEG_ONE.into(),
        (13, Some(width)) => bits::signed(&Int::ONE, width).into(),
        (6, Some(width)) => bits::signed_min(width).into(),
        (10, Some(width)) => bits::signed_max(width).into(),
        _ => return None.required(),
    })
}

fn combine(machine: &mut Machine, kind: i64, ty: &Type, total: &Datum, term: &Datum) -> Run<Datum> {
    let unsigned = |value: &Int| bits::unsigned(value, ty.width().unwrap_or(64));
    match (total, term, kind) {
        (poison @ Datum::Poison(_), ..) | (_, poison @ Datum::Poison(_), _) => Ok(machine.spread(poison)),
        (Datum::Float(a), Datum::Float(b), 0) => machine.rounded(a + b, ty),
        (Datum::Float(a), Datum::Float(b), 12) => machine.rounded(a * b, ty),
        (Datum::Float(a), Datum::Float(b), 4) => machine.rounded(float::maximum(*a, *b), ty),
        (Datum::Float(a), Datum::Float(b), 8) => machine.rounded(float::minimum(*a, *b), ty),
        (Datum::Int(a), Datum::Int(b), _) => {
            let exact = match kind {
                1 => a + b,
                13 => a * b,
                2 => a & b,
                14 => a | b,
                15 => a ^ b,
                6 => a.max(b).clone(),
                10 => a.min(b).clone(),
                7 => std::cmp::max_by_key(a, b, |value| unsigned(value)).clone(),
                _ => std::cmp::min_by_key(a, b, |value| unsigned(value)).clone(),
            };
            machine.wrapped(exact, ty)
        }
        _ => None.required(),
    }
}

fn affine_parallel<'p>(machine: &mut Machine<'p>, step: &'p Step<'p>, x: Vec<Datum>) -> Run<Vec<Datum>> {
    let map = step.attr("lowerBoundsMap")?.as_map().required()?;
    let (lower, upper) = x.split_at_checked(map.dims + map.symbols).required()?;
    let (lower, upper) = (grouped(step, "lower", lower, i64::max)?, grouped(step, "upper", upper, i64::min)?);
    let types = step.op.results.iter().map(|result| step.module.ty(*result));
    let kinds: Vec<(i64, &Type)> = numbers(step.attr("reductions")?)?.into_iter().zip(types).collect();
    let mut totals: Vec<Datum> = kinds.iter().map(|(kind, ty)| identity(*kind, ty)).collect::<Run<_>>()?;
    each_point(machine, [lower, upper, numbers(step.attr("steps")?)?], |machine, counters| {
        let terms = machine.region(step, 0, counters)?;
        for ((total, term), (kind, ty)) in totals.iter_mut().zip(terms).zip(&kinds) {
            *total = combine(machine, *kind, ty, total, &term)?;
        }
        Ok(())
    })?;
    Ok(totals)
}
