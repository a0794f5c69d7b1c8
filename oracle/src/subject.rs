//! A case together with its parsed program.

use crate::{Judgement, Oracle, Symptom};
use heir_fuzz_case::{Case, Pipeline};
use heir_fuzz_compiler::{Error, Outcome, Packable};
use heir_fuzz_ir::{Module, ParseError};

#[derive(Clone, Debug)]
pub struct Subject {
    pub case: Case,
    /// Without it, only crashes and failures can be judged.
    pub module: Result<Module, ParseError>,
}

impl Subject {
    pub fn new(module: Module, pipeline: Pipeline) -> Self {
        Self { case: Case { pipeline, program: module.text() }, module: Ok(module) }
    }

    /// From a program in generic form.
    pub fn parse(case: Case) -> Self {
        Self { module: heir_fuzz_ir::parse(&case.program), case }
    }

    /// The program as member `index` of a pack, if it can be one. The case must have the module's own text.
    pub fn packable(&self, index: usize) -> Option<Packable> {
        let is_bare = |module: &&Module| module.root.properties.0.is_empty() && module.metadata.is_empty();
        let module = self.module.as_ref().ok().filter(is_bare)?;
        if !self.case.program.starts_with('!') {
            return Some(Packable { aliases: String::new(), body: self.case.program.clone() });
        }
        let printed = module.print(&format!("p{index}_"));
        Some(Packable { aliases: printed.aliases, body: printed.body })
    }
}

impl Oracle {
    /// Has the compiler read a user's case, in any form; the case keeps its own text. Gives a judgement
    /// instead if the program is invalid.
    pub fn read(&self, case: Case) -> Result<Result<Subject, Judgement>, Error> {
        // A program that the compiler dies of can still be reduced, if it is in generic form already.
        let unread = |symptom: Symptom| {
            let error = |_| ParseError { line: 1, column: 1, message: symptom.summary() };
            heir_fuzz_ir::parse(&case.program).map_err(error)
        };
        let module =
            match self.compiler.reprint(case.program.as_bytes(), true, case.pipeline.allow_unregistered)? {
                Outcome::Compiled(generic) => heir_fuzz_ir::parse(&generic),
                Outcome::Crashed(crash) => unread(Symptom::Crash(crash)),
                Outcome::Exhausted(stack) => unread(Symptom::Hang(stack)),
                Outcome::Invalid(diagnostics) | Outcome::Failed(diagnostics) => {
                    let located =
                        diagnostics.lines().find(|line| line.contains("error: ")).unwrap_or("no message");
                    return Ok(Err(Judgement::Invalid(located.trim_start_matches("<stdin>:").into())));
                }
            };
        Ok(Ok(Subject { case, module }))
    }
}
