//! `memref` and `bufferization`. Fresh memory holds poison, and views of one buffer alias.

use super::tensor::{self, Slice};
use super::{arith, at, from, take};
use crate::datum::i64s;
use crate::indices::Indices;
use crate::program::{Rule, Step};
use crate::{Datum, Machine, Required, Run, Tensor, View, element_count, undefined, unsupported};

pub(super) fn rule(name: &str) -> Option<Rule> {
    use Rule::{Many, Whole};
    Some(match name {
        "alloc_tensor" => return tensor::rule("empty"),
        "alloc" | "alloca" => {
            Whole(
                |m, s, x| Ok(View::new(tensor::filled(m, &tensor::result_shape(s, x)?, s.poison())?).into()),
            )
        }
        "dealloc" => Many(|_, s, x| {
            (s.op.dialect() == "memref").then_some(()).required()?;
            at(&x, 0)?.view()?.buffer.borrow_mut().clear();
            Ok(Vec::new())
        }),
        "load" => Whole(|m, s, x| load(m, s, at(x, 0)?, &i64s(from(x, 1)?)?)),
        "store" => Many(|_, _, x| store(at(&x, 0)?, at(&x, 1)?, &i64s(from(&x, 2)?)?)),
        "copy" => Many(copy),
        "dim" => Whole(|_, _, x| tensor::dim(x)),
        "cast" => Whole(|_, s, x| tensor::cast(s, take(x, 0)?)),
        "subview" => Whole(subview),
        "collapse_shape" | "expand_shape" | "reshape" => Whole(reshape),
        "get_global" => Whole(global),
        "to_tensor" => Whole(|_, _, x| take(x, 0)?.into_tensor().map(Datum::from)),
        "to_buffer" | "to_memref" | "clone" => {
            Whole(|_, _, x| Ok(View::new(take(x, 0)?.into_tensor()?).into()))
        }
        _ => return None,
    })
}

pub(super) fn load(machine: &Machine, step: &Step, memory: &Datum, index: &[i64]) -> Run<Datum> {
    match memory.view()?.load(index) {
        Some(value) => Ok(value),
        // Bufferization turns a harmless tensor read past the end into a load.
        None if !machine.is_source() => Ok(step.poison()),
        None => undefined("a load out of bounds or from freed memory"),
    }
}

pub(super) fn store(value: &Datum, memory: &Datum, index: &[i64]) -> Run<Vec<Datum>> {
    memory
        .view()?
        .store(index, value.clone())
        .map_or_else(|| undefined("a store out of bounds or to freed memory"), |()| Ok(Vec::new()))
}

fn copy(machine: &mut Machine, _: &Step, x: Vec<Datum>) -> Run<Vec<Datum>> {
    let (source, target) = (at(&x, 0)?.view()?, at(&x, 1)?.view()?);
    if source.shape != target.shape {
        return undefined("the shapes differ");
    }
    machine.spend(element_count(&source.shape)?)?;
    let mut indices = Indices::of(&source.shape)?;
    for item in source.snapshot().data {
        store(&item, at(&x, 1)?, indices.advance().required()?)?;
    }
    let same_cells = source.offset == target.offset && source.strides == target.strides;
    if machine.is_source() && std::rc::Rc::ptr_eq(&source.buffer, &target.buffer) && !same_cells {
        let cells = |view: &View| {
            Indices::of(&view.shape)?
                .try_map(|index| Ok(view.position(index)))
                .map(rustc_hash::FxHashSet::from_iter)
        };
        if !cells(source)?.is_disjoint(&cells(target)?) {
            return undefined("the source and the target overlap");
        }
    }
    Ok(Vec::new())
}

fn subview(_: &mut Machine, step: &Step, x: &mut [Datum]) -> Run<Datum> {
    let (slice, source) = (Slice::of(step, x, 1)?, at(x, 0)?.view()?);
    let corner: Vec<i64> = slice.sizes.iter().map(|size| size.saturating_sub(1)).collect();
    let last: Vec<i64> = slice.source_index(&corner).collect();
    let offset = match (source.position(&slice.offsets), source.position(&last)) {
        _ if element_count(&slice.sizes)? == 0 => 0,
        (Some(first), Some(_)) => first as i64,
        _ => return undefined("a subview out of bounds"),
    };
    let axis = |axis: usize| {
        Some((slice.sizes[axis], source.strides.get(axis)?.wrapping_mul(*slice.strides.get(axis)?)))
    };
    let (shape, strides) = slice.kept_axes(step)?.into_iter().map(axis).collect::<Option<_>>().required()?;
    Ok(View { buffer: source.buffer.clone(), offset, shape, strides }.into())
}

fn reshape(_: &mut Machine, step: &Step, x: &mut [Datum]) -> Run<Datum> {
    let (shape, source) = (tensor::new_shape(step, x)?, at(x, 0)?.view()?);
    let dense = |shape: &[i64]| View::new(Tensor { shape: shape.to_vec(), data: Vec::new() });
    if dense(&source.shape).strides != source.strides {
        return unsupported("reshapes of strided memrefs");
    }
    Ok(View { buffer: source.buffer.clone(), offset: source.offset, ..dense(&shape) }.into())
}

fn global<'p>(machine: &mut Machine<'p>, step: &'p Step<'p>, _: &mut [Datum]) -> Run<Datum> {
    let name = step.attr("name")?.as_str().required()?;
    if !machine.globals.contains_key(name) {
        let contents = match machine.program.symbols.get(name).required()?.attr("initial_value")? {
            heir_fuzz_ir::Attr::Unit => Datum::filled(&tensor::result_shape(step, &[])?, step.poison())?,
            value => arith::constant(value)?.into_tensor()?,
        };
        machine.globals.insert(name, View::new(contents).into());
    }
    Ok(machine.globals[name].clone())
}
