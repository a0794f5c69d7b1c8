//! Functions that HEIR may replace by polynomials: where those hold, and how far off they may be.

use crate::activations::Activations;
use crate::program::Step;
use crate::{Datum, Machine, Run, Stop, unsupported};
use heir_fuzz_ir::{Attr, Op, Value};
use std::cell::Cell;
use std::f64::consts::PI;

const DEFAULT_DEGREE: f64 = 5.0;
const DEFAULT_EXP_DEGREE: f64 = 128.0;
/// HEIR has fixed approximations for some functions, which ignore the degree; as a share of the function's range.
const ERROR_FLOOR: f64 = 0.005;

/// A polynomial is off by about 1 from `sign`, and so a choice by it by half the gap between the two options. Callers
/// allow four times the deviation that they see.
const CHOICE_BY_SIGN_ERROR: f64 = 0.14;

/// The interval on which HEIR approximates an op that declares none.
pub fn default_interval(op: &Op) -> (f64, f64) {
    match op.name.as_str() {
        "math.log" | "math.log2" | "math.log10" | "math.rsqrt" => (0.1, 2.0),
        "math.sqrt" => (0.0, 2.0),
        _ => (-1.0, 1.0),
    }
}

/// How one op is approximated.
#[derive(Clone, Copy, PartialEq)]
struct Fit {
    lower: f64,
    upper: f64,
    degree: Option<f64>,
}

impl Fit {
    /// Each setting comes from the first of the `holders` that has it.
    fn of<'a>(op: &Op, holders: impl Iterator<Item = &'a Op> + Clone) -> Self {
        let setting = |name| holders.clone().find_map(|holder| holder.attr(name).and_then(Attr::as_f64));
        let (lower, upper) = default_interval(op);
        Self {
            lower: setting("domain_lower").unwrap_or(lower),
            upper: setting("domain_upper").unwrap_or(upper),
            degree: setting("degree"),
        }
    }

    fn admit(self, x: f64) -> Run<()> {
        if (self.lower..=self.upper).contains(&x) { Ok(()) } else { outside() }
    }

    /// The error of interpolation at Chebyshev nodes, which the best polynomial stays within; NaN if there is none.
    fn error(self, function: &impl Fn(f64) -> f64) -> f64 {
        let degree = self.degree.unwrap_or(DEFAULT_DEGREE).clamp(0.0, 64.0) as usize;
        let at =
            |angle: f64| function((self.lower + self.upper + (self.upper - self.lower) * angle.cos()) / 2.0);
        let count = (degree + 1) as f64;
        let nodes: Vec<(f64, f64)> =
            (0..=degree).map(|k| PI * (k as f64 + 0.5) / count).map(|angle| (angle, at(angle))).collect();
        let weight = |j: usize| {
            let sum: f64 = nodes.iter().map(|(angle, y)| y * (j as f64 * angle).cos()).sum();
            sum * if j == 0 { 1.0 } else { 2.0 } / count
        };
        let weights: Vec<f64> = (0..=degree).map(weight).collect();
        let errors = (0..=128).map(|k| PI * f64::from(k) / 128.0).map(|angle| {
            let interpolated: f64 =
                weights.iter().enumerate().map(|(j, w)| w * (j as f64 * angle).cos()).sum();
            (interpolated - at(angle)).abs() + ERROR_FLOOR * at(angle).abs()
        });
        errors.fold(0.0, |worst, error| if error > worst || error.is_nan() { error } else { worst })
    }
}

fn outside<T>() -> Run<T> {
    Err(Stop::OutOfDomain("a function is approximated where its polynomial does not hold"))
}

/// (1 + x/n)^n, for the degree rounded up to a power of two: the fixed approximation of `exp` in HEIR's docs.
fn exp_by_squaring(x: f64, degree: f64) -> f64 {
    let n = degree.max(1.0).log2().ceil().exp2();
    (1.0 + x / n).powf(n)
}

fn sigmoid(x: f64) -> f64 {
    (1.0 + (-x).exp()).recip()
}

/// The last error that was worked out for an op, with the fits and the other operand that it is for.
type Remembered = Cell<Option<([Fit; 2], u64, f64)>>;

