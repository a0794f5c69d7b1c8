//! Tells by experiment whether the emitter, or a pass before it, is at fault.

use super::confirm::Attempt;
use super::route::with_emitter;
use super::stages::{STATE_RULES, first_wrong_stage, rule_breaker};
use super::trial::Trial;
use super::undone::configuration;
use crate::assess::Compilation;
use crate::engines::Interpreter;
use crate::probes::snapshots_of;
use crate::{Oracle, Request, Subject};
use heir_fuzz_backend::{Artifact, Engine, Fidelity, engine_for};
use heir_fuzz_case::{Case, Pipeline};
use heir_fuzz_checks::Answer;
use heir_fuzz_compiler::{Error, Outcome, Stage};
use heir_fuzz_finding::{Defect, StepName, Symptom};

/// Passes that only make code faster, so that it must be right without them.
const OPTIMISATIONS: [&str; 2] = ["alloc-to-inplace", "fast-rotation-precompute"];
/// What libraries say when the context lacks a key, depth or room for noise.
const CONTEXT_WORDS: [&str; 5] = ["key", "depth", "ring dimension", "modulus", "approximation error"];

/// What they say when a ciphertext was rescaled or refreshed in the wrong place.
const MANAGEMENT_WORDS: [&str; 3] = ["scale", "level", "degree"];

/// One defect of a run, and what it takes to try for it again.
struct Inquiry<'a> {
    oracle: &'a Oracle,
    defect: &'a Defect,
    request: &'a Request,
    /// With its emitter.
    pipeline: Pipeline,
    engine: &'static dyn Engine,
    trials: Vec<Trial>,
}

impl Oracle {
    /// For a defect of emitted code, or of the way to it.
    pub(crate) fn blame_later(
        &self,
        subject: &Subject,
        defect: &Defect,
        request: &Request,
    ) -> Result<Option<String>, Error> {
        let own = &subject.case.pipeline;
        match (defect.step, defect.check, own.emitter()) {
            (StepName::HeirOpt, "leftover", _) => return Ok(configuration(own).map(|it| it.pass.into())),
            (StepName::HeirTranslate | StepName::Build, _, Some(emitter)) => {
                return Ok(Some(emitter.name.clone()));
            }
            _ => {}
        }
        let outcome = self.compiler.compile(&subject.case)?;
        let Ok(one) = self.compilation(subject, &outcome)? else { return Ok(None) };
        if defect.step == StepName::HeirOpt {
            return Ok(first_wrong_stage(&self.evidence(&one, request), &self.snapshots(&subject.case)?));
        }
        let Some(pipeline) = with_emitter(own, &one.output) else { return Ok(None) };
        let emitter = pipeline.emitter().map(|emitter| emitter.name.clone());
        let Some(engine) = emitter.as_deref().and_then(engine_for).filter(|_| defect.step == StepName::Run)
        else {
            return Ok(emitter);
        };
        let trials = self.trials(&one, engine, request).unwrap_or_default();
        Ok(Inquiry { oracle: self, defect, request, pipeline, engine, trials }.guilty_pass(&one)?.or(emitter))
    }
}

