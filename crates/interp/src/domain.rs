//! Where passes promise to keep a program's meaning, and how far its floats may move.

use crate::program::Step;
use crate::{Datum, Machine, Required, Run, Stop};
use heir_fuzz_ir::{Attr, FloatKind, Int, Op, Type};
use heir_fuzz_ring::bits;
use std::f64::consts::PI;

/// Limits on a run of the source. The default has none.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Domain {
    /// Integer ops must give their mathematical result, with `i1` read as 0 or 1.
    pub no_wrap: bool,
    /// The largest magnitude of any integer.
    pub max_magnitude: Option<Int>,
    /// Integers that are widened must leave their top two bits unused.
    pub widen_with_headroom: bool,
    /// The largest magnitude of any float.
    pub max_float: Option<f64>,
    /// Non-polynomial functions become polynomials, which hold only between `domain_lower` and `domain_upper`.
    pub approximates: bool,
}

impl Domain {
    /// The domain on which both hold.
    pub fn and(self, other: Self) -> Self {
        Self {
            no_wrap: self.no_wrap || other.no_wrap,
            max_magnitude: self.max_magnitude.into_iter().chain(other.max_magnitude).min(),
            widen_with_headroom: self.widen_with_headroom || other.widen_with_headroom,
            max_float: self.max_float.into_iter().chain(other.max_float).reduce(f64::min),
            approximates: self.approximates || other.approximates,
        }
    }

    pub(crate) fn limits_integers(&self) -> bool {
        self.no_wrap || self.max_magnitude.is_some() || self.widen_with_headroom || self.approximates
    }

    pub(crate) fn admit(&self, datum: &Datum, element: &Type) -> Run<()> {
        match (datum, &self.max_magnitude, self.max_float) {
            _ if self.widen_with_headroom && element.width() == Some(1) => {
                Err(Stop::OutOfDomain("a boolean has no bit below its top one"))
            }
            (_, None, None) => Ok(()),
            (_, None, _) if element.width().is_some() => Ok(()),
            (Datum::Int(value), Some(limit), _) if element.width().is_some() && bits::abs(value) > *limit => {
                Err(Stop::OutOfDomain("an integer is larger than half the plaintext modulus"))
            }
            (Datum::Float(value), _, Some(limit)) if !(-limit..=limit).contains(value) => {
                Err(Stop::OutOfDomain("a float is large or not finite"))
            }
            (Datum::Tensor(tensor), ..) => tensor.data.iter().try_for_each(|item| self.admit(item, element)),
            _ => Ok(()),
        }
    }
}

/// Moves each inexact float by as much as a correct compiler might, up or down by the seed. Runs with several
/// seeds show how sensitive a result is.
#[derive(Clone, Copy, Debug)]
pub struct Jitter(pub u64);

impl Jitter {
    /// Between 1 and 1.5, or the negative of that. The size varies, or two equal errors would often cancel.
    fn nudge(&mut self) -> f64 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        let size = 1.0 + f64::from((self.0 >> 48) as u8) / 512.0;
        if self.0 >> 63 == 0 { size } else { -size }
    }
}

/// Polynomial approximations may be this many times worse than interpolation at Chebyshev nodes.
const APPROXIMATION_SLACK: f64 = 3.0;
/// HEIR has fixed approximations for some functions, which ignore the degree; as a share of the function's range.
const APPROXIMATION_FLOOR: f64 = 0.01;

impl<'p> Machine<'p> {
    /// The result of an integer op whose mathematical value is `exact`.
    pub(crate) fn wrapped(&self, exact: Int, ty: &Type) -> Run<Datum> {
        let width = ty.width().required()?;
        let value = bits::signed(&exact, width);

        if self.rules.domain.no_wrap && value != exact {
            return Err(Stop::OutOfDomain("an integer op wraps around"));
        }
        let result = Datum::Int(value);
        self.rules.domain.admit(&result, ty).map(|()| result)
    }

    /// The result of a float op whose value in `f64` is `exact`.
    pub(crate) fn rounded(&mut self, exact: f64, ty: &Type) -> Run<Datum> {
        let kind = ty.float_kind().required()?;
        let mut value = kind.round(exact);
        if value.is_finite() {
            self.float_peak = self.float_peak.max(value.abs());
        }
        let is_small_dyadic = value == exact && (exact * 1024.0).fract() == 0.0 && exact.abs() < 4096.0;
        if let Some(jitter) = self.rules.jitter.as_mut().filter(|_| !is_small_dyadic) {
            value *= 1.0 + 4.0 * epsilon(kind) * jitter.nudge();
        }
        let result = Datum::Float(value);
        self.rules.domain.admit(&result, ty).map(|()| result)
    }

