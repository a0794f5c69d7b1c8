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

    pub fn is_stored_as(&self, id: &str) -> bool {
        self.id.as_deref() == Some(id)
    }

    fn buckets(&self, triager: &Triager) -> Result<&[Minimal], Error> {
        self.symptoms(triager)?;
        if let (None, Some(Some((subject, symptoms)))) = (self.buckets.get(), self.shown.get()) {
            let alone = Triager { rival: None, ..triager.clone() };
            let bucket =
                |symptom: &Symptom| alone.suited_to(symptom).minimise(subject, symptom, &|_| true, &|_| ());
            let buckets = symptoms.iter().map(bucket).collect::<Result<_, _>>()?;
            self.buckets.get_or_init(|| buckets);
        }
        Ok(self.buckets.get().map_or(&[], Vec::as_slice))
    }

    /// The ids that the current compiler gives to the bugs of this verdict in the case.
    pub fn bucket_ids(&self, triager: &Triager, verdict: Verdict) -> Result<Vec<String>, Error> {
        Ok(self
            .buckets(triager)?
            .iter()
            .map(|bucket| bucket.id.clone())
            .filter(|id| id.starts_with(verdict.name()))
            .collect())
    }

    /// Whether the finding is the bug of any of these cases.
    pub fn any_covers(all: &[Self], triager: &Triager, finding: &Finding) -> Result<bool, Error> {
        if all.iter().any(|known| known.is_stored_as(&finding.id)) {
            return Ok(true);
        }
        all.iter().try_fold(false, |covered, known| Ok(covered || known.covers(triager, finding)?))
    }

    /// Whether the finding is the bug of this case.
    pub fn covers(&self, triager: &Triager, finding: &Finding) -> Result<bool, Error> {
        if self.is_stored_as(&finding.id) {
            return Ok(true);
        }
        // Triage can lead from one class of wrong result to another.
        let is_alike = |symptom: &Symptom| match symptom {
            Symptom::Wrong(_) => finding.verdict == Verdict::WrongResult,
            other => other.portable_key() == finding.symptom,
        };
        let is_same = |bucket: &Minimal| {
            bucket.id == finding.id
                || (bucket.pass == finding.pass
                    && bucket.trigger.is_some()
                    && bucket.trigger == finding.trigger)
        };
        Ok(self.symptoms(triager)?.unwrap_or_default().iter().any(is_alike)
            && self.buckets(triager)?.iter().any(is_same))
    }
}
