//! Triages one failure of the backlog.

use super::Worker;
use crate::namesakes;
use crate::state::Failing;
use crate::tasks::gain_of;
use crate::watch::Job;
use anyhow::Result;
use heir_fuzz_finding::Symptom;
use heir_fuzz_oracle::Request;
use heir_fuzz_schedule::Failure;
use heir_fuzz_store::CaseDir;
use heir_fuzz_triage::Triaged;
use std::time::{Duration, Instant};

/// Where a failure led.
#[derive(Default)]
struct Bucket {
    /// `None` if there is nothing to report.
    id: Option<String>,
    is_new_finding: bool,
    is_new_cause: bool,
}

impl Worker<'_> {
    /// Gives whether it led to a new cause, or `None` if nothing was waiting.
    pub(super) fn triage_one(&mut self, is_sample: bool) -> Result<Option<bool>> {
        let (campaign, started) = (self.campaign, Instant::now());
        let Some(failure) = campaign.backlog.lock().take(is_sample) else { return Ok(None) };
        self.watch.begin(Some(Job::Triage(failure.case.subject.clone().into())));
        let bucket = match self.guarded(|| failure.case.subject.case.to_string(), || self.bucket_of(&failure))
        {
            Ok(bucket) => bucket.unwrap_or_default(),
            Err(error) => {
                campaign.backlog.lock().give_back(failure);
                return Err(error);
            }
        };
        self.credit(&failure.case, started.elapsed(), &bucket);
        let settled = campaign.backlog.lock().settle(failure, bucket.id.as_deref(), bucket.is_new_cause);
        let mut ledger = campaign.ledger.lock();
        for (failure, id) in settled {
            id.into_iter().for_each(|id| *ledger.hits.entry(id).or_default() += failure.hits);
            failure.files.iter().for_each(|name| campaign.folder.remove_from(CaseDir::Pending, name));
        }
        ledger.triage_seconds += started.elapsed().as_secs_f64();
        Ok(Some(bucket.is_new_cause))
    }

    /// The cost and the gain of a triage go to the stream that drew the case.
    fn credit(&self, failing: &Failing, time: Duration, bucket: &Bucket) {
        let (campaign, is_new_cause) = (self.campaign, bucket.is_new_cause);
        if is_new_cause {
            let at = campaign.before.seconds + campaign.started.elapsed().as_secs_f64();
            campaign.stats.lock().causes_found_at.push(at as u64);
        }
        if let Some(stream) = failing.stream {
            let is_rewarded = bucket.is_new_finding && campaign.options.guided;
            let gain = if is_rewarded { gain_of(&failing.defect, is_new_cause) } else { 0.0 };
            campaign.scheduler.lock().record(stream, time.as_secs_f64(), gain);
            self.count_work(&campaign.source.streams()[stream], 0, time, is_new_cause.into());
        }
    }

    /// Stores the finding first, if it is new.
    fn bucket_of(&self, failure: &Failure<Failing>) -> Result<Bucket> {
        let (campaign, Failing { subject, defect, .. }) = (self.campaign, &failure.case);
        let (triager, mut bucket) = (&campaign.sides[failure.side].triager, Bucket::default());
        let findings = &campaign.findings;
        let (id, trigger) =
            match namesakes::triage(triager, findings, (subject, defect), &Request::default())? {
                (Triaged::NotShown, _) => return Ok(Bucket::default()),
                (Triaged::Flaky { id, case }, _) => {
                    campaign
                        .folder
                        .write(&format!("{}/{id}.mlir", CaseDir::Flaky.name()), case.to_string())?;
                    return Ok(Bucket::default());
                }
                (Triaged::Repeat { id, trigger }, _) => {
                    findings.copy_if_known(triager, &id, subject)?;
                    (id, trigger)
                }
                (Triaged::New(mut record), detail) => {
                    record.finding.ignores_preconditions = failure.crashes_only;
                    let found = (record.finding.id.clone(), record.finding.trigger.clone());
                    bucket.is_new_finding = true;
                    bucket.is_new_cause = findings.add(triager, *record, detail)?;
                    found
                }
            };
        let Some(stored) = findings.resolve(&id) else { return Ok(Bucket::default()) };
        // Inside a named pipeline the guilty pass does not show, so the pipeline stands for it. All hangs have one key,
        // so it would stand for too many of those.
        let pipeline = &subject.case.pipeline;
        let is_hidden = pipeline.find(&stored.pass).is_none() && !matches!(defect.symptom, Symptom::Hang(_));
        let named =
            pipeline.passes.iter().find(|pass| is_hidden && triager.oracle.compiler.is_pipeline(pass));
        let pass = named.map_or(&stored.pass, |pass| &pass.name);
        // The trigger of invalid IR names only the guilty pass.
        let trigger = trigger.filter(|_| named.is_none() || !defect.is_invalid_ir());
        campaign.backlog.lock().learn(failure.side, &stored.id, pass, &defect.key(), trigger.as_ref());
        Ok(Bucket { id: Some(stored.id), ..bucket })
    }
}
