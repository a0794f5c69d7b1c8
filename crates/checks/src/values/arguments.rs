//! Chooses argument vectors: boundaries mixed with random values, the same on every run.

#[cfg(test)]
mod tests;

use super::landmarks::Landmarks;
use fastrand::Rng;
use heir_fuzz_interp::{Datum, Run, Stop, admit_held};
use heir_fuzz_ir::{DYNAMIC, FloatKind, Int, Module, Type, TypeKind};
use heir_fuzz_ring::{Modulus, bits};

/// The size given to dimensions that the type leaves open.
const DYNAMIC_SIZE: i64 = 4;

#[derive(Clone, Copy)]
enum Style {
    /// 1, 2, 3 and so on: it tells positions apart, and reads well in a report.
    Counting,
    /// The same small number everywhere: zeros, indices that alias, and the largest residue.
    Uniform(i64),
    /// Within this distance of zero, which keeps most programs from wrapping.
    Small(i64),
    Boundaries,
    /// At and beside the constants of the program.
    Landmarks,
    Random,
    /// Integers of any length, and floats that are tiny or use all their digits.
    Scaled,
    /// Mostly zeros, as polynomials of low degree are.
    Sparse,
    Mixed,
}

const STYLES: [Style; 16] = {
    use Style::*;
    [
        Counting,
        Small(3),
        Boundaries,
        Uniform(0),
        Random,
        Mixed,
        Uniform(-1),
        Small(1),
        Scaled,
        Boundaries,
        Landmarks,
        Uniform(1),
        Random,
        Small(12),
        Sparse,
        Mixed,
    ]
};

/// Where floats are drawn from once the first choice keeps leaving the domain, in turn. Deep models need small
/// ones, and roots and logarithms need positive ones.
const FALLBACK_RANGES: [(f64, f64); 7] = [
    (-1.0, 1.0),
    (-0.25, 0.25),
    (0.25, 1.0),
    (-0.0625, 0.0625),
    (0.125, 0.375),
    (1.0, 2.0),
    (-1.0 / 128.0, 1.0 / 128.0),
];
const MISSES_PER_RANGE: usize = 3;

/// A type with its dynamic sizes fixed.
pub(crate) fn concrete(ty: &Type) -> Type {
    match ty.cleartext().shape().filter(|shape| shape.contains(&DYNAMIC)) {
        Some(shape) => {
            let shape: Vec<i64> =
                shape.iter().map(|&size| if size == DYNAMIC { DYNAMIC_SIZE } else { size }).collect();
            (if ty.cleartext().is_memref() { Type::memref } else { Type::tensor })(
                &shape,
                ty.cleartext().element(),
            )
        }
        None => ty.cleartext().clone(),
    }
}

fn style_of(number: usize) -> Style {
    match STYLES[number % STYLES.len()] {
        Style::Counting if number >= STYLES.len() => Style::Small(2),
        Style::Uniform(_) if number >= STYLES.len() => Style::Mixed,
        style => style,
    }
}

#[non_exhaustive]
pub struct Arguments {
    landmarks: Landmarks,
    rng: Rng,
    count: i64,
    /// Vectors in a row that left the domain, and how often there were too many.
    misses: usize,
    retreats: usize,
    /// Whether boundaries include NaN and the infinities.
    pub(crate) draws_non_finite: bool,
    /// Data-oblivious code runs every trip that a loop may take, however few these arguments make it take.
    pub promised_steps: u64,
}

impl Arguments {
    pub fn new(module: &Module, approximates: bool) -> Self {
        let landmarks = Landmarks::of(module, approximates);
        let (promised_steps, rng) = (landmarks.trips, Rng::with_seed(0));
        Self { landmarks, rng, count: 0, misses: 0, retreats: 0, draws_non_finite: false, promised_steps }
    }

    pub fn vector(&mut self, number: usize, types: &[Type]) -> Run<Vec<Datum>> {
        (self.count, self.rng) = (0, Rng::with_seed(number as u64));
        let style = style_of(number);
        let mut argument = |ty: &Type| match ty.cleartext().has_overlapping_layout() {
            true => Err(Stop::Unsupported("memrefs whose layout may give two elements one address".into())),
            false => Datum::build(&concrete(ty), &mut |leaf| self.scalar(leaf, style)),
        };
        types.iter().map(&mut argument).collect()
    }

    /// Whether that vector has one number throughout, and so tells no positions apart.
    pub(crate) fn is_uniform(number: usize) -> bool {
        matches!(style_of(number), Style::Uniform(_))
    }

    /// Learns how the source took vector `number`, so that later ones stay in the domain.
    pub(crate) fn note(&mut self, number: usize, stop: Option<&Stop>) {
        match stop {
            _ if Self::is_uniform(number) => {}
            Some(Stop::OutOfDomain(_)) => self.misses += 1,
            _ => self.misses = 0,
        }
        if self.misses == MISSES_PER_RANGE {
            (self.misses, self.retreats) = (0, self.retreats + 1);
        }
    }

