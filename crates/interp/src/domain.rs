//! Where passes promise to keep a program's meaning, and how far its floats may move.

use crate::{Datum, Machine, Required, Run, Stop};
use heir_fuzz_ir::{Int, Type};
use heir_fuzz_ring::bits;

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

    /// Whether the passes go all the way to a scheme. Those take layers apart before they approximate.
    pub(crate) fn is_whole_pipeline(&self) -> bool {
        self.approximates && self.no_wrap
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
                Err(Stop::OutOfDomain("an integer is too large for a slot"))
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
    /// Moves every value up, and takes every other choice. Errors that go one way add up faster than random ones.
    pub const UP: Self = Self(u64::MAX);
    pub const DOWN: Self = Self(u64::MAX - 1);

    /// Between 1 and 1.5, or the negative of that. The size varies, or two equal errors would often cancel.
    pub(crate) fn nudge(&mut self) -> f64 {
        if self.0 >= Self::DOWN.0 {
            return if self.0 == Self::UP.0 { 1.0 } else { -1.0 };
        }
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        let size = 1.0 + f64::from((self.0 >> 48) as u8) / 512.0;
        if self.0 >> 63 == 0 { size } else { -size }
    }
}

impl Machine<'_> {
    /// Makes the jitter of this run move the operands of float ops too, exact ones included. That shows how much
    /// of a result is lost to cancellation.
    pub fn blur_operands(&mut self) {
        self.blurs_operands = true;
    }

    /// Makes the jitter of this run add about this much to each float result, as a scheme that is approximate does.
    pub fn add_noise(&mut self, size: f64) {
        self.noise = size;
    }

    /// Makes the jitter of this run move each approximated function this many times as far.
    pub fn magnify_approximations(&mut self, factor: f64) {
        self.magnification = factor;
    }

    /// Lets a float that is too large for its type keep its value in this run, and not become an infinity.
    pub fn lift_float_range(&mut self) {
        self.overflows_floats = false;
    }

    /// Whether a run with jitter might have gone otherwise.
    pub fn had_choice(&self) -> bool {
        self.had_choice
    }

    /// Where a program may do either of two things: only a source's run with jitter may do the second.
    pub(crate) fn chooses_other(&mut self) -> bool {
        self.had_choice = true;
        self.rules.jitter.as_mut().is_some_and(|jitter| jitter.nudge() > 0.0)
    }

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
        if value.is_infinite() && !self.overflows_floats {
            value = exact;
        }
        self.had_choice = true;
        if value.is_finite() {
            self.float_peak = self.float_peak.max(value.abs());
        } else {
            self.left_finite_floats = true;
        }
        let is_small_dyadic = value == exact && (exact * 1024.0).fract() == 0.0 && exact.abs() < 4096.0;
        if let Some(jitter) = self.rules.jitter.as_mut().filter(|_| !is_small_dyadic) {
            value *= 1.0 + 4.0 * kind.epsilon() * jitter.nudge();
        }
        if let Some(jitter) = self.rules.jitter.as_mut().filter(|_| self.noise > 0.0) {
            value += self.noise * jitter.nudge();
        }
        let result = Datum::Float(value);
        self.rules.domain.admit(&result, ty).map(|()| result)
    }

    /// In a run with jitter, moves a value by the rounding errors of intermediate results of this size.
    pub(crate) fn blurred(&mut self, value: f64, size: f64, ty: &Type) -> Run<f64> {
        let error = size * ty.float_kind().required()?.epsilon();
        let jitter = self.rules.jitter.as_mut().filter(|_| error != 0.0 && value.is_finite());
        Ok(jitter.map_or(value, |jitter| value + jitter.nudge() * error))
    }
}
