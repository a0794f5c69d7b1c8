//! Calls of the source with their right results, as plain numbers, for code that runs outside the interpreter.

use super::arguments::Arguments;
use super::convert::number;
use super::entry::{Entry, functions_of};
use super::given::fitting;
use super::side::{Observed, Side, Typed, spaced, spell, spell_arguments};
use super::source::{Leeway, ValueOracle, not_compared};
use heir_fuzz_finding::{Class, Judgement, Mismatch};
use heir_fuzz_interp::{Datum, Program, Run, Stop, json};
use heir_fuzz_ir::{Int, Number, Type};
use heir_fuzz_ring::bits;
use serde_json::Value as Json;

/// One call on which the source is defined and stays in the domain of the passes. A value is its scalars in
/// row-major order. Integers are signed, but a boolean is 0 or 1.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sample {
    pub function: String,
    /// Without `!secret.secret`, and with no dynamic size.
    pub input_types: Vec<Type>,
    pub arguments: Vec<Vec<Number>>,
    /// The results, then the memref arguments.
    pub result_types: Vec<Type>,
    /// `None` where any value is right.
    pub results: Vec<Vec<Option<Number>>>,
    /// The largest magnitude of a float that the source computed.
    pub float_peak: f64,
    /// Whether the source computed on an unspecified value and got a definite one, as from a product with zero.
    pub masks_unspecified: bool,
    /// For each scalar of the results, how far rounding and approximation alone can move it.
    slack: Vec<f64>,
    spelled_arguments: String,
    spelled_results: String,
}

fn plain_type(value: &Datum, ty: &Type) -> Type {
    match value {
        Datum::Tensor(tensor) => Type::tensor(&tensor.shape, ty.cleartext().element()),
        Datum::Memory(view) => Type::memref(&view.snapshot().shape, ty.cleartext().element()),
        _ => ty.cleartext().clone(),
    }
}

fn plain_numbers(value: &Datum, ty: &Type) -> Vec<Option<Number>> {
    let plain = |(leaf, ty): Typed| match leaf {
        Datum::Int(value) => Some(Number::Int(number(&value, &ty))),
        Datum::Float(value) => Some(Number::Float(value)),
        _ => None,
    };
    value.leaves(ty).into_iter().map(plain).collect()
}

/// Integers count by the bits of their type; one that comes back as a float must round to the right one.
fn agrees(right: &Number, found: &Number, ty: &Type, tolerance: f64) -> bool {
    let low_bits = |value: &Int| bits::unsigned(value, ty.width().unwrap_or(64));
    let (a, b) = (right.to_f64(), found.to_f64());
    match (right, found) {
        _ if tolerance.is_infinite() => true,
        (Number::Int(right), Number::Int(found)) => low_bits(right) == low_bits(found),
        (Number::Int(_), Number::Float(_)) => (a - b).abs() < 0.5,
        (Number::Float(_), _) => a == b || (a.is_nan() && b.is_nan()) || (a - b).abs() <= tolerance,
    }
}

/// In the shape of the type, if they fill it.
fn spell_numbers(numbers: &[Number], ty: Option<&Type>) -> Json {
    let Some(ty) = ty.filter(|ty| ty.element_count() == numbers.len()) else {
        return numbers.iter().map(|number| json::write(&number.into(), &Type::index())).collect();
    };
    let mut numbers = numbers.iter();
    let value = Datum::build(ty, &mut |_| Ok(numbers.next().map_or(Datum::Unit, Datum::from)));
    json::write(&value.unwrap_or_default(), ty)
}

impl Sample {
    /// Holds what other code computed, a list for each result, to the right values. A float may be off by
    /// `tolerance`, and by as much as the source's own rounding and approximations allow.
    pub fn compare(&self, found: &[Vec<Number>], tolerance: f64) -> Option<Mismatch> {
        let same_sizes = found.iter().map(Vec::len).eq(self.results.iter().map(Vec::len));
        let typed = self.results.iter().zip(&self.result_types);
        let right = typed.flat_map(|(numbers, ty)| numbers.iter().map(|number| (number, ty.element())));
        let is_right = right.zip(found.iter().flatten()).enumerate().all(|(index, ((right, ty), found))| {
            let slack = self.slack.get(index).copied().unwrap_or(0.0);
            right.as_ref().is_none_or(|right| agrees(right, found, ty, tolerance + slack))
        });
        let actual =
            found.iter().enumerate().map(|(i, numbers)| spell_numbers(numbers, self.result_types.get(i)));
        (!same_sizes || !is_right).then(|| self.mismatch(Class::Differs, spaced(actual)))
    }

