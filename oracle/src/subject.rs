//! A case together with its parsed program.

use crate::{Judgement, Oracle, Symptom};
use heir_fuzz_case::{Case, Pipeline};
use heir_fuzz_compiler::{Error, Outcome};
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
}

impl Oracle {
    /// Has the compiler read a user's case, in any form; the case keeps its own text. Gives a judgement
    /// instead if the program is invalid.
    pub fn read(&self, case: Case) -> Result<Result<Subject, Judgement>, Error> {
        let unread = |symptom: Symptom| Err(ParseError { line: 1, column: 1, message: symptom.summary() });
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
