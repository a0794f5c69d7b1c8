//! The way from a failing case to its finding: confirm, blame, reduce, describe.

use crate::annotations::code_of;
use crate::checked::Bucket;
use crate::describe::Reproducer;
use crate::patience::{is_out_of_time, is_small, patient};
use crate::reduce::is_defined;
use crate::replay::Rigor;
use crate::triager::Triager;
use heir_fuzz_case::Case;
use heir_fuzz_compiler::{Error, Outcome};
use heir_fuzz_finding::{Defect, Detail, Record, Symptom, Trigger, normalize};
use heir_fuzz_oracle::{Assessment, Effort, Judgement, Request, Subject};
use std::time::Duration;

pub enum Triaged {
    /// Alone, the case shows no bug, or the baseline shows one too.
    NotShown,
    /// The bug shows only in some runs of plain heir-opt.
    Flaky {
        id: String,
        case: Case,
    },
    Repeat {
        id: String,
        trigger: Option<Trigger>,
    },
    New(Box<Record>),
}

/// A case in its most readable form, and its number of ops.
type Reduced = Option<(Case, usize)>;

fn op_count(subject: &Subject) -> usize {
    subject.module.as_ref().map_or(0, |module| module.op_count())
}

impl Triager {
    /// [`Triager::triage`] for a bare symptom.
    pub fn investigate(
        &self,
        subject: &Subject,
        symptom: &Symptom,
        is_known: &dyn Fn(&str) -> bool,
    ) -> Result<Triaged, Error> {
        Ok(self.triage(subject, &symptom.clone().into(), &Request::default(), is_known)?.0)
    }

    /// `is_known` says which buckets need no more work. A new finding comes with its detail.
    pub fn triage(
        &self,
        subject: &Subject,
        defect: &Defect,
        request: &Request,
        is_known: &dyn Fn(&str) -> bool,
    ) -> Result<(Triaged, Option<Detail>), Error> {
        let found = match defect.is_bare_symptom() {
            true => self.reproduce_symptom(subject, defect, is_known)?,
            false => self.reproduce_defect(subject, defect, request, is_known)?,
        };
        match found {
            Ok(reproducer) => {
                let (record, detail) = self.describe(reproducer, subject)?;
                Ok((Triaged::New(Box::new(record)), Some(detail)))
            }
            Err(nothing_new) => Ok((nothing_new, None)),
        }
    }

    fn reproduce_symptom(
        &self,
        subject: &Subject,
        defect: &Defect,
        is_known: &dyn Fn(&str) -> bool,
    ) -> Result<Result<Reproducer, Triaged>, Error> {
        let brief = self.suited_to(&defect.symptom);
        if !brief.shows(subject, &defect.symptom)? {
            return Ok(Err(Triaged::NotShown));
        }
        let minimal = brief.minimise(subject, &defect.symptom, is_known, &|_| ())?;
        if is_known(&minimal.id) {
            return Ok(Err(Triaged::Repeat { id: minimal.id, trigger: minimal.trigger }));
        }
        if defect.is_invalid_ir()
            && minimal.candidates.iter().any(|candidate| !is_defined(&self.oracle, candidate))
            && let Some((shorter, wrong)) = self.wrong_before_failure(subject)?
        {
            return self.reproduce_symptom(&shorter, &wrong.into(), is_known);
        }
        for index in 0..minimal.candidates.len() {
            let candidate = self.candidate(&minimal, index, &|_| ())?;
            let Some(judge) = self.last_word_on(&candidate, defect) else {
                return Ok(Err(Triaged::NotShown));
            };
            if let Some((case, symptom)) = judge.presentable(&candidate, &minimal.symptom, Rigor::Report)? {
                let (id, pass, trigger, source) = (minimal.id, minimal.pass, minimal.trigger, minimal.source);
                return Ok(Ok(Reproducer {
                    id,
                    pass,
                    subject: candidate,
                    case,
                    defect: symptom.into(),
                    trigger,
                    source,
                }));
            }
            // A slow compilation is no flaky hang, and each look at it costs the full limit.
            if matches!(defect.symptom, Symptom::Hang(_)) {
                return Ok(Err(Triaged::NotShown));
            }
        }
        Ok(Err(Triaged::Flaky { id: minimal.id, case: minimal.candidates[0].case.clone() }))
    }

    /// The case without its passes from the one that fails, if that has a wrong result. A pass that makes a program
    /// undefined is at fault for what the next makes of it.
    fn wrong_before_failure(&self, subject: &Subject) -> Result<Option<(Subject, Symptom)>, Error> {
        let (pipeline, mut shorter) = (&subject.case.pipeline, subject.clone());
        for end in (1..pipeline.opt_passes().len()).rev() {
            shorter.case.pipeline = pipeline.with_passes(&pipeline.passes[..end]);
            if let outcome @ Outcome::Compiled(_) = self.oracle.compiler.compile(&shorter.case)? {
                let judgement = self.oracle.judge(&shorter, &outcome, Effort::STEADY)?;
                let wrong = judgement.symptoms().iter().find(|it| matches!(it, Symptom::Wrong(_))).cloned();
                return Ok(wrong.map(|wrong| (shorter, wrong)));
            }
        }
        Ok(None)
    }

