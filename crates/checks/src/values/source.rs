//! What the source computes, which is the standard for all that a compiler makes of it.

use super::arguments::Arguments;
use super::effort::Effort;
use super::entry::{Entry, functions_of, is_helper};
use super::side::{Observed, Side, leaves};
use heir_fuzz_finding::Judgement;
use heir_fuzz_interp::{Datum, Domain, Jitter, Machine, Program, Role, Rules, Run, Stop};
use heir_fuzz_ir::{Int, Module, Op};
use heir_fuzz_passes::Contract;

pub(super) const COMPUTED_ON_POISON: &str = "every result is poison, or computed from unspecified values";
/// Twice as many where functions are approximated, as those errors come near their bound.
const RANDOM_RUNS: u64 = 8;
/// A float may be this many times further off than the furthest jittered run.
const JITTER_MARGIN: f64 = 4.0;

pub struct ValueOracle<'a> {
    pub source: &'a Module,
    pub contract: &'a Contract,
    pub effort: Effort,
    pub intt_takes_inverse_root: bool,
}

/// What a run of the source may do otherwise than the plain run.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Leeway {
    /// Round and approximate otherwise, and take the other of two ways that are both right.
    Results,
    /// That, and see each float operand a few rounding errors off.
    Operands,
    /// As for `Results`, with noise of this size on each float result.
    Noise(f64),
}

pub(super) fn undefined<T>(why: &str) -> Run<T> {
    Err(Stop::Undefined { op: "func.return".into(), why: why.into() })
}

/// The judgement when no vector could be compared, for this reason.
pub(super) fn not_compared(stop: Stop) -> Judgement {
    match stop {
        Stop::Undefined { .. } | Stop::OutOfDomain(_) => Judgement::Undefined(stop.to_string()),
        _ => Judgement::Unchecked(stop.to_string()),
    }
}

impl<'a> ValueOracle<'a> {
    /// The public functions of the source that have something to observe.
    pub fn judged_functions(&self) -> Vec<&'a Op> {
        let (mut functions, by_name) = (self.source.functions(), functions_of(self.source));
        functions.retain(|function| {
            function.is_public() && function.block(0).is_some() && !is_helper(&by_name, function)
        });
        functions.retain(|function| {
            function.signature().is_some_and(|(inputs, results)| {
                !results.is_empty() || inputs.iter().any(|ty| ty.cleartext().is_memref())
            })
        });
        functions
    }

    pub(super) fn arguments(&self) -> Arguments {
        Arguments::new(self.source, self.contract.domain.approximates)
    }

    /// Whether some function has no arguments on which it is defined.
    pub fn is_undefined(&self) -> bool {
        let (program, functions) = (Program::new(self.source), functions_of(self.source));
        let mut arguments = self.arguments();
        self.judged_functions()
            .into_iter()
            .filter_map(|function| Entry::of_source(&functions, function.symbol()?).ok())
            .any(|entry| {
                let source = Side::new(&program, entry);
                let mut run = |number| {
                    arguments
                        .vector(number, &source.entry.inputs)
                        .and_then(|vector| self.run_source(&source, &vector, &mut 0))
                };
                (0..self.effort.draws).all(|number| matches!(run(number), Err(Stop::Undefined { .. })))
            })
    }

    pub(super) fn source_rules(&self, jitter: Option<Jitter>) -> Rules {
        let (fuel, domain) = (self.effort.fuel, self.contract.domain.clone());
        Rules { role: Role::Source, domain, jitter, ..self.output_rules(fuel) }
    }

    pub(super) fn output_rules(&self, fuel: u64) -> Rules {
        let intt_takes_inverse_root = self.intt_takes_inverse_root;
        Rules { role: Role::Output, fuel, domain: Domain::default(), jitter: None, intt_takes_inverse_root }
    }

    /// Fails where the run shows nothing that an output could be held to.
    pub(super) fn run_source(&self, source: &Side, vector: &[Datum], spent: &mut u64) -> Run<Observed> {
        Self::run_on(&mut Machine::new(source.program, self.source_rules(None)), source, vector, spent)
    }

    fn run_on(machine: &mut Machine, source: &Side, vector: &[Datum], spent: &mut u64) -> Run<Observed> {
        let observed = source.observe(machine, Datum::detached_together(vector), &source.buffers(), spent)?;
        let (mut has_poison, mut has_value, mut is_unreduced) = (false, false, false);
        for (value, ty) in &observed.values {
            value.each_leaf(ty, &mut |leaf, ty| match (leaf, ty.modulus()) {
                (Datum::Poison(_), _) => has_poison = true,
                (Datum::Int(value), Some(q)) if *value < Int::ZERO || value >= q => {
                    (has_value, is_unreduced) = (true, true)
                }
                _ => has_value = true,
            });
        }
        if has_poison && !has_value {
            return undefined(if observed.computed_on_poison {
                COMPUTED_ON_POISON
            } else {
                "every result is poison"
            });
        }
        if is_unreduced { undefined("a result is not canonical") } else { Ok(observed) }
    }

    /// How far each scalar moves when the source takes this leeway; without bound where an integer changes. The
    /// search ends early once the slack `is_enough`.
    pub(super) fn slack(
        &self,
        (source, vector): (&Side, &[Datum]),
        expected: &Observed,
        leeway: Leeway,
        spent: &mut u64,
        is_enough: impl Fn(&[f64]) -> bool,
    ) -> Run<Vec<f64>> {
        let steady = leaves(&expected.values);
        let mut slack = vec![0.0f64; steady.len()];
        let runs = if self.contract.domain.approximates { 2 * RANDOM_RUNS } else { RANDOM_RUNS };
        let random = (0..runs).map(|seed| Jitter(seed.wrapping_mul(0x9E37_79B9_7F4A_7C15)));
        let jitters = random.chain([Jitter::UP, Jitter::DOWN]).filter(|_| expected.had_choice);
        // A square grows faster than its operand, so the margin is also taken where an approximation is made.
        let magnified = jitters.clone().filter(|_| self.contract.domain.approximates);
        let trials = jitters.map(|jitter| (jitter, false)).chain(magnified.map(|jitter| (jitter, true)));
        for (jitter, is_magnified) in trials {
            let mut machine = Machine::new(source.program, self.source_rules(Some(jitter)));
            match leeway {
                Leeway::Results => {}
                Leeway::Operands => machine.blur_operands(),
                Leeway::Noise(size) => machine.add_noise(size),
            }
            let (at_op, at_result) = if is_magnified { (JITTER_MARGIN, 1.0) } else { (1.0, JITTER_MARGIN) };
            machine.magnify_approximations(at_op);
            let moved = match Self::run_on(&mut machine, source, vector, spent) {
                Err(_) if is_magnified => continue,
                moved => leaves(&moved?.values),
            };
            for (slack, (steady, moved)) in slack.iter_mut().zip(steady.iter().zip(&moved)) {
                *slack = slack.max(at_result * distance(&steady.0, &moved.0));
            }
            if is_enough(&slack) {
                break;
            }
        }
        Ok(slack)
    }
}

fn distance(steady: &Datum, moved: &Datum) -> f64 {
    match (steady, moved) {
        (Datum::Float(a), Datum::Float(b)) if a == b || (a.is_nan() && b.is_nan()) => 0.0,
        (Datum::Float(a), Datum::Float(b)) if !a.is_nan() && !b.is_nan() => (a - b).abs(),
        (Datum::Int(a), Datum::Int(b)) if a == b => 0.0,
        _ => f64::INFINITY,
    }
}
