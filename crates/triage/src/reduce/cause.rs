//! Looks for the wrong value behind undefined or endless code.
//!
//! An op of the source that turns undefined, or a loop of it that never ends, was mostly handed a wrong value. That
//! value is the bug, but a reduction cannot get there, as it has to keep the symptom.

use super::edit::edited;
use super::ports::{add_argument, is_called, is_marked};
use super::reducer::Reducer;
use super::structure::returning;
use super::variant::Scope;
use crate::classes::of_class;
use heir_fuzz_compiler::{BatchOptions, Error};
use heir_fuzz_ir::Module;
use heir_fuzz_oracle::{Class, Effort, Mismatch, Subject, Symptom};

/// A program that is still larger is not worth a compilation for each of its ops.
const MOST_OPS: usize = 24;

/// The op of the source at which the compiled program goes astray.
fn victim<'a>(module: &Module, mismatch: &'a Mismatch) -> Option<&'a str> {
    let name = if mismatch.class == Class::Diverges { "scf.while" } else { mismatch.op.as_deref()? };
    module.root.any(&|op| op.name == name).then_some(name)
}

/// The program with arguments in the place of the ops that make poison, if they do so with no fault of the compiler.
fn initialised(module: &Module, victim: &str) -> Option<Module> {
    (victim == "tensor.empty" || victim.starts_with("arith.")).then_some(())?;
    edited(module, |copy| {
        for (position, op) in module.ops().into_iter().enumerate().filter(|(_, op)| op.name == victim) {
            let (old, function) = (*op.results.first()?, module.scope_at(position).1?);
            let new = add_argument(copy, function, module.ty(old), is_marked(module.ops()[function]))?;
            copy.root.replace_uses(old, new);
        }
        Some(())
    })
}

/// The program cut off after each of its ops.
fn beginnings(module: &Module) -> impl Iterator<Item = Module> {
    let ops = module.ops();
    (0..ops.len()).filter_map(move |position| {
        let function = module.scope_at(position).1.filter(|function| !is_called(module, ops[*function]))?;
        (!ops[position].results.is_empty()).then(|| returning(module, position, function))?
    })
}

impl Reducer<'_> {
    /// A case close to this reduced one in which values differ, and that symptom.
    pub(crate) fn wrong_value_behind(
        &self,
        subject: &Subject,
        symptom: &Symptom,
    ) -> Result<Option<(Subject, Symptom)>, Error> {
        let (Ok(module), Symptom::Wrong(mismatch)) = (&subject.module, symptom) else { return Ok(None) };
        let Some(victim) = victim(module, mismatch) else { return Ok(None) };
        let Some(goal) = self.goal(subject, symptom, None)? else { return Ok(None) };
        let mut trials = vec![subject.clone()];
        if self.scope == Scope::Everything && module.op_count() <= MOST_OPS {
            for mut near in beginnings(module).chain(initialised(module, victim)) {
                near.remove_dead_ops();
                near.refresh_signatures();
                trials.push(Subject::new(near, subject.case.pipeline.clone()));
            }
        }
        let cases = Vec::from_iter(trials.iter().map(|trial| trial.case.clone()));
        let options = BatchOptions { patience: goal.patience, ..BatchOptions::default() };
        for (trial, compiled) in trials.into_iter().zip(self.oracle.compiler.compile_batch(&cases, options)?)
        {
            let effort =
                Effort { vectors: Effort::THOROUGH.vectors, draws: Effort::THOROUGH.draws, ..goal.effort };
            let judgement = self.oracle.judge(&trial, &compiled.outcome, effort)?;
            if let Some(cause) = of_class(&judgement, Class::Differs)
                && goal.is_sound(&trial)?
            {
                return Ok(Some((trial, cause.clone())));
            }
        }
        Ok(None)
    }
}
