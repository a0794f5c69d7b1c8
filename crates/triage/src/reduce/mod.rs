//! Shrinks a case on the IR. Each round makes every one-step variant, and takes the smallest that keeps the bug.

mod literals;
mod ports;
mod regions;
mod structure;
mod types;

use crate::shape::oddities;
use heir_fuzz_case::{Case, Pass, Pipeline};
use heir_fuzz_compiler::{BatchOptions, Error, Outcome};
use heir_fuzz_ir::{Module, Op};
use heir_fuzz_oracle::{Effort, Judgement, Oracle, Subject, Symptom, Verdict};
use heir_fuzz_passes::{Contract, Need, unmet_needs};
use rustc_hash::FxHashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::time::{Duration, Instant};

/// A round makes variants with about this many ops in all; in a larger program it visits every few ops.
const OPS_PER_ROUND: usize = 6000;
/// What a whole pipeline and a hang that was not asked for count as, in trials.
const SLOW_TRIALS: usize = 8;
const HANG_TRIALS: usize = 150;
const HANG_PATIENCE: Duration = Duration::from_millis(250);
const FIRST_BATCH: usize = 6;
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

/// What a smaller case must keep.
struct Goal {
    key: String,
    verdict: Verdict,
    effort: Effort,
    patience: Duration,
    unmet: Vec<Need>,
    is_defined: bool,
    started: Instant,
}

#[derive(Clone)]
struct Variant {
    subject: Subject,
    cost: usize,
}

impl Variant {
    fn new(mut module: Module, pipeline: Pipeline) -> Self {
        module.refresh_signatures();
        let options: usize = pipeline.passes.iter().map(|pass| pass.options.len()).sum();
        let mut cost = 30 * pipeline.passes.len() + 2 * options + 8 * oddities(&module).len();
        module.root.walk(&mut |op| {
            let ports = op.blocks().map(|block| block.args.len()).sum::<usize>() + op.operands.len();
            // A sum is the plainest op, so others give way to it.
            let is_sum = op.mnemonic().starts_with("add");
            cost += ports
                + if op.is_constant() {
                    3
                } else if is_sum {
                    10
                } else {
                    14
                };
        });
        Self { subject: Subject::new(module, pipeline), cost }
    }

    /// Ties go to the shorter and then the earlier text, which leads different cases to the same end.
    fn rank(&self) -> (usize, usize, &str) {
        (self.cost, self.subject.case.program.len(), &self.subject.case.program)
    }
}

fn pipelines(pipeline: &Pipeline) -> Vec<Pipeline> {
    let mut all = Vec::new();
    for (index, pass) in pipeline.passes.iter().enumerate() {
        let mut edit = |change: &dyn Fn(&mut Pipeline)| {
            all.push(pipeline.clone());
            change(all.last_mut().expect("just pushed"));
        };
        edit(&|copy| drop(copy.passes.remove(index)));
        edit(&|copy| copy.passes.truncate(index + 1));
        // Without its slot count a pass works on a thousand slots, which is slower and no clearer.
        edit(&|copy| copy.passes[index].options.retain(|option| option.contains("slot")));
        for option in (0..pass.options.len()).filter(|option| !pass.options[*option].contains("slot")) {
            edit(&|copy| drop(copy.passes[index].options.remove(option)));
        }
    }
    all
}

