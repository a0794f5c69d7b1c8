//! Makes a finding of a reproducer: its title, the IR around the pass at fault, and second opinions.

use crate::blame::{Blame, blame};
use crate::evidence::gather;
use crate::first_wrong::first_wrong;
use crate::title::{as_run, title, topic};
use crate::triager::Triager;
use heir_fuzz_case::Case;
use heir_fuzz_compiler::{Error, Stage};
use heir_fuzz_finding::{
    Defect, Detail, FORMAT, Finding, Record, Status, StepName, Symptom, Trigger, pass_family, unified_diff,
};
use heir_fuzz_ir::Module;
use heir_fuzz_oracle::Subject;

/// Longer IR is shown only as a diff.
const MAX_IR_LINES: usize = 80;

/// A small case that surely shows a defect.
pub(crate) struct Reproducer {
    pub id: String,
    pub pass: String,
    pub subject: Subject,
    /// The same, as the user gets it.
    pub case: Case,
    pub defect: Defect,
    pub trigger: Option<Trigger>,
    /// The reduced program that earlier passes made it from.
    pub source: Option<Case>,
}

/// The IR on both sides of a pass.
struct Change {
    pass: String,
    before: String,
    after: Option<String>,
}

/// The parts that both cases have. Only the second need be a source, so its repeats may lack the other parts of the first.
fn needs_of(defect: &Defect, pass: &str, cases: [&Subject; 2]) -> Option<Trigger> {
    let contents = |case: &Subject| Some(Trigger::of("", &case.case.pipeline, case.module.as_ref().ok()?));
    let parts = &contents(cases[0])?.parts & &contents(cases[1])?.parts;
    Some(Trigger { symptom: defect.key(), passes: [pass_family(pass).into()].into(), parts })
}

impl Triager {
    fn readable(&self, case: Case) -> Result<Case, Error> {
        Ok(Case { program: self.custom_form(&case)?.unwrap_or(case.program), pipeline: case.pipeline })
    }

    fn guilty_stage(
        &self,
        Reproducer { subject, defect, pass, .. }: &Reproducer,
    ) -> Result<Option<Stage>, Error> {
        match &defect.symptom {
            // The one would have to be waited out, and the other is no pass's fault.
            Symptom::Hang(_) | Symptom::Reparse { .. } => Ok(None),
            symptom if defect.is_bare_symptom() => {
                blame(&self.oracle, subject, symptom).map(|Blame(stage)| stage)
            }
            _ => {
                let is_guilty =
                    |stage: &Stage| stage.pass.name == *pass && stage.after.as_ref() != Some(&stage.before);
                Ok(self.oracle.compiler.trace(&subject.case)?.stages.into_iter().rfind(is_guilty))
            }
        }
    }

    fn change(&self, reproducer: &Reproducer) -> Result<Option<Change>, Error> {
        let Some(stage) = self.guilty_stage(reproducer)? else { return Ok(None) };
        let readable =
            |program| self.readable(Case { program, ..reproducer.case.clone() }).map(|case| case.program);
        let (before, after) = match (stage.after, stage.left) {
            // IR that does not verify has only the generic form.
            (None, Some(left)) => (stage.before, Some(left)),
            (after, _) => (readable(stage.before)?, after.map(readable).transpose()?),
        };
        Ok(Some(Change { pass: stage.pass.name, before, after }))
    }

    fn detail(&self, reproducer: &Reproducer, change: Option<&Change>) -> Result<Detail, Error> {
        let Reproducer { subject, defect, pass, .. } = reproducer;
        let mut detail = Detail::of(defect);
        let short = |text: &String| (text.lines().count() <= MAX_IR_LINES).then(|| text.clone());
        detail.before = change.and_then(|change| short(&change.before));
        detail.after = change.and_then(|change| short(change.after.as_ref()?));
        if let Symptom::Wrong(mismatch) = &defect.symptom {
            detail.first_wrong_value = first_wrong(mismatch).map(|value| value.to_string());
        }
        if defect.is_bare_symptom() {
            let piped = self.through_pipeline(subject, &defect.symptom, pass)?;
            detail.pipeline_case =
                piped.map(|case| self.readable(case)).transpose()?.map(|case| case.to_string());
        } else if defect.step == StepName::HeirOpt {
            detail.notes.extend(self.run_to_the_end(subject)?);
        }
        gather(&self.oracle, subject, defect, pass, &mut detail)?;
        Ok(detail)
    }

    pub(crate) fn describe(
        &self,
        mut reproducer: Reproducer,
        original: &Subject,
    ) -> Result<(Record, Detail), Error> {
        let (mut confirmed_by, is_bare) = (None, reproducer.defect.is_bare_symptom());
        if let (Symptom::Wrong(mismatch), true) = (&mut reproducer.defect.symptom, is_bare) {
            *mismatch = self.with_small_arguments(&reproducer.subject, mismatch)?;
            confirmed_by = self.second_judge(&reproducer.subject, mismatch)?;
        }
        let change = self.change(&reproducer)?;
        let detail = self.detail(&reproducer, change.as_ref())?;
        let diff = |change: Change| {
            Some(unified_diff(
                &change.before,
                &change.after?,
                [&format!("before --{}", change.pass), "after"],
            ))
        };
        let Reproducer { id, pass, subject, case, defect, trigger, source } = reproducer;
        let (compiler, module, symptom) =
            (&self.oracle.compiler, subject.module.as_ref().ok(), &defect.symptom);
        let mismatch = if let Symptom::Wrong(mismatch) = symptom { Some(mismatch.clone()) } else { None };
        let source =
            source.filter(|source| source.pipeline != case.pipeline).map(|source| self.readable(source));
        let trigger = match defect.is_invalid_ir() && detail.pattern.is_some() {
            true => needs_of(&defect, &pass, [&subject, original]),
            false => trigger,
        };
        let about = module.map_or("its input".into(), |module| topic(module, &case.pipeline, &pass));
        let finding = Finding {
            format: FORMAT,
            id,
            verdict: defect.verdict(),
            title: title(as_run(&pass, &case.pipeline), &defect, &about),
            pass,
            hits: 1,
            class: mismatch.as_ref().map(|mismatch| mismatch.class),
            status: Status::Open,
            revision: 0,
            compiler: compiler.name(),
            compiler_sha256: compiler.hash().into(),
            checked_sha256: compiler.hash().into(),
            symptom: defect.portable_key(),
            ops: module.map_or(0, Module::op_count),
            evidence: match symptom {
                Symptom::Crash(crash) | Symptom::Hang(crash) => {
                    format!("{}\n{}", symptom.summary(), crash.log)
                }
                other => other.summary(),
            },
            diff: change.and_then(diff).unwrap_or_default(),
            confirmed_by,
            mismatch,
            trigger,
            source: source.transpose()?.map(|source| source.to_string()),
            ignores_preconditions: false,
            absent_in: self.baseline().map(|baseline| baseline.compiler.name()),
        };
        Ok((Record { finding, repro: case.to_string(), original: original.case.to_string() }, detail))
    }
}
