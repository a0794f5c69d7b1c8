//! `tensor`. Reading out of bounds gives poison, and the contents of `empty` are unspecified.

use super::{at, from, take};
use crate::datum::i64s;
use crate::indices::Indices;
use crate::program::{Rule, Step};
use crate::{Datum, Machine, Required, Run, Stop, Tensor, element_count, undefined};
use heir_fuzz_ir::DYNAMIC;
use std::rc::Rc;

pub(super) fn rule(name: &str) -> Option<Rule> {
    use Rule::Whole;
    Some(match name {
        "empty" => Whole(|m, s, x| m.fresh(s, &result_shape(s, x)?).map(Datum::from)),
        "splat" => {
            Whole(|m, s, x| filled(m, &result_shape(s, from(x, 1)?)?, at(x, 0)?.clone()).map(Datum::from))
        }
        "from_elements" => Whole(|_, s, x| reshaped(x.to_vec(), result_shape(s, &[])?)),
        "generate" => Whole(|m, s, x| {
            generate(m, result_shape(s, x)?, |m, index| {
                m.region_value(s, index.iter().copied().map(Datum::index).collect())
            })
        }),
        "extract" => Whole(extract),
        "insert" => Whole(insert),
        "extract_slice" => Whole(|m, s, x| speculated(m, s, x, extract_slice)),
        "insert_slice" => Whole(|m, s, x| speculated(m, s, x, insert_slice)),
        "dim" => Whole(|_, _, x| dim(x)),
        "rank" => Whole(|_, _, x| Ok(Datum::index(at(x, 0)?.shape().len() as i64))),
        "bitcast" => return super::float::rule(name),
        "concat" => Whole(concat),
        "pad" => Whole(pad),
        "cast" => Whole(|m, s, x| speculated(m, s, x, |_, s, x| cast(s, take(x, 0)?))),
        "collapse_shape" | "expand_shape" | "reshape" => Whole(|m, s, x| speculated(m, s, x, reshape)),
        _ => return None,
    })
}

/// MLIR calls these ops pure, so a compiler may hoist one above the guard that made its sizes and offsets fit.
fn speculated(
    machine: &mut Machine,
    step: &Step,
    x: &mut [Datum],
    rule: fn(&mut Machine, &Step, &mut [Datum]) -> Run<Datum>,
) -> Run<Datum> {
    let shape = step.result_type()?.shape().filter(|shape| !shape.contains(&DYNAMIC));
    match (rule(machine, step, x), shape) {
        (Err(Stop::Undefined { op, .. }), Some(shape)) if !machine.is_source() => {
            let poison = if op.is_empty() { step.poison() } else { Datum::Poison(op) };
            filled(machine, shape, poison).map(Datum::from)
        }
        (result, _) => result,
    }
}

/// Fills the dynamic entries of a static list from operands.
pub(super) fn mixed(statics: &[i64], dynamics: &[Datum]) -> Run<Vec<i64>> {
    let mut dynamics = dynamics.iter();
    statics
        .iter()
        .map(|&value| if value == DYNAMIC { dynamics.next().required()?.i64() } else { Ok(value) })
        .collect()
}

pub(super) fn result_shape(step: &Step, dynamics: &[Datum]) -> Run<Vec<i64>> {
    mixed(step.result_type()?.shape().required()?, dynamics)
}

pub(super) fn filled(machine: &mut Machine, shape: &[i64], value: Datum) -> Run<Tensor> {
    machine.spend(element_count(shape)?)?;
    Datum::filled(shape, value)
}

fn dim(x: &[Datum]) -> Run<Datum> {
    at(x, 0)?
        .shape()
        .get(at(x, 1)?.i64()? as usize)
        .map_or_else(|| undefined("no such dimension"), |size| Ok(Datum::index(*size)))
}

pub(super) fn cast(step: &Step, value: Datum) -> Run<Datum> {
    let claimed = step.result_type()?.shape().required()?;
    let agrees =
        claimed.iter().zip(value.shape()).all(|(claimed, size)| *claimed == DYNAMIC || claimed == size);
    if agrees { Ok(value) } else { undefined("the value does not have the shape that its type names") }
}