    /// The triager whose limit confirms the defect. For a small program the usual limit is many times the one that it
    /// was reduced under. `None` if a large one would have to be waited for, and there is no time for that.
    fn last_word_on(&self, reproducer: &Subject, defect: &Defect) -> Option<Self> {
        if !is_out_of_time(defect) || is_small(reproducer) {
            return Some(self.clone());
        }
        (self.max_time == Duration::MAX)
            .then(|| Self { oracle: patient(&self.oracle, reproducer), ..self.clone() })
    }

    fn reproduce_defect(
        &self,
        subject: &Subject,
        defect: &Defect,
        request: &Request,
        is_known: &dyn Fn(&str) -> bool,
    ) -> Result<Result<Reproducer, Triaged>, Error> {
        let Some(shown) = self.shown(subject, defect, request)? else {
            return Ok(Err(Triaged::NotShown));
        };
        let Bucket { id, pass, trigger, reduced } = self.bucket(&shown, is_known)?;
        let Some(small) = reduced.filter(|_| !is_known(&id)) else {
            return Ok(Err(Triaged::Repeat { id, trigger }));
        };
        Ok(match self.confirmed(&small.subject, &small)? {
            Some((case, defect)) => {
                Ok(Reproducer { id, pass, subject: small.subject, case, defect, trigger, source: None })
            }
            None => Err(Triaged::NotShown),
        })
    }

    /// The smallest case that always shows this symptom, in custom form where it can be, and its number of ops.
    pub fn reduce(
        &self,
        subject: &Subject,
        symptom: &Symptom,
        on_progress: &dyn Fn(&Case),
    ) -> Result<Option<(Case, usize)>, Error> {
        let minimal = self.suited_to(symptom).minimise(subject, symptom, &|_| false, on_progress)?;
        for index in 0..minimal.candidates.len() {
            let candidate = self.candidate(&minimal, index, on_progress)?;
            let is_grown = code_of(&candidate).len() > code_of(subject).len()
                && op_count(&candidate) >= op_count(subject);
            let judge = self.last_word_on(&candidate, &symptom.clone().into()).filter(|_| !is_grown);
            if let Some(judge) = judge
                && let Some((case, _)) = judge.presentable(&candidate, &minimal.symptom, Rigor::Report)?
            {
                return Ok(Some((case, op_count(&candidate))));
            }
        }
        Ok(None)
    }

    /// [`Triager::reduce`] for any defect. `None` if it does not show every time.
    pub fn reduce_defect(
        &self,
        subject: &Subject,
        defect: &Defect,
        request: &Request,
        on_progress: &dyn Fn(&Case),
    ) -> Result<Reduced, Error> {
        if defect.is_bare_symptom() {
            return self.reduce(subject, &defect.symptom, on_progress);
        }
        let Some(shown) = self.shown(subject, defect, request)? else { return Ok(None) };
        for candidate in [self.reduce_shown(&shown, on_progress)?, subject.clone()] {
            if let Some((case, _)) = self.confirmed(&candidate, &shown)? {
                return Ok(Some((case, op_count(&candidate))));
            }
        }
        Ok(None)
    }

    /// The smallest case that the compiler refuses with this message.
    pub fn reduce_refusal(
        &self,
        subject: &Subject,
        message: &str,
        on_progress: &dyn Fn(&Case),
    ) -> Result<(Case, usize), Error> {
        let keeps = |assessment: &Assessment| matches!(&assessment.judgement, Judgement::Rejected(why) if refusal_key(why) == refusal_key(message));
        let mut request = Request::default().effort(Effort::NONE);
        request.last_step = heir_fuzz_finding::StepName::HeirTranslate;
        let small = self.reducer(subject, on_progress).reduce_assessed(subject, &request, &keeps)?;
        let program = self.custom_form(&small.case)?.unwrap_or_else(|| small.case.program.clone());
        Ok((Case { program, ..small.case.clone() }, op_count(&small)))
    }
}

/// The message without types and numbers, and the very ops that it names.
fn refusal_key(message: &str) -> (String, Vec<&str>) {
    let words = message.split(|c: char| !c.is_ascii_alphanumeric() && !"._!#".contains(c));
    let is_op = |word: &&str| {
        word.starts_with(|c: char| c.is_ascii_lowercase()) && word.trim_end_matches('.').contains('.')
    };
    (normalize(message), words.filter(is_op).collect())
}

#[cfg(test)]
mod tests {
    use super::refusal_key;

    #[test]
    fn a_refusal_keeps_its_op_but_not_its_types() {
        let key = refusal_key("failed to legalize 'arith.divsi' on i16");
        assert_eq!(key, refusal_key("failed to legalize 'arith.divsi' on i8"));
        assert_ne!(key, refusal_key("failed to legalize 'arith.remsi' on i16"));
    }
}