impl<'p> Machine<'p> {
    /// What is known of the program's activations, in a run where functions become polynomials.
    pub(crate) fn activations(&self) -> Option<&'p Activations> {
        let program = self.program;
        self.rules
            .domain
            .approximates
            .then(|| program.activations.get_or_init(|| Activations::of(program.module)))
    }

    /// Runs `body`, in which the ops take the range that the layer or call `step` declares.
    pub(crate) fn within<T>(&mut self, step: &'p Step<'p>, body: impl FnOnce(&mut Self) -> Run<T>) -> Run<T> {
        if !self.rules.domain.approximates {
            return body(self);
        }
        self.layers.push(step.op);
        let result = body(self);
        self.layers.pop();
        result
    }

    /// Whether the value is a constant by the time functions are approximated.
    pub(crate) fn is_folded(&self, value: Value) -> bool {
        self.activations().is_some_and(|known| known.is_folded(value, self.rules.domain.is_whole_pipeline()))
    }

    /// The two ways in which the op may be approximated. Only a whole pipeline is sure to pass on a layer's range.
    fn fits(&self, op: &Op) -> [Fit; 2] {
        let declared = Fit::of(op, std::iter::once(op).chain(self.layers.iter().rev().copied()));
        [
            declared,
            if self.rules.domain.is_whole_pipeline() { declared } else { Fit::of(op, [op].into_iter()) },
        ]
    }

    /// How far off the polynomial of `step` may be. `other` is the operand that `function` holds fixed, if any.
    fn error_of(&self, step: &Step, other: f64, function: impl Fn(f64) -> f64) -> Run<f64> {
        let (fits, remembered) = (self.fits(step.op), step.prepared(|| Ok(Remembered::default()))?);
        let errors = || fits.map(|fit| fit.error(&function));
        let error = match remembered.get() {
            Some((known, bits, error)) if (known, bits) == (fits, other.to_bits()) => error,
            _ => errors()
                .into_iter()
                .reduce(|a, b| if a < b || b.is_nan() { b } else { a })
                .unwrap_or_default(),
        };
        remembered.set(Some((fits, other.to_bits(), error)));
        if error.is_finite() { Ok(error) } else { outside() }
    }

    /// In a run with jitter, a deviation of about this size.
    fn deviation(&mut self, size: f64) -> f64 {
        self.rules.jitter.as_mut().map_or(0.0, |jitter| jitter.nudge() * size * self.magnification)
    }

    /// How far this run moves the result of `step`, which may become a polynomial in `x`.
    pub(crate) fn approximation_error(
        &mut self,
        step: &Step,
        x: f64,
        other: f64,
        function: impl Fn(f64) -> f64,
    ) -> Run<f64> {
        let Some(known) = self.activations() else { return Ok(0.0) };
        let fits = self.fits(step.op);
        // A lone pass may reach a function of constants before its folder does.
        let may_stay = !self.rules.domain.is_whole_pipeline() && fits.iter().all(|fit| fit.admit(x).is_ok());
        if !may_stay && step.op.operands.iter().all(|operand| self.is_folded(*operand)) {
            return Ok(0.0);
        }
        if known.has_softmax {
            return unsupported("a bound on the error of an approximated softmax");
        }
        if known.is_in_sigmoid(step.op) {
            fits[0].admit(-x)?;
            if self.rules.domain.is_whole_pipeline() && fits[0] != Fit::of(step.op, [step.op].into_iter()) {
                return Ok(0.0);
            }
        }
        fits.iter().try_for_each(|fit| fit.admit(x))?;
        let mut error = self.error_of(step, other, &function)?;
        if step.op.name == "math.exp" {
            let squared = fits.map(|fit| exp_by_squaring(x, fit.degree.unwrap_or(DEFAULT_EXP_DEGREE)));
            error = squared.iter().fold(error, |error, squared| error.max((function(x) - squared).abs()));
        }
        // A ReLU may be its operand times a step, which is a little off even in a range without the kink.
        if step.op.name == "arith.maximumf" && other == 0.0 {
            error = fits.iter().fold(error, |error, fit| error.max(ERROR_FLOOR * fit.upper.max(-fit.lower)));
        }
        // With no range declared, a select may stay one, under a polynomial for the sign of the difference.
        if known.extremum(step.op).is_some() && fits[0] == Fit::of(step.op, std::iter::empty()) {
            fits[0].admit(x - other)?;
            error = error.max(CHOICE_BY_SIGN_ERROR * (x - other).abs());
        }
        Ok(self.deviation(error))
    }

    /// The same for a division, which is the last op of a sigmoid that is spelled out.
    pub(crate) fn sigmoid_error(&mut self, step: &Step) -> Run<f64> {
        if !self.activations().is_some_and(|known| known.is_in_sigmoid(step.op)) {
            return Ok(0.0);
        }
        let error = self.error_of(step, 0.0, sigmoid)?;
        Ok(self.deviation(error))
    }

    /// A comparison becomes a polynomial near a step, which is right nowhere in particular. But with the select that
    /// follows it, it may be a maximum or a minimum.
    pub(crate) fn admit_comparison(&self, step: &Step) -> Run<()> {
        let Some(known) = self.activations() else { return Ok(()) };
        let is_folded = || step.op.operands.iter().all(|operand| self.is_folded(*operand));
        let is_harmless = known.extremum(step.op).is_some() || known.is_only_asserted(step.op);
        match step.input()?.is_index() || is_harmless || is_folded() {
            true => Ok(()),
            false => Err(Stop::OutOfDomain("a comparison is approximated")),
        }
    }

    /// The result of a float op that may become a polynomial in whichever operand is not a constant.
    pub(crate) fn curried(&mut self, step: &Step, x: &[Datum], op: fn(f64, f64) -> f64) -> Run<Datum> {
        let ([.., a, b], [.., left, right]) = (x, &step.op.operands[..]) else { return unsupported("") };
        let (a, b, mut error) = (a.float()?, b.float()?, 0.0);
        // Where neither is a constant, folding may yet turn either into one. Where both are, the right one is held fixed.
        if !self.is_folded(*left) || self.is_folded(*right) {
            error += self.approximation_error(step, a, b, |a| op(a, b))?;
        }
        if !self.is_folded(*right) {
            error += self.approximation_error(step, b, a, |b| op(a, b))?;
        }
        self.rounded(moved(op(a, b), error), step.output()?)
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
}

/// Adding a zero would lose the sign of another.
pub(crate) fn moved(value: f64, error: f64) -> f64 {
    if error == 0.0 { value } else { value + error }
}
