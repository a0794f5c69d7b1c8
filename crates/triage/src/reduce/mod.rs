//! Shrinks a case on the IR. Each round makes one-step variants, and takes the smallest that keeps the bug.

mod cause;
mod goal;
mod literals;
mod ports;
mod regions;
mod structure;
mod types;
mod variant;

pub(crate) use goal::is_spared;

use goal::{Goal, HANG_PATIENCE};
use heir_fuzz_case::{Case, Pass};
use heir_fuzz_compiler::{BatchOptions, Error, Outcome};
use heir_fuzz_ir::Op;
use heir_fuzz_oracle::{Oracle, Subject, Symptom, Verdict};
use rustc_hash::FxHashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::mem::take;
use std::time::Duration;
use variant::{Edit, Round, Site, Trial, Variant};

/// What a whole pipeline and a hang that was not asked for count as, in trials.
const SLOW_TRIALS: usize = 8;
const HANG_TRIALS: usize = 150;
const SLOW_BATCH: usize = 4;
const FIRST_BATCH: usize = 12;
const LARGEST_BATCH: usize = 48;

/// What a reduction may change.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    Everything,
    /// Only pass options and whole functions. For IR whose attributes an earlier analysis wrote, and which
    /// any other edit would leave inconsistent.
    Outline,
}

pub struct Reducer<'a> {
    pub oracle: &'a Oracle,
    /// A compiler that must go on not showing a bug.
    pub rival: Option<&'a Oracle>,
    pub scope: Scope,
    /// The most work to do, counted in compilations of a single pass. Unlike time, that is the same in every run.
    pub max_trials: usize,
    pub max_time: Duration,
    /// Told of each smaller case.
    pub on_progress: &'a dyn Fn(&Case),
}

/// Says whether a smaller case surely has the crash. With one, a batch need only show some crash.
pub(crate) type Proof<'a> = &'a dyn Fn(&Subject) -> Result<bool, Error>;

/// What one reduction has tried.
#[derive(Default)]
struct Tried {
    cases: FxHashSet<u64>,
    /// Edits that lost the bug. They mostly would again, so they wait until no other edit is left.
    failed: FxHashSet<Edit>,
    /// Edits that kept the bug too, in the batch that gave the best case.
    promising: Vec<Edit>,
    /// Sites where all edits lost the bug.
    spent: FxHashSet<Site>,
    trials: usize,
    failures_in_a_row: usize,
}

fn fingerprint(trial: &Trial) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(&trial.subject.case)
}

