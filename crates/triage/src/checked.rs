//! Triage of a defect that is no bare symptom: a broken rule, or a fault behind heir-opt.

use crate::headers::asking_for;
use crate::reduce::{cleartext_part, passes_on_baseline};
use crate::triager::Triager;
use heir_fuzz_case::Case;
use heir_fuzz_compiler::Error;
use heir_fuzz_finding::{Defect, StepName, Symptom, Trigger, id_v1};
use heir_fuzz_oracle::{Assessment, Effort, Fidelity, Request, Subject};

/// A reduction that builds emitted code gets this many times as long as others.
const BUILD_TIME_FACTOR: u32 = 3;

/// A case that shows a defect, with the cheapest request under which it does.
#[derive(Clone)]
pub(crate) struct Shown {
    pub subject: Subject,
    pub defect: Defect,
    pub request: Request,
}

/// The bucket of a defect.
pub(crate) struct Bucket {
    pub id: String,
    pub pass: String,
    pub trigger: Option<Trigger>,
    /// The case as small as it gets; `None` if the bucket is known, and could be told without that.
    pub reduced: Option<Shown>,
}

impl Triager {
    /// `None` if the case does not show the defect alone, or the baseline shows a bug too.
    pub(crate) fn shown(
        &self,
        subject: &Subject,
        defect: &Defect,
        request: &Request,
    ) -> Result<Option<Shown>, Error> {
        let (request, key) = (request.narrowed_to(defect), defect.key());
        let mut attempts = vec![(Fidelity::Search, Effort::STEADY)];
        attempts.push((
            if defect.step < StepName::Run { Fidelity::Search } else { Fidelity::Parameters },
            request.effort,
        ));
        for (fidelity, effort) in attempts {
            let shown = self.shown_under(subject, &key, request.clone().fidelity(fidelity).effort(effort))?;
            if shown.is_some() {
                return self.unless_on_baseline(shown);
            }
        }
        Ok(None)
    }

    fn shown_under(&self, subject: &Subject, key: &str, request: Request) -> Result<Option<Shown>, Error> {
        let defect = self.oracle.assess(subject, &request)?.showing(key).cloned();
        Ok(defect.map(|defect| Shown { subject: subject.clone(), defect, request }))
    }

    fn unless_on_baseline(&self, shown: Option<Shown>) -> Result<Option<Shown>, Error> {
        let Some(shown) = shown else { return Ok(None) };
        Ok(passes_on_baseline(self.baseline(), &shown.subject, &shown.request)?.then_some(shown))
    }

    pub(crate) fn reduce_shown(&self, shown: &Shown, on_progress: &dyn Fn(&Case)) -> Result<Subject, Error> {
        let key = shown.defect.key();
        self.reduce_while(shown, &|assessment| assessment.showing(&key).is_some(), on_progress)
    }

    fn reduce_while(
        &self,
        shown: &Shown,
        keeps: &dyn Fn(&Assessment) -> bool,
        on_progress: &dyn Fn(&Case),
    ) -> Result<Subject, Error> {
        let mut reducer = self.reducer(&shown.subject, on_progress);
        if shown.defect.step >= StepName::Build {
            reducer.max_time = reducer.max_time.saturating_mul(BUILD_TIME_FACTOR);
        }
        reducer.reduce_assessed(&shown.subject, &shown.request, keeps)
    }

    /// Whether a wrong value is unknown or merely another can hang on an op that has no part in the bug. So the class
    /// may change, but only at the end: a larger program may hold two bugs.
    fn reduce_wrong_values(&self, shown: Shown) -> Result<Shown, Error> {
        let shown = Shown { subject: self.reduce_shown(&shown, &|_| ())?, ..shown };
        let Shown { subject, defect, request } = &shown;
        let parts = |module| Trigger::needed_by("", &subject.case.pipeline, module).parts.len();
        if !subject.module.as_ref().is_ok_and(|module| parts(module) > 1) {
            return Ok(shown);
        }
        let is_alike = |other: &&Defect| {
            (other.check, other.step) == (defect.check, defect.step)
                && matches!(other.symptom, Symptom::Wrong(_))
        };
        let keeps = |found: &Assessment| found.defects.iter().any(|other| is_alike(&other));
        let subject = self.reduce_while(&shown, &keeps, &|_| ())?;
        let found = self.oracle.assess(&subject, request)?;
        let defect =
            found.showing(&defect.key()).or_else(|| found.defects.iter().find(is_alike)).unwrap_or(defect);
        Ok(Shown { subject, defect: defect.clone(), request: request.clone() })
    }

