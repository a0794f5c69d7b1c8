//! Finds the bucket of a bare symptom, and its smallest reproducers.

use crate::annotations::{code_of, has_annotations};
use crate::blame::blame;
use crate::classes::like;
use crate::first_wrong::first_wrong;
use crate::reduce::{Reducer, Scope, keeping_result};
use crate::reordering::reorders_memory;
use crate::replay::Rigor;
use crate::triager::Triager;
use heir_fuzz_case::Case;
use heir_fuzz_compiler::{Error, Outcome};
use heir_fuzz_finding::{
    Class, MEMORY_ACCESS, Mismatch, Symptom, Trigger, Verdict, id_v1, op_family, pass_family, shape,
};
use heir_fuzz_oracle::Subject;
use heir_fuzz_passes::{Need, is_slow, row};
use std::cell::RefCell;

/// With so few ops, trying to shrink a crash costs less than learning first whether it is certain.
const FEW_OPS: usize = 3;
/// More than a reader takes in at a glance.
const MANY_OPS: usize = 20;

/// A case that is as small as it gets, with the pass at fault.
pub(crate) struct Minimal {
    pub id: String,
    pub pass: String,
    /// Reproducers, best first.
    pub candidates: Vec<Subject>,
    /// How many of them the reducer has made smaller.
    reduced: usize,
    /// What they show. Later passes can change which op a poison comes from.
    pub symptom: Symptom,
    /// The reduced program that the passes made the first candidate from, where that is the easier to read.
    pub source: Option<Case>,
    pub trigger: Option<Trigger>,
}

fn op_count(subject: &Subject) -> usize {
    subject.module.as_ref().map_or(0, |module| module.op_count())
}

/// Whether IR from the middle of the pipeline makes a fair reproducer, so that the source is not needed.
fn is_readable(stage: &Subject, original: &Subject) -> bool {
    !has_annotations(stage) && op_count(stage) <= MANY_OPS && code_of(stage).len() <= code_of(original).len()
}

/// Nearly every case has some arithmetic, so that alone would explain all wrong results of the passes.
fn trigger_of(small: &Subject, symptom: &Symptom) -> Option<Trigger> {
    let (key, pipeline, module) = (symptom.key(), &small.case.pipeline, small.module.as_ref().ok()?);
    let coarse = Trigger::of(&key, pipeline, module);
    let is_too_wide = coarse.parts.iter().all(|part| part == op_family("arith.addi"));
    Some(match pipeline.passes.iter().any(|pass| is_slow(&pass.name)) {
        _ if !is_too_wide => coarse.with_arithmetic(module),
        true => Trigger::needed_by(&key, pipeline, module),
        false => coarse.with_arithmetic(module).with_values(module),
    })
}

/// The reduced source and its reduced stage, the better reproducer first.
fn best_first(source: Subject, stage: Option<Subject>, original: &Subject) -> Vec<Subject> {
    match stage {
        Some(stage) if is_readable(&stage, original) || code_of(&stage).len() <= code_of(&source).len() => {
            vec![stage, source]
        }
        stage => std::iter::once(source).chain(stage).collect(),
    }
}

impl Triager {
    /// Leaves a case unreduced if its bucket can be told without that, and is known.
    pub(crate) fn minimise(
        &self,
        subject: &Subject,
        symptom: &Symptom,
        is_known: &dyn Fn(&str) -> bool,
        on_progress: &dyn Fn(&Case),
    ) -> Result<Minimal, Error> {
        if let Symptom::Wrong(mismatch) = symptom {
            return self.minimise_wrong_result(subject, mismatch, on_progress);
        }
        let (pass, isolated) = self.locate(subject, symptom)?;
        let (id, isolated) =
            (id_v1(symptom.verdict(), &pass, &symptom.key()), isolated.map(|isolated| isolated.0));
        let reduce = |subject: &Subject| self.reducer(subject, on_progress).reduce(subject, symptom);
        let (mut candidates, mut source) = (Vec::new(), None);
        if !is_known(&id) {
            candidates
                .extend(isolated.as_ref().filter(|stage| !has_annotations(stage)).map(reduce).transpose()?);
            if candidates.first().is_none_or(|stage| !is_readable(stage, subject)) {
                // Annotated IR cannot be cut down, so the source is, and the passes annotate it anew.
                let whole = Reducer { scope: Scope::Everything, ..self.reducer(subject, on_progress) };
                let small = whole.reduce(subject, symptom)?;
                let (same, again) = self.locate(&small, symptom)?;
                if same == pass {
                    let stage = candidates.pop().or(again.map(|again| again.0));
                    source = Some(small.case.clone());
                    candidates = best_first(small, stage, subject);
                }
            }
        }
        let is_smaller = |small: &&Subject| {
            isolated.iter().chain([subject]).all(|whole| whole.case.program != small.case.program)
        };
        let reduced = candidates.iter().take_while(is_smaller).count();
        candidates.extend([subject.clone()].into_iter().chain(isolated));
        candidates[reduced..]
            .sort_by_cached_key(|candidate| (code_of(candidate).len(), candidate.case.pipeline.passes.len()));
        Ok(Minimal { id, pass, candidates, reduced, symptom: symptom.clone(), trigger: None, source })
    }

