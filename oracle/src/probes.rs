//! Runs the compiler again for what checks ask to know.

use crate::assess::Compilation;
use crate::{Oracle, Subject, Symptom};
use heir_fuzz_case::Case;
use heir_fuzz_checks::{Probe, Snapshot};
use heir_fuzz_compiler::{Error, Outcome, Stage};
use heir_fuzz_ir::Module;
use heir_fuzz_passes::Contract;

/// The stages that changed the IR.
pub(crate) fn snapshots_of(stages: impl IntoIterator<Item = Stage>) -> Vec<Snapshot> {
    let snapshot = |stage: Stage| {
        let after = stage.after.filter(|after| *after != stage.before)?;
        Some(Snapshot::new(stage.pass, heir_fuzz_ir::parse(&after).ok()?))
    };
    stages.into_iter().filter_map(snapshot).collect()
}

impl Oracle {
    /// `needs` has the probes for each compilation.
    pub(crate) fn gather(&self, all: &mut [&mut Compilation], needs: &[&[Probe]]) -> Result<(), Error> {
        let mut to_reread = Vec::new();
        for (one, needs) in all.iter_mut().zip(needs) {
            if needs.contains(&Probe::Forms) {
                one.probed.forms = self.forms(one.subject, one.source, &one.contract)?;
            }
            if needs.contains(&Probe::SecondRun) {
                one.probed.two_runs = self.two_runs(&one.subject.case)?;
            }
            if needs.contains(&Probe::Stages) && one.probed.stages.is_empty() {
                one.probed.stages = self.snapshots(&one.subject.case)?;
            }
            to_reread.extend(needs.contains(&Probe::Reread).then_some(one));
        }
        let output = |one: &&mut &mut Compilation| Case {
            pipeline: one.subject.case.pipeline.with_passes([]),
            program: one.text.into(),
        };
        let symptoms = self.reparse(&Vec::from_iter(to_reread.iter().map(output)))?;
        for (one, symptom) in to_reread.into_iter().zip(symptoms) {
            if let Some(Symptom::Reparse { form, message }) = symptom {
                one.probed.unreadable = Some((form, message));
            }
        }
        Ok(())
    }

    fn two_runs(&self, case: &Case) -> Result<Option<[String; 2]>, Error> {
        Ok(match (self.compiler.compile_with(case, &[])?, self.compiler.replay(case)?) {
            (Outcome::Compiled(fixed), Outcome::Compiled(random)) => Some([fixed, random]),
            _ => None,
        })
    }

    pub(crate) fn snapshots(&self, case: &Case) -> Result<Vec<Snapshot>, Error> {
        Ok(snapshots_of(self.compiler.trace(case)?.stages))
    }

    /// The program just after the pass that chooses the form of polynomial arguments and results. Lowered
    /// types no longer show that choice.
    pub fn forms(
        &self,
        subject: &Subject,
        source: &Module,
        contract: &Contract,
    ) -> Result<Option<Module>, Error> {
        let pipeline = &subject.case.pipeline;
        let signatures = source
            .functions()
            .into_iter()
            .filter(|function| function.is_public())
            .filter_map(|function| function.signature());
        let has_polynomial_ports = signatures
            .flat_map(|(inputs, results)| inputs.iter().chain(results))
            .any(|ty| ty.element().ring().is_some());
        let Some(last) =
            contract.changes_form_at.filter(|last| has_polynomial_ports && last + 1 < pipeline.passes.len())
        else {
            return Ok(None);
        };
        let prefix = Case {
            pipeline: pipeline.with_passes(&pipeline.passes[..=last]),
            program: subject.case.program.clone(),
        };
        Ok(if let Outcome::Compiled(text) = self.compiler.compile(&prefix)? {
            heir_fuzz_ir::parse(&text).ok()
        } else {
            None
        })
    }
}
