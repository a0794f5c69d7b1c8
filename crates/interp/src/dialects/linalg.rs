//! `linalg`. Every structured op is a loop nest around its body, run in order.

use super::memref::overlap;
use super::{at, math};
use crate::indices::Indices;
use crate::program::{Rule, Step};
use crate::{Datum, Machine, Required, Run, undefined};
use heir_fuzz_ir::views::{Axis, Sliding};
use heir_fuzz_ir::{AffineExpr, AffineMap, AffineOp};

/// A multiply-add, with its yield. Neural networks are mostly this, and their size is known beforehand.
const SMALL_BODY: usize = 3;

pub(super) fn rule(name: &str) -> Option<Rule> {
    Some(match name {
        "index" => Rule::Whole(|m, s, _| {
            let axis = s.int_attr("dim")? as usize;
            m.linalg_points.last().and_then(|point| point.get(axis)).map(|i| Datum::index(*i)).required()
        }),
        "softmax" => Rule::Whole(|m, s, x| math::softmax(m, s, at(x, 0)?, s.int_attr("dimension")? as usize)),
        _ => Rule::Many(|m, s, x| m.within(s, |m| structured(m, s, x))),
    })
}

/// For each operand, the map from the loop counters to its indices.
fn indexing_maps(step: &Step, x: &[Datum]) -> Option<Vec<AffineMap>> {
    let written = step.op.attr("indexing_maps").or(step.op.attr("linalg.memoized_indexing_maps"));
    if let Some(maps) = written {
        return maps.as_array()?.iter().map(|map| map.as_map().cloned()).collect();
    }
    let rank = x.iter().map(|operand| operand.shape().len()).max()?;
    let listed =
        |name| Some(step.op.attr(name)?.as_ints()?.iter().map(|&axis| axis as usize).collect::<Vec<_>>());
    let without =
        |axes: Vec<usize>| AffineMap::projection(rank, (0..rank).filter(|axis| !axes.contains(axis)));
    let fixed = |dims, axes: [&[usize]; 3]| {
        axes.map(|axes| AffineMap::projection(dims, axes.iter().copied())).to_vec()
    };
    let identity = AffineMap::projection(rank, 0..rank);
    Some(match step.op.mnemonic() {
        "matvec" => fixed(2, [&[0, 1], &[1], &[0]]),
        "vecmat" => fixed(2, [&[1], &[1, 0], &[0]]),
        "dot" => fixed(1, [&[0], &[0], &[]]),
        "matmul" => fixed(3, [&[0, 2], &[2, 1], &[0, 1]]),
        "batch_matmul" => fixed(4, [&[0, 1, 3], &[0, 3, 2], &[0, 1, 2]]),
        "conv_1d" | "conv_2d" => {
            let window = (0..rank)
                .map(|axis| AffineExpr::Dim(axis).binary(AffineOp::Add, AffineExpr::Dim(rank + axis)))
                .collect();
            let image = AffineMap { dims: 2 * rank, symbols: 0, results: window };
            vec![
                image,
                AffineMap::projection(2 * rank, rank..2 * rank),
                AffineMap::projection(2 * rank, 0..rank),
            ]
        }
        "broadcast" => vec![without(listed("dimensions")?), identity],
        "transpose" => vec![identity, AffineMap::projection(rank, listed("permutation")?)],
        "reduce" => [vec![identity; x.len() / 2], vec![without(listed("dimensions")?); x.len() / 2]].concat(),
        "fill" | "copy" | "map" | "add" | "sub" | "mul" | "div" | "negf" | "max" | "min" | "select" => {
            x.iter().map(|operand| AffineMap::projection(rank, 0..operand.shape().len())).collect()
        }
        _ => sliding_maps(&Sliding::of(step.op, step.module)?),
    })
}

