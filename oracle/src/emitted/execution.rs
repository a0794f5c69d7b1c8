//! Judges what an engine did with one program.

use super::trial::Trial;
use heir_fuzz_backend::{Call, Execution, Progress, gist};
use heir_fuzz_checks::{Answer, Checks};
use heir_fuzz_finding::{Class, Crash, Defect, Mismatch, StepName, Symptom};

/// The answers of the last two steps.
#[derive(Debug)]
pub(super) struct Judged {
    pub build: Answer,
    /// `None` if nothing was built.
    pub run: Option<Answer>,
    /// The calls that show the defects of the run.
    pub failing_calls: Vec<usize>,
    pub has_real_keys: bool,
}

impl Judged {
    pub fn hangs(&self) -> bool {
        let is_hang = |defect: &Defect| matches!(defect.symptom, Symptom::Hang(_));
        matches!(&self.run, Some(Answer::Fail(defects)) if defects.iter().any(is_hang))
    }

    pub fn defects(&mut self) -> impl Iterator<Item = &mut Defect> {
        let failures = std::iter::once(&mut self.build).chain(&mut self.run);
        failures
            .filter_map(|answer| if let Answer::Fail(defects) = answer { Some(defects) } else { None })
            .flatten()
    }
}

pub(super) struct Judge<'a> {
    pub engine: &'static str,
    pub checks: &'a Checks,
    /// Or why nothing is called.
    pub trial: Result<&'a Trial, &'a str>,
}

impl Judge<'_> {
    pub fn judge(&self, execution: &Execution) -> Judged {
        let mut failing_calls = Vec::new();
        let (build, run) = match &execution.progress {
            Progress::Missing(missing) => (Answer::Skip(missing.to_string()), None),
            Progress::Broken(message) => (self.broken(message), None),
            Progress::Built(why) => (Answer::Pass, Some(self.not_run(why))),
            Progress::Ran(calls) => (Answer::Pass, Some(self.ran(calls, &mut failing_calls))),
            Progress::NotBuilt(why) => (Answer::Skip(why.clone()), None),
            other => (Answer::Skip(format!("{other:?}")), None),
        };
        let mut judged = Judged { build, run, failing_calls, has_real_keys: execution.has_real_keys };
        for defect in judged.defects() {
            defect.notes.extend(execution.notes.iter().cloned());
            (defect.attachments, defect.commands) =
                (execution.attachments.clone(), execution.commands.clone());
        }
        judged
    }

    fn defect(&self, check: &'static str, step: StepName, what: &str, symptom: Symptom) -> Defect {
        Defect::new(check, step, format!("{}: {what}", self.engine), symptom)
    }

    fn broken(&self, message: &str) -> Answer {
        let words = format!("the emitted code does not compile: {message}");
        match self.checks.has("emit") {
            true => Answer::Fail(vec![self.defect(
                "emit",
                StepName::Build,
                &gist(message),
                Symptom::Verifier(words),
            )]),
            false => Answer::Skip(words),
        }
    }

    /// What kept the oracle from asking for calls says more than the engine can.
    fn not_run(&self, why: &str) -> Answer {
        match self.trial {
            Err(reason) => Answer::Skip(reason.into()),
            Ok(trial) if trial.callable().is_some() => Answer::Skip(why.into()),
            Ok(trial) => trial.samples.as_ref().err().cloned().unwrap_or_else(|| Answer::Skip(why.into())),
        }
    }

    fn ran(&self, calls: &[Call], failing_calls: &mut Vec<usize>) -> Answer {
        let (mut defects, mut obstacle, mut compared) = (Vec::<Defect>::new(), None, 0);
        for (index, call) in calls.iter().enumerate() {
            match self.call(index, call) {
                Ok(None) => compared += 1,
                Ok(Some(defect)) if !self.checks.has(defect.check) => {
                    obstacle = Some(format!("`{}` fails, but was not asked for", defect.check));
                }
                Ok(Some(defect)) if defects.iter().all(|known| known.key() != defect.key()) => {
                    defects.push(defect);
                    failing_calls.push(index);
                }
                Ok(Some(_)) => {}
                Err(why) => obstacle = Some(why),
            }
        }
        match obstacle {
            _ if !defects.is_empty() => Answer::Fail(defects),
            Some(why) => Answer::Skip(why),
            None if compared == 0 => self.not_run("no call was made"),
            None => Answer::Pass,
        }
    }

    /// The defect of one call, or why it cannot be judged.
    fn call(&self, index: usize, call: &Call) -> Result<Option<Defect>, String> {
        let trial = self.trial?;
        let stopped = |what: &str, symptom| {
            let mut defect = self.defect("run", StepName::Run, what, symptom);
            let arguments =
                trial.sample(index).map(|sample| sample.mismatch(Class::Differs, String::new()).arguments);
            defect.notes.extend(arguments.map(|arguments| format!("The arguments were {arguments}.")));
            Ok(Some(defect))
        };
        let (results, again) = match call {
            Call::Returned { results, again } => (results, again),
            Call::Died(crash) => return stopped(&cause_of(crash), Symptom::Crash(crash.clone())),
            Call::Exhausted(stack) => return stopped("over a limit", Symptom::Hang(stack.clone())),
            Call::Skipped(why) => return Err(why.clone()),
            other => return Err(format!("{other:?}")),
        };
        let sample = trial.sample(index).ok_or("the source has no cleartext interface")?;
        if let Some(mismatch) = trial.compare(sample, results) {
            let class = if mismatch.class == Class::Poison { "poison" } else { "differs" };
            return Ok(Some(self.defect("values", StepName::Run, class, Symptom::Wrong(mismatch))));
        }
        Ok(again
            .as_ref()
            .and_then(|again| trial.compare(sample, again))
            .map(|mismatch| self.reused(mismatch)))
    }

    fn reused(&self, Mismatch { function, arguments, expected, actual, .. }: Mismatch) -> Defect {
        let words = format!(
            "a second call of @{function}, on what the first left of {arguments}, gives {actual}, not {expected}"
        );
        self.defect("reuse", StepName::Run, "differs", Symptom::Verifier(words))
    }
}

fn cause_of(crash: &Crash) -> String {
    crash.message.as_deref().map_or_else(|| crash.signal.clone(), gist)
}
