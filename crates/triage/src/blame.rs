//! Finds the first pass after which things are wrong, also inside a named pipeline.

use heir_fuzz_case::{Case, Pass};
use heir_fuzz_compiler::{Error, Stage};
use heir_fuzz_finding::UNKNOWN_PASS;
use heir_fuzz_oracle::{Effort, Judgement, Oracle, Subject, Symptom};
use heir_fuzz_passes::{Contract, Meaning, row};

/// The guilty pass with the IR on both sides of it, if there is such a pass.
pub struct Blame(pub Option<Stage>);

impl Blame {
    pub fn pass(&self) -> &str {
        self.0.as_ref().map_or(UNKNOWN_PASS, |stage| &stage.pass.name)
    }
}

pub fn blame(oracle: &Oracle, subject: &Subject, symptom: &Symptom) -> Result<Blame, Error> {
    let mut stages = oracle.compiler.trace(&subject.case)?.stages;
    let failed = stages.iter().position(|stage| stage.after.is_none());
    // A pass that dies or fails names itself. The other symptoms show only in the IR that it leaves.
    let guilty = match symptom {
        Symptom::Wrong(_) => [Effort::STEADY, Effort::THOROUGH]
            .into_iter()
            .find_map(|effort| first_wrong(oracle, subject, &stages, effort))
            .or_else(|| stages.iter().rposition(|stage| stage.after.as_ref() != Some(&stage.before))),
        Symptom::Leftover(_) => failed.or_else(|| first_to_leave(&stages)),
        Symptom::Reparse { .. } => first_unreadable(oracle, subject, &stages)?,
        _ => failed,
    };
    Ok(Blame(guilty.map(|index| stages.swap_remove(index))))
}

/// Walks back to the last stage that is right: half-converted IR may look wrong for a while and then recover.
fn first_wrong(oracle: &Oracle, subject: &Subject, stages: &[Stage], effort: Effort) -> Option<usize> {
    let (source, contract) = (subject.module.as_ref().ok()?, Contract::of(&subject.case.pipeline));
    let values = oracle.values(source, &contract, effort);
    let changes_form =
        |pass: &Pass| row(&pass.name).is_some_and(|row| row.meanings.contains(&Meaning::ChangesForm));
    let output = |stage: &Stage| heir_fuzz_ir::parse(stage.after.as_ref()?).ok();
    let (mut first, mut witnesses) = (None, Vec::new());
    for (index, stage) in stages.iter().enumerate().rev() {
        let Some(module) =
            Some(stage).filter(|stage| stage.after.as_ref() != Some(&stage.before)).and_then(output)
        else {
            continue;
        };
        let forms = stages[..=index].iter().rfind(|stage| changes_form(&stage.pass)).and_then(output);
        match values.judge_stage(&module, forms.as_ref(), &mut witnesses) {
            Judgement::Found(_) => first = Some(index),
            Judgement::Ok => break,
            _ => {}
        }
    }
    first
}

/// The pass that made the casts which stay to the end, or else the last that promises to remove types.
fn first_to_leave(stages: &[Stage]) -> Option<usize> {
    let has_cast = |text: &str| text.contains("unrealized_conversion_cast");
    if stages.last()?.after.as_deref().is_some_and(has_cast) {
        return stages.iter().rposition(|stage| !has_cast(&stage.before));
    }
    let converts = |stage: &Stage| row(&stage.pass.name).is_some_and(|row| !row.removes.is_empty());
    stages.iter().rposition(converts).or(Some(stages.len() - 1))
}

fn first_unreadable(oracle: &Oracle, subject: &Subject, stages: &[Stage]) -> Result<Option<usize>, Error> {
    let input = |stage: &Stage| Case {
        pipeline: subject.case.pipeline.with_passes([]),
        program: stage.before.clone(),
    };
    let symptoms = oracle.reparse(&stages.iter().map(input).collect::<Vec<_>>())?;
    Ok(symptoms.iter().rposition(Option::is_none))
}
