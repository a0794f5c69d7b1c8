//! Flags, functions and constants that front ends emit now and then, and that passes easily overlook.

use super::arith::condition;
use super::fits::{floats, numbers, of, ranked};
use crate::builder::{Builder, Row, row};
use crate::profile::Groups;
use heir_fuzz_ir::{Attr, FloatKind, Number, Op, Type, Value};

const GROUP: Groups = Groups::UNCOMMON;

fn words(ty: &Type) -> bool {
    of(ty, |element| element.is_int() && element.width() >= Some(8))
}

fn wide_words(ty: &Type) -> bool {
    words(ty) && ty.element().width() > Some(8)
}

fn booleans(ty: &Type) -> bool {
    of(ty, |element| element.is_int() && element.width() == Some(1))
}

pub(super) const ROWS: &[Row] = &[
    row("arithmetic that may not wrap", GROUP, 1.5, words, unwrapped),
    row(
        "truncation that may not wrap",
        GROUP,
        0.6,
        |ty| words(ty) && ty.element().width() < Some(64),
        |b, ty| {
            let op = Op::new("arith.trunci", [b.value(&ty.with_element(&Type::int(64)))])
                .with("overflowFlags", overflow(b));
            Some(b.emit(op, ty))
        },
    ),
    row(
        "conversion of a number that is not negative",
        GROUP,
        0.8,
        |ty| wide_words(ty) || floats(ty),
        |b, ty| {
            let name = if floats(ty) { "arith.uitofp" } else { "arith.extui" };
            let mut op = Op::new(name, [b.value(&ty.with_element(&Type::int(8)))]);
            if b.switch("flag nneg", 0.7) {
                op = op.with("nonNeg", Attr::Unit);
            }
            Some(b.emit(op, ty))
        },
    ),
    row("exact division", GROUP, 0.8, words, exact_division),
    row("poison that a select may drop", GROUP, 0.8, words, |b, ty| {
        let (is_chosen, value, exact) = (condition(b, &Type::int(1)), b.value(ty), b.dice.chance(0.5));
        let poison = if exact { exact_division(b, ty) } else { unwrapped(b, ty) }?;
        let mut sides = [value, b.hide(poison)];
        b.dice.shuffle(&mut sides);
        Some(b.op("arith.select", [is_chosen, sides[0], sides[1]], ty))
    }),
    row("fast math", GROUP, 1.5, floats, |b, ty| {
        let name = b.dice.pick(&["arith.addf", "arith.subf", "arith.mulf", "arith.maximumf"]);
        let flags = format!("#arith.fastmath<{}>", b.dice.pick(&["nnan", "nsz", "nnan,ninf,nsz", "ninf"]));
        let op = Op::new(name, [b.value(ty), b.value(ty)]).with("fastmath", Attr::Opaque(flags.into()));
        Some(b.emit(op, ty))
    }),
    row("signed zero or tiny number", GROUP, 1.5, floats, |b, ty| {
        let number =
            Number::Float(ty.element().float_kind()?.round(b.dice.pick(&[-0.0, -0.0, 1e-7, -1e-7, 1e-13])));
        let literal =
            if ty.is_tensor() { Attr::dense(ty, vec![number]) } else { Attr::Number(number, ty.clone()) };
        let mut operands = [b.value(ty), b.emit(Op::new("arith.constant", []).with("value", literal), ty)];
        b.dice.shuffle(&mut operands);
        let name = b.dice.pick(&["arith.addf", "arith.subf", "arith.mulf", "math.copysign"]);
        Some(b.op(name, operands, ty))
    }),
    row("count of bits", GROUP, 0.7, words, |b, ty| {
        let name = b.dice.pick(&["math.ctlz", "math.cttz", "math.ctpop", "math.absi"]);
        b.uniform(name, 1, ty)
    }),
    row("math.ipowi", GROUP, 0.3, words, |b, ty| {
        let exponent = b.dice.between(0, 3);
        let operands = [b.value(ty), b.splat(exponent, ty)];
        Some(b.op("math.ipowi", operands, ty))
    }),
    row("high half of a product", GROUP, 0.5, words, |b, ty| {
        let name = b.dice.pick(&["arith.mulsi_extended", "arith.mului_extended"]);
        let op = Op::new(name, [b.value(ty), b.value(ty)]);
        let halves = b.push(op, &[ty.clone(), ty.clone()]);
        Some(b.dice.pick(&halves))
    }),
    row("arith.addui_extended", GROUP, 0.4, words, |b, ty| {
        let (op, carry) =
            (Op::new("arith.addui_extended", [b.value(ty), b.value(ty)]), ty.with_element(&Type::int(1)));
        Some(b.push(op, &[ty.clone(), carry])[0])
    }),
    row("arith.fptosi", GROUP, 0.5, words, |b, ty| {
        b.convert("arith.fptosi", &ty.with_element(&Type::float(FloatKind::F32)), ty)
    }),
    row(
        "arith.index_castui",
        GROUP,
        0.3,
        |ty| ty.is_int(),
        |b, ty| b.convert("arith.index_castui", &Type::index(), ty),
    ),
    row("test of a float", GROUP, 1.0, booleans, |b, ty| {
        let name = b.dice.pick(&["math.isnan", "math.isinf", "math.isfinite"]);
        b.convert(name, &ty.with_element(&Type::float(FloatKind::F32)), ty)
    }),
    row("rounding or error function", GROUP, 0.8, floats, |b, ty| {
        let name = b.dice.pick(&["math.erf", "math.erfc", "math.round", "math.roundeven", "math.trunc"]);
        b.uniform(name, 1, ty)
    }),
    row("math_ext.sigmoid", GROUP, 0.3, floats, |b, ty| b.uniform("math_ext.sigmoid", 1, ty)),
    row("math.fma", GROUP, 0.4, floats, |b, ty| b.uniform("math.fma", 3, ty)),
    row("math.clampf", GROUP, 0.4, floats, |b, ty| {
        let operands = [b.value(ty), b.splat(-1, ty), b.splat(2, ty)];
        Some(b.op("math.clampf", operands, ty))
    }),
    row(
        "empty tensor that a select may drop",
        GROUP,
        0.4,
        |ty| ranked(ty) && numbers(ty),
        |b, ty| {
            let (is_chosen, value, empty) =
                (condition(b, &Type::int(1)), b.value(ty), b.op("tensor.empty", [], ty));
            b.hide(empty);
            let chosen = b.op("arith.select", [is_chosen, value, empty], ty);
            Some(b.hide(chosen))
        },
    ),
    row(
        "copy by bufferization.alloc_tensor",
        GROUP,
        0.6,
        |ty| ranked(ty) && numbers(ty),
        |b, ty| {
            let op = Op::new("bufferization.alloc_tensor", [b.value(ty)]).with_segments(&[0, 1, 0]);
            Some(b.emit(op, ty))
        },
    ),
    row("tensor.reshape", GROUP, 0.5, |ty| ranked(ty) && numbers(ty), reshape),
    row(
        "tensor.dim",
        GROUP,
        0.4,
        |ty| ty.is_int(),
        |b, ty| {
            let shape = b.ranked_shape();
            let axis = b.dice.below(shape.len()) as i64;
            let operands = [b.value(&Type::tensor(&shape, ty)), b.index(axis)];
            let size = b.op("tensor.dim", operands, &Type::index());
            b.hide(size);
            Some(b.op("arith.index_cast", [size], ty))
        },
    ),
    row("debug.validate", GROUP, 0.4, numbers, |b, ty| {
        let value = b.value(ty);
        let name = Attr::Str(format!("point{}", b.module.types.len()).into());
        // Names must differ, so the count of values has to move on.
        b.module.new_value(ty);
        b.push(Op::new("debug.validate", [value]).with("name", name), &[]);
        Some(value)
    }),
];

