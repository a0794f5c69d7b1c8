//! Watches a pipeline pass by pass, inside named pipelines too.

use crate::dump_tree::dumps_under;
use crate::invocation::{DUMP_FOLDER, GENERIC, Invocation, QUIET};
use crate::outcome::outcome_of_opt;
use crate::sanitizers::before_report;
use crate::{Compiler, Error, Outcome};
use heir_fuzz_case::{Case, Pass, Pipeline};
use heir_fuzz_process::{Finished, Scratch};
use std::path::Path;

const BANNER: &str = "// -----// IR Dump ";
/// The module is printed twice for each pass.
const DUMP_BYTES: u64 = 512 << 20;
/// Nothing limits the files of dumps together, so a larger program is traced on standard error.
const MOST_BYTES_FOR_FILES: usize = 256 << 10;

#[derive(Clone, Debug)]
pub struct Stage {
    /// With its options, where the release prints them.
    pub pass: Pass,
    /// The whole module in generic form.
    pub before: String,
    /// `None` if the pass failed, left invalid IR, or never returned.
    pub after: Option<String>,
    /// The IR that a pass left when it failed.
    pub left: Option<String>,
}

pub struct Trace {
    /// Passes that a pass runs inside itself are part of its stage.
    pub stages: Vec<Stage>,
    pub outcome: Outcome,
}

impl Compiler {
    pub fn trace(&self, case: &Case) -> Result<Trace, Error> {
        if let Some(trace) = self.trace_through_files(case)? {
            return Ok(trace);
        }
        let finished = self.run_with_dumps(case, None)?;
        let stages = stages_in(before_report(&finished.stderr).split(BANNER).skip(1));
        Ok(Trace { stages, outcome: outcome_of_opt(finished) })
    }

    /// MLIR writes to standard error a token at a time, which can take ten times as long as the passes. Files are
    /// buffered, but `None` if they may not tell the whole story.
    fn trace_through_files(&self, case: &Case) -> Result<Option<Trace>, Error> {
        // What stands behind a wrapper may not see our folders.
        if self.is_wrapper() || case.program.len() > MOST_BYTES_FOR_FILES {
            return Ok(None);
        }
        let Ok(folder) = Scratch::new() else { return Ok(None) };
        let outcome = outcome_of_opt(self.run_with_dumps(case, Some(folder.path()))?);
        let stages = stages_in(dumps_under(folder.path()).unwrap_or_default());
        // A crash while a dump is written takes its file along, and so looks like one of the pass.
        let is_whole = match &outcome {
            Outcome::Crashed(crash) => {
                matches!(self.compile(case)?, Outcome::Crashed(plain) if plain.frames == crash.frames)
            }
            _ => true,
        };
        Ok((is_whole && is_unbroken(&stages, &outcome)).then_some(Trace { stages, outcome }))
    }

    fn run_with_dumps(&self, case: &Case, folder: Option<&Path>) -> Result<Finished, Error> {
        let flags = [
            GENERIC,
            "--mlir-print-ir-before-all",
            "--mlir-print-ir-after-all",
            "--mlir-print-ir-module-scope",
        ];
        let args = (case.pipeline.args().into_iter())
            .chain(QUIET.iter().chain(&flags).map(|flag| flag.to_string()))
            .chain(folder.map(|folder| format!("{DUMP_FOLDER}{}", folder.display())));
        let invocation = Invocation::new(args, case.program.as_bytes());
        self.execute(Invocation { output_bytes: Some(DUMP_BYTES), ..invocation })
    }
}

