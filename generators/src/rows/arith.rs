//! Integer arithmetic, comparisons and selects.

use super::fits::{integers, numbers, of, values};
use crate::builder::{Builder, Row, row};
use crate::profile::{Groups, Shapes};
use heir_fuzz_ir::{Attr, Op, Type, Value};

pub(super) const ROWS: &[Row] = &[
    row("arith.addi", Groups::BASIC, 3.0, integers, |b, ty| b.uniform("arith.addi", 2, ty)).essential(),
    row("arith.subi", Groups::BASIC, 2.0, integers, |b, ty| b.uniform("arith.subi", 2, ty)),
    row("arith.muli", Groups::BASIC, 3.0, integers, |b, ty| b.uniform("arith.muli", 2, ty)),
    row("bitwise op", Groups::BITS, 1.5, integers, |b, ty| {
        let name = b.dice.pick(&["arith.andi", "arith.ori", "arith.xori"]);
        b.uniform(name, 2, ty)
    }),
    row("integer minimum or maximum", Groups::BITS, 0.7, integers, |b, ty| {
        let name = b.dice.pick(&["arith.maxsi", "arith.minsi", "arith.maxui", "arith.minui"]);
        b.uniform(name, 2, ty)
    }),
    row("division", Groups::BITS, 1.0, |ty| integers(ty) && ty.element().width() >= Some(4), division),
    row(
        "shift",
        Groups::BITS,
        0.8,
        |ty| of(ty, Type::is_int),
        |b, ty| {
            let (value, by) = (b.value(ty), b.dice.below(ty.element().width()? as usize));
            let (by, name) = (b.splat(by, ty), b.dice.pick(&["arith.shli", "arith.shrsi", "arith.shrui"]));
            Some(b.op(name, [value, by], ty))
        },
    ),
    row("arith.extsi", Groups::BASIC, 0.3, |ty| of(ty, Type::is_int), |b, ty| resize(b, ty, "arith.extsi")),
    row("arith.extui", Groups::BASIC, 0.3, |ty| of(ty, Type::is_int), |b, ty| resize(b, ty, "arith.extui")),
    row("arith.trunci", Groups::BITS, 0.6, |ty| of(ty, Type::is_int), |b, ty| resize(b, ty, "arith.trunci")),
    row(
        "arith.index_cast",
        Groups::BITS,
        0.4,
        |ty| ty.is_int(),
        |b, ty| b.convert("arith.index_cast", &Type::index(), ty),
    ),
    row(
        "loop counter as data",
        Groups::BASIC,
        1.0,
        |ty| ty.is_int(),
        |b, ty| {
            let counters = b.visible(|_, facts| facts.range.is_some_and(|(low, high)| low < high));
            let counter = b.dice.pick_any(&counters)?;
            Some(b.op("arith.index_cast", [counter], ty))
        },
    ),
    row("comparison", Groups::COMPARE, 6.0, |ty| of(ty, |element| element.width() == Some(1)), comparison)
        .essential(),
    row(
        "arith.select",
        Groups::COMPARE,
        1.5,
        |ty| values(ty) && !ty.is_secret(),
        |b, ty| {
            let each = ty.is_tensor() && (b.profile.shapes == Shapes::Slots || b.dice.chance(0.5));
            let condition = condition(b, &if each { ty.with_element(&Type::int(1)) } else { Type::int(1) });
            let (yes, no) = (b.value(ty), b.value(ty));
            Some(b.op("arith.select", [condition, yes, no], ty))
        },
    )
    .essential(),
    row("chain of one op", Groups::BASIC, 0.6, numbers, |b, ty| {
        let (name, first) = (basic_op(b, ty), b.value(ty));
        Some((0..b.dice.between(2, 6)).fold(first, |sum, _| {
            let next = b.leaf(ty);
            let operands = if b.dice.chance(0.8) { [sum, next] } else { [next, sum] };
            b.op(name, operands, ty)
        }))
    }),
];

/// The name of an addition, multiplication or subtraction on this type.
pub(crate) fn basic_op(b: &mut Builder, ty: &Type) -> &'static str {
    let names = match ty.element().float_kind() {
        Some(_) => ["arith.addf", "arith.mulf", "arith.subf"],
        None => ["arith.addi", "arith.muli", "arith.subi"],
    };
    names[b.dice.pick(&[0, 0, 0, 1, 1, 2])]
}

/// A sum or a product. A difference would make the result depend on the order of the elements, which is left open.
pub(super) fn reducing_op(b: &mut Builder, ty: &Type) -> String {
    basic_op(b, ty).replace("sub", "add")
}

pub(super) fn condition(b: &mut Builder, ty: &Type) -> Value {
    if b.dice.chance(0.5) { comparison(b, ty).unwrap_or_else(|| b.leaf(ty)) } else { b.value(ty) }
}

fn comparison(b: &mut Builder, ty: &Type) -> Option<Value> {
    let compared = ty.with_element(&Some(b.scalar_type()).filter(numbers)?);
    let (name, predicate) = match compared.element().float_kind() {
        Some(_) => ("arith.cmpf", b.dice.pick(&[2, 3, 4, 5, 1, 6, 9, 10, 11, 12])),
        None if b.quirk("unsigned comparison", 0.3) => ("arith.cmpi", b.dice.between(6, 9)),
        None => ("arith.cmpi", b.dice.between(0, 5)),
    };
    let operands = [b.value(&compared), b.value(&compared)];
    Some(b.emit(Op::new(name, operands).with("predicate", Attr::i64(predicate)), ty))
}

/// The divisor is from 1 to 7, so that neither zero nor the overflow of the least integer can occur.
fn division(b: &mut Builder, ty: &Type) -> Option<Value> {
    let dividend = b.value(ty);
    let divisor = if b.dice.chance(0.3) {
        let (any, mask, one) = (b.value(ty), b.splat(7, ty), b.splat(1, ty));
        let low = b.op("arith.andi", [any, mask], ty);
        b.op("arith.ori", [low, one], ty)
    } else {
        let number = b.dice.between(1, 7);
        b.splat(number, ty)
    };
    let name = b.dice.pick(&["divsi", "remsi", "divui", "remui", "floordivsi", "ceildivsi"]);
    Some(b.op(&format!("arith.{name}"), [dividend, divisor], ty))
}

fn resize(b: &mut Builder, ty: &Type, name: &str) -> Option<Value> {
    let width = ty.element().width()?;
    let suits = |other: &u32| if name == "arith.trunci" { *other > width } else { *other < width };
    let widths: Vec<u32> = [1, 8, 16, 16, 32, 64].into_iter().filter(suits).collect();
    let from = ty.with_element(&Type::int(b.dice.pick_any(&widths)?));
    b.convert(name, &from, ty)
}
