//! Reduces a case while the oracle goes on saying the same of it: for any check, any step, and refusals.

use super::goal::{
    FIRST_BATCH, HANG_TRIALS, SLOW_BATCH, SLOW_TRIALS, is_defined, is_slow, passes_on_baseline, unmet_in,
};
use super::reducer::Reducer;
use super::search::{Predicate, Tested};
use heir_fuzz_case::{Pass, Pipeline};
use heir_fuzz_compiler::{BatchOptions, Error, Outcome, patience_after};
use heir_fuzz_finding::StepName;
use heir_fuzz_oracle::{Assessment, Request, Subject};
use heir_fuzz_passes::Need;
use std::time::{Duration, Instant};

/// What building emitted code counts as, in trials. Most of a build's cost is the same for one program or many.
const BUILD_TRIALS: usize = 16;
const BUILD_BATCH: usize = 8;

/// Whether the pass prepares nothing for those behind it.
pub(crate) fn is_clean_up(pass: &str) -> bool {
    ["canonicalize", "cse", "sccp", "apply-folders"].contains(&pass)
}

struct Assessed<'a> {
    reducer: &'a Reducer<'a>,
    request: &'a Request,
    keeps: &'a dyn Fn(&Assessment) -> bool,
    pipeline: &'a Pipeline,
    unmet: Vec<Need>,
    is_defined: bool,
    patience: Duration,
}

impl Reducer<'_> {
    /// The smallest case found whose assessment `keeps` holds for, as it must for that of `subject`.
    pub(crate) fn reduce_assessed(
        &self,
        subject: &Subject,
        request: &Request,
        keeps: &dyn Fn(&Assessment) -> bool,
    ) -> Result<Subject, Error> {
        let started = Instant::now();
        self.oracle.compiler.compile(&subject.case)?;
        let predicate = Assessed {
            reducer: self,
            request,
            keeps,
            pipeline: &subject.case.pipeline,
            patience: patience_after(started.elapsed()),
            unmet: unmet_in(subject),
            is_defined: is_defined(self.oracle, subject),
        };
        self.search(&predicate, started).reduce(subject)
    }
}

impl Assessed<'_> {
    fn builds(&self) -> bool {
        self.request.last_step >= StepName::Build && self.pipeline.emitter().is_some()
    }

    fn is_prepared(&self, subject: &Subject) -> bool {
        let keeps_end = self.request.last_step == StepName::HeirOpt
            || subject.case.pipeline.emitter().is_some() == self.pipeline.emitter().is_some();
        keeps_end
            && keeps_setup(self.pipeline, &subject.case.pipeline)
            && unmet_in(subject).iter().all(|need| self.unmet.contains(need))
    }
}

impl Predicate for Assessed<'_> {
    fn batch_size(&self, best: &Subject, _losses: usize) -> usize {
        match (self.builds(), is_slow(self.reducer.oracle, best)) {
            (true, _) => BUILD_BATCH,
            (false, true) => SLOW_BATCH,
            (false, false) => FIRST_BATCH,
        }
    }

    fn test(&self, subjects: &[&Subject]) -> Result<Vec<Tested>, Error> {
        let oracle = self.reducer.oracle;
        let prepared = Vec::from_iter((0..subjects.len()).filter(|index| self.is_prepared(subjects[*index])));
        let cases = Vec::from_iter(prepared.iter().map(|index| subjects[*index].case.clone()));
        let options = BatchOptions { patience: self.patience, ..BatchOptions::default() };
        let compiled = oracle.compiler.compile_batch(&cases, options)?;
        let pairs = Vec::from_iter(
            prepared.iter().zip(&compiled).map(|(index, one)| (subjects[*index], &one.outcome)),
        );
        let mut answers = Vec::from_iter(subjects.iter().map(|_| Tested { keeps_bug: false, trials: 0 }));
        for ((index, assessment), (subject, outcome)) in
            prepared.iter().zip(oracle.assess_outcomes(&pairs, self.request)?).zip(&pairs)
        {
            let trials = match outcome {
                Outcome::Exhausted(_) => HANG_TRIALS,
                Outcome::Compiled(_) if self.builds() => BUILD_TRIALS,
                _ if is_slow(oracle, subject) => SLOW_TRIALS,
                _ => 1,
            };
            answers[*index] = Tested { keeps_bug: (self.keeps)(&assessment), trials };
        }
        Ok(answers)
    }

    fn accepts(&self, subject: &Subject) -> Result<bool, Error> {
        Ok((!self.is_defined || is_defined(self.reducer.oracle, subject))
            && passes_on_baseline(self.reducer.rival, subject, self.request)?)
    }
}

/// Whether the shorter pipeline is still one that a user could mean. A rule holds only if the passes before have done
/// their part and agree on their options, and a reduction must not break that to get the same complaint.
fn keeps_setup(whole: &Pipeline, shorter: &Pipeline) -> bool {
    let key = |option: &str| option.split('=').next().unwrap_or(option).to_owned();
    let is_binding = |option: &String| {
        let has_it = |pass: &&Pass| pass.option(&key(option)).is_some();
        matches!(key(option).as_str(), "backend" | "scheme") || whole.passes.iter().filter(has_it).count() > 1
    };
    let mut originals = whole.passes.iter();
    shorter.passes.iter().all(|pass| {
        let original = originals.find(|original| original.name == pass.name || !is_clean_up(&original.name));
        original.is_some_and(|original| {
            original.name == pass.name
                && original.options.iter().all(|option| pass.options.contains(option) || !is_binding(option))
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_clean_ups_last_passes_and_lone_options_may_go() {
        let whole = Pipeline::parse("--a=scheme=bgv --cse '--b=shared=1 own=1' --c=shared=1 --d").unwrap();
        let keeps = |flags| keeps_setup(&whole, &Pipeline::parse(flags).unwrap());
        assert!(keeps("--a=scheme=bgv --b=shared=1 --c=shared=1 --d"));
        assert!(keeps("--a=scheme=bgv --cse '--b=shared=1 own=1'"));
        assert!(!keeps("--a=scheme=bgv --cse --c=shared=1 --d"));
        assert!(!keeps("--a --cse '--b=shared=1 own=1' --c=shared=1 --d"));
        assert!(!keeps("--a=scheme=bgv --cse '--b=shared=1 own=1' --c --d"));
    }
}