impl Reducer<'_> {
    /// The smallest case found that shows the symptom. If the compiler is halted, the last one reported stands.
    pub fn reduce(&self, subject: &Subject, symptom: &Symptom) -> Result<Subject, Error> {
        let Ok(module) = &subject.module else { return Ok(subject.clone()) };
        let mut best = Variant::new(module.clone(), subject.case.pipeline.clone());
        let Some(goal) = self.goal(&best.subject, symptom)? else { return Ok(subject.clone()) };
        let (mut tried, mut trials, mut fruitless) = (FxHashSet::default(), 0, 0);
        let fingerprint = |variant: &Variant| {
            BuildHasherDefault::<DefaultHasher>::default().hash_one(&variant.subject.case)
        };
        for round in 0.. {
            let (mut variants, stride) = self.variants(&best.subject, round);
            if fruitless == stride {
                variants = self.folded(&best.subject)?.into_iter().collect();
            }
            variants.retain(|variant| variant.rank() < best.rank() && !tried.contains(&fingerprint(variant)));
            variants.sort_by(|a, b| a.rank().cmp(&b.rank()));
            variants.dedup_by(|a, b| a.subject.case == b.subject.case);

            let found = self.first_failing(&variants, &goal, &mut trials)?;
            tried.extend(variants[..found.map_or(variants.len(), |index| index + 1)].iter().map(fingerprint));
            match found {
                Some(index) => (best, fruitless) = (variants.swap_remove(index), 0),
                None if fruitless < stride && self.may_go_on(&goal, trials) => fruitless += 1,
                None => break,
            }
            if fruitless == 0 {
                (self.on_progress)(&best.subject.case);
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
        Ok(heir_fuzz_ir::parse(&text).ok().map(|module| Variant::new(module, pipeline.clone())))
    }

    fn may_go_on(&self, goal: &Goal, trials: usize) -> bool {
        trials < self.max_trials && goal.started.elapsed() < self.max_time
    }

    /// `None` if the case, as the reducer prints it, does not show the symptom.
    fn goal(&self, subject: &Subject, symptom: &Symptom) -> Result<Option<Goal>, Error> {
        let (verdict, started) = (symptom.verdict(), Instant::now());
        let mut goal = Goal {
            key: symptom.key(),
            verdict,
            effort: if verdict == Verdict::WrongResult { Effort::STEADY } else { Effort::NONE },
            patience: if verdict == Verdict::Hang { HANG_PATIENCE } else { self.oracle.compiler.limits.cpu },
            unmet: subject
                .module
                .as_ref()
                .map_or(Vec::new(), |module| unmet_needs(&subject.case.pipeline, module)),
            is_defined: self.is_defined(subject),
            started,
        };
        let options = BatchOptions { patience: goal.patience, ..BatchOptions::default() };
        let outcome = self.oracle.compiler.compile_single(&subject.case, options)?.outcome;
        // A variant that takes much longer than its parent has another bug.
        goal.patience = goal.patience.min(Duration::from_millis(300) + 4 * started.elapsed());
        if verdict == Verdict::WrongResult && !self.shows(subject, &outcome, &goal)? {
            goal.effort = Effort::THOROUGH;
        }
        Ok(self.shows(subject, &outcome, &goal)?.then_some(goal))
    }

    /// The variants of this round, and the number of rounds that it takes to visit every op.
    fn variants(&self, subject: &Subject, round: usize) -> (Vec<Variant>, usize) {
        let (Ok(module), pipeline) = (&subject.module, &subject.case.pipeline) else {
            return (Vec::new(), 1);
        };
        let count = module.ops().len();
        let stride = (count * count).div_ceil(OPS_PER_ROUND).clamp(1, count.max(1));
        let mut modules = structure::without_functions(module);
        if self.scope == Scope::Everything {
            let fixed = module.fixed_bodies();
            for position in (round % stride..count).step_by(stride).filter(|position| !fixed[*position]) {
                modules.extend(structure::variants(module, position));
                modules.extend(regions::variants(module, position));
                modules.extend(literals::variants(module, position));
            }
            modules.extend(ports::variants(module));
            modules.extend(types::variants(module));
            modules.push(module.clone());
            modules.iter_mut().for_each(Module::remove_dead_ops);
        }
        let programs = modules.into_iter().map(|module| Variant::new(module, pipeline.clone()));
        let passes = pipelines(pipeline).into_iter().map(|pipeline| Variant::new(module.clone(), pipeline));
        (programs.chain(passes).collect(), stride)
    }

    fn first_failing(
        &self,
        variants: &[Variant],
        goal: &Goal,
        trials: &mut usize,
    ) -> Result<Option<usize>, Error> {
        let stop_at_death = matches!(goal.verdict, Verdict::Crash | Verdict::Hang);
        let options = BatchOptions { patience: goal.patience, stop_at_death, ..BatchOptions::default() };
        let is_named_pipeline = |case: &Case| {
            case.pipeline.passes.iter().any(|pass| {
                self.oracle.compiler.passes().get(&pass.name).is_some_and(|info| info.is_pipeline)
            })
        };
        // Start-up outweighs a single pass, but not a whole pipeline.
        let is_slow = variants.last().is_some_and(|variant| is_named_pipeline(&variant.subject.case));
        let (mut next, mut size) = (0, if is_slow || stop_at_death { FIRST_BATCH } else { 3 * FIRST_BATCH });
        while next < variants.len() && self.may_go_on(goal, *trials) {
            let cases: Vec<Case> =
                variants[next..].iter().take(size).map(|variant| variant.subject.case.clone()).collect();
            for compiled in self.oracle.compiler.compile_batch(&cases, options)? {
                let subject = &variants[next].subject;
                *trials += match compiled.outcome {
                    Outcome::Exhausted(_) if goal.verdict != Verdict::Hang => HANG_TRIALS,
                    _ if is_slow => SLOW_TRIALS,
                    _ => 1,
                };
                if self.shows(subject, &compiled.outcome, goal)? && self.is_sound(subject, goal)? {
                    return Ok(Some(next));
                }
                next += 1;
            }
            size = if is_slow { size } else { (2 * size).min(LARGEST_BATCH) };
        }
        Ok(None)
    }

    fn shows(&self, subject: &Subject, outcome: &Outcome, goal: &Goal) -> Result<bool, Error> {
        Ok(match (goal.verdict, outcome) {
            (Verdict::Reparse, Outcome::Compiled(output)) => {
                let printed =
                    Case { pipeline: subject.case.pipeline.with_passes([]), program: output.clone() };
                self.oracle.reparse(&[printed])?.remove(0).is_some_and(|symptom| symptom.key() == goal.key)
            }
            (Verdict::WrongResult | Verdict::Leftover, Outcome::Compiled(_))
            | (Verdict::Verifier | Verdict::Leftover, Outcome::Failed(_))
            | (Verdict::Crash, Outcome::Crashed(_))
            | (Verdict::Hang, Outcome::Exhausted(_)) => {
                self.oracle.judge(subject, outcome, goal.effort)?.showing(&goal.key).is_some()
            }
            _ => false,
        })
    }

    /// Whether the case is still one that the compiler has to get right.
    fn is_sound(&self, subject: &Subject, goal: &Goal) -> Result<bool, Error> {
        let Ok(module) = &subject.module else { return Ok(false) };
        Ok(unmet_needs(&subject.case.pipeline, module).iter().all(|need| goal.unmet.contains(need))
            && (!goal.is_defined || goal.verdict == Verdict::WrongResult || self.is_defined(subject))
            && self.rival.map_or(Ok(true), |rival| is_spared(rival, subject))?)
    }

    fn is_defined(&self, subject: &Subject) -> bool {
        let contract = Contract::default();
        subject
            .module
            .as_ref()
            .is_ok_and(|module| !self.oracle.values(module, &contract, Effort::QUICK).is_undefined())
    }
}

/// Whether another compiler takes the case and shows no bug.
pub(crate) fn is_spared(rival: &Oracle, subject: &Subject) -> Result<bool, Error> {
    let Ok(pipeline) = rival.compiler.respell(&subject.case.pipeline) else { return Ok(false) };
    let subject = Subject {
        case: Case { pipeline, program: subject.case.program.clone() },
        module: subject.module.clone(),
    };
    Ok(!matches!(rival.check(&subject)?, Judgement::Found(_) | Judgement::Invalid(_)))
}
