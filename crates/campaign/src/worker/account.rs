//! Takes note of what a case came to: in the backlog, the queue, the bias and the ledger.

use super::Worker;
use super::judge::Judged;
use crate::marks::{CRASHES_ONLY, NOT_COMPILED};
use crate::state::Failing;
use anyhow::Result;
use heir_fuzz_compiler::Outcome;
use heir_fuzz_finding::{Defect, Judgement, StepName, normalize};
use heir_fuzz_generators::{Feature, Yield};
use heir_fuzz_oracle::Subject;
use heir_fuzz_store::{CaseDir, Ledger, count};
use heir_fuzz_triage::{is_out_of_time, is_small};
use std::time::Instant;

pub(super) struct Origin {
    pub recipe: &'static str,
    pub features: Vec<Feature>,
    pub crashes_only: bool,
    pub stream: Option<usize>,
}

/// A case teaches the bias as much as it cost: a crash takes a new process, and a hang its whole patience.
fn cost_weight(outcome: &Outcome) -> usize {
    match outcome {
        Outcome::Exhausted(_) => 4,
        Outcome::Crashed(_) => 2,
        _ => 1,
    }
}

/// IR that breaks a rule of encryption is bound to fail when it runs, and the report of that rule says so.
fn is_echo(defect: &Defect, all: &[Defect]) -> bool {
    let foretells = |other: &Defect| {
        ["levels", "dimension", "scale", "parameters", "rotation-keys"].contains(&other.check)
    };
    defect.step == StepName::Run && all.iter().any(foretells)
}

impl Worker<'_> {
    /// `sides` has the case as each compiler took it. Gives whether it reached new code.
    pub(super) fn account(&mut self, origin: &Origin, sides: &[&Judged]) -> Result<bool> {
        let (campaign, Judged { subject, compiled, assessment }) = (self.campaign, sides[0]);
        let (repeats, waits) = self.offer_failures(origin, sides);
        repeats.iter().try_for_each(|id| campaign.findings.copy_if_known(campaign.main(), id, subject))?;
        let is_new = self.keep_if_new(origin, sides[0])?;
        let is_exhausted = matches!(compiled.outcome, Outcome::Exhausted(_));
        let result = match assessment.judgement {
            Judgement::Ok | Judgement::Unchecked(_) if is_new && campaign.options.guided => Yield::New,
            Judgement::Ok | Judgement::Unchecked(_) => Yield::Nothing,
            Judgement::Found(_) if waits && !is_exhausted => Yield::Nothing,
            _ => Yield::Waste,
        };
        for _ in 0..cost_weight(&compiled.outcome) {
            self.bias.record(origin.recipe, &origin.features, result);
        }
        let unconfirmed = Judgement::Unchecked("over the time limit of a batch".into());
        let is_unconfirmed = is_exhausted && repeats.is_empty() && !origin.crashes_only;
        let mut ledger = campaign.ledger.lock();
        count_case(&mut ledger, subject, if is_unconfirmed { &unconfirmed } else { &assessment.judgement });
        repeats.into_iter().for_each(|id| *ledger.hits.entry(id).or_default() += 1);
        if let Some(library) = assessment.ran_with_keys {
            count(&mut campaign.stats.lock().real_keys, library);
        }
        Ok(is_new)
    }

    /// Gives the findings that the case repeats, and whether any defect of it waits for triage.
    fn offer_failures(&self, origin: &Origin, sides: &[&Judged]) -> (Vec<String>, bool) {
        let is_clear = |other: &&Judged| {
            !matches!(other.assessment.judgement, Judgement::Found(_) | Judgement::Invalid(_))
        };
        let (mut repeats, mut waits) = (Vec::new(), false);
        if let Some(baseline) = sides.get(1) {
            self.campaign.findings.note_on_baseline(baseline.subject, &baseline.assessment.defects);
        }
        for (side, Judged { subject, assessment, .. }) in sides.iter().enumerate() {
            let defects = assessment.defects.iter().filter(|_| sides.get(side ^ 1).is_none_or(is_clear));
            let defects = defects.filter(|defect| !is_echo(defect, &assessment.defects));
            // A batch's patience says nothing of a large program.
            for defect in defects.filter(|defect| !is_out_of_time(defect) || is_small(subject)) {
                let failing =
                    Failing { subject: (*subject).clone(), defect: defect.clone(), stream: origin.stream };
                let failure = failing.on(side, origin.crashes_only);
                match self.campaign.backlog.lock().offer(failure) {
                    Ok(id) => repeats.extend(id),
                    Err(()) => waits = true,
                }
            }
        }
        (repeats, waits)
    }

    fn keep_if_new(&self, origin: &Origin, Judged { subject, compiled, .. }: &Judged) -> Result<bool> {
        let (campaign, started) = (self.campaign, Instant::now());
        let novelty = campaign.guidance.novelty(subject, compiled)?;
        if novelty > 0 {
            let marks = [
                (origin.crashes_only, CRASHES_ONLY),
                (!matches!(compiled.outcome, Outcome::Compiled(_)), NOT_COMPILED),
            ];
            let text =
                marks.iter().filter(|mark| mark.0).fold(subject.case.to_string(), |text, mark| text + mark.1);
            campaign.queue_names.lock().insert(campaign.folder.shelve(CaseDir::Queue, &text)?);
            campaign.adopt(&text, novelty);
            campaign.ledger.lock().coverage_seconds += started.elapsed().as_secs_f64();
        }
        Ok(novelty > 0)
    }
}

fn count_case(ledger: &mut Ledger, subject: &Subject, judgement: &Judgement) {
    let (verdict, passes) = (judgement.verdict().name(), &subject.case.pipeline.passes);
    ledger.ops += subject.module.as_ref().map_or(0, |module| module.op_count() as u64);
    count(&mut ledger.verdicts, verdict);
    for (index, pass) in passes.iter().enumerate() {
        if passes[..index].iter().all(|other| other.name != pass.name) {
            count(ledger.passes.entry(pass.name.clone()).or_default(), verdict);
        }
    }
    match (judgement, passes.last()) {
        (Judgement::Unchecked(why), Some(last)) => {
            count(ledger.unchecked.entry(last.name.clone()).or_default(), why)
        }
        (Judgement::Rejected(why), _) => count(&mut ledger.rejections, &normalize(why)),
        (Judgement::Invalid(why), _) => {
            count(&mut ledger.rejections, &format!("invalid input: {}", normalize(why)))
        }
        _ => {}
    }
}