/// The shape after a `collapse_shape`, `expand_shape` or `reshape`.
pub(super) fn new_shape(step: &Step, x: &[Datum]) -> Run<Vec<i64>> {
    match step.op.mnemonic() {
        "expand_shape" => mixed(step.ints_attr("static_output_shape")?, from(x, 1)?),
        "reshape" => i64s(&at(x, 1)?.clone().into_tensor()?.data),
        _ => {
            let shape = at(x, 0)?.shape();
            let size = |group: &heir_fuzz_ir::Attr| {
                group.as_array()?.iter().map(|axis| shape.get(axis.as_i64()? as usize)).product()
            };
            step.attr("reassociation")?
                .as_array()
                .and_then(|groups| groups.iter().map(size).collect())
                .required()
        }
    }
}

fn reshape(machine: &mut Machine, step: &Step, x: &mut [Datum]) -> Run<Datum> {
    let shape = new_shape(step, x)?;
    machine.spend(element_count(&shape)?)?;
    cast(step, reshaped(take(x, 0)?.into_tensor()?.data, shape)?)
}

fn reshaped(data: Vec<Datum>, shape: Vec<i64>) -> Run<Datum> {
    if element_count(&shape)? == data.len() {
        Ok(Tensor { shape, data }.into())
    } else {
        undefined("the number of elements changes")
    }
}

fn generate<'p>(
    machine: &mut Machine<'p>,
    shape: Vec<i64>,
    mut element: impl FnMut(&mut Machine<'p>, &[i64]) -> Run<Datum>,
) -> Run<Datum> {
    machine.spend(element_count(&shape)?)?;
    let data = Indices::of(&shape)?.try_map(|index| element(machine, index))?;
    Ok(Tensor { shape, data }.into())
}

/// A compiler may hoist a tensor op above its guard, so in its output a poison index only spreads.
fn poison_index<'d>(machine: &Machine, index: &'d [Datum]) -> Option<&'d Datum> {
    index.iter().find_map(Datum::poison).filter(|_| !machine.is_source())
}

fn extract(machine: &mut Machine, step: &Step, x: &mut [Datum]) -> Run<Datum> {
    if let Some(poison) = poison_index(machine, from(x, 1)?) {
        return Ok(poison.clone());
    }
    let tensor = at(x, 0)?.tensor()?;
    Ok(element_at(tensor, tensor.position_at(from(x, 1)?)?, step))
}

fn element_at(tensor: &Tensor, position: Option<usize>, step: &Step) -> Datum {
    position.and_then(|at| tensor.data.get(at)).cloned().unwrap_or_else(|| step.poison())
}

fn written_out_of_bounds(machine: &mut Machine, shape: &[i64], poison: Datum) -> Run<Datum> {
    if machine.is_source() {
        undefined("a write out of bounds")
    } else {
        filled(machine, shape, poison).map(Datum::from)
    }
}

/// The tensor in operand 1, to be updated. It is copied only if it is shared.
fn destination(machine: &mut Machine, x: &mut [Datum]) -> Run<Rc<Tensor>> {
    let Datum::Tensor(tensor) = take(x, 1)? else { return None.required() };
    // Copying is cheaper than computing.
    machine.spend(if Rc::strong_count(&tensor) > 1 { tensor.data.len() / 4 } else { 0 })?;
    Ok(tensor)
}

fn insert(machine: &mut Machine, step: &Step, x: &mut [Datum]) -> Run<Datum> {
    let mut tensor = destination(machine, x)?;
    if let Some(poison) = poison_index(machine, from(x, 2)?) {
        return written_out_of_bounds(machine, &tensor.shape, poison.clone());
    }
    match tensor.position_at(from(x, 2)?)?.and_then(|at| Rc::make_mut(&mut tensor).data.get_mut(at)) {
        Some(slot) => *slot = take(x, 0)?,
        None => return written_out_of_bounds(machine, &tensor.shape, step.poison()),
    }
    Ok(Datum::Tensor(tensor))
}

pub(super) struct Slice {
    pub offsets: Vec<i64>,
    pub sizes: Vec<i64>,
    pub strides: Vec<i64>,
}

