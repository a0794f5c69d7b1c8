//! Where the last step cannot be judged, judges the last stage that can be.

use crate::assess::Compilation;
use crate::{Oracle, Request, Subject};
use heir_fuzz_checks::{Answer, CHECKS, Evidence, Probed, Snapshot};
use heir_fuzz_compiler::Error;
use heir_fuzz_finding::{Defect, Judgement, StepName, Symptom};
use heir_fuzz_ir::views::Ciphertext;
use heir_fuzz_passes::Contract;

/// The rules on the state of ciphertexts.
pub(super) const STATE_RULES: [&str; 3] = ["dimension", "levels", "scale"];

/// The stages that the interpreter can judge, from the last one back.
fn judged<'s>(evidence: &Evidence, stages: &'s [Snapshot]) -> impl Iterator<Item = (&'s str, Judgement)> {
    let (values, mut witnesses) = (evidence.value_oracle(), evidence.arguments.to_vec());
    let all = stages.iter().rev().map(move |stage| {
        (stage.pass.name.as_str(), values.judge_stage(&stage.output, None, &mut witnesses))
    });
    all.filter(|(_, judgement)| !matches!(judgement, Judgement::Unchecked(_)))
}

/// The pass from which on every stage that can be judged is wrong.
pub(super) fn first_wrong_stage(evidence: &Evidence, stages: &[Snapshot]) -> Option<String> {
    let wrong =
        judged(evidence, stages).take_while(|(_, judgement)| matches!(judgement, Judgement::Found(_)));
    wrong.last().map(|(pass, _)| pass.into())
}

/// The pass at fault and the defect, if the last stage in a scheme's own dialect breaks one of these rules. Below it, ciphertexts no
/// longer declare their state.
pub(super) fn rule_breaker(
    evidence: &Evidence,
    stages: &[Snapshot],
    rules: &[&str],
) -> Option<(String, Defect)> {
    let is_typed = |stage: &Snapshot| stage.output.used_types().iter().any(|ty| Ciphertext::is(ty.element()));
    breaker_by_last(evidence, &stages[..=stages.iter().rposition(is_typed)?], rules)
}

fn breaker_by_last(evidence: &Evidence, stages: &[Snapshot], rules: &[&str]) -> Option<(String, Defect)> {
    let evidence = evidence.at(&stages.last()?.output);
    CHECKS.iter().filter(|check| rules.contains(&check.name())).find_map(|check| {
        match check.judge(&evidence) {
            Answer::Fail(defects) => {
                let defect = defects.into_iter().next()?;
                Some((check.blame(&defect, &evidence, stages)?, defect))
            }
            _ => None,
        }
    })
}

fn at_stage(pass: &str, symptom: Symptom) -> Defect {
    let mut defect =
        Defect::new("values", StepName::HeirOpt, format!("at a stage: {}", symptom.portable_key()), symptom);
    defect.notes.push(format!("The values are those after --{pass}, the last stage that could be judged."));
    defect
}

impl Oracle {
    /// The rule on ciphertexts that `pass` has broken by the time the case is lowered to a back end.
    pub fn rule_broken_by(&self, pass: &str, subject: &Subject) -> Result<Option<Defect>, Error> {
        let (outcome, request) = (self.compiler.compile(&subject.case)?, Request::default());
        let Ok(one) = self.compilation(subject, &outcome)? else { return Ok(None) };
        let broken =
            rule_breaker(&self.evidence(&one, &request), &self.snapshots(&subject.case)?, &STATE_RULES);
        Ok(broken.filter(|(breaker, _)| breaker == pass).map(|(_, defect)| defect))
    }

    /// For a case on which a pass fails: the rule on ciphertexts that its input breaks, and the pass at fault for that.
    pub fn rule_broken_before_failure(&self, subject: &Subject) -> Result<Option<(String, Defect)>, Error> {
        let (pipeline, stages) = (&subject.case.pipeline, self.snapshots(&subject.case)?);
        let (Ok(source), Some(last)) = (&subject.module, stages.last()) else { return Ok(None) };
        let (contract, probed) = (Contract::of(pipeline), Probed::default());
        let evidence = Evidence::new(pipeline, &contract, source, &last.output, &probed);
        Ok(breaker_by_last(&evidence, &stages, &STATE_RULES))
    }

    /// Adds to the reason for a later step's `unchecked` how far values are known to agree.
    pub(super) fn fall_back_on_stages(&self, one: &mut Compilation, request: &Request) -> Result<(), Error> {
        let is_skipped = |(step, answer): &(StepName, Answer)| {
            *step > StepName::HeirOpt && matches!(answer, Answer::Skip(_))
        };
        let (Some(skipped), Some(values)) = (one.answers.iter().position(is_skipped), one.values_answer)
        else {
            return Ok(());
        };
        let last_good = match &one.answers[values].1 {
            Answer::Pass => "in the output of heir-opt".to_owned(),
            Answer::Skip(_) if request.effort.vectors > 0 => {
                let stages = self.snapshots(&one.subject.case)?;
                let last = judged(&self.evidence(one, request), &stages).next();
                match last {
                    Some((pass, Judgement::Ok)) => format!("after --{pass}"),
                    Some((pass, Judgement::Found(symptoms))) => {
                        let defects = symptoms.into_iter().map(|symptom| at_stage(pass, symptom));
                        one.answers[values].1 = Answer::Fail(defects.collect());
                        return Ok(());
                    }
                    _ => return Ok(()),
                }
            }
            _ => return Ok(()),
        };
        if let Answer::Skip(why) = &mut one.answers[skipped].1 {
            why.push_str(&format!("; values are right {last_good}, the last stage that could be judged"));
        }
        Ok(())
    }
}