    /// Candidate `index`. A memory error can grow rare, or change its stack, as the program shrinks. So a crash
    /// that is still unreduced is reduced again, and now every step has to replay. The last that always does stands.
    pub(crate) fn candidate(
        &self,
        minimal: &Minimal,
        index: usize,
        on_progress: &dyn Fn(&Case),
    ) -> Result<Subject, Error> {
        let (subject, symptom) = (&minimal.candidates[index], &minimal.symptom);
        let replays = |subject: &Subject, rigor| {
            Ok(self.shows(subject, symptom)? && self.presentable(subject, symptom, rigor)?.is_some())
        };
        let is_tiny = subject.module.as_ref().is_ok_and(|module| module.op_count() <= FEW_OPS);
        if symptom.verdict() != Verdict::Crash
            || index < minimal.reduced
            || !(is_tiny || replays(subject, Rigor::Step)?)
        {
            return Ok(subject.clone());
        }
        let trail = RefCell::new(Vec::new());
        let proof = |step: &Subject| {
            let holds = replays(step, Rigor::Step)?;
            trail.borrow_mut().extend(holds.then(|| step.clone()));
            Ok(holds)
        };
        self.reducer(subject, on_progress).reduce_with(subject, symptom, Some(&proof))?;
        for step in trail.take().into_iter().rev() {
            if replays(&step, Rigor::Report)? {
                return Ok(step);
            }
        }
        Ok(subject.clone())
    }

    /// Any wrong value keeps the symptom, so a plain reduction may slip to another bug. This one starts from the
    /// result that is wrong, and ends with the same pass at fault.
    fn reduce_wrong_result(
        &self,
        subject: &Subject,
        mismatch: &Mismatch,
        on_progress: &dyn Fn(&Case),
    ) -> Result<Subject, Error> {
        let (symptom, reducer) = (&Symptom::Wrong(mismatch.clone()), self.reducer(subject, on_progress));
        let narrowed = || {
            let module = subject.module.as_ref().ok().filter(|_| reducer.scope == Scope::Everything)?;
            let module = keeping_result(module, &mismatch.function, first_wrong(mismatch)?.result)?;
            Some(Subject::new(module, subject.case.pipeline.clone()))
        };
        let start = match narrowed() {
            Some(narrowed) if self.shows(&narrowed, symptom)? => narrowed,
            _ => subject.clone(),
        };
        let small = reducer.reduce(&start, symptom)?;
        let passes = subject.case.pipeline.opt_passes();
        if small.case == subject.case || matches!(passes, [only] if !self.oracle.compiler.is_pipeline(only)) {
            return Ok(small);
        }
        let at_fault = |subject: &Subject| {
            Ok::<_, Error>(pass_family(blame(&self.oracle, subject, symptom)?.pass()).to_owned())
        };
        let pass = at_fault(subject)?;
        if at_fault(&small)? == pass {
            return Ok(small);
        }
        let has_same_fault = |step: &Subject| Ok(at_fault(step)? == pass);
        let start = if has_same_fault(&start)? { &start } else { subject };
        self.reducer(subject, on_progress).reduce_with(start, symptom, Some(&has_same_fault))
    }

