//! The calls to make of one function, and their right results.

use super::entries::has_bare_layout;
use super::room::Room;
use crate::engines::interpret;
use heir_fuzz_backend::{Call, Entry, Port, Values};
use heir_fuzz_checks::{Answer, Evidence, Sample, ValueOracle};
use heir_fuzz_finding::{Class, Mismatch};
use heir_fuzz_interp::{Datum, Domain, json};
use heir_fuzz_ir::{Int, Module, Number, Op};
use heir_fuzz_ring::bits;
use std::collections::HashSet;

/// How far a float that is computed in the clear may be off, as a share of the largest in its run.
const ROUNDING: f64 = 1e-5;
/// This many calls are drawn for each that is made, as the interpreter is cheap beside a run.
const POOL: usize = 3;
/// IR must be this many times closer than a real run, which adds noise.
const MARGIN: f64 = 10.0;

/// Whether it is arithmetic that no scheme does by itself.
fn is_beyond_rings(op: &Op) -> bool {
    let is_basic =
        ["constant", "addi", "subi", "muli", "addf", "subf", "mulf", "negf"].contains(&op.mnemonic());
    op.dialect() == "arith" && !is_basic
}

pub(super) struct Trial {
    pub entry: Entry,
    /// Or the answer of a run that cannot be judged.
    pub samples: Result<Vec<Sample>, Answer>,
    /// The arguments of the samples.
    pub calls: Vec<Values>,
    tolerance: f64,
    /// Half the plaintext modulus, if the scheme has one.
    half: Option<Int>,
}

fn datum(number: &Number, port: &Port) -> Datum {
    match number {
        Number::Int(value) => bits::signed(value, port.ty.element().width().unwrap_or(64)).into(),
        Number::Float(value) => Datum::Float(*value),
    }
}

fn number(datum: &Datum) -> Option<Number> {
    match datum {
        Datum::Int(value) => Some(Number::Int(value.clone())),
        Datum::Float(value) => Some(Number::Float(*value)),
        _ => None,
    }
}

/// The first `count`, and each later one that gives some argument a sign that it has not had yet.
fn with_both_signs(pool: Vec<Sample>, count: usize) -> Vec<Sample> {
    let (mut seen, mut kept) = (HashSet::new(), Vec::new());
    for sample in pool {
        let mut is_new = false;
        for (index, numbers) in sample.arguments.iter().enumerate() {
            is_new |= seen.insert((index, numbers.iter().any(|number| number.to_f64() < 0.0)));
        }
        if is_new || kept.len() < count {
            kept.push(sample);
        }
    }
    kept
}

/// A driver shows only what is returned.
fn leaves_buffers_alone(sample: &Sample, entry: &Entry) -> bool {
    let before = sample.arguments.iter().zip(&entry.inputs).filter(|(_, port)| port.ty.is_memref());
    let after = sample.results.iter().skip(entry.results.len());
    before.zip(after).all(|((before, _), after)| before.iter().map(Some).eq(after.iter().map(Option::as_ref)))
}

/// Libraries disagree on the sign of the residue at half the plaintext modulus: Lattigo decodes 32768 as -32769.
fn is_other_sign(found: &Int, right: &Int, half: &Int, width: u32) -> bool {
    let low_bits = |value: &Int| bits::unsigned(value, width);
    bits::abs(right) == *half
        && low_bits(right) == low_bits(half)
        && low_bits(found) == low_bits(&(-half - Int::ONE))
}

impl Trial {
    /// With the arguments that the user gave, and about `count` drawn ones.
    pub fn new(evidence: &Evidence, entry: Entry, count: usize) -> Self {
        let room = Room::for_passes(evidence);
        let domain =
            evidence.contract.domain.clone().and(room.as_ref().map(Room::domain).unwrap_or_default());
        let tolerance = room.as_ref().map_or(ROUNDING, |room| room.tolerance);
        // CKKS has no modulus to wrap at, so there a wrap-around hides a value that may be out of range.
        let wider =
            Domain { approximates: false, no_wrap: domain.no_wrap && room.is_some(), ..domain.clone() };
        let mut trial = Self::within(&domain, evidence, entry, count, tolerance);
        if wider != domain && evidence.source.root.any(&is_beyond_rings) {
            let further = Self::within(&wider, evidence, trial.entry.clone(), count, tolerance / MARGIN);
            trial.adopt(further, evidence.output);
        }
        trial
    }

    fn within(domain: &Domain, evidence: &Evidence, entry: Entry, count: usize, tolerance: f64) -> Self {
        let mut contract = evidence.contract.clone();
        contract.domain = domain.clone();
        let oracle = ValueOracle { contract: &contract, ..evidence.value_oracle() };
        let samples = Self::samples(&oracle, evidence, &entry, count);
        let call = |sample: &Sample| {
            let ports = sample.arguments.iter().zip(&entry.inputs);
            ports.map(|(numbers, port)| numbers.iter().map(|number| datum(number, port)).collect()).collect()
        };
        let calls = samples.iter().flatten().map(call).collect();
        Self { entry, samples, calls, tolerance, half: domain.max_magnitude.clone() }
    }