    /// Under approximation a comparison becomes a polynomial near a step, which is right nowhere in particular.
    pub(crate) fn admit_comparison(&self, operand: &Type) -> Run<()> {
        match self.rules.domain.approximates && !operand.is_index() {
            true => Err(Stop::OutOfDomain("a comparison is approximated")),
            false => Ok(()),
        }
    }

    /// Data-oblivious code also computes the branches and trips that the source skips, on any operands. An
    /// approximation in there may overflow, and spoil the result that it is multiplied into.
    pub(crate) fn admit_skippable(&self, step: &Step) -> Run<()> {
        let is_approximated = |op: &Op| match (op.dialect(), op.mnemonic()) {
            ("arith", "cmpi") => op.operands.iter().any(|value| !step.module.ty(*value).element().is_index()),
            ("arith", name) => matches!(name, "cmpf" | "maximumf" | "minimumf" | "maxnumf" | "minnumf"),
            (dialect, _) => matches!(dialect, "math" | "math_ext"),
        };
        match self.rules.domain.approximates && step.op.any(&is_approximated) {
            true => Err(Stop::OutOfDomain("an op that may be skipped is approximated")),
            false => Ok(()),
        }
    }

    /// In a run with jitter, moves a value by the rounding errors of intermediate results of this size.
    pub(crate) fn blurred(&mut self, value: f64, size: f64, ty: &Type) -> Run<f64> {
        let error = size * epsilon(ty.float_kind().required()?);
        Ok(value + self.rules.jitter.as_mut().map_or(0.0, |jitter| jitter.nudge() * error))
    }

    /// The result of an op that HEIR may replace by a polynomial in `x`.
    pub(crate) fn approximated(&mut self, step: &Step, x: f64, function: impl Fn(f64) -> f64) -> Run<Datum> {
        let mut value = function(x);
        if self.rules.domain.approximates {
            let setting = |name, default| step.op.attr(name).and_then(Attr::as_f64).unwrap_or(default);
            let (lower, upper) = (setting("domain_lower", -1.0), setting("domain_upper", 1.0));
            let mut error = interpolation_error(
                &function,
                lower,
                upper,
                setting("degree", 5.0).clamp(0.0, 64.0) as usize,
            );
            if !(lower..=upper).contains(&x) || !error.is_finite() {
                return Err(Stop::OutOfDomain(
                    "a function is approximated where its polynomial does not hold",
                ));
            }
            if step.op.name == "math.exp" {
                error = error.max((value - exp_by_squaring(x, setting("degree", 128.0))).abs());
            }
            value += self.rules.jitter.as_mut().map_or(0.0, |jitter| jitter.nudge() * error);
        }
        self.rounded(value, step.output()?)
    }
}

/// (1 + x/n)^n, for the degree rounded up to a power of two: the fixed approximation of `exp` in HEIR's docs.
fn exp_by_squaring(x: f64, degree: f64) -> f64 {
    let n = degree.max(1.0).log2().ceil().exp2();
    (1.0 + x / n).powf(n)
}

fn epsilon(kind: FloatKind) -> f64 {
    match kind {
        FloatKind::BF16 => 1.0 / 128.0,
        FloatKind::F16 => 1.0 / 1024.0,
        FloatKind::F32 => f32::EPSILON.into(),
        FloatKind::F64 => f64::EPSILON,
    }
}

/// The error that a sound polynomial approximation of this degree stays within; NaN if there is none.
fn interpolation_error(function: &impl Fn(f64) -> f64, lower: f64, upper: f64, degree: usize) -> f64 {
    let at = |angle: f64| function((lower + upper + (upper - lower) * angle.cos()) / 2.0);
    let count = (degree + 1) as f64;
    let nodes: Vec<(f64, f64)> =
        (0..=degree).map(|k| PI * (k as f64 + 0.5) / count).map(|angle| (angle, at(angle))).collect();
    let weight = |j: usize| {
        nodes.iter().map(|(angle, y)| y * (j as f64 * angle).cos()).sum::<f64>()
            * if j == 0 { 1.0 } else { 2.0 }
            / count
    };
    let weights: Vec<f64> = (0..=degree).map(weight).collect();
    let errors = (0..=64).map(|k| PI * f64::from(k) / 64.0).map(|angle| {
        let interpolated: f64 = weights.iter().enumerate().map(|(j, w)| w * (j as f64 * angle).cos()).sum();
        APPROXIMATION_SLACK * (interpolated - at(angle)).abs() + APPROXIMATION_FLOOR * at(angle).abs()
    });
    errors.fold(0.0, |worst, error| if error > worst || error.is_nan() { error } else { worst })
}
