//! Float arithmetic, elementary functions, and polynomials evaluated at a point.

use super::fits::{floats, of};
use crate::builder::{Builder, Row, row};
use crate::profile::Groups;
use heir_fuzz_ir::{Attr, FloatKind, Number, Op, Polynomial, PolynomialKind, Ring, Type, Value};

const FUNCTIONS: &[&str] = &[
    "exp", "tanh", "sin", "cos", "sqrt", "log", "absf", "atan", "exp2", "expm1", "log1p", "log2", "log10",
    "rsqrt", "sinh", "cosh", "tan", "asin", "acos", "asinh", "acosh", "atanh", "cbrt", "ceil", "floor",
    "erf", "erfc", "round", "trunc",
];

const FUNCTIONS_OF_TWO: &[&str] = &[
    "arith.maximumf",
    "arith.minimumf",
    "arith.maxnumf",
    "arith.minnumf",
    "math.powf",
    "math.atan2",
    "math.copysign",
];

pub(super) const ROWS: &[Row] = &[
    row("arith.addf", Groups::BASIC, 3.0, floats, |b, ty| b.uniform("arith.addf", 2, ty)).essential(),
    row("arith.subf", Groups::BASIC, 2.0, floats, |b, ty| b.uniform("arith.subf", 2, ty)),
    row("arith.mulf", Groups::BASIC, 3.0, floats, |b, ty| b.uniform("arith.mulf", 2, ty)),
    row("arith.negf", Groups::BASIC, 0.5, floats, |b, ty| b.uniform("arith.negf", 1, ty)),
    row("arith.divf", Groups::BASIC, 0.4, floats, |b, ty| {
        let (dividend, divisor) = (b.value(ty), b.dice.pick(&[2, 4, -2]));
        let divisor = b.splat(divisor, ty);
        Some(b.op("arith.divf", [dividend, divisor], ty))
    }),
    row("change of float width", Groups::BASIC, 0.2, floats, |b, ty| match ty.element().float_kind()? {
        FloatKind::F64 => b.convert("arith.extf", &ty.with_element(&Type::float(FloatKind::F32)), ty),
        _ => b.convert("arith.truncf", &ty.with_element(&Type::float(FloatKind::F64)), ty),
    }),
    row("arith.sitofp", Groups::BITS, 0.5, floats, |b, ty| {
        b.convert("arith.sitofp", &ty.with_element(&Type::int(8)), ty)
    }),
    row("elementary function", Groups::MATH, 4.0, floats, |b, ty| {
        let op = Op::new(&format!("math.{}", b.dice.pick(FUNCTIONS)), [b.value(ty)]);
        Some(approximable(b, op, ty))
    })
    .essential(),
    row("math_ext.sign", Groups::MATH, 0.4, floats, |b, ty| {
        let op = Op::new("math_ext.sign", [b.value(ty)]);
        Some(approximable(b, op, ty))
    }),
    row("sigmoid with a range", Groups::MATH, 0.3, floats, |b, ty| {
        let op = Op::new("math_ext.sigmoid", [b.value(ty)]);
        Some(approximable(b, op, ty))
    }),
    row("function with a constant operand", Groups::MATH, 2.0, floats, |b, ty| {
        let name = b.dice.pick(FUNCTIONS_OF_TWO);
        let number = b.dice.pick(if name == "math.powf" { &[2, 3, 1, 0, -1][..] } else { &[0, 0, 1, -1] });
        let mut operands = [b.value(ty), b.splat(number, ty)];
        if b.quirk("constant as the first operand", 0.3) {
            operands.reverse();
        }
        Some(approximable(b, Op::new(name, operands), ty))
    }),
    row("math.fpowi", Groups::MATH, 0.6, floats, |b, ty| {
        let (base, exponent) = (b.value(ty), b.dice.pick(&[2, 3, 4, 5, 1, 0, -1, -2]));
        let exponent = b.splat(exponent, &ty.with_element(&Type::int(32)));
        Some(b.op("math.fpowi", [base, exponent], ty))
    }),
    row("select as a rectifier", Groups::MATH, 0.8, floats, |b, ty| {
        let (value, bound) = (b.value(ty), b.dice.pick(&[0, 0, 1]));
        let (bound, predicate) = (b.splat(bound, ty), b.dice.pick(&[9, 2, 3, 10, 4, 11]));
        let compare = Op::new("arith.cmpf", [value, bound]).with("predicate", Attr::i64(predicate));
        let above = b.emit(compare, &ty.with_element(&Type::int(1)));
        let operands = if b.dice.chance(0.3) { [above, bound, value] } else { [above, value, bound] };
        Some(b.op("arith.select", operands, ty))
    }),
    row("polynomial.eval", Groups::EVAL, 5.0, floats, eval).essential(),
    row(
        "polynomial.eval on integers",
        Groups::EVAL,
        1.0,
        |ty| of(ty, |e| e.is_int() || e.modulus().is_some()),
        eval,
    ),
];

fn with_domain(b: &mut Builder, op: Op) -> Op {
    let domains = [
        (-1.0, 1.0),
        (-2.0, 2.0),
        (0.5, 2.5),
        (-2.0, 3.0),
        (1.0, 4.0),
        (-0.5, 0.5),
        (-3.0, -1.0),
        (0.0, 2.0),
    ];
    let (lower, upper) = b.dice.pick(&domains);
    let bound = |value| Attr::Number(Number::Float(value), Type::float(FloatKind::F64));
    op.tagged("domain_lower", bound(lower)).tagged("domain_upper", bound(upper))
}

fn approximable(b: &mut Builder, mut op: Op, ty: &Type) -> Value {
    if b.quirk("domain of approximation", 0.7) {
        op = with_domain(b, op);
    }
    if b.quirk("degree of approximation", 0.6) {
        op = op.tagged("degree", Attr::int(b.dice.between(1, 12), &Type::int(32)));
    }
    b.emit(op, ty)
}

fn eval(b: &mut Builder, ty: &Type) -> Option<Value> {
    let kind = match floats(ty) {
        true if b.quirk("Chebyshev basis", 0.6) => PolynomialKind::Chebyshev,
        true => PolynomialKind::Float,
        false => PolynomialKind::Int,
    };
    let coefficient =
        if floats(ty) && b.dice.chance(0.5) { Type::float(FloatKind::F64) } else { ty.element().clone() };
    let (degree, sparse) = (b.dice.pick(&[2, 3, 1, 4, 5, 0, 7, 9]), b.quirk("sparse polynomial", 0.3));
    let mut terms: Vec<(usize, Number)> = (0..=degree).map(|power| (power, b.number(&coefficient))).collect();
    if kind != PolynomialKind::Chebyshev {
        terms.retain(|term| term.0 == degree || !sparse || b.dice.chance(0.4));
    }
    let literal = Polynomial { kind, terms, ty: Type::polynomial(Ring { coefficient, ideal: None }, false) };
    let mut op =
        Op::new("polynomial.eval", [b.value(ty)]).with("polynomial", Attr::Polynomial(literal.into()));
    if kind == PolynomialKind::Chebyshev {
        op = with_domain(b, op);
    }
    Some(b.emit(op, ty))
}
