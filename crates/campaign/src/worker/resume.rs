//! Stored work that a run takes up: findings to replay, queue entries to revisit, failures to triage.

use super::Worker;
use crate::marks::CRASHES_ONLY;
use crate::state::{Failing, ResumeTask};
use anyhow::Result;
use heir_fuzz_case::{Case, LitFile};
use heir_fuzz_finding::Record;
use heir_fuzz_oracle::{Fidelity, Request, Subject};
use heir_fuzz_store::CaseDir;
use heir_fuzz_triage::{is_out_of_time, is_small, with_headers};
use std::time::Duration;

/// A small case that takes longer is offered as a hang, which triage then confirms or not.
const SMALL_PATIENCE: Duration = Duration::from_secs(1);

impl Worker<'_> {
    pub(super) fn resume(&self, task: ResumeTask) -> Result<()> {
        let campaign = self.campaign;
        match task {
            ResumeTask::Recheck(record) => self.recheck(*record),
            ResumeTask::Revisit(name) => {
                match campaign.guidance.reach().zip(self.stored_case(CaseDir::Queue, &name)) {
                    Some((reach, case)) => reach.visit(&campaign.main().oracle.compiler, &case).map(drop),
                    None => Ok(()),
                }
            }
            ResumeTask::Pending(name) => self.offer_again(&name),
        }
    }

    fn stored_case(&self, place: CaseDir, name: &str) -> Option<Case> {
        let case = LitFile::new(&self.campaign.folder.read_from(place, name).ok()?).first_case()?;
        Some(Case { pipeline: self.campaign.main().oracle.compiler.respell(&case.pipeline).ok()?, ..case })
    }

    fn recheck(&self, record: Record) -> Result<()> {
        let (campaign, side, id) = (self.campaign, self.campaign.side_of(&record), record.finding.id.clone());
        campaign.findings.recheck(&campaign.sides[side].triager, record)?;
        if let Some(finding) = campaign.findings.resolve(&id) {
            campaign.teach_backlog(side, &finding);
        }
        Ok(())
    }

    fn offer_again(&self, name: &str) -> Result<()> {
        let (campaign, mut waits) = (self.campaign, false);
        if let Some(case) = self.stored_case(CaseDir::Pending, name) {
            let request = with_headers(Request::default().fidelity(Fidelity::Parameters), &case);
            let (crashes_only, subject) = (case.program.contains(CRASHES_ONLY), Subject::parse(case));
            let mut oracle = campaign.main().oracle.clone();
            if is_small(&subject) && subject.case.pipeline.emitter().is_none() {
                oracle = oracle.with_cpu_limit(SMALL_PATIENCE);
            }
            let mut defects = oracle.assess(&subject, &request)?.defects;
            defects.retain(|defect| !is_out_of_time(defect) || is_small(&subject));
            for defect in defects {
                let mut failure =
                    Failing { subject: subject.clone(), defect, stream: None }.on(0, crashes_only);
                failure.files.push(name.into());
                waits |= campaign.backlog.lock().offer(failure).is_err();
            }
        }
        if !waits {
            campaign.folder.remove_from(CaseDir::Pending, name);
        }
        Ok(())
    }
}