impl Reducer<'_> {
    /// The smallest case found that shows the symptom. If the compiler is halted, the last one reported stands.
    pub fn reduce(&self, subject: &Subject, symptom: &Symptom) -> Result<Subject, Error> {
        self.reduce_with(subject, symptom, None)
    }

    pub(crate) fn reduce_with(
        &self,
        subject: &Subject,
        symptom: &Symptom,
        proof: Option<Proof>,
    ) -> Result<Subject, Error> {
        let Ok(module) = &subject.module else { return Ok(subject.clone()) };
        let mut best = Variant::new(module.clone(), subject.case.pipeline.clone(), Edit::default()).printed();
        let Some(goal) = self.goal(&best.subject, symptom, proof)? else { return Ok(subject.clone()) };
        let (mut tried, mut fruitless, mut has_skipped) = (Tried::default(), 0, false);
        for number in (0..).take_while(|_| goal.started.elapsed() < self.max_time) {
            let (Ok(module), pipeline) = (&best.subject.module, &best.subject.case.pipeline) else { break };
            let (stride, mut visited) = (variant::stride(module), FxHashSet::default());
            let round = Round { number, stride };
            if fruitless == stride && has_skipped {
                (tried.failed, tried.spent, fruitless, has_skipped) = Default::default();
            }
            let variants = if fruitless == stride {
                self.folded(&best.subject)?.into_iter().collect()
            } else {
                let is_spent = |site| tried.spent.contains(&site);
                let mut all = variant::variants(module, pipeline, self.scope, round, is_spent, &mut visited);
                all.retain(|variant| !tried.failed.contains(&variant.edit));
                all
            };
            let untried =
                variants.iter().filter(|variant| variant.cost <= best.cost).map(|variant| variant.edit);
            let untried: Vec<Edit> = untried.collect();
            let found = self.first_failing(variants, &best, &goal, &mut tried)?;
            untried
                .iter()
                .filter(|edit| !tried.failed.contains(edit))
                .for_each(|edit| _ = visited.remove(&edit.0));
            tried.spent.extend(visited);
            match found {
                Some(smaller) => {
                    let chain = variant::chained(&smaller, &take(&mut tried.promising), self.scope, round);
                    let smallest = self.first_failing(chain, &smaller, &goal, &mut tried)?;
                    (best, fruitless, has_skipped) = (smallest.unwrap_or(smaller), 0, true);
                    (self.on_progress)(&best.subject.case);
                }
                None if fruitless < stride && self.may_go_on(&goal, &tried) => fruitless += 1,
                None => break,
            }
        }
        Ok(best.subject)
    }

    /// The last resort: the program as the compiler's own folders leave it.
    fn folded(&self, subject: &Subject) -> Result<Option<Variant>, Error> {
        let has_constants = subject
            .module
            .as_ref()
            .is_ok_and(|module| module.op_count() > 1 && module.root.any(&Op::is_constant));
        if self.scope == Scope::Outline || !has_constants {
            return Ok(None);
        }
        let pipeline = &subject.case.pipeline;
        let case = Case {
            pipeline: pipeline.with_passes([Pass::new("canonicalize", "")]),
            program: subject.case.program.clone(),
        };
        let options = BatchOptions { patience: HANG_PATIENCE, ..BatchOptions::default() };
        let Outcome::Compiled(text) = self.oracle.compiler.compile_single(&case, options)?.outcome else {
            return Ok(None);
        };
        Ok(heir_fuzz_ir::parse(&text)
            .ok()
            .map(|module| Variant::new(module, pipeline.clone(), Edit::default())))
    }

    fn may_go_on(&self, goal: &Goal, tried: &Tried) -> bool {
        tried.trials < self.max_trials && goal.started.elapsed() < self.max_time
    }

    /// Tries the variants from the smallest up, in batches.
    fn first_failing(
        &self,
        mut variants: Vec<Variant>,
        best: &Trial,
        goal: &Goal,
        tried: &mut Tried,
    ) -> Result<Option<Trial>, Error> {
        let stop_at_death = matches!(goal.verdict, Verdict::Crash | Verdict::Hang);
        let options = BatchOptions { patience: goal.patience, stop_at_death, ..BatchOptions::default() };
        let compiler = &self.oracle.compiler;
        let passes = &best.subject.case.pipeline.passes;
        let is_pipeline = passes.iter().any(|pass| compiler.is_pipeline(pass));
        // Start-up outweighs most passes, but not these.
        let is_slow = is_pipeline || passes.iter().any(|pass| heir_fuzz_passes::is_slow(&pass.name));
        let mut size = match tried.failures_in_a_row {
            _ if is_slow => SLOW_BATCH,
            // What stands behind a death costs nothing, and otherwise a batch runs on past its first success.
            _ if stop_at_death => LARGEST_BATCH / 2,
            failures => failures.clamp(FIRST_BATCH, LARGEST_BATCH),
        };
        tried.promising.clear();
        variants.retain(|variant| variant.cost <= best.cost);
        variants.sort_by_key(|variant| std::cmp::Reverse(variant.cost));
        let mut ready = Vec::new();
        while self.may_go_on(goal, tried) {
            while let Some(cost) = variants.last().map(|variant| variant.cost).filter(|_| ready.len() < size)
            {
                let ties = variants.drain(variants.partition_point(|variant| variant.cost > cost)..);
                ready.extend(tried.worth_trying(ties.map(Variant::printed).collect(), best));
            }
            let cases: Vec<Case> = ready.iter().take(size).map(|trial| trial.subject.case.clone()).collect();
            if cases.is_empty() {
                break;
            }
            let results = compiler.compile_batch(&cases, options)?;
            let mut found = None;
            for (trial, compiled) in ready.drain(..results.len()).zip(results) {
                tried.trials += match compiled.outcome {
                    Outcome::Exhausted(_) if goal.verdict != Verdict::Hang => HANG_TRIALS,
                    _ if is_pipeline => SLOW_TRIALS,
                    _ => 1,
                };
                let shows = self.shows(&trial.subject, &compiled.outcome, goal)?;
                if shows && found.is_some() {
                    tried.promising.push(trial.edit);
                    continue;
                }
                tried.cases.insert(fingerprint(&trial));
                if !(shows && self.is_sound(&trial.subject, goal)?) {
                    tried.failures_in_a_row += 1;
                    tried.failed.insert(trial.edit);
                    continue;
                }
                found = Some(trial);
                // How many results follow a death depends on the number of lanes, and the outcome must not.
                if stop_at_death {
                    break;
                }
            }
            if found.is_some() {
                tried.failures_in_a_row = 0;
                return Ok(found);
            }
            size = if is_slow { size } else { (2 * size).min(LARGEST_BATCH) };
        }
        Ok(None)
    }
}

impl Tried {
    /// The distinct trials that are smaller than the best case and new, smallest first.
    fn worth_trying(&mut self, mut trials: Vec<Trial>, best: &Trial) -> Vec<Trial> {
        trials.sort_by(|a, b| a.rank().cmp(&b.rank()));
        let mut seen = FxHashSet::default();
        trials.retain(|trial| {
            let case = fingerprint(trial);
            let is_worth = trial.rank() < best.rank() && !self.cases.contains(&case) && seen.insert(case);
            self.failed.extend((!is_worth).then_some(trial.edit));
            is_worth
        });
        trials
    }
}