    /// The bucket of a wrong result shows only once it is reduced.
    fn minimise_wrong_result(
        &self,
        subject: &Subject,
        mismatch: &Mismatch,
        on_progress: &dyn Fn(&Case),
    ) -> Result<Minimal, Error> {
        let small = self.reduce_wrong_result(subject, mismatch, on_progress)?;
        let (judgement, symptom) = (self.judge_values(&small)?, Symptom::Wrong(mismatch.clone()));
        let symptom = like(&judgement, &symptom).unwrap_or(&symptom);
        let trigger = trigger_of(&small, symptom);
        if let Some((near, Symptom::Wrong(cause))) =
            self.reducer(&small, on_progress).wrong_value_behind(&small, symptom)?
        {
            return Ok(Minimal { trigger, ..self.minimise_wrong_result(&near, &cause, on_progress)? });
        }
        let (pass, isolated) = self.locate(&small, symptom)?;
        let (stage, shown) = match isolated {
            Some((isolated, shown)) if isolated.case != small.case => {
                (Some(self.reducer(&isolated, on_progress).reduce(&isolated, &shown)?), shown)
            }
            _ => (None, symptom.clone()),
        };
        let id = self.id_of_wrong_result(&pass, &small, stage.as_ref().unwrap_or(&small), &shown)?;
        let source = stage.as_ref().is_some_and(has_annotations).then(|| small.case.clone());
        let source_case = small.case.clone();
        let mut candidates = best_first(small, stage, subject);
        let symptom = if candidates[0].case == source_case { symptom.clone() } else { shown };
        candidates.push(subject.clone());
        Ok(Minimal { id, pass, reduced: candidates.len() - 1, candidates, symptom, trigger, source })
    }

    /// Users have stored these ids, so the rules are frozen.
    fn id_of_wrong_result(
        &self,
        pass: &str,
        source: &Subject,
        stage: &Subject,
        symptom: &Symptom,
    ) -> Result<String, Error> {
        // Once there are client helpers or ciphertexts, most ops are the compiler's own.
        let is_lowered = ["__encrypt__", "!lwe."].iter().any(|sign| code_of(stage).contains(sign));
        let case_for_id = if is_lowered { source } else { stage };
        let reads_layouts = row(pass).is_some_and(|row| row.needs.contains(&Need::Layouts));
        let is_laid_out = reads_layouts || has_annotations(stage);
        let is_reordered = self.is_memory_reordered(stage)?;
        let parts = match &case_for_id.module {
            _ if is_reordered => [MEMORY_ACCESS.into()].into(),
            Ok(module) => {
                let has_memory = code_of(case_for_id).contains("memref");
                let shown = if has_memory {
                    self.showing(case_for_id, symptom.verdict(), &symptom.key())?
                } else {
                    None
                };
                shape(module, shown.as_ref().unwrap_or(symptom), is_laid_out)
            }
            Err(_) => Default::default(),
        };
        let key = match symptom {
            // Under a wrong layout or order it is chance whether a place holds another element, or none.
            Symptom::Wrong(mismatch) if (is_laid_out || is_reordered) && mismatch.class == Class::Poison => {
                Symptom::Wrong(Mismatch { class: Class::Differs, op: None, ..mismatch.clone() }).key()
            }
            other => other.key(),
        };
        Ok(id_v1(symptom.verdict(), pass, &format!("{key} {parts:?}")))
    }

    fn is_memory_reordered(&self, subject: &Subject) -> Result<bool, Error> {
        let before = match &subject.module {
            Ok(module) if code_of(subject).contains("memref") => module,
            _ => return Ok(false),
        };
        let Outcome::Compiled(text) = self.oracle.compiler.compile(&subject.case)? else { return Ok(false) };
        Ok(heir_fuzz_ir::parse(&text).is_ok_and(|after| reorders_memory(before, &after)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use heir_fuzz_case::Pipeline;

    fn parts(passes: &str, op: &str) -> Vec<String> {
        let text = format!(r#""builtin.module"() ({{ %0 = "{op}"() : () -> i8 }}) : () -> ()"#);
        let subject = Subject::new(heir_fuzz_ir::parse(&text).unwrap(), Pipeline::parse(passes).unwrap());
        let trigger = trigger_of(&subject, &Symptom::Verifier(String::new())).unwrap();
        trigger.passes.into_iter().chain(trigger.parts).collect()
    }

    #[test]
    fn bare_arithmetic_in_a_whole_pipeline_explains_only_its_own_op_and_scheme() {
        assert_eq!(parts("--mlir-to-bgv", "arith.subi"), ["mlir-to-bgv", "arith.subi"]);
        assert_eq!(parts("--mlir-to-bgv", "math.exp"), ["mlir-to", "elementary function"]);
    }

    #[test]
    fn bare_arithmetic_under_single_passes_explains_only_its_own_op_unless_that_is_a_sum() {
        assert_eq!(parts("--cse", "arith.subi"), ["cse", "arith.binary", "arith.subi itself"]);
        assert_eq!(parts("--cse", "arith.constant"), ["cse", "a constant itself"]);
        assert_eq!(parts("--cse", "arith.addi"), ["cse", "arith.binary"]);
    }
}
