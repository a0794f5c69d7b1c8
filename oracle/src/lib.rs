//! A case and what happened to it go in; a verdict comes out.

mod arguments;
mod compare;
mod convert;
mod entry;
mod leftover;
mod message;
mod native;
mod polynomial;
mod refusal;
mod reparse;
mod subject;
mod values;
mod verdict;

pub use message::{normalize, op_family};
pub use native::{Agreement, Native, RUNNER, is_upstream};
pub use subject::Subject;
pub use values::{Effort, ValueOracle};
pub use verdict::{Class, Judgement, Mismatch, Symptom, Verdict};

use heir_fuzz_case::Case;
use heir_fuzz_compiler::{Compiler, Error, Outcome, first_error};
use heir_fuzz_ir::Module;
use heir_fuzz_passes::Contract;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

/// Judges cases for one compiler. Clones share what they have learnt about its messages.
#[derive(Clone)]
pub struct Oracle {
    pub compiler: Compiler,
    /// Whether a normalised message comes from the verifier.
    verifier_messages: Arc<Mutex<HashMap<String, bool>>>,
}

impl Oracle {
    /// The same oracle with another limit on the compiler's CPU time.
    pub fn with_cpu_limit(&self, cpu: std::time::Duration) -> Self {
        let mut oracle = self.clone();
        oracle.compiler.limits.cpu = cpu;
        oracle
    }

    pub fn new(compiler: Compiler) -> Self {
        Self { compiler, verifier_messages: Arc::default() }
    }

    /// Compiles a case alone and tries every oracle on it.
    pub fn check(&self, subject: &Subject) -> Result<Judgement, Error> {
        let outcome = self.compiler.compile(&subject.case)?;
        let judgement = self.judge(subject, &outcome, Effort::THOROUGH)?;
        if let (Outcome::Compiled(output), false) = (outcome, judgement.verdict().is_finding())
            && let Some(symptom) = self
                .reparse(&[Case { program: output, pipeline: subject.case.pipeline.with_passes([]) }])?
                .remove(0)
        {
            return Ok(Judgement::Found(vec![symptom]));
        }
        Ok(judgement)
    }

    /// Judges an outcome by every oracle but [`Oracle::reparse`].
    pub fn judge(&self, subject: &Subject, outcome: &Outcome, effort: Effort) -> Result<Judgement, Error> {
        Ok(match outcome {
            Outcome::Crashed(crash) => Judgement::Found(vec![Symptom::Crash(crash.clone())]),
            Outcome::Exhausted(stack) => Judgement::Found(vec![Symptom::Hang(stack.clone())]),
            Outcome::Invalid(diagnostics) => Judgement::Invalid(first_error(diagnostics).into()),
            Outcome::Failed(diagnostics) => self.judge_failure(subject, diagnostics)?,
            Outcome::Compiled(output) => match (&subject.module, heir_fuzz_ir::parse(output)) {
                (Ok(source), Ok(output)) => self.judge_output(subject, source, &output, effort)?,
                (Err(error), _) => {
                    Judgement::Unchecked(format!("cannot read the program: {}", error.message))
                }
                (_, Err(error)) => Judgement::Unchecked(format!("cannot read the output: {}", error.message)),
            },
        })
    }

    fn judge_output(
        &self,
        subject: &Subject,
        source: &Module,
        output: &Module,
        effort: Effort,
    ) -> Result<Judgement, Error> {
        let contract = Contract::of(&subject.case.pipeline);
        if let Some(what) = leftover::find(source, output, &contract) {
            return Ok(leftover::judgement(subject, what));
        }
        if effort.vectors == 0 {
            return Ok(Judgement::Unchecked("values were not compared".into()));
        }
        let shows_forms = output.used_types().iter().any(|ty| ty.element().ring().is_some());
        let forms = if shows_forms { None } else { self.forms(subject, source, &contract)? };
        Ok(self.values(source, &contract, effort).judge(output, forms.as_ref()))
    }

    pub fn values<'a>(&self, source: &'a Module, contract: &'a Contract, effort: Effort) -> ValueOracle<'a> {
        ValueOracle {
            source,
            contract,
            effort,
            intt_takes_inverse_root: self.compiler.conventions.intt_takes_inverse_root,
        }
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
