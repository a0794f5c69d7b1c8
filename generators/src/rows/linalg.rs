//! Linear algebra on tensors.

use super::arith::{basic_op, reducing_op};
use super::fits::{floats, numbers, ranked};
use super::tensor::MAX_ELEMENTS;
use crate::builder::{Builder, Opening, Row, row};
use crate::profile::Groups;
use heir_fuzz_ir::{AffineMap, Attr, Block, Op, Type, Value};

fn rank(ty: &Type) -> Option<usize> {
    ty.shape().filter(|_| numbers(ty) && ty.element_count() <= MAX_ELEMENTS / 2).map(<[i64]>::len)
}

pub(super) const ROWS: &[Row] = &[
    row(
        "linalg.matvec",
        Groups::LINALG,
        3.0,
        |ty| rank(ty) == Some(1),
        |b, ty| {
            let (rows, inner) = (ty.shape()?[0], b.new_size());
            contraction(b, "linalg.matvec", [vec![rows, inner], vec![inner]], 0, ty)
        },
    ),
    row(
        "linalg.vecmat",
        Groups::LINALG,
        1.5,
        |ty| rank(ty) == Some(1),
        |b, ty| {
            let (columns, inner) = (ty.shape()?[0], b.new_size());
            contraction(b, "linalg.vecmat", [vec![inner], vec![inner, columns]], 1, ty)
        },
    ),
    row(
        "linalg.matmul",
        Groups::LINALG,
        3.0,
        |ty| rank(ty) == Some(2),
        |b, ty| {
            let (shape, inner, weights) = (ty.shape()?, b.new_size(), b.dice.below(2));
            contraction(b, "linalg.matmul", [vec![shape[0], inner], vec![inner, shape[1]]], weights, ty)
        },
    ),
    row(
        "linalg.batch_matmul",
        Groups::LINALG,
        2.0,
        |ty| rank(ty) == Some(3),
        |b, ty| {
            let (s, inner) = (ty.shape()?, b.new_size().min(3));
            contraction(b, "linalg.batch_matmul", [vec![s[0], s[1], inner], vec![s[0], inner, s[2]]], 1, ty)
        },
    ),
    row(
        "linalg.dot",
        Groups::LINALG,
        3.0,
        |ty| rank(ty) == Some(0),
        |b, ty| {
            let length = b.new_size();
            contraction(b, "linalg.dot", [vec![length], vec![length]], 1, ty)
        },
    ),
    row(
        "convolution",
        Groups::LINALG,
        0.8,
        |ty| matches!(rank(ty), Some(1 | 2)),
        |b, ty| {
            let filter: Vec<i64> = ty.shape()?.iter().map(|_| b.dice.between(1, 3)).collect();
            let image = ty.shape()?.iter().zip(&filter).map(|(size, filter)| size + filter - 1).collect();
            contraction(
                b,
                if filter.len() == 1 { "linalg.conv_1d" } else { "linalg.conv_2d" },
                [image, filter],
                1,
                ty,
            )
        },
    ),
    row("linalg.reduce", Groups::LINALG, 2.0, |ty| matches!(rank(ty), Some(0..=2)), reduce),
    row(
        "scalar from a rank-0 tensor",
        Groups::LINALG,
        3.0,
        |ty| numbers(ty) && ty.shape().is_none(),
        |b, ty| {
            b.budget += 1;
            let tensor = b.computed(&Type::tensor(&[], ty));
            Some(b.op("tensor.extract", [tensor], ty))
        },
    ),
    row(
        "linalg.broadcast",
        Groups::LINALG,
        1.0,
        |ty| ranked(ty) && numbers(ty),
        |b, ty| {
            let (mut shape, axis) = (ty.shape()?.to_vec(), b.dice.below(ty.shape()?.len()));
            shape.remove(axis);
            let op = copying(b, "linalg.broadcast", &Type::tensor(&shape, ty.element()), ty);
            Some(b.emit(op.with("dimensions", Attr::Ints(64, vec![axis as i64])), ty))
        },
    ),
    row(
        "linalg.transpose",
        Groups::LINALG,
        1.0,
        |ty| rank(ty) > Some(1),
        |b, ty| {
            let (result, mut order) = (ty.shape()?, (0..rank(ty)? as i64).rev().collect::<Vec<_>>());
            b.dice.shuffle(&mut order[1..]);
            let mut shape = result.to_vec();
            order.iter().zip(result).for_each(|(axis, size)| shape[*axis as usize] = *size);
            let op = copying(b, "linalg.transpose", &Type::tensor(&shape, ty.element()), ty);
            Some(b.emit(op.with("permutation", Attr::Ints(64, order)), ty))
        },
    ),
    row(
        "linalg.fill",
        Groups::LINALG,
        0.5,
        |ty| rank(ty).is_some(),
        |b, ty| {
            let op = copying(b, "linalg.fill", ty.element(), ty);
            Some(b.emit(op.with_segments(&[1, 1]), ty))
        },
    ),
    row(
        "linalg.map",
        Groups::LINALG,
        0.8,
        |ty| rank(ty).is_some(),
        |b, ty| {
            let inputs = [b.value(ty), b.value(ty)];
            let op = elementwise(b, "linalg.map", inputs, ty);
            Some(b.emit(op, ty))
        },
    ),
    row("linalg.generic", Groups::LINALG, 1.2, |ty| rank(ty).is_some(), generic),
    row(
        "linalg.generic that reduces",
        Groups::LINALG,
        1.2,
        |ty| matches!(rank(ty), Some(0..=2)),
        reducing_generic,
    ),
];

