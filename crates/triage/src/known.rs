//! Recognises a finding as a bug that some stored case shows already.

use crate::investigate::Minimal;
use crate::{Finding, Portable, Triager, judge_on};
use heir_fuzz_case::Case;
use heir_fuzz_compiler::Error;
use heir_fuzz_oracle::{Subject, Symptom, Verdict};
use std::sync::OnceLock;
use std::time::Duration;

/// Stored cases are small, so one that takes this long is a hang.
const PATIENCE: Duration = Duration::from_secs(2);

/// A stored case, as the current compiler treats it. Addresses move between builds, so ids alone will not do.
pub struct Known {
    pub name: String,
    /// The id under which it was stored, if any.
    id: Option<String>,
    case: Case,
    shown: OnceLock<Option<(Subject, Vec<Symptom>)>>,
    buckets: OnceLock<Vec<Minimal>>,
}

impl Known {
    pub fn new(name: String, id: Option<String>, case: Case) -> Self {
        Self { name, id, case, shown: OnceLock::new(), buckets: OnceLock::new() }
    }

    /// Empty if the compiler shows no bug here; `None` if it cannot take the case.
    pub fn symptoms(&self, triager: &Triager) -> Result<Option<&[Symptom]>, Error> {
        if self.shown.get().is_none() {
            let oracle = triager.oracle.with_cpu_limit(PATIENCE);
            let judged = judge_on(&oracle, &Portable::new(self.case.clone(), [])?)?.ok();
            self.shown
                .get_or_init(|| judged.map(|(subject, judgement)| (subject, judgement.symptoms().to_vec())));
        }
        Ok(self.shown.get().and_then(|shown| Some(&shown.as_ref()?.1[..])))
    }

    /// Whether the finding is the bug of this case.
    pub fn covers(&self, triager: &Triager, finding: &Finding) -> Result<bool, Error> {
        if self.id.as_ref() == Some(&finding.id) {
            return Ok(true);
        }
        let is_alike = |symptom: &Symptom| symptom.portable_key() == finding.symptom;
        if !self.symptoms(triager)?.unwrap_or_default().iter().any(is_alike) {
            return Ok(false);
        }
        if let (None, Some(Some((subject, symptoms)))) = (self.buckets.get(), self.shown.get()) {
            let alone = Triager { rival: None, ..triager.clone() };
            let bucket =
                |symptom: &Symptom| alone.suited_to(symptom).minimise(subject, symptom, &|_| true, &|_| ());
            let buckets = symptoms.iter().map(bucket).collect::<Result<_, _>>()?;
            self.buckets.get_or_init(|| buckets);
        }
        let explains = |bucket: &Minimal| {
            let triggers = bucket.trigger.as_ref().zip(finding.trigger.as_ref());
            finding.verdict == Verdict::WrongResult
                && bucket.pass == finding.pass
                && triggers.is_some_and(|(old, new)| old == new)
        };
        Ok(self.buckets.get().into_iter().flatten().any(|bucket| bucket.id == finding.id || explains(bucket)))
    }
}
