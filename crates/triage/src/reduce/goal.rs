//! The predicate for a bare symptom: what a smaller case must keep, and whether one does.

use super::search::{Predicate, Tested};
use heir_fuzz_case::{Case, Pass};
use heir_fuzz_compiler::{BatchOptions, Error, Outcome, last_error, patience_after};
use heir_fuzz_ir::{Module, Op};
use heir_fuzz_oracle::{Effort, Judgement, Oracle, Request, Subject, Symptom, Verdict};
use heir_fuzz_passes::{Contract, Need, unmet_needs};
use std::collections::BTreeSet;
use std::time::{Duration, Instant};

const HANG_PATIENCE: Duration = Duration::from_millis(250);
/// For a wrong result, the first of these that shows it. Variants that never end spend all the fuel.
const EFFORTS: [Effort; 3] =
    [Effort::STEADY, Effort { fuel: 5_000_000, ..Effort::THOROUGH }, Effort::THOROUGH];
/// What a whole pipeline and a hang that was not asked for count as, in trials.
pub(super) const SLOW_TRIALS: usize = 8;
pub(super) const HANG_TRIALS: usize = 150;
pub(super) const SLOW_BATCH: usize = 4;
pub(super) const FIRST_BATCH: usize = 12;
const LARGEST_BATCH: usize = 48;

/// Says whether a smaller case surely has the bug. With one, a batch need only show some crash.
pub(crate) type Proof<'a> = &'a dyn Fn(&Subject) -> Result<bool, Error>;

/// Each verdict has its own cheapest test, so this branches on them.
pub(super) struct Goal<'a> {
    oracle: &'a Oracle,
    baseline: Option<&'a Oracle>,
    proof: Option<Proof<'a>>,
    key: String,
    verdict: Verdict,
    pub effort: Effort,
    pub patience: Duration,
    unmet: Vec<Need>,
    is_defined: bool,
    /// The parser and the verifier can crash on invalid variants, and with the same stack.
    must_verify: bool,
    /// Where the parser crashes, nothing verifies a variant. So its ops must be typed as in the case.
    typed_ops: Option<BTreeSet<String>>,
}

impl<'a> Goal<'a> {
    /// `None` if the case does not show the symptom.
    pub fn new(
        oracle: &'a Oracle,
        baseline: Option<&'a Oracle>,
        subject: &Subject,
        symptom: &Symptom,
        proof: Option<Proof<'a>>,
    ) -> Result<Option<Self>, Error> {
        let (verdict, started) = (symptom.verdict(), Instant::now());
        let mut goal = Goal {
            oracle,
            baseline,
            proof,
            key: symptom.key(),
            verdict,
            effort: Effort::NONE,
            patience: if verdict == Verdict::Hang { HANG_PATIENCE } else { oracle.compiler.limits.cpu },
            unmet: unmet_in(subject),
            is_defined: is_defined(oracle, subject),
            must_verify: false,
            typed_ops: None,
        };
        let options = BatchOptions { patience: goal.patience, ..BatchOptions::default() };
        let outcome = oracle.compiler.compile_single(&subject.case, options)?.outcome;
        goal.must_verify = matches!(&outcome, Outcome::Crashed(crash) if crash.input_verified);
        if matches!(outcome, Outcome::Crashed(_)) && !goal.must_verify {
            goal.typed_ops = Some(typed_ops(subject));
        }
        goal.patience = goal.patience.min(patience_after(started.elapsed()));
        for effort in if verdict == Verdict::WrongResult { &EFFORTS[..] } else { &[Effort::NONE] } {
            goal.effort = *effort;
            if goal.shows(subject, &outcome)? {
                return Ok(Some(goal));
            }
        }
        Ok(None)
    }

    fn kills_compiler(&self) -> bool {
        matches!(self.verdict, Verdict::Crash | Verdict::Hang)
    }

    fn shows(&self, subject: &Subject, outcome: &Outcome) -> Result<bool, Error> {
        Ok(match (self.verdict, outcome) {
            (_, Outcome::Crashed(crash)) if self.must_verify && !crash.input_verified => false,
            (Verdict::Crash, Outcome::Crashed(_)) if self.proof.is_some() => true,
            (Verdict::Reparse, Outcome::Compiled(output)) => {
                let printed =
                    Case { pipeline: subject.case.pipeline.with_passes([]), program: output.clone() };
                self.oracle.reparse(&[printed])?.remove(0).is_some_and(|symptom| symptom.key() == self.key)
            }
            // Judging another message could take more compilations.
            (Verdict::Verifier, Outcome::Failed(log))
                if Symptom::Verifier(last_error(log).into()).key() != self.key =>
            {
                false
            }
            (Verdict::WrongResult | Verdict::Leftover, Outcome::Compiled(_))
            | (Verdict::Verifier | Verdict::Leftover, Outcome::Failed(_))
            | (Verdict::Crash, Outcome::Crashed(_))
            | (Verdict::Hang, Outcome::Exhausted(_)) => {
                self.oracle.judge(subject, outcome, self.effort)?.showing(&self.key).is_some()
            }
            _ => false,
        })
    }