fn empty(b: &mut Builder, ty: &Type) -> Value {
    let value = b.op("tensor.empty", [], ty);
    b.hide(value)
}

fn accumulator(b: &mut Builder, ty: &Type) -> Value {
    if b.quirk("accumulator that is not zero", 0.5) { b.value(ty) } else { b.splat(0, ty) }
}

/// An op whose body copies an element of its one input.
fn copying(b: &mut Builder, name: &str, input: &Type, ty: &Type) -> Op {
    let operands = [b.value(input), empty(b, ty)];
    let body =
        b.block(Opening::Closed, &[ty.element().clone(), ty.element().clone()], "linalg.yield", |_, x| {
            vec![x[0]]
        });
    Op::new(name, operands).with_block(body)
}

/// Operand `weights` is mostly a constant, as in a trained model.
fn contraction(
    b: &mut Builder,
    name: &str,
    shapes: [Vec<i64>; 2],
    weights: usize,
    ty: &Type,
) -> Option<Value> {
    let (element, mut operands) = (ty.element(), Vec::new());
    for (index, shape) in shapes.iter().enumerate() {
        let input = Type::tensor(shape, element);
        let is_constant = index == weights && !b.quirk("weights that are not constant", 0.5);
        operands.push(if is_constant { b.constant(&input)? } else { b.value(&input) });
    }
    operands.push(accumulator(b, ty));
    // The body is the one that MLIR builds for the op.
    let (multiply, add) = match element.width() {
        _ if floats(ty) => ("arith.mulf", "arith.addf"),
        Some(1) => ("arith.andi", "arith.ori"),
        _ => ("arith.muli", "arith.addi"),
    };
    let body = b.block(Opening::Closed, &vec![element.clone(); 3], "linalg.yield", |b, x| {
        let product = b.op(multiply, [x[0], x[1]], element);
        vec![b.op(add, [x[2], product], element)]
    });
    Some(b.emit(Op::new(name, operands).with_segments(&[2, 1]).with_block(body), ty))
}

fn reducing_body(b: &mut Builder, ty: &Type) -> Block {
    let (name, element) = (reducing_op(b, ty), ty.element());
    b.block(Opening::Closed, &vec![element.clone(); 2], "linalg.yield", |b, x| vec![b.op(&name, x, element)])
}

fn iterator_type(name: &str) -> Attr {
    Attr::Opaque(format!("#linalg.iterator_type<{name}>").into())
}