impl Slice {
    /// `first` is the operand group that holds the dynamic offsets.
    pub fn of(step: &Step, x: &[Datum], first: usize) -> Run<Self> {
        let list = |name, group| mixed(step.ints_attr(name)?, step.segment(x, first + group)?);
        Ok(Self {
            offsets: list("static_offsets", 0)?,
            sizes: list("static_sizes", 1)?,
            strides: list("static_strides", 2)?,
        })
    }

    pub fn source_index(&self, index: &[i64]) -> impl ExactSizeIterator<Item = i64> {
        let axes = index.iter().zip(self.offsets.iter().zip(&self.strides));
        axes.map(|(i, (offset, stride))| offset.saturating_add(i.saturating_mul(*stride)))
    }

    /// The axes that remain in the result, which may drop some of size one.
    pub fn kept_axes(&self, step: &Step) -> Run<Vec<usize>> {
        let mut wanted = step.result_type()?.shape().required()?.iter().peekable();
        let statics = step.ints_attr("static_sizes")?.iter().take(self.sizes.len()).enumerate();
        Ok(statics.filter(|(_, size)| wanted.next_if_eq(size).is_some()).map(|(axis, _)| axis).collect())
    }
}

fn extract_slice(machine: &mut Machine, step: &Step, x: &mut [Datum]) -> Run<Datum> {
    let (slice, source) = (Slice::of(step, x, 1)?, at(x, 0)?.tensor()?);
    machine.spend(element_count(&slice.sizes)?)?;
    let data = Indices::of(&slice.sizes)?
        .try_map(|index| Ok(element_at(source, source.position_of(slice.source_index(index)), step)))?;
    reshaped(data, slice.kept_axes(step)?.into_iter().map(|axis| slice.sizes[axis]).collect())
}

pub(super) fn insert_slice(machine: &mut Machine, step: &Step, x: &mut [Datum]) -> Run<Datum> {
    let (slice, mut tensor) = (Slice::of(step, x, 2)?, destination(machine, x)?);
    let source = &at(x, 0)?.tensor()?.data;
    if source.len() != element_count(&slice.sizes)? {
        return undefined("the source does not have the size of the slice");
    }
    machine.spend(source.len())?;
    let (mut indices, updated) = (Indices::of(&slice.sizes)?, Rc::make_mut(&mut tensor));
    for item in source {
        let position = updated.position_of(slice.source_index(indices.advance().required()?));
        match position.and_then(|at| updated.data.get_mut(at)) {
            Some(slot) => *slot = item.clone(),
            None => return written_out_of_bounds(machine, &updated.shape, step.poison()),
        }
    }
    Ok(Datum::Tensor(tensor))
}

fn concat(machine: &mut Machine, step: &Step, x: &mut [Datum]) -> Run<Datum> {
    let axis = step.int_attr("dim")? as usize;
    let mut shape = at(x, 0)?.shape().to_vec();
    *shape.get_mut(axis).required()? =
        x.iter().map(|part| part.shape().get(axis)).sum::<Option<i64>>().required()?;
    machine.spend(element_count(&shape)?)?;
    let (rows, mut data) = (element_count(&shape[..axis])?, Vec::new());
    for row in 0..rows {
        for part in x.iter() {
            let items = &part.tensor()?.data;
            data.extend_from_slice(&items[row * items.len() / rows..(row + 1) * items.len() / rows]);
        }
    }
    reshaped(data, shape)
}

fn pad<'p>(machine: &mut Machine<'p>, step: &'p Step<'p>, x: &mut [Datum]) -> Run<Datum> {
    let low = mixed(step.ints_attr("static_low")?, step.segment(x, 1)?)?;
    let high = mixed(step.ints_attr("static_high")?, step.segment(x, 2)?)?;
    let source = at(x, 0)?.tensor()?;
    let shape = source
        .shape
        .iter()
        .zip(low.iter().zip(&high))
        .map(|(size, (low, high))| size.saturating_add(*low).saturating_add(*high));
    generate(machine, shape.collect(), |machine, index| {
        let inner: Vec<i64> = index.iter().zip(&low).map(|(i, low)| i.saturating_sub(*low)).collect();
        source
            .get(&inner)
            .cloned()
            .map_or_else(|| machine.region_value(step, index.iter().copied().map(Datum::index).collect()), Ok)
    })
}
