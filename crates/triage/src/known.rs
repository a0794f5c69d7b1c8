//! Recognises a finding as a bug that some stored case shows already.

use crate::bisect::{Portable, assess_on};
use crate::headers::with_headers;
use crate::investigate::Triaged;
use crate::reduce::is_clean_up;
use crate::triager::Triager;
use heir_fuzz_case::{Case, LitFile};
use heir_fuzz_compiler::Error;
use heir_fuzz_finding::{Defect, Detail, Finding, Judgement, Record, Symptom, Trigger, Verdict, pass_family};
use heir_fuzz_oracle::{Assessment, Effort, Fidelity, Request, Subject};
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
    shown: OnceLock<Option<(Subject, Assessment)>>,
    buckets: OnceLock<Vec<Bucket>>,
    /// As it was stored, or as the current compiler gives it.
    finding: OnceLock<Option<(Record, Detail)>>,
}

struct Bucket {
    id: String,
    pass: String,
    trigger: Option<Trigger>,
}

impl Known {
    pub fn new(name: String, id: Option<String>, case: Case) -> Self {
        Self { name, id, case, shown: OnceLock::new(), buckets: OnceLock::new(), finding: OnceLock::new() }
    }

    /// `None` if its reproducer has no RUN line.
    pub fn of_finding(record: Record, detail: Detail) -> Option<Self> {
        let (id, case) = (record.finding.id.clone(), LitFile::new(&record.repro).first_case()?);
        Some(Self {
            finding: OnceLock::from(Some((record, detail))),
            ..Self::new(id.clone(), Some(id), case)
        })
    }

    /// Runs nothing.
    pub fn stored_finding(&self) -> Option<&(Record, Detail)> {
        self.finding.get()?.as_ref()
    }

    /// The finding that triage makes of the case, if it fails with the verdict and in the pass of `other`.
    pub fn finding_like(
        &self,
        triager: &Triager,
        other: &Finding,
    ) -> Result<Option<&(Record, Detail)>, Error> {
        // The id of a hang is its pass, which leaves nothing to compare.
        if self.finding.get().is_some() || other.verdict == Verdict::Hang || !self.may_be_in(&other.pass) {
            return Ok(None);
        }
        self.assessment(triager)?;
        let Some(Some((subject, assessment))) = self.shown.get() else { return Ok(None) };
        let Some(defect) = assessment.defects.iter().find(|defect| defect.verdict() == other.verdict) else {
            return Ok(None);
        };
        let found = match (Triager { rival: None, ..triager.clone() }).triage(
            subject,
            defect,
            &self.request(),
            &|_| false,
        )? {
            (Triaged::New(record), Some(detail)) => Some((*record, detail)),
            _ => None,
        };
        Ok(self.finding.get_or_init(|| found).as_ref())
    }

    /// Whether the passes of this wrong result make the very same wrong values of another's program, which has all its
    /// ops. Then the two passes share the faulty code.
    pub fn goes_wrong_like(&self, triager: &Triager, other: &Record) -> Result<bool, Error> {
        let Some((Record { finding, .. }, detail)) = self.stored_finding() else { return Ok(false) };
        let has_its_ops = (finding.trigger.as_ref().zip(other.finding.trigger.as_ref()))
            .is_some_and(|(own, other)| !own.parts.is_empty() && own.parts.is_subset(&other.parts));
        let is_apt = has_its_ops
            && detail.is_bare_symptom(finding)
            && finding.verdict == Verdict::WrongResult
            && finding.pass != other.finding.pass
            && matches!(&self.case.pipeline.passes[..], [only] if only.name == finding.pass);
        let (Some(wrong), true) = (&other.finding.mismatch, is_apt) else { return Ok(false) };
        let Ok(pipeline) = triager.oracle.compiler.respell(&self.case.pipeline) else { return Ok(false) };
        let oracle = triager.oracle.with_cpu_limit(PATIENCE);
        let Ok(subject) = oracle.read(Case { pipeline, program: other.repro.clone() })? else {
            return Ok(false);
        };
        let mut request = Request::of_symptoms(Effort::QUICK);
        request.arguments.extend(serde_json::from_str(&wrong.arguments).ok());
        let is_same = |symptom: &Symptom| matches!(symptom, Symptom::Wrong(again) if again == wrong);
        Ok(oracle.assess(&subject, &request)?.judgement.symptoms().iter().any(is_same))
    }

