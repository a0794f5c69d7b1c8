//! Compiles and judges a batch, as thoroughly as its turn affords.

use super::Worker;
use crate::Reach;
use crate::draw::Stream;
use anyhow::{Result, ensure};
use heir_fuzz_checks::Checks;
use heir_fuzz_compiler::{Compiled, Error, Outcome, first_error};
use heir_fuzz_generators::Tag;
use heir_fuzz_oracle::{Assessment, Effort, Fidelity, Judgement, Oracle, Request, Subject};
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

/// CPU time after which a program in a batch is set aside as a possible hang.
const PATIENCE: Duration = Duration::from_millis(400);
const EMITTED_PATIENCE: Duration = Duration::from_millis(1000);
const MODEL_PATIENCE: Duration = Duration::from_secs(3);
/// A model is wrong on most arguments or on none, and each run of it is long.
const MODEL_EFFORT: Effort = Effort { vectors: 2, draws: 24, fuel: 2_000_000, budget: 2_000_000, thrift: 0 };
/// What is sampled is done in one of this many turns of a stream.
const REPARSE_EVERY: u64 = 12;
const REUSE_EVERY: u64 = 4;
const OWN_PARAMETERS_EVERY: u64 = 6;
/// Cases that are judged at once, and so the most outputs of a batch that are read back.
const CHUNK: usize = 64;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Plain,
    Model,
    Emitted,
}

/// How a batch is compiled and judged.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Rigour {
    kind: Kind,
    /// The number of batches of its stream before this one.
    pub turn: u64,
}

impl Rigour {
    pub fn of(stream: Option<&Stream>, turn: u64) -> Self {
        let kind = match stream {
            Some(stream) if stream.tag == Tag::Model => Kind::Model,
            Some(stream) if stream.backend.is_some() => Kind::Emitted,
            _ => Kind::Plain,
        };
        Self { kind, turn }
    }

    /// Whether a second compilation of a case costs little.
    pub fn is_light(self) -> bool {
        self.kind == Kind::Plain
    }

    fn patience(self) -> Duration {
        match self.kind {
            Kind::Plain => PATIENCE,
            Kind::Emitted => EMITTED_PATIENCE,
            Kind::Model => MODEL_PATIENCE,
        }
    }

    fn request(self, checks: Option<&Checks>) -> Request {
        let is_due = |every: u64| self.turn % every == 1;
        let mut sampled = Checks::default();
        if !is_due(REPARSE_EVERY) {
            sampled = sampled.without("reparse");
        }
        if is_due(REUSE_EVERY) {
            sampled = sampled.with("reuse");
        }
        Request::default()
            .checks(checks.cloned().unwrap_or(sampled))
            .effort(if self.kind == Kind::Model { MODEL_EFFORT } else { Effort::QUICK })
            .fidelity(if self.turn % OWN_PARAMETERS_EVERY == 2 {
                Fidelity::Parameters
            } else {
                Fidelity::Search
            })
    }
}

pub(super) struct Judged<'a> {
    pub subject: &'a Subject,
    pub compiled: Compiled,
    pub assessment: Assessment,
}

impl Worker<'_> {
    /// What is asked of each run of the cases. Both compilers get the same.
    pub(super) fn requests(&self, subjects: &[Subject], rigour: Rigour) -> Vec<(Range<usize>, Request)> {
        let asked = self.campaign.settings.checks.as_ref();
        let (request, mut requests) = (rigour.request(asked), Vec::new());
        let names =
            |subject: &Subject| subject.case.pipeline.passes.iter().map(|pass| pass.name.clone()).collect();
        let is_run_twice = asked.is_none()
            && subjects.first().is_some_and(|first| {
                first.case.pipeline.emitter().is_none() && self.campaign.run_twice.lock().insert(names(first))
            });
        if is_run_twice {
            requests.push((0..1, request.clone().checks(request.checks.clone().with("determinism"))));
        }
        let rest = if asked.is_some() {
            request.clone()
        } else {
            request.clone().checks(request.checks.clone().without("reparse"))
        };
        let size = if rigour.kind == Kind::Emitted { subjects.len().max(1) } else { CHUNK };
        for (number, start) in (requests.len()..subjects.len()).step_by(size).enumerate() {
            requests.push((
                start..subjects.len().min(start + size),
                if number == 0 { &request } else { &rest }.clone(),
            ));
        }
        requests
    }

    pub(super) fn judge_batch<'s>(
        &self,
        side: usize,
        subjects: &'s [Subject],
        crashes_only: &[bool],
        rigour: Rigour,
        requests: &[(Range<usize>, Request)],
    ) -> Result<Vec<Judged<'s>>> {
        let (campaign, oracle) = (self.campaign, &self.campaign.sides[side].triager.oracle);
        // Heavy cases are no use as parents.
        let tracer = campaign.guidance.reach().filter(|_| side == 0 && rigour.is_light()).map(Reach::tracer);
        let compiled = campaign.sides[side].executor.compile(
            &oracle.compiler,
            subjects,
            rigour.patience(),
            tracer,
            campaign.observer,
        )?;
        let mut assessments = Vec::new();
        for (range, request) in requests {
            ensure!(!oracle.compiler.is_halted(), Error::Interrupted);
            let spared =
                |index: usize| judge_for_crashes(&compiled[index].outcome).filter(|_| crashes_only[index]);
            let whole = range.clone().filter(|index| spared(*index).is_none());
            let cases = Vec::from_iter(whole.map(|index| (&subjects[index], &compiled[index].outcome)));
            let mut assessed = self.assess(oracle, &cases, request)?.into_iter();
            assessments.extend(
                range
                    .clone()
                    .filter_map(|index| spared(index).map(Assessment::from).or_else(|| assessed.next())),
            );
        }
        let judged = |((subject, compiled), assessment)| Judged { subject, compiled, assessment };
        Ok(subjects.iter().zip(compiled).zip(assessments).map(judged).collect())
    }

    /// If the oracle panics, the cases are judged one by one, so that only the one at fault is lost.
    fn assess(
        &self,
        oracle: &Oracle,
        cases: &[(&Subject, &Outcome)],
        request: &Request,
    ) -> Result<Vec<Assessment>> {
        if let Ok(assessed) = catch_unwind(AssertUnwindSafe(|| oracle.assess_outcomes(cases, request))) {
            return Ok(assessed?);
        }
        let alone = |case: &(&Subject, &Outcome)| {
            let assessed = self.guarded(
                || case.0.case.to_string(),
                || Ok(oracle.assess_outcomes(&[*case], request)?.remove(0)),
            )?;
            Ok(assessed.unwrap_or_else(|| Judgement::Unchecked("a fault in heir-fuzz".into()).into()))
        };
        cases.iter().map(alone).collect()
    }
}

/// For passes that may lack what they need, nothing but a crash is their fault.
fn judge_for_crashes(outcome: &Outcome) -> Option<Judgement> {
    match outcome {
        Outcome::Compiled(_) | Outcome::Exhausted(_) => {
            Some(Judgement::Unchecked("judged for crashes only".into()))
        }
        Outcome::Failed(log) => Some(Judgement::Rejected(first_error(log).into())),
        Outcome::Crashed(_) | Outcome::Invalid(_) => None,
    }
}
