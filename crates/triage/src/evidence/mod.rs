//! Gathers what tells the cause of a finding from other causes.

mod binary;
mod calls;
mod classes;
mod frames;
mod memcheck;
mod pattern;

pub use frames::name_frames;

use heir_fuzz_case::Pass;
use heir_fuzz_compiler::Error;
use heir_fuzz_finding::{Defect, Detail, StepName, Symptom, Verdict};
use heir_fuzz_oracle::{Oracle, Subject};

/// `subject` is the reproducer.
pub(crate) fn gather(
    oracle: &Oracle,
    subject: &Subject,
    defect: &Defect,
    pass: &str,
    detail: &mut Detail,
) -> Result<(), Error> {
    let compiler = &oracle.compiler;
    match &defect.symptom {
        Symptom::Crash(crash) | Symptom::Hang(crash) => {
            let binary = match defect.step {
                StepName::HeirOpt => Some(compiler.path().into()),
                StepName::HeirTranslate => Some(compiler.path().with_file_name("heir-translate")),
                _ => None,
            };
            let key = format!("{} {}", compiler.hash(), defect.step);
            detail.frames = binary.map_or(Vec::new(), |binary| name_frames(&binary, &key, &crash.frames));
            let has_crashed = defect.step == StepName::HeirOpt && matches!(defect.symptom, Symptom::Crash(_));
            let ops = subject.module.as_ref().map_or(0, |module| module.op_count());
            if has_crashed && memcheck::is_worth_a_run(crash, &detail.frames, ops) {
                detail.bad_access = memcheck::first_bad_access(oracle, &key, subject)?;
            }
        }
        Symptom::Wrong(_) | Symptom::Verifier(_) if defect.is_bare_symptom() => {
            detail.pattern = pattern::at_fault(oracle, subject, defect.verdict(), pass)?;
        }
        Symptom::Wrong(_) if defect.step == StepName::Run => {
            detail.library_calls = calls::made_by(oracle, subject)?;
        }
        _ => {}
    }
    if defect.step == StepName::Run
        && !Pass::new(pass, "").is_emitter()
        && let Some(rule) = oracle.rule_broken_by(pass, subject)?
    {
        detail.notes.push(format!("Before it is lowered, the IR breaks a rule: {}.", rule.symptom.summary()));
        detail.broken_rule = Some((rule.check.into(), rule.portable_key()));
    }
    let has_failed =
        defect.is_invalid_ir() || (defect.is_bare_symptom() && defect.verdict() == Verdict::Crash);
    if has_failed
        && subject.case.pipeline.opt_passes().iter().any(places_levels)
        && let Some((breaker, rule)) = oracle.rule_broken_before_failure(subject)?
    {
        let summary = rule.symptom.summary();
        detail.notes.push(format!("Before this pass, --{breaker} has broken a rule: {summary}."));
        detail.broken_rule = Some((rule.check.into(), rule.portable_key()));
    }
    Ok(())
}

fn places_levels(pass: &Pass) -> bool {
    ["mlir-to-", "torch-", "secret-insert-mgmt", "ilp-"].iter().any(|prefix| pass.name.starts_with(prefix))
}
