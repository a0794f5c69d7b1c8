//! Compiles a batch in the fastest way that is sound for its passes.

use crate::Observer;
use heir_fuzz_case::Case;
use heir_fuzz_compiler::{BatchOptions, Compiled, Compiler, Error, Outcome, Packable, Tracer};
use heir_fuzz_oracle::Subject;
use heir_fuzz_passes::Contract;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

/// CPU time after which a program in a batch is set aside as a possible hang.
const PATIENCE: Duration = Duration::from_millis(400);
/// The first packs are all checked against runs of their programs apart; later, one in this many.
const CHECK_EVERY: usize = 8;
const CHECKED_PROGRAMS: usize = 8;

#[derive(Default)]
pub(crate) struct Executor {
    packs: AtomicUsize,
    distrusts_packs: AtomicBool,
}

fn canonical(text: &str) -> Option<String> {
    heir_fuzz_ir::parse(text).ok().map(|module| module.to_string())
}

impl Executor {
    /// Whether programs under these passes can be modules of one file.
    pub fn packs(&self, pipeline: &heir_fuzz_case::Pipeline) -> bool {
        Contract::of(pipeline).stateless && !self.distrusts_packs.load(Relaxed)
    }

    pub fn compile(
        &self,
        compiler: &Compiler,
        subjects: &[Subject],
        tracer: Option<&Tracer>,
        observer: &dyn Observer,
    ) -> Result<Vec<Compiled>, Error> {
        let options = BatchOptions { patience: PATIENCE, tracer, ..BatchOptions::default() };
        let mut outputs = if tracer.is_none() {
            self.compile_packed(compiler, subjects)?
        } else {
            vec![None; subjects.len()]
        };
        let number = self.packs.fetch_add(1, Relaxed);
        let sample =
            if number < CHECK_EVERY || number.is_multiple_of(CHECK_EVERY) { CHECKED_PROGRAMS } else { 0 };
        // The last programs of a pack have the most state before them.
        let apart: Vec<usize> = (0..subjects.len())
            .filter(|index| outputs[*index].is_none() || index + sample >= subjects.len())
            .collect();
        let cases: Vec<Case> = apart.iter().map(|index| subjects[*index].case.clone()).collect();
        let mut results: Vec<Option<Compiled>> = vec![None; subjects.len()];
        for (index, compiled) in apart.into_iter().zip(compiler.compile_batch(&cases, options)?) {
            let agrees = |packed: String| matches!(&compiled.outcome, Outcome::Compiled(text) if canonical(text) == canonical(&packed));
            if !outputs[index].take().is_none_or(agrees) {
                if !self.distrusts_packs.swap(true, Relaxed) {
                    observer.notice("these passes treat a program differently beside others, so the fastest batches are off");
                }
                return self.compile(compiler, subjects, tracer, observer);
            }
            results[index] = Some(compiled);
        }
        let packed = |text| Compiled { outcome: Outcome::Compiled(text), new_blocks: Vec::new() };
        Ok(results
            .into_iter()
            .zip(outputs)
            .filter_map(|(apart, output)| apart.or(output.map(packed)))
            .collect())
    }

    fn compile_packed(
        &self,
        compiler: &Compiler,
        subjects: &[Subject],
    ) -> Result<Vec<Option<String>>, Error> {
        let shared =
            subjects.first().map(|subject| &subject.case.pipeline).filter(|pipeline| self.packs(pipeline));
        let packable = |(index, subject): (usize, &Subject)| {
            let is_bare = |module: &&heir_fuzz_ir::Module| {
                module.root.properties.0.is_empty() && module.metadata.is_empty()
            };
            let module = subject
                .module
                .as_ref()
                .ok()
                .filter(is_bare)
                .filter(|_| Some(&subject.case.pipeline) == shared)?;
            if !subject.case.program.starts_with('!') {
                return Some(Packable { aliases: String::new(), body: subject.case.program.clone() });
            }
            let printed = module.print(&format!("p{index}_"));
            Some(Packable { aliases: printed.aliases, body: printed.body })
        };
        match shared.zip(subjects.iter().enumerate().map(packable).collect::<Option<Vec<_>>>()) {
            Some((pipeline, programs)) => compiler.compile_packed(pipeline, &programs, PATIENCE),
            None => Ok(vec![None; subjects.len()]),
        }
    }
}