fn unwrapped(b: &mut Builder, ty: &Type) -> Option<Value> {
    let name = b.dice.pick(&["arith.addi", "arith.subi", "arith.muli"]);
    let op = Op::new(name, [b.value(ty), b.value(ty)]).with("overflowFlags", overflow(b));
    Some(b.emit(op, ty))
}

fn exact_division(b: &mut Builder, ty: &Type) -> Option<Value> {
    let (name, by) =
        b.dice.pick(&[("arith.divsi", 2), ("arith.divui", 2), ("arith.shrsi", 1), ("arith.shrui", 1)]);
    let op = Op::new(name, [b.value(ty), b.splat(by, ty)]).with("isExact", Attr::Unit);
    Some(b.emit(op, ty))
}

fn overflow(b: &mut Builder) -> Attr {
    Attr::Opaque(format!("#arith.overflow<{}>", b.dice.pick(&["nsw", "nuw", "nsw, nuw"])).into())
}

fn reshape(b: &mut Builder, ty: &Type) -> Option<Value> {
    let (shape, word) = (ty.shape()?, Type::int(64));
    let source = b.value(&Type::tensor(&[ty.element_count() as i64], ty.element()));
    let list = Type::tensor(&[shape.len() as i64], &word);
    let sizes = Attr::dense(&list, shape.iter().map(|size| Number::of(*size, &word)).collect());
    let sizes = b.emit(Op::new("arith.constant", []).with("value", sizes), &list);
    Some(b.op("tensor.reshape", [source, sizes], ty))
}