fn stages_in(dumps: impl IntoIterator<Item: AsRef<str>>) -> Vec<Stage> {
    let (mut stages, mut depth) = (Vec::<Stage>::new(), 0usize);
    for dump in dumps {
        let dump = dump.as_ref().trim_start_matches(BANNER);
        let (banner, rest) = dump.split_once('\n').unwrap_or((dump, ""));
        let module = || module_in(rest).to_owned();
        if let Some(title) = banner.strip_prefix("Before ") {
            depth += 1;
            if depth == 1 {
                stages.push(Stage { pass: read_title(title), before: module(), after: None, left: None });
            }
            continue;
        }
        depth = depth.saturating_sub(1);
        if let Some(stage) = stages.last_mut().filter(|_| depth == 0) {
            *if banner.contains(" Failed") { &mut stage.left } else { &mut stage.after } = Some(module());
        }
    }
    stages
}

/// Whether each stage starts where the one before ended, and one has failed only if the run has.
fn is_unbroken(stages: &[Stage], outcome: &Outcome) -> bool {
    let follows = |pair: &[Stage]| pair[0].after.as_ref().or(pair[0].left.as_ref()) == Some(&pair[1].before);
    let has_failed = stages.iter().any(|stage| stage.after.is_none());
    !stages.is_empty()
        && stages.windows(2).all(follows)
        && has_failed != matches!(outcome, Outcome::Compiled(_))
}

/// A blank line ends the module, and diagnostics may follow. But the bytes of its `dense_resource` constants, which a pass
/// may have made, stand behind that line.
fn module_in(dump: &str) -> &str {
    let Some((module, rest)) = dump.split_once("\n\n") else { return dump };
    let resources = rest.split_once("\n#-}").filter(|_| rest.starts_with("{-#"));
    resources.map_or(module, |(_, behind)| &dump[..dump.len() - behind.len()])
}

/// Reads `Class: flag{options} ('op' operation)`, or the older `Class (flag) ('op' operation)`.
fn read_title(title: &str) -> Pass {
    let title = title.rsplit_once(" ('").map_or(title, |parts| parts.0);
    let (class, spelled) = match (title.split_once(": "), title.rsplit_once(" (")) {
        (Some(parts), _) => parts,
        (None, Some((class, flag))) => (class, flag.trim_end_matches(')')),
        (None, None) => (title, ""),
    };
    let parsed = Pipeline::from_textual(spelled).ok().and_then(|mut pipeline| pipeline.passes.pop());
    let mut pass = parsed
        .filter(|pass| pass.name != "unknown" && !pass.name.contains('<'))
        .unwrap_or_else(|| Pass::new(class, ""));
    pass.options.retain(|option| !option.ends_with('=') && !option.ends_with("={}"));
    pass
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dump_keeps_its_resources_and_not_what_follows() {
        let module = "dense_resource<w>\n\n{-#\n  dialect_resources: { builtin: { w: \"0x04\" } }\n#-}";
        assert_eq!(module_in(&format!("{module}\n\nerror: no")), module);
        assert_eq!(module_in(&format!("dense<1>\n\nerror: {module}")), "dense<1>");
    }

    fn stages(dumps: &[(&str, &str)]) -> Vec<Stage> {
        let dump =
            |(when, ir): &(&str, &str)| format!("{BANNER}{when} ('builtin.module' operation)\n{ir}\n\n");
        stages_in(dumps.iter().map(dump))
    }

    #[test]
    fn a_lost_or_misplaced_dump_breaks_the_chain() {
        let (compiled, failed) = (Outcome::Compiled(String::new()), Outcome::Failed(String::new()));
        let [a, b, c, d] =
            [("Before A: a", "1"), ("After A: a", "2"), ("Before B: b", "2"), ("After B: b", "3")];
        assert!(is_unbroken(&stages(&[a, b, c, d]), &compiled));
        assert!(is_unbroken(&stages(&[a, b, c]), &failed));
        assert!(!is_unbroken(&stages(&[c, d, a, b]), &compiled));
        assert!(!is_unbroken(&stages(&[a, b, c]), &compiled));
        assert!(!is_unbroken(&stages(&[a, b]), &failed));
        assert!(!is_unbroken(&[], &compiled));
    }
}