fn reducing_generic(b: &mut Builder, ty: &Type) -> Option<Value> {
    let (result, rank) = (ty.shape()?, rank(ty)? + 1);
    let (reduced, mut shape) = (b.dice.below(rank), vec![b.new_size(); rank]);
    let mut kept = Vec::from_iter((0..rank).filter(|axis| *axis != reduced));
    if kept.len() > 1 && b.quirk("result that is transposed", 0.4) {
        kept.reverse();
    }
    kept.iter().zip(result).for_each(|(axis, size)| shape[*axis] = *size);
    let operands = [b.value(&Type::tensor(&shape, ty.element())), accumulator(b, ty)];
    let maps = [AffineMap::projection(rank, 0..rank), AffineMap::projection(rank, kept)].map(Attr::map);
    let iterators =
        (0..rank).map(|axis| iterator_type(if axis == reduced { "reduction" } else { "parallel" }));
    let op = Op::new("linalg.generic", operands)
        .with_block(reducing_body(b, ty))
        .with_segments(&[1, 1])
        .with("indexing_maps", Attr::Array(maps.into()))
        .with("iterator_types", Attr::Array(iterators.collect()));
    Some(b.emit(op, ty))
}

fn reduce(b: &mut Builder, ty: &Type) -> Option<Value> {
    let (mut shape, element) = (ty.shape()?.to_vec(), ty.element());
    let axis = b.dice.below(shape.len() + 1);
    let count = if shape.len() < 2 && b.quirk("reduction over two axes", 0.2) { 2 } else { 1 };
    (0..count).for_each(|_| shape.insert(axis, b.new_size()));
    let operands = [b.value(&Type::tensor(&shape, element)), accumulator(b, ty)];
    let body = reducing_body(b, ty);
    let axes = Attr::Ints(64, (axis as i64..).take(count).collect());
    Some(b.emit(Op::new("linalg.reduce", operands).with("dimensions", axes).with_block(body), ty))
}

fn elementwise(b: &mut Builder, name: &str, inputs: [Value; 2], ty: &Type) -> Op {
    let (element, output) = (ty.element(), empty(b, ty));
    let body = b.block(Opening::Closed, &vec![element.clone(); 3], "linalg.yield", |b, x| {
        b.hide(x[2]);
        let (name, swapped) = (basic_op(b, ty), b.dice.chance(0.3));
        let mut value = b.op(name, if swapped { [x[1], x[0]] } else { [x[0], x[1]] }, element);
        if b.quirk("linalg body of several ops", 0.4) {
            let (name, other) = (basic_op(b, ty), b.leaf(element));
            value = b.op(name, [value, other], element);
        }
        vec![if floats(ty) && b.has(Groups::MATH) && b.dice.chance(0.3) {
            b.op("math.tanh", [value], element)
        } else {
            value
        }]
    });
    Op::new(name, [inputs[0], inputs[1], output]).with_block(body)
}

fn generic(b: &mut Builder, ty: &Type) -> Option<Value> {
    let (shape, rank) = (ty.shape()?, rank(ty)?);
    let mut axes: Vec<usize> = (0..rank).collect();
    if rank > 0 && b.quirk("operand that is broadcast", 0.4) {
        axes.remove(b.dice.below(rank));
    } else if b.quirk("operand that is transposed", 0.3) {
        axes.reverse();
    }
    let second = Type::tensor(&axes.iter().map(|axis| shape[*axis]).collect::<Vec<_>>(), ty.element());
    let inputs = [b.value(ty), b.value(&second)];
    let identity = Attr::map(AffineMap::projection(rank, 0..rank));
    let maps = vec![identity.clone(), Attr::map(AffineMap::projection(rank, axes)), identity];
    let op = elementwise(b, "linalg.generic", inputs, ty)
        .with_segments(&[2, 1])
        .with("indexing_maps", Attr::Array(maps))
        .with("iterator_types", Attr::Array(vec![iterator_type("parallel"); rank]));
    Some(b.emit(op, ty))
}