/// The counters are the batch, the output's channel and places, for a convolution the input's channel, and then the
/// places in the window.
fn sliding_maps(Sliding { filters, axes, .. }: &Sliding) -> Vec<AffineMap> {
    let outputs = 2 + axes.len();
    let (channel, window) = if filters.is_some() { (outputs, outputs + 1) } else { (1, outputs) };
    let (dims, scaled) =
        (window + axes.len(), |dim, factor| AffineExpr::Dim(dim).with(AffineOp::Mul, factor));
    let place = |(index, axis): (usize, &Axis)| {
        scaled(2 + index, axis.stride).binary(AffineOp::Add, scaled(window + index, axis.dilation))
    };
    let input =
        [0, channel].map(AffineExpr::Dim).into_iter().chain(axes.iter().enumerate().map(place)).collect();
    let filter = [1, channel].into_iter().filter(|_| filters.is_some()).chain(window..dims);
    vec![
        AffineMap { dims, symbols: 0, results: input },
        AffineMap::projection(dims, filter),
        AffineMap::projection(dims, 0..outputs),
    ]
}

/// Whether one point may write memory that another point reads or writes through another operand.
fn has_race(maps: &[AffineMap], x: &[Datum], first_output: usize) -> Run<bool> {
    for later in first_output..x.len() {
        for earlier in 0..later {
            let (Datum::Memory(first), Datum::Memory(second)) = (&x[earlier], &x[later]) else { continue };
            let map = &maps[later];
            let is_in_place = first.is_same(second) && maps[earlier] == *map && map.results.len() == map.dims;
            if !is_in_place && overlap(first, second)? {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

fn structured<'p>(machine: &mut Machine<'p>, step: &'p Step<'p>, mut x: Vec<Datum>) -> Run<Vec<Datum>> {
    let maps = step.prepared(|| indexing_maps(step, &x).filter(|maps| maps.len() == x.len()).required())?;
    let body = step.op.block(0).required()?;
    let first_output = x.len().checked_sub(body.yielded().len()).required()?;
    let extent = |dim: usize| {
        let mut axes = maps.iter().zip(&x).flat_map(|(map, operand)| map.results.iter().zip(operand.shape()));
        axes.find(|axis| *axis.0 == AffineExpr::Dim(dim)).map(|axis| *axis.1)
    };
    let extents: Vec<i64> =
        (0..maps.first().required()?.dims).map(extent).collect::<Option<_>>().required()?;
    let differs = |(result, size): (&AffineExpr, &i64)| matches!(result, AffineExpr::Dim(dim) if extents.get(*dim) != Some(size));
    if maps.iter().zip(&x).any(|(map, operand)| map.results.iter().zip(operand.shape()).any(differs)) {
        return undefined("the sizes of its operands differ");
    }
    if machine.is_source() && has_race(maps, &x, first_output)? {
        return undefined("an output overlaps another operand, and the points have no order");
    }
    let (mut points, mut places, mut values) =
        (Indices::of_loops(&extents), vec![Vec::new(); x.len()], Vec::new());
    if (1..=SMALL_BODY).contains(&body.ops.len()) {
        machine.prepay(points.count, body.ops.len())?;
    }
    let mut current = Vec::new();
    while let Some(point) = points.advance() {
        values.clear();
        for ((operand, map), place) in x.iter().zip(maps).zip(&mut places) {
            place.clear();
            for result in &map.results {
                place.push(result.eval(point, &[]).required()?);
            }
            let value = match operand {
                _ if values.len() == body.args.len() => continue,
                Datum::Tensor(tensor) => tensor.get(place).cloned(),
                Datum::Memory(view) => view.load(place),
                scalar => Some(scalar.clone()),
            };
            values.push(value.map_or_else(|| undefined("an access out of bounds"), Ok)?);
        }
        point.clone_into(&mut current);
        machine.linalg_points.push(current);
        let yielded = machine.region(step, 0, values);
        current = machine.linalg_points.pop().unwrap_or_default();
        values = yielded?;
        for ((output, index), value) in x.iter_mut().zip(&places).skip(first_output).zip(values.drain(..)) {
            let stored = match output {
                Datum::Tensor(tensor) => {
                    std::rc::Rc::make_mut(tensor).get_mut(index).map(|slot| *slot = value)
                }
                other => Some(machine.write(other.view()?, index, value)?),
            };
            stored.map_or_else(|| undefined("an access out of bounds"), Ok)?;
        }
    }
    Ok(x.into_iter().skip(first_output).filter(|output| matches!(output, Datum::Tensor(_))).collect())
}
