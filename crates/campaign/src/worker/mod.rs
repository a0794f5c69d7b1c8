//! One core's loop: draw a batch, compile it, judge it, and triage what failed.

mod account;
mod batch;
mod changes;
mod judge;
mod resume;
mod triage;

use crate::state::Campaign;
use crate::watch::Watch;
use anyhow::{Result, ensure};
use heir_fuzz_compiler::Error;
use heir_fuzz_generators::Bias;
use heir_fuzz_schedule::{Deadline, Work};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

/// In a run with no clock, a sample is triaged after this many batches.
const BATCHES_PER_SAMPLE: u64 = 8;

pub(crate) struct Worker<'a> {
    campaign: &'a Campaign<'a>,
    watch: &'a Watch,
    bias: Bias,
    batches: u64,
}

impl<'a> Worker<'a> {
    pub fn new(campaign: &'a Campaign<'a>, watch: &'a Watch) -> Self {
        Self { campaign, watch, bias: Bias::default(), batches: 0 }
    }

    pub fn work(&mut self) -> Result<()> {
        loop {
            ensure!(!self.campaign.main().oracle.compiler.is_halted(), Error::Interrupted);
            if self.watch.is_retired() {
                return Ok(());
            }
            self.watch.begin(None);
            let task = self.campaign.resume_tasks.lock().pop();
            match task {
                Some(task) => self.resume(task)?,
                None if self.campaign.is_timed() && self.work_by_the_clock()? => {}
                None if !self.campaign.is_timed() && self.work_by_count()? => {}
                None => break,
            }
        }
        while self.triage_one(false)?.is_some() {}
        Ok(())
    }

    /// With no clock to go by, the same seed must lead to the same findings. Gives `false` when no cases are left.
    fn work_by_count(&mut self) -> Result<bool> {
        let has_drawn = self.fuzz()?;
        while self.triage_one(false)?.is_some() {}
        if has_drawn && self.batches.is_multiple_of(BATCHES_PER_SAMPLE) {
            self.triage_one(true)?;
        }
        Ok(has_drawn)
    }

    /// Gives `false` when no time or no cases are left.
    fn work_by_the_clock(&mut self) -> Result<bool> {
        let (campaign, started) = (self.campaign, Instant::now());
        let (mut work, mut is_new) = (self.next_work(), None);
        match work {
            Work::Triage | Work::Sample => is_new = self.triage_one(work == Work::Sample)?,
            Work::Draw => {}
            _ => return Ok(false),
        }
        // Other workers may have in hand all that waits.
        if is_new.is_none() {
            work = Work::Draw;
            if self.work_if(0, 0) != Work::Draw || !self.fuzz()? {
                return Ok(false);
            }
        }
        campaign.pace.lock().record(work, started.elapsed().as_secs_f64(), is_new == Some(true));
        Ok(true)
    }

    fn next_work(&self) -> Work {
        if !self.campaign.first_turns.lock().is_empty() && self.work_if(0, 0) == Work::Draw {
            return Work::Draw;
        }
        let backlog = self.campaign.backlog.lock();
        self.work_if(backlog.unexplained().len(), backlog.sample_count())
    }

    fn work_if(&self, waiting: usize, samples: usize) -> Work {
        let campaign = self.campaign;
        let seconds = campaign.options.time.map_or(f64::INFINITY, |time| time.as_secs_f64());
        let left = seconds - campaign.started.elapsed().as_secs_f64();
        campaign.pace.lock().next_work(
            waiting,
            samples,
            Deadline::new(seconds, left, campaign.settings.is_gate).for_each_of(campaign.options.jobs),
        )
    }

    /// Runs `work`. If it panics, that is a fault of ours: the case is saved and the campaign goes on.
    fn guarded<T>(
        &self,
        case: impl FnOnce() -> String,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<Option<T>> {
        if let Ok(done) = catch_unwind(AssertUnwindSafe(work)) {
            return done.map(Some);
        }
        self.campaign.note_own_fault("failed", &[case()]).map(|()| None)
    }
}
