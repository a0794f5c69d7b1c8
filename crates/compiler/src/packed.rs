//! The fast batch: programs as nested modules of one file, all under the same passes.
//!
//! One pass object serves every module, so this is sound only for passes that keep no state.

use crate::process::Invocation;
use crate::{Compiler, Error, QUIET};
use heir_fuzz_case::Pipeline;
use std::fmt::Write;
use std::time::Duration;

const SNAPSHOT: &str = "snapshot-op-locations{filename=- print-op-generic=true print-local-scope=true}";
const HEADER: &str = "\"builtin.module\"() <{sym_name = \"p";

/// A module in generic form with no properties, whose aliases differ from those of all others in its pack.
pub struct Packable {
    pub aliases: String,
    pub body: String,
}

impl Compiler {
    /// The output of each program that compiled. The others must be compiled apart to learn why they did not.
    pub fn compile_packed(
        &self,
        pipeline: &Pipeline,
        programs: &[Packable],
        patience: Duration,
    ) -> Result<Vec<Option<String>>, Error> {
        let mut passes = String::new();
        for pass in &pipeline.passes {
            passes += &(self.textual(pass)? + ",");
        }
        let flag = format!("--pass-pipeline=builtin.module(builtin.module({passes}{SNAPSHOT}))");
        let mut outputs = vec![None; programs.len()];
        let mut start = 0;
        while start < programs.len() {
            let mut input: String =
                programs[start..].iter().map(|program| program.aliases.as_str()).collect();
            input += "module {\n";
            for (index, program) in programs.iter().enumerate().skip(start) {
                _ = write!(
                    input,
                    "{HEADER}{index}\"}}>{}",
                    program.body.trim_start_matches("\"builtin.module\"()")
                );
            }
            input += "}\n";
            let args = QUIET.into_iter().chain([flag.as_str(), "--emit-bytecode", "-o", "/dev/null"]);
            // Nothing is printed until the whole pack is parsed.
            let batch = Some((programs.len(), patience + Duration::from_millis(2 * programs.len() as u64)));
            let finished = self.execute(Invocation { batch, ..Invocation::new(args, input.as_bytes()) })?;
            let mut next = start;
            for section in finished.stdout.split(HEADER).skip(1) {
                let Some((index, rest)) =
                    section.split_once("\"}>").filter(|parts| parts.1.ends_with("() -> ()"))
                else {
                    continue;
                };
                if let Some(index) = index.parse::<usize>().ok().filter(|index| *index < programs.len()) {
                    outputs[index] = Some(format!("\"builtin.module\"(){rest}"));
                    next = index + 1;
                }
            }
            if finished.death(&finished.stderr, self.limits).is_none() {
                break;
            }
            // The culprit is the next program, unless that one failed silently; then it dies again, one further on.
            start = next + 1;
        }
        Ok(outputs)
    }
}
