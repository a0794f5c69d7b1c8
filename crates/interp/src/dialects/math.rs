//! `math` and `math_ext`.

use super::{at, float};
use crate::approximation::moved;
use crate::program::{ElementRule, Rule, Step};
use crate::{Datum, Machine, Required, Run, element_count, undefined, unsupported};
use heir_fuzz_ir::Int;
use heir_fuzz_ring::{Modulus, bits};

pub(super) fn rule(name: &str) -> Option<Rule> {
    if name == "softmax" {
        return Some(Rule::Whole(|m, s, x| {
            softmax(m, s, at(x, 0)?, at(x, 0)?.shape().len().saturating_sub(1))
        }));
    }
    let rule: ElementRule = match name {
        "absi" => |m, s, x| m.wrapped(bits::abs(at(x, 0)?.int()?), s.output()?),
        "ctlz" => |_, s, x| count(s, x, |value, width| width - bits::length(value)),
        "cttz" => |_, s, x| count(s, x, |value, width| value.trailing_zeros().map_or(width, |n| n as u32)),
        "ctpop" => |_, s, x| count(s, x, |value, _| bits::ones(value)),
        "ipowi" => |m, s, x| integer_power(m, s, x),
        "fma" => |m, s, x| {
            m.rounded(at(x, 0)?.float()?.mul_add(at(x, 1)?.float()?, at(x, 2)?.float()?), s.output()?)
        },
        "clampf" => |m, s, x| {
            let (value, low, high) = (at(x, 0)?.float()?, at(x, 1)?.float()?, at(x, 2)?.float()?);
            if low > high {
                return Ok(s.poison());
            }
            m.rounded(float::maximum(float::minimum(value, high), low), s.output()?)
        },
        "powf" => |m, s, x| m.curried(s, x, f64::powf),
        // The origin has no angle: C gives zero for it, and MLIR's folder NaN.
        "atan2" => |m, s, x| match [at(x, 0)?.float()?, at(x, 1)?.float()?] == [0.0; 2] {
            true => Ok(s.poison()),
            false => m.curried(s, x, f64::atan2),
        },
        "copysign" => |m, s, x| {
            float::admit_bits(at(x, 1)?.float()?)?;
            m.curried(s, x, f64::copysign)
        },
        "fpowi" => |m, s, x| {
            let exponent = at(x, 1)?.i64()? as f64;
            unary(m, s, at(x, 0)?.float()?, exponent, |base| base.powf(exponent))
        },
        "isnan" => |_, _, x| Ok(Datum::boolean(at(x, 0)?.float()?.is_nan())),
        "isinf" => |_, _, x| Ok(Datum::boolean(at(x, 0)?.float()?.is_infinite())),
        "isfinite" => |_, _, x| Ok(Datum::boolean(at(x, 0)?.float()?.is_finite())),
        "isnormal" => |_, s, x| {
            let (value, kind) = (at(x, 0)?.float()?, s.input()?.float_kind().required()?);
            Ok(Datum::boolean(value.is_finite() && value.abs() >= kind.min_normal()))
        },
        "sign" => |m, s, x| sign(m, s, x),
        _ => {
            function(name)?;
            |m, s, x| unary(m, s, at(x, 0)?.float()?, 0.0, function(s.op.mnemonic()).required()?)
        }
    };
    Some(Rule::Element(rule))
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
        "erf" => libm::erf,
        "erfc" => libm::erfc,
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
        "sin" => f64::sin,
        "sinh" => f64::sinh,
        "sqrt" => f64::sqrt,
        "tan" => f64::tan,
        "tanh" => f64::tanh,
        "trunc" => f64::trunc,
        _ => return None,
    })
}

/// `other` is an operand that `function` holds fixed.
fn unary(
    machine: &mut Machine,
    step: &Step,
    x: f64,
    other: f64,
    function: impl Fn(f64) -> f64,
) -> Run<Datum> {
    let error = machine.approximation_error(step, x, other, &function)?;
    machine.rounded(moved(function(x), error), step.output()?)
}

fn sign(machine: &mut Machine, step: &Step, x: &[Datum]) -> Run<Datum> {
    match at(x, 0)? {
        Datum::Int(value) => {
            machine.admit_comparison(step)?;
            machine.wrapped(Int::from(value.cmp(&Int::ZERO) as i8), step.output()?)
        }
        // The docs call it undefined, but it comes of comparisons, which may run on a NaN that nothing uses.
        value if value.float()?.is_nan() && !machine.is_source() => Ok(step.poison()),
        value if value.float()?.is_nan() => undefined("the sign of a NaN"),
        value => unary(machine, step, value.float()?, 0.0, |x| if x == 0.0 { 0.0 } else { x.signum() }),
    }
}

/// `count` takes the bits as an unsigned number, and their width.
fn count(step: &Step, x: &[Datum], count: fn(&Int, u32) -> u32) -> Run<Datum> {
    let width = step.output()?.width().required()?;
    Ok(bits::signed(&count(&bits::unsigned(at(x, 0)?.int()?, width), width).into(), width).into())
}

fn integer_power(machine: &mut Machine, step: &Step, x: &[Datum]) -> Run<Datum> {
    let (base, exponent, ty) = (at(x, 0)?.int()?, at(x, 1)?.int()?, step.output()?);
    let width = ty.width().required()?;
    if *exponent < Int::ZERO && *base == Int::ZERO {
        return undefined("zero to a negative power");
    }
    if *exponent < Int::ZERO && bits::abs(base) > Int::ONE {
        return Ok(Int::ZERO.into());
    }
    // A power with this many bits has wrapped, and so has each higher one.
    let enough = usize::try_from(bits::abs(exponent)).unwrap_or(usize::MAX).min(width as usize + 1);
    if machine.rules.domain.limits_integers() {
        machine.wrapped(base.pow(enough), ty)?;
    }
    let range = Modulus::new(bits::power_of_two(width)).required()?;
    Ok(bits::signed(&range.pow(&range.reduce(base), &bits::abs(exponent)), width).into())
}

pub(super) fn softmax(machine: &mut Machine, step: &Step, value: &Datum, axis: usize) -> Run<Datum> {
    if machine.rules.domain.approximates {
        return unsupported("a bound on the error of an approximated softmax");
    }
    let mut tensor = value.tensor()?.clone();
    let length = *tensor.shape.get(axis).required()? as usize;
    let stride = element_count(&tensor.shape[axis + 1..])?;
    machine.spend(tensor.data.len())?;
    for first in (0..tensor.data.len()).filter(|position| (position / stride).is_multiple_of(length)) {
        let row = || (0..length).map(|i| first + i * stride);
        if let Some(poison) = row().find_map(|at| tensor.data[at].poison()).cloned() {
            row().for_each(|at| tensor.data[at] = machine.spread(&poison));
            continue;
        }
        let logits: Vec<f64> = row().map(|at| tensor.data[at].float()).collect::<Run<_>>()?;
        let largest = logits.iter().copied().fold(f64::NEG_INFINITY, float::maximum);
        let total: f64 = logits.iter().map(|logit| (logit - largest).exp()).sum();
        for (at, logit) in row().zip(logits) {
            tensor.data[at] = machine.rounded((logit - largest).exp() / total, step.output()?)?;
        }
    }
    Ok(tensor.into())
}