    /// The mismatch of a call that gave `actual`: JSON, or why there are no results.
    pub fn mismatch(&self, class: Class, actual: String) -> Mismatch {
        Mismatch {
            class,
            op: None,
            function: self.function.clone(),
            arguments: self.spelled_arguments.clone(),
            expected: self.spelled_results.clone(),
            actual,
        }
    }
}

impl ValueOracle<'_> {
    /// Those of the `given` vectors that fit `function` and on which it is defined, then up to `count` drawn ones.
    /// If there are none, the judgement that says why. The code that is held to them may add `noise` to each float
    /// that it computes.
    pub fn samples(
        &self,
        function: &str,
        given: &[Json],
        count: usize,
        noise: f64,
    ) -> Result<Vec<Sample>, Judgement> {
        self.search(function, given, count, |source, vector, expected, spent| {
            let slack = self.slack((source, vector), expected, Leeway::Noise(noise), spent, |_| false)?;
            let typed = || vector.iter().zip(&source.entry.inputs);
            let numbers = |(value, ty)| plain_numbers(value, ty).into_iter().flatten().collect();
            Ok(Sample {
                function: function.into(),
                input_types: typed().map(|(value, ty)| plain_type(value, ty)).collect(),
                arguments: typed().map(numbers).collect(),
                result_types: expected.values.iter().map(|(value, ty)| plain_type(value, ty)).collect(),
                results: expected.values.iter().map(|(value, ty)| plain_numbers(value, ty)).collect(),
                float_peak: expected.float_peak,
                masks_unspecified: expected.masked_unspecified,
                slack,
                spelled_arguments: spell_arguments(vector, &source.entry.inputs),
                spelled_results: spell(&expected.values),
            })
        })
    }

    /// The arguments of such [`samples`](Self::samples), as [`call`](Self::call) takes them.
    pub fn vectors(
        &self,
        function: &str,
        given: &[Json],
        count: usize,
    ) -> Result<Vec<Vec<Datum>>, Judgement> {
        self.search(function, given, count, |_, vector, _, _| Ok(vector.to_vec()))
    }

    fn search<T>(
        &self,
        function: &str,
        given: &[Json],
        count: usize,
        keep: impl Fn(&Side, &[Datum], &Observed, &mut u64) -> Run<T>,
    ) -> Result<Vec<T>, Judgement> {
        let program = Program::new(self.source);
        let entry = Entry::of_source(&functions_of(self.source), function).map_err(not_compared)?;
        let (source, mut arguments) = (Side::new(&program, entry), self.arguments());
        let inputs = &source.entry.inputs;
        let attempt = |vector: &[Datum], spent: &mut u64| {
            let expected = self.run_source(&source, vector, spent)?;
            keep(&source, vector, &expected, spent)
        };
        let mut kept =
            Vec::from_iter(fitting(given, inputs).iter().filter_map(|one| attempt(one, &mut 0).ok()));
        let (wanted, mut spent, mut obstacle) = (kept.len() + count, 0, None);
        // Few vectors are asked for, so those that tell positions apart come first.
        let mut numbers = Vec::from_iter(0..if inputs.is_empty() { 1 } else { self.effort.draws });
        numbers.sort_by_key(|number| Arguments::is_uniform(*number));
        for number in numbers {
            if kept.len() == wanted || spent > 3 * self.effort.budget {
                break;
            }
            let outcome = attempt(&arguments.vector(number, inputs).map_err(not_compared)?, &mut spent);
            arguments.note(number, outcome.as_ref().err());
            match outcome {
                Ok(one) => kept.push(one),
                Err(stop) => obstacle = obstacle.or(Some(stop)),
            }
        }
        match obstacle {
            _ if !kept.is_empty() => Ok(kept),
            stop => Err(not_compared(stop.unwrap_or(Stop::Limit("no arguments were drawn".into())))),
        }
    }
}
