//! Elements, slices, changes of shape and rotations.

use super::arith::reducing_op;
use super::fits::{numbers, ranked, scalars};
use crate::builder::{Builder, Opening, Row, row};
use crate::profile::Groups;
use heir_fuzz_ir::{Attr, DYNAMIC, Op, Type, Value};

/// Operands are larger than results, so without a bound tensors would grow with the depth of the program.
pub(super) const MAX_ELEMENTS: usize = 64;

pub(super) const ROWS: &[Row] = &[
    row("tensor.extract", Groups::ELEMENTS, 4.0, scalars, |b, ty| {
        let shape = b.shape();
        let operands = [vec![b.value(&Type::tensor(&shape, ty))], b.indices(&shape)].concat();
        Some(b.op("tensor.extract", operands, ty))
    })
    .essential(),
    row("tensor.insert", Groups::ELEMENTS, 3.0, Type::is_tensor, |b, ty| {
        let (tensor, element) = (b.value(ty), b.value(ty.element()));
        let operands = [vec![element, tensor], b.indices(ty.shape()?)].concat();
        Some(b.op("tensor.insert", operands, ty))
    }),
    row(
        "tensor.from_elements",
        Groups::ELEMENTS,
        1.0,
        |ty| ty.is_tensor() && ty.element_count() <= 8,
        |b, ty| {
            let elements = b.values(&vec![ty.element().clone(); ty.element_count()]);
            Some(b.op("tensor.from_elements", elements, ty))
        },
    ),
    row("tensor.splat", Groups::ELEMENTS, 0.8, Type::is_tensor, |b, ty| {
        b.convert("tensor.splat", ty.element(), ty)
    }),
    row("tensor.generate", Groups::SLICES, 0.3, ranked, generate),
    row(
        "tensor.extract_slice",
        Groups::SLICES,
        2.5,
        |ty| ty.is_tensor() && ty.element_count() <= MAX_ELEMENTS / 2,
        extract_slice,
    ),
    row("tensor.insert_slice", Groups::SLICES, 2.5, ranked, insert_slice),
    row(
        "rows stacked into an empty tensor",
        Groups::SLICES,
        0.8,
        |ty| ranked(ty) && ty.element_count() > 1,
        stack,
    ),
    row("tensor.concat", Groups::SLICES, 0.8, ranked, concat),
    row("tensor.pad", Groups::SLICES, 0.8, ranked, pad),
    row(
        "tensor.collapse_shape",
        Groups::SLICES,
        1.0,
        |ty| ty.shape().is_some_and(|s| s.len() < 3) && ty.is_tensor(),
        collapse,
    ),
    row("tensor.expand_shape", Groups::SLICES, 1.0, ranked, expand),
    row("tensor.cast", Groups::SLICES, 0.15, ranked, |b, ty| {
        let loose = Type::tensor(&vec![DYNAMIC; ty.shape()?.len()], ty.element());
        let value = b.convert("tensor.cast", ty, &loose)?;
        b.hide(value);
        Some(b.op("tensor.cast", [value], ty))
    }),
    row("tensor_ext.rotate", Groups::ROTATE, 4.0, ranked, |b, ty| {
        let tensor = b.value(ty);
        let shift = shift(b, *ty.shape()?.last()?);
        Some(b.op("tensor_ext.rotate", [tensor, shift], ty))
    })
    .essential(),
    row(
        "tensor_ext.rotate_and_reduce",
        Groups::ROTATE,
        0.4,
        |ty| ranked(ty) && numbers(ty),
        rotate_and_reduce,
    ),
    row(
        "tensor_ext.broadcasted_reduce",
        Groups::ROTATE,
        0.3,
        |ty| ranked(ty) && numbers(ty),
        broadcasted_reduce,
    ),
];

pub(super) fn shift(b: &mut Builder, length: i64) -> Value {
    if b.dice.chance(0.2) {
        return b.index_below(length);
    }
    let amount = if b.quirk("negative shift", 0.3) {
        b.dice.between(-length - 1, -1)
    } else if b.quirk("shift past the end", 0.2) {
        b.dice.between(length, 2 * length + 1)
    } else {
        b.dice.between(1, length - 1)
    };
    if b.quirk("shift that is no index", 0.15) { b.splat(amount, &Type::int(32)) } else { b.index(amount) }
}

fn rotate_and_reduce(b: &mut Builder, ty: &Type) -> Option<Value> {
    let shape = ty.shape().filter(|shape| shape.iter().rev().skip(1).all(|size| *size == 1))?;
    // The verifier wants a matrix to have one dimension above 1.
    let length = *shape.last().filter(|length| shape.len() == 1 || **length > 1)?;
    let (period, steps) = (b.dice.between(1, length / 2), b.dice.between(1, length));
    let mut operands = vec![b.value(ty)];
    if shape.len() == 1 && b.dice.chance(0.5) {
        operands.push(b.leaf(&Type::tensor(&[steps, length], ty.element())));
    }
    let op = Op::new("tensor_ext.rotate_and_reduce", operands);
    Some(b.emit(op.with("period", Attr::index(period)).with("steps", Attr::index(steps)), ty))
}