    /// The domain of the passes holds for a whole program, though work in the clear needs none. So calls outside it
    /// count too, if the IR that the emitter gets is right on them.
    fn adopt(&mut self, mut further: Self, output: &Module) {
        let is_known =
            |sample: &Sample| self.samples.iter().flatten().any(|known| known.arguments == sample.arguments);
        let new =
            (0..further.calls.len()).filter(|index| further.sample(*index).is_some_and(|it| !is_known(it)));
        further = further.narrowed(&Vec::from_iter(new));
        let interpreted = interpret(output, &further.entry, &further.calls);
        for ((sample, arguments), call) in
            further.samples.iter().flatten().zip(&further.calls).zip(interpreted)
        {
            if matches!(call, Call::Returned { results, .. } if further.compare(sample, &results).is_none()) {
                match &mut self.samples {
                    Ok(samples) => samples.push(sample.clone()),
                    none => *none = Ok(vec![sample.clone()]),
                }
                self.calls.push(arguments.clone());
            }
        }
    }

    fn samples(
        oracle: &ValueOracle,
        evidence: &Evidence,
        entry: &Entry,
        count: usize,
    ) -> Result<Vec<Sample>, Answer> {
        let skip = |why: &str| Err(Answer::Skip(why.into()));
        if !entry.ports().all(Port::is_plain) {
            return skip("the source has no cleartext interface");
        }
        if let Some(pass) = &evidence.contract.unjudged {
            return skip(&format!("the output of {pass} has no cleartext meaning"));
        }
        if has_bare_layout(evidence.output, entry) {
            return skip("the function takes or gives packed values, and has no client helpers");
        }
        let noise = Room::for_passes(evidence).map_or(0.0, |room| room.noise);
        let mut pool = oracle.samples(&entry.name, evidence.arguments, POOL * count, noise)?;
        // Hardware gives 0 for 0 times anything, but a simulator gives `x` for 0 times `x`.
        if evidence.pipeline.emitter().is_some_and(|emitter| emitter.name == "emit-verilog") {
            pool.retain(|sample| !sample.masks_unspecified);
            if pool.is_empty() {
                return skip("the source computes on unspecified values, which a simulator takes for `x`");
            }
        }
        let samples = with_both_signs(pool, evidence.arguments.len() + count);
        match samples.iter().all(|sample| leaves_buffers_alone(sample, entry)) {
            true => Ok(samples),
            false => skip("the function writes to its arguments"),
        }
    }

    /// The entry for a job. Without calls it is given only where an engine may make up ciphertexts.
    pub fn callable(&self) -> Option<&Entry> {
        Some(&self.entry).filter(|entry| !self.calls.is_empty() || !entry.ports().all(Port::is_plain))
    }

    /// Whether results may differ from one run to the next.
    pub fn is_approximate(&self) -> bool {
        self.tolerance > ROUNDING
    }

    /// The same trial with only these calls.
    pub fn narrowed(&self, indices: &[usize]) -> Self {
        fn picked<T: Clone>(all: &[T], indices: &[usize]) -> Vec<T> {
            indices.iter().filter_map(|index| all.get(*index).cloned()).collect()
        }
        Self {
            entry: self.entry.clone(),
            samples: self.samples.as_ref().map(|samples| picked(samples, indices)).map_err(Answer::clone),
            calls: picked(&self.calls, indices),
            tolerance: self.tolerance,
            half: self.half.clone(),
        }
    }

    pub fn sample(&self, index: usize) -> Option<&Sample> {
        self.samples.as_ref().ok()?.get(index)
    }

    /// How `results` differ from what the source computes.
    pub fn compare(&self, sample: &Sample, results: &Values) -> Option<Mismatch> {
        let lacks_value = |(found, right): (&Vec<Datum>, &Vec<Option<Number>>)| {
            found.iter().zip(right).any(|(found, right)| number(found).is_none() && right.is_some())
        };
        if results.iter().zip(&sample.results).any(lacks_value) {
            return Some(sample.mismatch(Class::Poison, self.spell(results)));
        }
        let zero = || Number::Int(Int::ZERO);
        let numbers =
            |scalars: &Vec<Datum>| scalars.iter().map(|one| number(one).unwrap_or_else(zero)).collect();
        let unchanged = |buffer: &Vec<Option<Number>>| buffer.iter().flatten().cloned().collect();
        let buffers = sample.results.iter().skip(self.entry.results.len()).map(unchanged);
        let mut found: Vec<Vec<Number>> = results.iter().map(numbers).chain(buffers).collect();
        for ((found, right), ty) in found.iter_mut().zip(&sample.results).zip(&sample.result_types) {
            for pair in found.iter_mut().zip(right) {
                if let ((Number::Int(found), Some(Number::Int(right))), Some(half)) = (pair, &self.half)
                    && is_other_sign(found, right, half, ty.element().width().unwrap_or(64))
                {
                    found.clone_from(right);
                }
            }
        }
        sample.compare(&found, self.tolerance * (1.0 + sample.float_peak))
    }

    fn spell(&self, results: &Values) -> String {
        let spell = |(scalars, port): (&Vec<Datum>, &Port)| {
            json::write(&port.value(scalars).unwrap_or_default(), &port.ty)
        };
        let values = results.iter().zip(&self.entry.results).map(spell);
        serde_json::Value::from_iter(values).to_string().replace(',', ", ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_residue_at_half_the_modulus_may_have_either_sign() {
        let accepts =
            |found: i64, right: i64, width| is_other_sign(&found.into(), &right.into(), &32768.into(), width);
        assert!(accepts(-32769, 32768, 32) && accepts(32767, -32768, 16));
        assert!(!accepts(-32769, -32768, 32) && !accepts(-32768, 32768, 32) && !accepts(-1, 0, 8));
    }
}