    /// Forgets what was learnt of another function.
    pub(crate) fn restart(&mut self) {
        (self.misses, self.retreats) = (0, 0);
    }

    fn scalar(&mut self, ty: &Type, style: Style) -> Run<Datum> {
        self.count += 1;
        admit_held(self.count as usize)?;
        let style = match style {
            Style::Mixed => [
                Style::Small(3),
                Style::Boundaries,
                Style::Boundaries,
                Style::Random,
                Style::Random,
                Style::Landmarks,
            ][self.rng.usize(..6)],
            Style::Sparse if self.rng.u8(..4) > 0 => Style::Uniform(0),
            other => other,
        };
        Ok(match ty.kind() {
            TypeKind::Float(kind) => Datum::Float(kind.round(self.float(*kind, style))),
            TypeKind::Index => self.index(style).into(),
            TypeKind::Int { width, .. } => {
                bits::signed(&self.integer(&bits::power_of_two(*width), style), *width).into()
            }
            TypeKind::ModArith { modulus, .. } => match Modulus::new(modulus.clone()) {
                Some(q) => q.reduce(&self.integer(modulus, style)).into(),
                None => {
                    return Err(Stop::Undefined { op: ty.text().into(), why: "a modulus below 2".into() });
                }
            },
            _ => {
                return Err(Stop::Unsupported(format!(
                    "arguments of type {}",
                    ty.text().split('<').next().unwrap_or_default()
                )));
            }
        })
    }

    fn near_landmark(&mut self) -> Int {
        let landmarks = &self.landmarks.integers;
        &landmarks[self.rng.usize(..landmarks.len())] + Int::from(self.rng.i64(-1..=1))
    }

    /// A value to be read modulo `range`, so that half the range is both q/2 and the limit of a signed type.
    fn integer(&mut self, range: &Int, style: Style) -> Int {
        match style {
            Style::Counting => self.count.into(),
            Style::Uniform(value) => value.into(),
            Style::Small(reach) => self.rng.i64(-reach..=reach).into(),
            Style::Boundaries => match self.rng.u8(..8) {
                0..3 => self.rng.i64(-1..=1).into(),
                3..7 => range / Int::from(2) + Int::from([0, 0, -1, 1][self.rng.usize(..4)]),
                _ => self.near_landmark(),
            },
            Style::Landmarks if self.rng.u8(..4) == 0 => -self.near_landmark(),
            Style::Landmarks => self.near_landmark(),
            Style::Scaled => {
                let bound = bits::power_of_two(self.rng.u32(1..=bits::length(range).max(1)));
                bits::below(&bound, || self.rng.u64(..)) - bound / Int::from(2)
            }
            _ => bits::below(range, || self.rng.u64(..)),
        }
    }

    /// Indices address and count, so they stay near the sizes in the program.
    fn index(&mut self, style: Style) -> Int {
        match style {
            Style::Counting => (self.count % 2).into(),
            Style::Uniform(value) => value.into(),
            Style::Small(reach) => self.rng.i64(0..=reach).into(),
            Style::Boundaries | Style::Landmarks => bits::signed(&self.near_landmark(), 16),
            Style::Scaled => self.rng.i64(-20..20).into(),
            _ => self.rng.i64(-2..20).into(),
        }
    }

    /// Mostly small dyadic numbers, on which sums and products are exact in any order.
    fn float(&mut self, kind: FloatKind, style: Style) -> f64 {
        let fallback = self.retreats.checked_sub(1).map(|turn| FALLBACK_RANGES[turn % FALLBACK_RANGES.len()]);
        let declared = self.landmarks.declared.filter(|_| matches!(style, Style::Landmarks | Style::Scaled));
        match (style, fallback.or(declared).or(self.landmarks.interval)) {
            (Style::Uniform(value), _) => value as f64,
            (Style::Boundaries, _) if self.draws_non_finite && self.rng.bool() => {
                [f64::NAN, f64::INFINITY, f64::NEG_INFINITY][self.rng.usize(..3)]
            }
            (Style::Boundaries, Some((lower, upper))) if self.rng.bool() => {
                [lower, upper][self.rng.usize(..2)]
            }
            (Style::Random, Some(_)) if fallback.is_none() => self.rng.i64(-8..=10) as f64 / 4.0,
            (_, Some((lower, upper))) => lower + (upper - lower) * self.rng.i64(1..16) as f64 / 16.0,
            (Style::Counting, None) => (self.count % 16) as f64 / 2.0,
            (Style::Small(reach), None) => self.rng.i64(-reach..=reach) as f64 / 2.0,
            (Style::Landmarks, None) => self.landmarks.floats[self.rng.usize(..self.landmarks.floats.len())],
            (Style::Scaled, None) if self.rng.bool() => self.rng.i64(-8..=8) as f64 * kind.epsilon() / 4.0,
            (Style::Scaled, None) => 8.0 * self.rng.f64() - 4.0,
            (_, None) => self.rng.i64(-8..=10) as f64 / 4.0,
        }
    }
}
