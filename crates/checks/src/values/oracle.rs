//! The value oracle: the output must refine the source on every argument vector where the source is defined.

use super::arguments::Arguments;
use super::buffers::alias;
use super::convert::unrelated;
use super::effort::Effort;
use super::entry::{Entry, Functions, functions_of, is_helper};
use super::given::fitting;
use super::polynomial::is_polynomial;
use super::refine::Pair;
use super::side::Side;
use super::source::{COMPUTED_ON_POISON, ValueOracle, not_compared};
use super::unchanged::is_unchanged;
use heir_fuzz_finding::{Judgement, Symptom};
use heir_fuzz_interp::{Datum, Layout, Program, Run, Stop};
use heir_fuzz_ir::{Module, Op, Type};
use serde_json::Value as Json;

/// One vector in this many is tried again with its memrefs of one type in one buffer.
const ALIAS_PERIOD: usize = 4;

impl ValueOracle<'_> {
    /// `forms` is the program at the point where polynomial arguments and results took their final form.
    pub fn judge(&self, output: &Module, forms: Option<&Module>) -> Judgement {
        self.judge_with(output, forms, &[])
    }

    /// Like [`judge`](Self::judge), and each function is first tried on those of the `given` vectors that fit it.
    pub fn judge_with(&self, output: &Module, forms: Option<&Module>, given: &[Json]) -> Judgement {
        if let Some(pass) = &self.contract.unjudged {
            return Judgement::Unchecked(format!("the output of {pass} has no cleartext meaning"));
        }
        if !self.source.reuses_names() {
            return self.judge_module(output, forms, given);
        }
        let (outputs, forms) = (output.split_scopes(), forms.map(Module::split_scopes).unwrap_or_default());
        let judge_scope = |(path, source): &(String, Module)| {
            let oracle = ValueOracle { source, ..*self };
            let [output, forms] =
                [&outputs, &forms].map(|scopes| scopes.iter().find(|scope| scope.0 == *path));
            (!oracle.judged_functions().is_empty()).then(|| match output {
                Some((_, output)) => oracle.judge_module(output, forms.map(|scope| &scope.1), given),
                None => Judgement::Unchecked(format!("the output has no module {path}")),
            })
        };
        worst(self.source.split_scopes().iter().filter_map(judge_scope))
    }

    /// Less than the whole effort, where more could show nothing.
    fn effort_on(&self, output: &Module) -> Effort {
        let effort = self.effort;
        if is_unchanged(self.source, output) {
            // One call tells whether the program is defined at all.
            Effort { vectors: 1, ..effort }
        } else if effort.early_stop_steps() < effort.budget
            && is_polynomial(self.source)
            && is_polynomial(output)
        {
            // Unequal polynomials differ on nearly all arguments, so there is no boundary to search for.
            Effort { thrift: 0, ..effort }
        } else {
            effort
        }
    }

    fn judge_module(&self, output: &Module, forms: Option<&Module>, given: &[Json]) -> Judgement {
        let (placed_source, placed_output) = (Layout::enforce(self.source), Layout::enforce(output));
        let (before, after) = (Program::new(&placed_source), Program::new(&placed_output));
        let (sources, targets, staged) =
            (functions_of(self.source), functions_of(output), forms.map(functions_of));
        let mut arguments = self.arguments();
        // Many passes take floats to be finite without a word. One that says so in a flag is held to it.
        arguments.draws_non_finite =
            after.assumes_finite_floats() && self.contract.domain.max_float.is_none();
        let effort = self.effort_on(output);
        let is_packed = has_helpers(&targets);
        let mut judge = |function: &Op| {
            let name = function.symbol().unwrap_or_default();
            let source = Entry::of_source(&sources, name)?;
            let target = Entry::compiled(&targets, &source)?;
            let is_packed = is_packed || target.is_packed();
            let mut pair = Pair {
                oracle: self,
                source: Side::new(&before, source),
                target: Side::new(&after, target),
                forms: staged.as_ref().and_then(|functions| functions.get(name)?.signature()),
                is_packed,
                promised_steps: arguments.promised_steps,
            };
            let may_alias = may_alias(function) && pair.keeps_buffers();
            match judge_function(&pair, given, &mut arguments, effort, may_alias) {
                // Programs add to `tensor.empty` as if it held zeros. They have no right to, so only agreement counts.
                Err(Stop::Undefined { op, why }) if why == COMPUTED_ON_POISON => {
                    (pair.source.is_zeroed, pair.target.is_zeroed) = (true, true);
                    match judge_function(&pair, given, &mut arguments, effort, may_alias) {
                        Ok(Judgement::Ok) => Ok(Judgement::Ok),
                        _ => Err(Stop::Undefined { op, why }),
                    }
                }
                judged => judged,
            }
        };
        let judgements =
            self.judged_functions().into_iter().map(|function| judge(function).unwrap_or_else(not_compared));
        worst(judgements)
    }
}

