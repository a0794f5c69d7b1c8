//! The steps behind heir-opt: heir-translate, the build of what it emits, and the run.

mod blame;
mod confirm;
mod entries;
mod execution;
mod room;
mod route;
mod second_opinion;
mod stages;
#[cfg(test)]
mod tests;
mod translation;
mod trial;
mod undone;

pub(crate) use undone::stranded_placeholder;

use crate::assess::Compilation;
use crate::{Oracle, Request};
use confirm::Attempt;
use heir_fuzz_backend::{Artifact, Engine, Fidelity, HeirTranslate, Step, engine_for};
use heir_fuzz_case::Case;
use heir_fuzz_checks::Answer;
use heir_fuzz_compiler::{Error, Outcome};
use heir_fuzz_finding::{Defect, StepName, Symptom};
use trial::Trial;

/// Calls of one function, beside those that the user asks for: where a call takes keys, and where it is cheap.
const FEW_CALLS: usize = 8;
const MANY_CALLS: usize = 24;

/// A case whose code is ready for its engine.
struct Emitted {
    /// Its place among the compilations.
    index: usize,
    engine: &'static dyn Engine,
    code: Artifact,
    /// Or why nothing is called.
    trials: Result<Vec<Trial>, String>,
}

impl Emitted {
    fn attempts<'a>(&'a self, request: &'a Request) -> Vec<Attempt<'a>> {
        let attempt =
            |trial| Attempt { engine: self.engine, artifact: &self.code, trial, checks: &request.checks };
        match &self.trials {
            Ok(trials) => trials.iter().map(|trial| attempt(Ok(trial))).collect(),
            Err(why) => vec![attempt(Err(why))],
        }
    }
}

impl Request {
    /// The last step that a check of this request looks at.
    fn reach(&self) -> StepName {
        let has_any = |names: &[&str]| names.iter().any(|name| self.checks.has(name));
        let needed = match () {
            () if has_any(&["values", "run", "reuse"]) && self.effort.vectors > 0 => StepName::Run,
            () if has_any(&["values", "run", "reuse", "emit"]) => StepName::Build,
            () => StepName::HeirTranslate,
        };
        needed.min(self.last_step)
    }
}

impl Oracle {
    /// The case with the emitter that its output implies, so that its RUN line takes every step.
    pub fn with_emitter(&self, case: Case) -> Result<Case, Error> {
        if case.pipeline.emitter().is_some() {
            return Ok(case);
        }
        let Outcome::Compiled(text) = self.compiler.compile(&case)? else { return Ok(case) };
        let output = heir_fuzz_ir::parse(&text).ok();
        let named = output.and_then(|output| route::with_emitter(&case.pipeline, &output));
        Ok(Case { pipeline: named.unwrap_or(case.pipeline), program: case.program })
    }

    /// Takes each compilation as far as its emitter goes, and notes the answers in it.
    pub(crate) fn take_later_steps(
        &self,
        all: &mut [&mut Compilation],
        request: &Request,
    ) -> Result<(), Error> {
        let mut emitted = Vec::new();
        for (index, one) in all.iter_mut().enumerate() {
            self.look_for_undone_job(one, request)?;
            if request.reach() > StepName::HeirOpt && !one.is_ended {
                emitted.extend(self.emit(index, one, request)?);
            }
        }
        emitted.sort_by_key(|one| one.engine.name());
        for batch in emitted.chunk_by(|one, next| one.engine.name() == next.engine.name()) {
            self.build_and_run(batch[0].engine, batch, all, request)?;
        }
        all.iter_mut().try_for_each(|one| self.fall_back_on_stages(one, request))
    }

    /// The code that heir-translate makes of `ir`, or the answer of that step.
    fn translate(&self, ir: &Artifact) -> Result<Result<Artifact, Answer>, Error> {
        Ok(match HeirTranslate.obstacle(&self.host(), ir)? {
            Some(obstacle) => Err(Answer::Skip(obstacle)),
            None => translation::code_of(HeirTranslate.run(&self.host(), ir)?, ir),
        })
    }

    fn emit(&self, index: usize, one: &mut Compilation, request: &Request) -> Result<Option<Emitted>, Error> {
        let own = &one.subject.case.pipeline;
        // An emitter that the case does not name is there only for the checks.
        let is_wanted = own.emitter().is_some()
            || request.reach() > StepName::HeirTranslate
            || request.checks.has("leftover");
        let Some(pipeline) = is_wanted.then(|| route::with_emitter(own, &one.output)).flatten() else {
            return Ok(None);
        };
        let code = self.translate(&Artifact::new(pipeline, one.text))?;
        one.answer(HeirTranslate.name(), code.as_ref().err().cloned().unwrap_or(Answer::Pass));
        let Some(code) = code.ok().filter(|_| request.reach() > StepName::HeirTranslate) else {
            return Ok(None);
        };
        let emitter = code.emitter().map_or("", |emitter| &emitter.name);
        let Some(engine) = engine_for(emitter) else {
            one.answer(StepName::Build, Answer::Skip(format!("nothing here builds the code of --{emitter}")));
            return Ok(None);
        };
        let trials = match request.reach() {
            StepName::Run => self.trials(one, engine, request),
            _ => Err("no run was asked for".into()),
        };
        Ok(Some(Emitted { index, engine, code, trials }))
    }

    fn trials(
        &self,
        one: &Compilation,
        engine: &dyn Engine,
        request: &Request,
    ) -> Result<Vec<Trial>, String> {
        let evidence = self.evidence(one, request);
        let count = if engine.has_shortcuts() { FEW_CALLS } else { MANY_CALLS };
        Ok(entries::entries(&evidence)?
            .into_iter()
            .map(|entry| Trial::new(&evidence, entry, count))
            .collect())
    }

    fn build_and_run(
        &self,
        engine: &'static dyn Engine,
        emitted: &[Emitted],
        all: &mut [&mut Compilation],
        request: &Request,
    ) -> Result<(), Error> {
        let attempts: Vec<(usize, Attempt)> = emitted
            .iter()
            .flat_map(|one| one.attempts(request).into_iter().map(|it| (one.index, it)))
            .collect();
        let jobs = Vec::from_iter(attempts.iter().map(|(_, attempt)| attempt.job()));
        let executions = engine.run(&self.host(), &jobs, request.fidelity.min(Fidelity::Parameters))?;
        for ((index, attempt), execution) in attempts.into_iter().zip(executions) {
            let one = &mut *all[index];
            let mut judged = attempt.judge().judge(&execution);
            // Where heir-opt's output is wrong already, wrong values are that bug again.
            if one.defects().any(is_wrong_result) && judged.defects().any(|defect| is_wrong_result(defect)) {
                one.echoes_wrong_result = true;
            } else {
                judged = self.confirm(attempt, judged, one.source, request)?;
            }
            one.ran_with_keys = one.ran_with_keys.or(judged.has_real_keys.then_some(engine.name()));
            one.answer(StepName::Build, judged.build);
            match judged.run {
                Some(run) if request.reach() == StepName::Run => one.answer(StepName::Run, run),
                Some(_) if request.last_step == StepName::Run && request.effort.vectors == 0 => {
                    one.answer(StepName::Run, Answer::Skip("values were not compared".into()));
                }
                _ => {}
            }
        }
        Ok(())
    }
}

fn is_wrong_result(defect: &Defect) -> bool {
    matches!(defect.symptom, Symptom::Wrong(_))
}
