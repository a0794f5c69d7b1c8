//! What a smaller case must keep, and whether one does.

use super::{Proof, Reducer};
use heir_fuzz_case::Case;
use heir_fuzz_compiler::{BatchOptions, Error, Outcome, last_error};
use heir_fuzz_oracle::{Effort, Judgement, Oracle, Subject, Symptom, Verdict};
use heir_fuzz_passes::{Contract, Need, unmet_needs};
use std::time::{Duration, Instant};

pub(super) const HANG_PATIENCE: Duration = Duration::from_millis(250);
/// For a wrong result, the first of these that shows it. Variants that never end spend all the fuel.
const EFFORTS: [Effort; 3] =
    [Effort::STEADY, Effort { fuel: 5_000_000, ..Effort::THOROUGH }, Effort::THOROUGH];

pub(super) struct Goal<'a> {
    proof: Option<Proof<'a>>,
    key: String,
    pub verdict: Verdict,
    pub effort: Effort,
    pub patience: Duration,
    unmet: Vec<Need>,
    is_defined: bool,
    /// The parser and the verifier can crash on invalid variants, and with the same stack.
    must_verify: bool,
    pub started: Instant,
}

impl Reducer<'_> {
    /// `None` if the case, as the reducer prints it, does not show the symptom.
    pub(super) fn goal<'a>(
        &self,
        subject: &Subject,
        symptom: &Symptom,
        proof: Option<Proof<'a>>,
    ) -> Result<Option<Goal<'a>>, Error> {
        let (verdict, started) = (symptom.verdict(), Instant::now());
        let mut goal = Goal {
            proof,
            key: symptom.key(),
            verdict,
            effort: Effort::NONE,
            patience: if verdict == Verdict::Hang { HANG_PATIENCE } else { self.oracle.compiler.limits.cpu },
            unmet: subject
                .module
                .as_ref()
                .map_or(Vec::new(), |module| unmet_needs(&subject.case.pipeline, module)),
            is_defined: self.is_defined(subject),
            must_verify: false,
            started,
        };
        let options = BatchOptions { patience: goal.patience, ..BatchOptions::default() };
        let outcome = self.oracle.compiler.compile_single(&subject.case, options)?.outcome;
        goal.must_verify = matches!(&outcome, Outcome::Crashed(crash) if crash.input_verified);
        // A variant that takes much longer than its parent has another bug.
        goal.patience = goal.patience.min(Duration::from_millis(300) + 4 * started.elapsed());
        for effort in if verdict == Verdict::WrongResult { &EFFORTS[..] } else { &[Effort::NONE] } {
            goal.effort = *effort;
            if self.shows(subject, &outcome, &goal)? {
                return Ok(Some(goal));
            }
        }
        Ok(None)
    }

    pub(super) fn shows(&self, subject: &Subject, outcome: &Outcome, goal: &Goal) -> Result<bool, Error> {
        Ok(match (goal.verdict, outcome) {
            (_, Outcome::Crashed(crash)) if goal.must_verify && !crash.input_verified => false,
            (Verdict::Crash, Outcome::Crashed(_)) if goal.proof.is_some() => true,
            (Verdict::Reparse, Outcome::Compiled(output)) => {
                let printed =
                    Case { pipeline: subject.case.pipeline.with_passes([]), program: output.clone() };
                self.oracle.reparse(&[printed])?.remove(0).is_some_and(|symptom| symptom.key() == goal.key)
            }
            // Judging another message could take more compilations.
            (Verdict::Verifier, Outcome::Failed(log))
                if Symptom::Verifier(last_error(log).into()).key() != goal.key =>
            {
                false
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
    pub(super) fn is_sound(&self, subject: &Subject, goal: &Goal) -> Result<bool, Error> {
        let Ok(module) = &subject.module else { return Ok(false) };
        Ok(unmet_needs(&subject.case.pipeline, module).iter().all(|need| goal.unmet.contains(need))
            && (!goal.is_defined || goal.verdict == Verdict::WrongResult || self.is_defined(subject))
            && self.rival.map_or(Ok(true), |rival| is_spared(rival, subject))?
            && goal.proof.map_or(Ok(true), |proof| proof(subject))?)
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