    /// The reduced case with its defect, if the same pass is still at fault. That defect may be the same one in
    /// straight-line code, where the region that it lay in could be reduced away.
    fn reduce_in_pass(&self, shown: &Shown, pass: &str) -> Result<Option<Shown>, Error> {
        let Shown { subject, defect, request } = shown;
        let in_pass = |subject: Subject, defect: &Defect| {
            let is_same = self.pass_at_fault(&subject, defect, request)? == pass;
            Ok(is_same.then(|| Shown { subject, defect: defect.clone(), request: request.clone() }))
        };
        if let Some(plain) = defect.key_outside_region() {
            let either = |found: &Assessment| found.showing(&plain).or(found.showing(&defect.key())).cloned();
            let keeps = |found: &Assessment| either(found).is_some();
            let small = self.reducer(subject, &|_| ()).reduce_assessed(subject, request, &keeps)?;
            if let Some(shown) = either(&self.oracle.assess(&small, request)?)
                && let Some(small) = in_pass(small, &shown)?
            {
                return Ok(Some(small));
            }
        }
        in_pass(self.reduce_shown(shown, &|_| ())?, defect)
    }

    /// The cleartext part of the case under the emitter alone, if that has the defect too. Each step of its reduction
    /// costs a fraction, and what it needs is the same for all schemes.
    fn in_the_clear(&self, Shown { subject, defect, request }: &Shown) -> Result<Option<Shown>, Error> {
        let mut pipeline = subject.case.pipeline.clone();
        pipeline.passes.retain(|pass| pass.is_emitter() || pass.name == "annotate-module");
        let module = subject
            .module
            .as_ref()
            .ok()
            .filter(|_| defect.step == StepName::Run && pipeline.emitter().is_some());
        let Some(part) = module.and_then(cleartext_part) else { return Ok(None) };
        self.unless_on_baseline(self.shown_under(
            &Subject::new(part, pipeline),
            &defect.key(),
            request.clone(),
        )?)
    }

    pub(crate) fn bucket(&self, shown: &Shown, is_known: &dyn Fn(&str) -> bool) -> Result<Bucket, Error> {
        let Shown { subject, defect, request } = shown;
        let id = |pass: &str, identity: &str| id_v1(defect.verdict(), pass, identity);
        if !matches!(defect.symptom, Symptom::Wrong(_)) {
            let pass = self.pass_at_fault(subject, defect, request)?;
            let reduced = match is_known(&id(&pass, &defect.portable_key())) {
                true => None,
                false => self.reduce_in_pass(shown, &pass)?.or_else(|| Some(shown.clone())),
            };
            let id = id(&pass, &reduced.as_ref().unwrap_or(shown).defect.portable_key());
            return Ok(Bucket { id, pass, trigger: None, reduced });
        }
        // All wrong values look alike, so what the reduced program is made of tells them apart.
        let (key, shown) = (defect.key(), self.in_the_clear(shown)?.unwrap_or_else(|| shown.clone()));
        let mut shown = self.reduce_wrong_values(shown)?;
        // The emitter may take the cleartext part only now that it is simpler.
        if let Some(clear) = self.in_the_clear(&shown)? {
            shown = self.reduce_wrong_values(clear)?;
        }
        let Shown { subject: small, defect, request } = shown;
        let pass = self.pass_at_fault(&small, &defect, &request)?;
        let trigger = small
            .module
            .as_ref()
            .ok()
            .map(|module| Trigger::needed_by(&defect.key(), &small.case.pipeline, module));
        let parts = trigger.as_ref().map(|trigger| Vec::from_iter(trigger.parts.iter().cloned()).join(", "));
        let id = id(&pass, &format!("{}: {}", defect.portable_key(), parts.unwrap_or_default()));
        // Repeats are told by the class that the case came with.
        let trigger = trigger.map(|trigger| Trigger { symptom: key, ..trigger });
        Ok(Bucket { id, pass, trigger, reduced: Some(Shown { subject: small, defect, request }) })
    }

    /// The reproducer in its most readable form, and the defect as it shows there with no shortcut taken.
    pub(crate) fn confirmed(
        &self,
        subject: &Subject,
        shown: &Shown,
    ) -> Result<Option<(Case, Defect)>, Error> {
        let Ok(module) = &subject.module else { return Ok(None) };
        let mut generic = Case { program: module.to_string(), ..subject.case.clone() };
        if shown.defect.step > StepName::HeirOpt {
            generic = self.oracle.with_emitter(generic)?;
        }
        let custom = self.custom_form(&generic)?.map(|program| Case { program, ..generic.clone() });
        let Ok(read) = self.oracle.read(custom.unwrap_or(generic))? else { return Ok(None) };
        let assessment = self.oracle.assess(&read, &shown.request.clone().fidelity(Fidelity::Confirmed))?;
        Ok(assessment
            .showing(&shown.defect.key())
            .map(|defect| (asking_for(read.case, defect), defect.clone())))
    }
}