fn broadcasted_reduce(b: &mut Builder, ty: &Type) -> Option<Value> {
    let (axis, input) = (b.dice.below(ty.shape()?.len()), b.value(ty));
    let mut op = Op::new("tensor_ext.broadcasted_reduce", [input]).with("dimension", Attr::i64(axis as i64));
    if b.quirk("reduction that names its op", 0.5) {
        op = op.with("reduceOp", Attr::Str(reducing_op(b, ty).into()));
    }
    Some(b.emit(op, ty))
}

/// Where a slice lies: for each axis its offset, size and stride.
pub(super) struct Window {
    pub offsets: Vec<i64>,
    pub sizes: Vec<i64>,
    pub strides: Vec<i64>,
}

impl Window {
    pub fn inside(b: &mut Builder, whole: &[i64], sizes: &[i64]) -> Self {
        let (mut offsets, mut strides) = (Vec::new(), Vec::new());
        for (&room, &size) in whole.iter().zip(sizes) {
            let stride =
                if size > 1 && 2 * size - 1 <= room && b.quirk("strided slice", 0.4) { 2 } else { 1 };
            offsets.push(b.dice.between(0, room - (size - 1) * stride - 1));
            strides.push(stride);
        }
        Self { offsets, sizes: sizes.to_vec(), strides }
    }

    /// The op with this window. `tensors` is the number of its operands that are no offsets.
    pub fn describe(self, op: Op, tensors: usize) -> Op {
        let segments = [vec![1; tensors], vec![op.operands.len() - tensors, 0, 0]].concat();
        op.with_segments(&segments)
            .with("static_offsets", Attr::Ints(64, self.offsets))
            .with("static_sizes", Attr::Ints(64, self.sizes))
            .with("static_strides", Attr::Ints(64, self.strides))
    }

    fn slice(mut self, b: &mut Builder, name: &str, mut operands: Vec<Value>, result: &Type) -> Value {
        let tensors = operands.len();
        for offset in self.offsets.iter_mut().filter(|offset| **offset > 0) {
            if b.has(Groups::DYNAMIC_INDICES) && b.quirk("offset in an operand", 0.5) {
                operands.push(b.index_below(*offset + 1));
                *offset = DYNAMIC;
            }
        }
        b.emit(self.describe(Op::new(name, operands), tensors), result)
    }
}

fn extract_slice(b: &mut Builder, ty: &Type) -> Option<Value> {
    let mut sizes = ty.shape()?.to_vec();
    if sizes.is_empty() || (sizes.len() < 3 && b.quirk("slice that drops an axis", 0.4)) {
        sizes.insert(b.dice.below(sizes.len() + 1), 1);
    }
    let holds = |shape: &&Vec<i64>| {
        shape.len() == sizes.len() && shape.iter().zip(&sizes).all(|(room, size)| room >= size)
    };
    let known = b.palette.shapes.iter().find(holds).cloned().filter(|_| b.dice.chance(0.5));
    let whole = known.unwrap_or_else(|| {
        let (mut whole, axis) = (sizes.clone(), b.dice.below(sizes.len()));
        whole[axis] = b.dice.pick(&[2 * sizes[axis], sizes[axis] + 1]);
        whole
    });
    let source = b.value(&Type::tensor(&whole, ty.element()));
    Some(Window::inside(b, &whole, &sizes).slice(b, "tensor.extract_slice", vec![source], ty))
}

fn part_type(b: &mut Builder, sizes: &[i64], element: &Type) -> Type {
    let drops = sizes.len() > 1 && sizes[0] == 1 && b.quirk("slice that drops an axis", 0.4);
    Type::tensor(&sizes[usize::from(drops)..], element)
}

fn insert_slice(b: &mut Builder, ty: &Type) -> Option<Value> {
    let whole = ty.shape()?;
    let sizes: Vec<i64> = whole.iter().map(|room| b.dice.pick(&[*room, 1, (room + 1) / 2])).collect();
    let part = part_type(b, &sizes, ty.element());
    let (target, part) = (b.value(ty), b.value(&part));
    Some(Window::inside(b, whole, &sizes).slice(b, "tensor.insert_slice", vec![part, target], ty))
}

