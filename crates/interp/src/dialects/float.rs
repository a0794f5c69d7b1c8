//! The float ops of `arith`, and the `math` and `math_ext` dialects.

use super::at;
use crate::program::{Rule, Step};
use crate::{Datum, Machine, Required, Run};
use heir_fuzz_ir::Int;
use heir_fuzz_ring::bits;
use std::cmp::Ordering;

pub(super) fn arith_rule(name: &str) -> Option<Rule> {
    Some(Rule::Element(match name {
        "addf" => |m, s, x| binary(m, s, x, |a, b| a + b),
        "subf" => |m, s, x| binary(m, s, x, |a, b| a - b),
        "mulf" => |m, s, x| binary(m, s, x, |a, b| a * b),
        "divf" => |m, s, x| binary(m, s, x, |a, b| a / b),
        "remf" => |m, s, x| binary(m, s, x, |a, b| a % b),
        "maxnumf" => |m, s, x| curried(m, s, x, f64::max),
        "minnumf" => |m, s, x| curried(m, s, x, f64::min),
        "maximumf" => {
            |m, s, x| curried(m, s, x, |a, b| if a.is_nan() || b.is_nan() { f64::NAN } else { a.max(b) })
        }
        "minimumf" => {
            |m, s, x| curried(m, s, x, |a, b| if a.is_nan() || b.is_nan() { f64::NAN } else { a.min(b) })
        }
        "negf" => |m, s, x| m.rounded(-at(x, 0)?.float()?, s.output()?),
        "extf" | "truncf" => |m, s, x| m.rounded(at(x, 0)?.float()?, s.output()?),
        "sitofp" => |m, s, x| m.rounded(at(x, 0)?.int()?.to_f64().value(), s.output()?),
        "uitofp" => |m, s, x| {
            m.rounded(
                bits::unsigned(at(x, 0)?.int()?, s.input()?.width().required()?).to_f64().value(),
                s.output()?,
            )
        },
        "fptosi" => |_, s, x| to_integer(s, x, bits::signed),
        "fptoui" => |_, s, x| to_integer(s, x, bits::unsigned),
        "cmpf" => |m, s, x| {
            m.admit_comparison(s.input()?)?;
            compare(s.int_attr("predicate")?, at(x, 0)?.float()?.partial_cmp(&at(x, 1)?.float()?))
        },
        _ => return None,
    }))
}

pub(super) fn math_rule(name: &str) -> Option<Rule> {
    Some(Rule::Element(match name {
        "absi" => |m, s, x| m.wrapped(bits::abs(at(x, 0)?.int()?), s.output()?),
        "fma" => |m, s, x| {
            m.rounded(at(x, 0)?.float()?.mul_add(at(x, 1)?.float()?, at(x, 2)?.float()?), s.output()?)
        },
        "powf" => |m, s, x| curried(m, s, x, f64::powf),
        "atan2" => |m, s, x| curried(m, s, x, f64::atan2),
        "copysign" => |m, s, x| curried(m, s, x, f64::copysign),
        "fpowi" => |m, s, x| {
            let exponent = at(x, 1)?.i64()? as f64;
            m.approximated(s, at(x, 0)?.float()?, |base| base.powf(exponent))
        },
        _ => {
            function(name)?;
            |m, s, x| m.approximated(s, at(x, 0)?.float()?, function(s.op.mnemonic()).required()?)
        }
    }))
}

fn function(name: &str) -> Option<fn(f64) -> f64> {
    Some(match name {
        "absf" => f64::abs,
        "acos" => f64::acos,
        "acosh" => f64::acosh,
        "asin" => f64::asin,
        "asinh" => f64::asinh,
        "atan" => f64::atan,
        "atanh" => f64::atanh,
        "cbrt" => f64::cbrt,
        "ceil" => f64::ceil,
        "cos" => f64::cos,
        "cosh" => f64::cosh,
        "exp" => f64::exp,
        "exp2" => f64::exp2,
        "expm1" => f64::exp_m1,
        "floor" => f64::floor,
        "log" => f64::ln,
        "log10" => f64::log10,
        "log1p" => f64::ln_1p,
        "log2" => f64::log2,
        "round" => f64::round,
        "roundeven" => f64::round_ties_even,
        "rsqrt" => |x| x.sqrt().recip(),
        "sigmoid" => |x| (1.0 + (-x).exp()).recip(),
        "sign" => |x| if x == 0.0 { 0.0 } else { x.signum() },
        "sin" => f64::sin,
        "sinh" => f64::sinh,
        "sqrt" => f64::sqrt,
        "tan" => f64::tan,
        "tanh" => f64::tanh,
        "trunc" => f64::trunc,
        _ => return None,
    })
}

fn binary(machine: &mut Machine, step: &Step, x: &[Datum], op: fn(f64, f64) -> f64) -> Run<Datum> {
    machine.rounded(op(at(x, 0)?.float()?, at(x, 1)?.float()?), step.output()?)
}

/// A binary op that is approximated as a function of whichever operand is not a constant.
fn curried(machine: &mut Machine, step: &Step, x: &[Datum], op: fn(f64, f64) -> f64) -> Run<Datum> {
    let (a, b) = (at(x, 0)?.float()?, at(x, 1)?.float()?);
    let is_constant = |index| {
        step.module.root.any(&|op| op.is_constant() && op.results.first() == step.op.operands.get(index))
    };
    let constants = if machine.rules.domain.approximates {
        *step.prepared(|| Ok([0, 1].map(is_constant)))?
    } else {
        [false, true]
    };
    match constants {
        [true, _] => machine.approximated(step, b, |b| op(a, b)),
        [false, true] => machine.approximated(step, a, |a| op(a, b)),
        // Folding may yet turn either into a constant.
        [false, false] => {
            let error = machine.approximated(step, b, |b| op(a, b))?.float()? - op(a, b);
            machine.approximated(step, a, |a| op(a, b) + error)
        }
    }
}

fn to_integer(step: &Step, x: &[Datum], reading: fn(&Int, u32) -> Int) -> Run<Datum> {
    let (value, width) = (at(x, 0)?.float()?, step.output()?.width().required()?);
    let whole = (value.abs() < 1e38)
        .then(|| Int::from(value as i128))
        // A signed `i1` cannot hold 1, but every back end gives `true`, and passes count on that.
        .filter(|whole| reading(whole, width) == *whole || (width == 1 && *whole == Int::ONE));
    Ok(whole.map_or_else(|| step.poison(), |whole| bits::signed(&whole, width).into()))
}

/// Predicates 1 to 7 are false on NaN; 8 to 14 are the same tests, true on NaN.
fn compare(predicate: i64, order: Option<Ordering>) -> Run<Datum> {
    Ok(Datum::boolean(order.map_or(predicate >= 8, |order| match predicate {
        1 | 8 => order.is_eq(),
        2 | 9 => order.is_gt(),
        3 | 10 => order.is_ge(),
        4 | 11 => order.is_lt(),
        5 | 12 => order.is_le(),
        6 | 13 => order.is_ne(),
        _ => matches!(predicate, 7 | 15),
    })))
}