fn judge_function(
    pair: &Pair,
    given: &[Json],
    arguments: &mut Arguments,
    effort: Effort,
    may_alias: bool,
) -> Run<Judgement> {
    let (source, target) = (&pair.source.entry, &pair.target.entry);
    if scatters(&source.inputs, &target.inputs) || scatters(&source.results, &target.results) {
        return unrelated();
    }
    arguments.restart();
    let mut tally = Tally::default();
    for vector in fitting(given, &source.inputs) {
        tally.compare(pair, &vector);
    }
    // What the user asks for is on top of the effort.
    let given = tally.compared;
    tally.spent = 0;
    for number in 0.. {
        let mut vector = arguments.vector(number, &source.inputs)?;
        arguments.note(number, tally.compare(pair, &vector).as_ref());
        if may_alias && number % ALIAS_PERIOD == 0 && alias(&mut vector, &source.inputs) {
            tally.compare(pair, &vector);
        }
        if source.inputs.is_empty() || effort.is_met(number + 1, tally.compared - given, tally.spent) {
            break;
        }
    }
    tally.judgement()
}

/// Whether a caller may pass one buffer twice. A program may promise otherwise.
fn may_alias(function: &Op) -> bool {
    let inputs = function.signature().unwrap_or_default().0;
    inputs.iter().filter(|ty| ty.cleartext().is_memref()).count() > 1
        && (0..inputs.len()).all(|index| function.port_attr("arg_attrs", index, "llvm.noalias").is_none())
        && !function.any(&|op| op.attr("restrict").is_some())
}

fn has_helpers(functions: &Functions) -> bool {
    functions.values().any(|function| is_helper(functions, function))
}

/// Nothing says in which order the elements of a matrix stand, once each is an argument or result.
fn scatters(from: &[Type], to: &[Type]) -> bool {
    let is_matrix =
        |ty: &Type| ty.shape().is_some_and(|shape| shape.iter().filter(|size| **size != 1).count() > 1);
    from.len() != to.len() && from.iter().any(is_matrix)
}

/// What the vectors tried so far have shown.
#[derive(Default)]
struct Tally {
    compared: usize,
    spent: u64,
    /// Why a vector could not be compared.
    obstacle: Option<Stop>,
    /// What the interpreter lacked for some vector, so that a path through the program went unjudged.
    lack: Option<Stop>,
    symptoms: Vec<Symptom>,
}

impl Tally {
    /// Why the vector could not be compared, if it could not.
    fn compare(&mut self, pair: &Pair, vector: &[Datum]) -> Option<Stop> {
        let before = self.spent;
        let stop = match pair.compare(vector, &mut self.spent) {
            Ok(mismatch) => {
                self.compared += 1;
                mismatch.into_iter().for_each(|mismatch| add(&mut self.symptoms, Symptom::Wrong(mismatch)));
                return None;
            }
            Err(stop) => stop,
        };
        // To reach a limit on size takes few steps, but long, and most likely each vector does.
        if matches!(stop, Stop::Limit(_)) {
            self.spent = self.spent.max(before + pair.oracle.effort.budget / 2);
        }
        match stop {
            Stop::Undefined { .. } | Stop::OutOfDomain(_) if self.obstacle.is_some() => {}
            Stop::Unsupported(_) => self.lack = Some(stop.clone()),
            _ => self.obstacle = Some(stop.clone()),
        }
        Some(stop)
    }

    fn judgement(mut self) -> Run<Judgement> {
        self.symptoms.sort_by_key(|symptom| {
            if let Symptom::Wrong(mismatch) = symptom { Some(mismatch.class) } else { None }
        });
        match self.obstacle {
            _ if !self.symptoms.is_empty() => Ok(Judgement::Found(self.symptoms)),
            Some(stop) if self.compared == 0 => Err(self.lack.unwrap_or(stop)),
            _ => self.lack.map_or(Ok(Judgement::Ok), Err),
        }
    }
}

fn worst(judgements: impl Iterator<Item = Judgement>) -> Judgement {
    let worst = judgements.reduce(|first, second| match (first, second) {
        (Judgement::Found(mut first), Judgement::Found(second)) => {
            second.into_iter().for_each(|symptom| add(&mut first, symptom));
            Judgement::Found(first)
        }
        (first, second) => std::cmp::min_by_key(first, second, Judgement::verdict),
    });
    worst.unwrap_or_else(|| Judgement::Unchecked("no public function has a result to observe".into()))
}

/// Keeps the first symptom of each class.
fn add(symptoms: &mut Vec<Symptom>, symptom: Symptom) {
    if symptoms.iter().all(|known| known.key() != symptom.key()) {
        symptoms.push(symptom);
    }
}