    /// Whether the case is still one that the compiler has to get right.
    pub fn is_sound(&self, subject: &Subject) -> Result<bool, Error> {
        let request = Request::of_symptoms(Effort::THOROUGH);
        Ok(unmet_in(subject).iter().all(|need| self.unmet.contains(need))
            && self.typed_ops.as_ref().is_none_or(|known| typed_ops(subject).is_subset(known))
            && (!self.is_defined || self.verdict == Verdict::WrongResult || is_defined(self.oracle, subject))
            && passes_on_baseline(self.baseline, subject, &request)?
            && self.proof.map_or(Ok(true), |proof| proof(subject))?)
    }
}

impl Predicate for Goal<'_> {
    fn batch_size(&self, best: &Subject, losses: usize) -> usize {
        match losses {
            _ if is_slow(self.oracle, best) => SLOW_BATCH,
            // What stands behind a death costs nothing, and otherwise a batch runs on past its first success.
            _ if self.kills_compiler() => losses.clamp(LARGEST_BATCH / 2, LARGEST_BATCH),
            _ => (2 * losses).clamp(FIRST_BATCH, LARGEST_BATCH),
        }
    }

    fn test(&self, subjects: &[&Subject]) -> Result<Vec<Tested>, Error> {
        let (compiler, stop_at_death) = (&self.oracle.compiler, self.kills_compiler());
        let options = BatchOptions { patience: self.patience, stop_at_death, ..BatchOptions::default() };
        let cases = Vec::from_iter(subjects.iter().map(|subject| subject.case.clone()));
        let mut answers = Vec::new();
        for (subject, compiled) in subjects.iter().zip(compiler.compile_batch(&cases, options)?) {
            let trials = match compiled.outcome {
                Outcome::Exhausted(_) if self.verdict != Verdict::Hang => HANG_TRIALS,
                _ if subject.case.pipeline.passes.iter().any(|pass| compiler.is_pipeline(pass)) => {
                    SLOW_TRIALS
                }
                _ => 1,
            };
            let keeps_bug = self.shows(subject, &compiled.outcome)?;
            answers.push(Tested { keeps_bug, trials });
            // How many results follow a death depends on the number of lanes, and the outcome must not.
            if keeps_bug && stop_at_death {
                break;
            }
        }
        Ok(answers)
    }

    fn accepts(&self, subject: &Subject) -> Result<bool, Error> {
        self.is_sound(subject)
    }

    /// The program as the compiler's own folders leave it.
    fn last_resort(&self, best: &Subject) -> Result<Option<Module>, Error> {
        if !best
            .module
            .as_ref()
            .is_ok_and(|module| module.op_count() > 1 && module.root.any(&Op::is_constant))
        {
            return Ok(None);
        }
        let pipeline = best.case.pipeline.with_passes([Pass::new("canonicalize", "")]);
        let case = Case { pipeline, program: best.case.program.clone() };
        let options = BatchOptions { patience: HANG_PATIENCE, ..BatchOptions::default() };
        Ok(match self.oracle.compiler.compile_single(&case, options)?.outcome {
            Outcome::Compiled(text) => heir_fuzz_ir::parse(&text).ok(),
            _ => None,
        })
    }
}

/// Start-up outweighs most passes, but not these.
pub(crate) fn is_slow(oracle: &Oracle, subject: &Subject) -> bool {
    let is_slow = |pass: &Pass| oracle.compiler.is_pipeline(pass) || heir_fuzz_passes::is_slow(&pass.name);
    subject.case.pipeline.passes.iter().any(is_slow)
}

/// Each op by its name and the types of its values. Those of a terminator follow from the op around it.
fn typed_ops(subject: &Subject) -> BTreeSet<String> {
    let Ok(module) = &subject.module else { return BTreeSet::new() };
    let typed = |op: &Op| {
        let types = op.operands.iter().chain(&op.results).map(|value| module.ty(*value).text());
        format!("{} {}", op.name, Vec::from_iter(types).join(", "))
    };
    module.ops().into_iter().filter(|op| !op.is_terminator()).map(typed).collect()
}

pub(super) fn unmet_in(subject: &Subject) -> Vec<Need> {
    subject.module.as_ref().map_or(Vec::new(), |module| unmet_needs(&subject.case.pipeline, module))
}

pub(crate) fn is_defined(oracle: &Oracle, subject: &Subject) -> bool {
    let contract = Contract::default();
    subject
        .module
        .as_ref()
        .is_ok_and(|module| !oracle.values(module, &contract, Effort::QUICK).is_undefined())
}

/// Whether the compiler that a run is held against, if there is one, takes the case and shows no bug.
pub(crate) fn passes_on_baseline(
    baseline: Option<&Oracle>,
    subject: &Subject,
    request: &Request,
) -> Result<bool, Error> {
    let Some(baseline) = baseline else { return Ok(true) };
    let Ok(pipeline) = baseline.compiler.respell(&subject.case.pipeline) else { return Ok(false) };
    let subject = Subject {
        case: Case { pipeline, program: subject.case.program.clone() },
        module: subject.module.clone(),
    };
    Ok(!matches!(baseline.assess(&subject, request)?.judgement, Judgement::Found(_) | Judgement::Invalid(_)))
}
