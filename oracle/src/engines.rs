//! The interpreter as an engine, which takes IR.

use crate::{Effort, ValueOracle};
use heir_fuzz_backend::{Call, Engine, Entry, Execution, Fidelity, Host, Job, Progress, Values};
use heir_fuzz_compiler::Error;
use heir_fuzz_interp::{Datum, Program, Stop};
use heir_fuzz_ir::Module;
use heir_fuzz_passes::Contract;

/// Calls a function of any stage on cleartexts, through the client helpers that it has.
pub(crate) struct Interpreter;

/// For engines that take IR: gives each job that can be read to `run`.
pub(crate) fn run_each(
    jobs: &[Job],
    run: impl Fn(&Module, &Entry, &[Values]) -> Result<Progress, Error>,
) -> Result<Vec<Execution>, Error> {
    let progress = |job: &Job| match (heir_fuzz_ir::parse(&job.artifact.text), job.entry) {
        (Err(error), _) => Ok(Progress::NotBuilt(error.message)),
        (Ok(_), None) => Ok(Progress::Built("there is nothing to call".into())),
        (Ok(module), Some(entry)) => run(&module, entry, job.calls),
    };
    jobs.iter().map(|job| Ok(progress(job)?.into())).collect()
}

pub(crate) fn interpret(module: &Module, entry: &Entry, calls: &[Values]) -> Vec<Call> {
    let (program, contract) = (Program::new(module), Contract::default());
    let oracle = ValueOracle {
        source: module,
        contract: &contract,
        effort: Effort::THOROUGH,
        intt_takes_inverse_root: true,
    };
    // A limit takes long to reach, and the next call would most likely reach it too.
    let mut limit: Option<String> = None;
    let call = |arguments: &Values| {
        if let Some(why) = &limit {
            return Call::Skipped(why.clone());
        }
        let vector: Option<Vec<Datum>> =
            entry.inputs.iter().zip(arguments).map(|(port, it)| port.value(it)).collect();
        let results = match oracle.call(&program, &entry.name, &vector.unwrap_or_default(), None) {
            Ok(results) => results,
            Err(stop @ Stop::Limit(_)) => return Call::Skipped(limit.insert(stop.to_string()).clone()),
            Err(stop) => return Call::Skipped(stop.to_string()),
        };
        // In the middle of a lowering, results may have types that say nothing of the source's.
        if !entry.results.iter().map(|port| &port.ty).eq(results.iter().map(|result| result.1.cleartext())) {
            return Call::Skipped("the function has other results than its source".into());
        }
        let results = entry.results.iter().zip(&results).map(|(port, result)| port.scalars(&result.0));
        Call::Returned { results: results.collect(), again: None }
    };
    calls.iter().map(call).collect()
}

impl Engine for Interpreter {
    fn name(&self) -> &'static str {
        "interpreter"
    }

    fn run(&self, _: &Host, jobs: &[Job], _: Fidelity) -> Result<Vec<Execution>, Error> {
        run_each(jobs, |module, entry, calls| Ok(Progress::Ran(interpret(module, entry, calls))))
    }
}
