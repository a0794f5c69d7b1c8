//! The part of a worker's time that goes to triage.

use super::Worker;
use crate::backlog::Failure;
use crate::lock;
use anyhow::Result;
use heir_fuzz_oracle::Verdict;
use heir_fuzz_store::Shelf;
use heir_fuzz_triage::Triaged;
use std::time::{Duration, Instant};

/// The share of a worker's time for triage: at first, when all is new, and afterwards.
const OPENING: Duration = Duration::from_secs(150);
const OPENING_TRIAGE_SHARE: f64 = 0.6;
const TRIAGE_SHARE: f64 = 0.27;
/// The part of that which may go to failures that look like repeats.
const SAMPLE_SHARE: f64 = 0.04;
/// It halves after this many samples in a row that were repeats indeed, and so on down to a quarter.
const PATIENT_SAMPLES: f64 = 5.0;
/// Takes the place of that share in a run with no time limit.
const BATCHES_PER_SAMPLE: u64 = 8;
/// In this last part of a run, new failures would be left untriaged, so those in hand go first.
const CLOSING_SHARE: f64 = 0.08;

/// Time spent since `since`.
pub(super) struct Clock {
    since: Instant,
    triage: Duration,
    samples: Duration,
    is_opening: bool,
}

impl Clock {
    pub fn start(is_opening: bool) -> Self {
        Self { since: Instant::now(), triage: Duration::ZERO, samples: Duration::ZERO, is_opening }
    }
}

impl Worker<'_> {
    pub(super) fn triage_a_while(&mut self) -> Result<()> {
        let Some(time) =
            self.campaign.options.time.or(self.campaign.options.cases.is_none().then_some(Duration::MAX))
        else {
            // With no clock to go by, the same seed must lead to the same findings.
            while self.triage_one(false)? {}
            return if self.batches.is_multiple_of(BATCHES_PER_SAMPLE) {
                self.triage_one(true).map(drop)
            } else {
                Ok(())
            };
        };
        if self.clock.is_opening && self.clock.since.elapsed() > OPENING {
            self.clock = Clock::start(false);
        }
        loop {
            let share = |spent: Duration| spent.as_secs_f64() / self.clock.since.elapsed().as_secs_f64();
            let is_closing =
                self.campaign.started.elapsed().as_secs_f64() > time.as_secs_f64() * (1.0 - CLOSING_SHARE);
            let has_time = share(self.clock.triage)
                < if self.clock.is_opening { OPENING_TRIAGE_SHARE } else { TRIAGE_SHARE };
            let may_sample = has_time
                && !is_closing
                && share(self.clock.samples)
                    < SAMPLE_SHARE / (1.0 + self.vain_samples / PATIENT_SAMPLES).min(4.0);
            let may_triage = has_time || (is_closing && self.clock.is_opening);
            if !(may_sample && self.triage_one(true)? || may_triage && self.triage_one(false)?) {
                return Ok(());
            }
        }
    }

    /// Gives `false` if nothing was waiting.
    pub(super) fn triage_one(&mut self, is_sample: bool) -> Result<bool> {
        let (campaign, started) = (self.campaign, Instant::now());
        let Some(failure) = lock(&campaign.backlog).take(is_sample) else { return Ok(false) };
        let stored = campaign.findings.count();
        let id = match self.guarded(|| failure.subject.case.to_string(), || self.bucket_of(&failure)) {
            Ok(id) => id.flatten(),
            Err(error) => {
                lock(&campaign.backlog).give_back(failure);
                return Err(error);
            }
        };
        let explained = lock(&campaign.backlog).settle(&failure, id.as_deref());
        let mut ledger = lock(&campaign.ledger);
        for (failure, id) in explained.into_iter().chain([(failure, id)]) {
            id.into_iter().for_each(|id| *ledger.hits.entry(id).or_default() += failure.hits);
            failure.file.iter().for_each(|name| campaign.folder.remove_from(Shelf::Pending, name));
        }
        ledger.triage_seconds += started.elapsed().as_secs_f64();
        self.clock.triage += started.elapsed();
        if is_sample {
            self.clock.samples += started.elapsed();
            self.vain_samples =
                if campaign.findings.count() > stored { 0.0 } else { self.vain_samples + 1.0 };
        }
        Ok(true)
    }

    /// The id of the finding that the failure belongs to, stored first if it is new.
    fn bucket_of(&self, failure: &Failure) -> Result<Option<String>> {
        let (campaign, triager) = (self.campaign, &self.campaign.sides[failure.side].0);
        let is_stored = |id: &str| campaign.findings.resolve(id).is_some();
        let (id, trigger) = match triager.investigate(&failure.subject, &failure.symptom, &is_stored)? {
            Triaged::NotShown => return Ok(None),
            Triaged::Flaky { id, case } => {
                campaign.folder.write(&format!("{}/{id}.mlir", Shelf::Flaky.name()), case.to_string())?;
                return Ok(None);
            }
            Triaged::Repeat { id, trigger } => (id, trigger),
            Triaged::New(mut record) => {
                record.finding.ignores_preconditions = failure.crashes_only;
                let found = (record.finding.id.clone(), record.finding.trigger.clone());
                campaign.findings.add(triager, *record)?;
                found
            }
        };
        let Some(stored) = campaign.findings.resolve(&id) else { return Ok(None) };
        // Inside a named pipeline the guilty pass does not show, so the pipeline stands for it.
        let named = failure
            .subject
            .case
            .pipeline
            .passes
            .iter()
            .find(|pass| trigger.is_none() && triager.oracle.compiler.is_pipeline(pass));
        let pass = named
            .filter(|_| failure.symptom.verdict() != Verdict::Hang)
            .map_or(&stored.pass, |pass| &pass.name);
        lock(&campaign.backlog).learn(
            failure.side,
            &stored.id,
            pass,
            &failure.symptom.key(),
            trigger.as_ref(),
        );
        Ok(Some(stored.id))
    }
}