impl Inquiry<'_> {
    /// `None` leaves the emitter.
    fn guilty_pass(&self, one: &Compilation) -> Result<Option<String>, Error> {
        if self.pipeline.opt_passes().is_empty() {
            return Ok(None);
        }
        let stages = self.oracle.compiler.trace(&one.subject.case)?.stages;
        if let Some(pass) = self.first_misinterpreted(&stages)? {
            return Ok(Some(pass));
        }
        let context_pass = configuration(&self.pipeline).map(|configuration| configuration.pass.to_owned());
        if self.dies_saying(&CONTEXT_WORDS) {
            return Ok(context_pass);
        }
        let rules = if self.manages_itself() { &["dimension"][..] } else { &STATE_RULES };
        let evidence = self.oracle.evidence(one, self.request);
        if self.defect.check != "reuse"
            && let Some((pass, _)) = rule_breaker(&evidence, &snapshots_of(stages.iter().cloned()), rules)
        {
            return Ok(Some(pass));
        }
        let management = stages.iter().find(|stage| stage.pass.name.starts_with("secret-insert-mgmt"));
        if let Some(stage) = management.filter(|_| self.dies_saying(&MANAGEMENT_WORDS)) {
            return Ok(Some(stage.pass.name.clone()));
        }
        // Small rings are cheap, but a defect that they do not show is one of the parameters.
        let is_searchable =
            !self.engine.has_shortcuts() || self.is_right(one.text, Fidelity::Search)? == Some(false);
        if !is_searchable {
            return Ok(context_pass);
        }
        for (index, stage) in stages.iter().enumerate() {
            let is_optimisation = OPTIMISATIONS.iter().any(|name| stage.pass.name.ends_with(name));
            if is_optimisation
                && stage.after.as_ref() != Some(&stage.before)
                && self.is_right_without(index, &stages)?
            {
                return Ok(Some(stage.pass.name.clone()));
            }
        }
        let moduli_pass = match self.manages_itself() {
            true => context_pass,
            false => stages
                .iter()
                .map(|stage| &stage.pass.name)
                .find(|name| name.starts_with("generate-param"))
                .cloned(),
        };
        Ok(if moduli_pass.is_some() && self.is_noise(one.text)? { moduli_pass } else { None })
    }

    /// OpenFHE picks its own moduli, and sets levels and scales right by itself.
    fn manages_itself(&self) -> bool {
        self.engine.name() == "openfhe"
    }

    fn dies_saying(&self, words: &[&str]) -> bool {
        let message = self.defect.symptom.summary().to_lowercase();
        matches!(self.defect.symptom, Symptom::Crash(_)) && words.iter().any(|word| message.contains(word))
    }

    /// The answer to the run of each trial.
    fn answers(
        &self,
        engine: &dyn Engine,
        artifact: &Artifact,
        fidelity: Fidelity,
    ) -> Result<Vec<Option<Answer>>, Error> {
        let attempt = |trial| Attempt { engine, artifact, trial: Ok(trial), checks: &self.request.checks };
        self.trials.iter().map(|trial| Ok(self.oracle.attempt_alone(attempt(trial), fidelity)?.run)).collect()
    }

    fn emitted_answers(&self, ir: &str, fidelity: Fidelity) -> Result<Vec<Option<Answer>>, Error> {
        match self.oracle.translate(&Artifact::new(self.pipeline.clone(), ir))? {
            Ok(code) => self.answers(self.engine, &code, fidelity),
            Err(_) => Ok(vec![None]),
        }
    }

    fn is_right(&self, ir: &str, fidelity: Fidelity) -> Result<Option<bool>, Error> {
        Ok(are_right(&self.emitted_answers(ir, fidelity)?))
    }

    /// The pass from which on the interpreter gets wrong values too.
    fn first_misinterpreted(&self, stages: &[Stage]) -> Result<Option<String>, Error> {
        let mut guilty = None;
        for stage in stages.iter().rev().filter(|_| self.defect.check == "values") {
            let Some(ir) = stage.after.as_ref().filter(|after| **after != stage.before) else { continue };
            match are_right(&self.answers(
                &Interpreter,
                &Artifact::new(Pipeline::default(), ir),
                Fidelity::Search,
            )?) {
                Some(false) => guilty = Some(stage.pass.name.clone()),
                Some(true) => break,
                None => {}
            }
        }
        Ok(guilty)
    }

    fn is_right_without(&self, index: usize, stages: &[Stage]) -> Result<bool, Error> {
        let rest = stages[index + 1..]
            .iter()
            .filter_map(|stage| self.oracle.compiler.respell_pass(&stage.pass).ok());
        let case = Case { pipeline: Vec::from_iter(rest).into(), program: stages[index].before.clone() };
        let Outcome::Compiled(ir) = self.oracle.compiler.compile(&case)? else { return Ok(false) };
        Ok(is_cured(self.defect.check, &self.emitted_answers(&ir, Fidelity::Search)?))
    }

    /// Whether an exact scheme decrypts to other wrong values under other keys.
    fn is_noise(&self, ir: &str) -> Result<bool, Error> {
        let is_exact = !self.trials.iter().any(Trial::is_approximate);
        if !is_exact || self.defect.check != "values" {
            return Ok(false);
        }
        let wrong_values = || {
            let answers = self.emitted_answers(ir, Fidelity::Search)?;
            let summaries =
                answers.iter().flatten().map(|answer| heir_fuzz_finding::Judgement::from(answer).detail());
            Ok::<Vec<String>, Error>(summaries.collect())
        };
        Ok(wrong_values()? != wrong_values()?)
    }
}

/// `None` if that cannot be told.
fn are_right(answers: &[Option<Answer>]) -> Option<bool> {
    if answers.iter().any(|answer| matches!(answer, Some(Answer::Fail(_)))) {
        return Some(false);
    }
    answers.iter().all(|answer| matches!(answer, Some(Answer::Pass))).then_some(true)
}

/// Second calls are judged only where the first is right, so wrong values of first calls are another bug's.
fn is_cured(check: &str, answers: &[Option<Answer>]) -> bool {
    answers.iter().all(|answer| match answer {
        Some(Answer::Fail(defects)) => check == "reuse" && defects.iter().all(|it| it.check == "values"),
        other => matches!(other, Some(Answer::Pass)),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_fault_of_second_calls_is_cured_beside_wrong_values() {
        let failing = |check| {
            let defect = Defect::new(check, StepName::Run, "", Symptom::Verifier(String::new()));
            [Some(Answer::Pass), Some(Answer::Fail(vec![defect]))]
        };
        assert!(is_cured("reuse", &failing("values")) && is_cured("values", &[Some(Answer::Pass)]));
        assert!(!is_cured("reuse", &failing("reuse")) && !is_cured("reuse", &failing("run")));
        assert!(!is_cured("run", &failing("values")) && !is_cured("reuse", &[None]));
    }
}