fn stack(b: &mut Builder, ty: &Type) -> Option<Value> {
    let shape = ty.shape().filter(|shape| shape[0] <= 4)?;
    let sizes = [&[1], &shape[1..]].concat();
    let (part, mut rows) = (part_type(b, &sizes, ty.element()), (0..shape[0]).collect::<Vec<_>>());
    b.dice.shuffle(&mut rows);
    let empty = b.op("tensor.empty", [], ty);
    Some(rows.into_iter().fold(empty, |partial, index| {
        b.hide(partial);
        let op = Op::new("tensor.insert_slice", [b.value(&part), partial]);
        let offsets = [vec![index], vec![0; shape.len() - 1]].concat();
        b.emit(Window { offsets, sizes: sizes.clone(), strides: vec![1; shape.len()] }.describe(op, 2), ty)
    }))
}

fn concat(b: &mut Builder, ty: &Type) -> Option<Value> {
    let (mut shape, axis) = (ty.shape()?.to_vec(), b.dice.below(ty.shape()?.len()));
    let total = Some(shape[axis]).filter(|total| *total > 1)?;
    let first = b.dice.between(1, total - 1);
    let parts = [first, total - first].map(|size| {
        shape[axis] = size;
        b.value(&Type::tensor(&shape, ty.element()))
    });
    Some(b.emit(Op::new("tensor.concat", parts).with("dim", Attr::i64(axis as i64)), ty))
}

fn pad(b: &mut Builder, ty: &Type) -> Option<Value> {
    let shape = ty.shape()?;
    let inner: Vec<i64> = shape.iter().map(|size| b.dice.between((size - 2).max(1), *size)).collect();
    let low: Vec<i64> =
        shape.iter().zip(&inner).map(|(size, inner)| b.dice.between(0, size - inner)).collect();
    let high = (0..shape.len()).map(|axis| shape[axis] - inner[axis] - low[axis]).collect();
    let source = b.value(&Type::tensor(&inner, ty.element()));
    let filler =
        if numbers(ty) && b.dice.chance(0.6) { b.splat(0, ty.element()) } else { b.leaf(ty.element()) };
    let body =
        b.block(Opening::Closed, &vec![Type::index(); shape.len()], "tensor.yield", |_, _| vec![filler]);
    let op = Op::new("tensor.pad", [source]).with_segments(&[1, 0, 0]).with_block(body);
    Some(b.emit(op.with("static_low", Attr::Ints(64, low)).with("static_high", Attr::Ints(64, high)), ty))
}

fn generate(b: &mut Builder, ty: &Type) -> Option<Value> {
    let shape = ty.shape().filter(|_| b.may_nest() && ty.element_count() <= 16)?;
    let body = b.without_effects(|b| {
        b.block(Opening::Closed, &vec![Type::index(); shape.len()], "tensor.yield", |b, point| {
            point
                .iter()
                .zip(shape)
                .filter(|axis| *axis.1 > 1)
                .for_each(|(index, size)| _ = b.ranged(*index, 0, size - 1));
            vec![b.body_value(ty.element())]
        })
    });
    Some(b.emit(Op::new("tensor.generate", []).with_block(body), ty))
}

/// Groups the axes of a tensor of this rank so that `axis` and the next one become one.
fn reassociation(rank: usize, axis: usize) -> Attr {
    let group = |index: usize| match index.cmp(&axis) {
        std::cmp::Ordering::Less => vec![index],
        std::cmp::Ordering::Equal => vec![index, index + 1],
        std::cmp::Ordering::Greater => vec![index + 1],
    };
    let spelt = |index| Attr::Array(group(index).into_iter().map(|axis| Attr::i64(axis as i64)).collect());
    Attr::Array((0..rank - 1).map(spelt).collect())
}

fn collapse(b: &mut Builder, ty: &Type) -> Option<Value> {
    let (mut shape, axis) = (ty.shape()?.to_vec(), b.dice.below(ty.shape()?.len()));
    let size = shape.get(axis).copied().unwrap_or(1);
    let factor = b.dice.pick(&(1..=size).filter(|factor| size % factor == 0).collect::<Vec<_>>());
    shape.get_mut(axis).into_iter().for_each(|size| *size /= factor);
    shape.insert(axis, factor);
    let op = Op::new("tensor.collapse_shape", [b.value(&Type::tensor(&shape, ty.element()))]);
    Some(b.emit(op.with("reassociation", reassociation(shape.len(), axis)), ty))
}

fn expand(b: &mut Builder, ty: &Type) -> Option<Value> {
    let whole = ty.shape().filter(|shape| shape.len() > 1 || shape[0] == 1)?;
    let (mut shape, axis) = (whole.to_vec(), b.dice.below(whole.len() - 1));
    let factor = shape.remove(axis);
    shape.get_mut(axis).into_iter().for_each(|size| *size *= factor);
    let op = Op::new("tensor.expand_shape", [b.value(&Type::tensor(&shape, ty.element()))])
        .with("reassociation", reassociation(whole.len(), axis));
    Some(b.emit(op.with("static_output_shape", Attr::Ints(64, whole.to_vec())), ty))
}
