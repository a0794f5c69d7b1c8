//! Watches a pipeline pass by pass, inside named pipelines too.

use crate::invocation::{GENERIC, Invocation, QUIET};
use crate::outcome::outcome_of_opt;
use crate::sanitizers::before_report;
use crate::{Compiler, Error, Outcome};
use heir_fuzz_case::{Case, Pass, Pipeline};

const BANNER: &str = "// -----// IR Dump ";
/// The module is printed twice for each pass.
const DUMP_BYTES: u64 = 512 << 20;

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
        let flags = [
            GENERIC,
            "--mlir-print-ir-before-all",
            "--mlir-print-ir-after-all",
            "--mlir-print-ir-module-scope",
        ];
        let args =
            case.pipeline.args().into_iter().chain(QUIET.iter().chain(&flags).map(|flag| flag.to_string()));
        let invocation = Invocation::new(args, case.program.as_bytes());
        let finished = self.execute(Invocation { output_bytes: Some(DUMP_BYTES), ..invocation })?;
        let mut stages: Vec<Stage> = Vec::new();
        let mut depth = 0usize;
        for dump in before_report(&finished.stderr).split(BANNER).skip(1) {
            let (banner, rest) = dump.split_once('\n').unwrap_or((dump, ""));
            let module =
                || with_resources(rest.split_once("\n\n").map_or(rest, |parts| parts.0), &case.program);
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
        Ok(Trace { stages, outcome: outcome_of_opt(finished) })
    }
}

/// A dump leaves out the bytes of `dense_resource` constants, which stand at the end of the source.
fn with_resources(dump: &str, source: &str) -> String {
    match source.rfind("{-#").filter(|_| dump.contains("dense_resource<")) {
        Some(start) => format!("{dump}\n{}", &source[start..]),
        None => dump.into(),
    }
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
    use super::with_resources;

    #[test]
    fn a_dump_gets_the_resources_that_it_names() {
        let source = "module {}\n{-# dialect_resources: { builtin: { w: \"0x04\" } } #-}";
        assert!(with_resources("dense_resource<w>", source).ends_with("w: \"0x04\" } } #-}"));
        assert_eq!(with_resources("dense<1>", source), "dense<1>");
        assert_eq!(with_resources("dense_resource<w>", "module {}"), "dense_resource<w>");
    }
}