    /// False only if the case is known to fail in another pass. Where a clean-up brings a fault to light, a label may
    /// name the pass that left it.
    fn may_be_in(&self, pass: &str) -> bool {
        let file = LitFile::new(&self.case.program);
        let label =
            file.header("pass").filter(|_| !(is_clean_up(pass) && self.case.pipeline.emitter().is_some()));
        let own = self.stored_finding().map(|(record, _)| record.finding.pass.as_str()).or(label);
        own.is_none_or(|own| pass_family(own) == pass_family(pass))
    }

    /// Further checks and steps count only for a case that names a check or an emitter.
    fn request(&self) -> Request {
        let asks = LitFile::new(&self.case.program).header("check").is_some()
            || self.case.pipeline.emitter().is_some();
        match asks {
            true => with_headers(Request::default().fidelity(Fidelity::Parameters), &self.case),
            false => Request::of_symptoms(Effort::THOROUGH),
        }
    }

    /// What the compiler makes of the case; `None` if it cannot take it.
    pub fn assessment(&self, triager: &Triager) -> Result<Option<&Assessment>, Error> {
        if self.shown.get().is_none() {
            let patience = if self.case.pipeline.emitter().is_some() {
                triager.oracle.compiler.limits.cpu
            } else {
                PATIENCE
            };
            let oracle = triager.oracle.with_cpu_limit(patience);
            let assessed = assess_on(&oracle, &Portable::new(self.case.clone(), [])?, &self.request())?.ok();
            self.shown.get_or_init(|| assessed);
        }
        Ok(self.shown.get().and_then(|shown| Some(&shown.as_ref()?.1)))
    }

    /// Empty if the compiler shows no bug here; `None` if it cannot take the case.
    pub fn symptoms(&self, triager: &Triager) -> Result<Option<&[Symptom]>, Error> {
        Ok(self.assessment(triager)?.map(|assessment| assessment.judgement.symptoms()))
    }

    /// Whether the case has steps behind heir-opt, and they could not all be judged.
    pub fn is_unjudged(&self, triager: &Triager) -> Result<bool, Error> {
        let is_unchecked = |assessment: &Assessment| matches!(assessment.judgement, Judgement::Unchecked(_));
        Ok(self.case.pipeline.emitter().is_some() && self.assessment(triager)?.is_some_and(is_unchecked))
    }

    pub fn is_stored_as(&self, id: &str) -> bool {
        self.id.as_deref() == Some(id)
    }

    fn bucket(&self, triager: &Triager, subject: &Subject, defect: &Defect) -> Result<Option<Bucket>, Error> {
        let alone = Triager { rival: None, ..triager.clone() };
        if defect.is_bare_symptom() {
            let found =
                alone.suited_to(&defect.symptom).minimise(subject, &defect.symptom, &|_| true, &|_| ())?;
            return Ok(Some(Bucket { id: found.id, pass: found.pass, trigger: found.trigger }));
        }
        let found =
            alone.shown(subject, defect, &self.request())?.map(|shown| alone.bucket(&shown, &|_| true));
        Ok(found.transpose()?.map(|found| Bucket { id: found.id, pass: found.pass, trigger: found.trigger }))
    }

    fn buckets(&self, triager: &Triager) -> Result<&[Bucket], Error> {
        self.assessment(triager)?;
        if let (None, Some(Some((subject, assessment)))) = (self.buckets.get(), self.shown.get()) {
            let buckets = assessment.defects.iter().map(|defect| self.bucket(triager, subject, defect));
            let buckets = buckets.filter_map(Result::transpose).collect::<Result<_, _>>()?;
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
        // To judge such a case can take seconds.
        let is_slow = self
            .case
            .pipeline
            .passes
            .iter()
            .any(|pass| pass.is_emitter() || heir_fuzz_passes::is_slow(&pass.name));
        if is_slow && !self.may_be_in(&finding.pass) {
            return Ok(false);
        }
        // Triage can lead from one class of wrong result to another.
        let is_alike = |defect: &Defect| match defect.symptom {
            Symptom::Wrong(_) if defect.is_bare_symptom() => {
                finding.mismatch.is_some() || finding.class.is_some()
            }
            _ => defect.portable_key() == finding.symptom,
        };
        let is_same = |bucket: &Bucket| {
            let triggers = bucket.trigger.as_ref().zip(finding.trigger.as_ref());
            bucket.id == finding.id
                || (bucket.pass == finding.pass && triggers.is_some_and(|(own, other)| own.is_like(other)))
        };
        Ok(self.assessment(triager)?.is_some_and(|assessment| assessment.defects.iter().any(is_alike))
            && self.buckets(triager)?.iter().any(is_same))
    }
}
