//! What the report, the page and the lit test all say of a finding.

use heir_fuzz_case::LitFile;
use heir_fuzz_finding::{
    Detail, Finding, Frame, FrameOwner, Mismatch, Record, StepName, Verdict, unified_diff,
};

/// Past the pass, a stack shows only how MLIR got there.
const MAX_FRAMES: usize = 24;

/// The name of the failed check, for people: the verdict `verifier` stands for many.
pub fn kind<'a>(finding: &Finding, detail: &'a Detail) -> &'a str {
    match (finding.verdict, detail.check.as_str()) {
        (Verdict::WrongResult, "values") => "wrong-result",
        (_, "verifier") => "invalid-ir",
        (_, check) => check,
    }
}

/// The shell commands that show the bug, beside `repro.mlir` and the attachments.
pub(crate) fn commands(record: &Record, detail: &Detail) -> String {
    if !detail.commands.is_empty() {
        return detail.commands.join("\n");
    }
    let case = LitFile::new(&record.repro).first_case();
    let command = case.map_or("heir-opt repro.mlir".into(), |case| case.command("repro.mlir"));
    format!("{command}{}", read_back(&record.finding))
}

/// For a bug in printing, the rest of the command that shows it.
pub(crate) fn read_back(finding: &Finding) -> &'static str {
    match finding.verdict {
        Verdict::Reparse if finding.symptom.contains("generic form") => " --mlir-print-op-generic | heir-opt",
        Verdict::Reparse => " | heir-opt",
        _ => "",
    }
}

pub(crate) fn expected(finding: &Finding, detail: &Detail) -> String {
    let sentence = match (detail.check.as_str(), finding.verdict) {
        ("determinism", _) => "Two runs on one input print the same IR.",
        ("reuse", _) => "A second call on the same ciphertexts and arrays gives the same result.",
        (_, Verdict::WrongResult) => "The output computes the same values as the input program.",
        ("emit", _) => "The emitted code compiles.",
        _ if detail.step == StepName::Run => "The emitted code runs to its end.",
        (_, Verdict::Crash | Verdict::Hang) => "The compiler ends with an output or a diagnostic.",
        ("verifier", _) => {
            "The input is valid, so the pass leaves valid IR or refuses with a diagnostic of its own."
        }
        (_, Verdict::Leftover) => {
            "The compiler does all of its job, or refuses with a diagnostic of its own."
        }
        (_, Verdict::Reparse) => "The compiler can read what it prints.",
        (check, _) => {
            return format!("The output keeps the rule of encryption that the {check} check tests.");
        }
    };
    sentence.into()
}

/// What stands above the evidence.
pub(crate) fn opening(finding: &Finding, detail: &Detail) -> String {
    let step = detail.step;
    match (finding.verdict, step) {
        _ if detail.check == "emit" => "The emitted code does not compile:".into(),
        (Verdict::Crash, StepName::Run) => "The emitted code fails when it runs:".into(),
        (Verdict::Hang, StepName::Run) => "The emitted code does not end:".into(),
        (Verdict::Crash, _) => format!("{step} crashes:"),
        (Verdict::Hang, _) => format!("{step} goes past its limit:"),
        (Verdict::Leftover, _) => format!("{step} leaves its job undone:"),
        (Verdict::Reparse, _) => "Reading the output back fails:".into(),
        _ if detail.check == "verifier" => "The IR after the pass does not verify:".into(),
        _ => format!("The {} check fails:", detail.check),
    }
}

/// The stack as far as HEIR's code goes, if it has any.
fn stack(heading: &str, frames: &[Frame]) -> Option<String> {
    let outermost = frames.iter().take(MAX_FRAMES).rposition(Frame::is_in_heir)?;
    Some(frames[..=outermost].iter().fold(heading.into(), |text, frame| format!("{text}\n  {frame}")))
}

/// The error message or crash log. Named frames take the place of the log's addresses.
pub(crate) fn evidence(finding: &Finding, detail: &Detail) -> String {
    let mut parts = vec![finding.evidence.clone()];
    if let Some(named) = stack("Stack, innermost first:", &detail.frames) {
        let is_stack = |line: &&str| line.starts_with("Stack dump") || line.trim_start().starts_with("#0 ");
        parts = finding.evidence.lines().take_while(|line| !is_stack(line)).map(String::from).collect();
        parts.dedup();
        parts.push(named);
    }
    if let Some(access) = &detail.bad_access {
        parts.push(format!("\nValgrind's first error: {}", access.summary));
        let stacks = [
            ("Accessed at:", &access.accessed),
            ("Freed at:", &access.freed),
            ("Allocated at:", &access.allocated),
        ];
        for (heading, frames) in stacks {
            let mut up_to_a_pattern = frames.split_inclusive(|frame| frame.owner == FrameOwner::Pattern);
            parts.extend(up_to_a_pattern.next().and_then(|frames| stack(heading, frames)));
        }
    }
    parts.join("\n")
}

/// One result a line.
pub(crate) fn value_diff(mismatch: &Mismatch) -> String {
    let lines = |values: &str| {
        let Some(inner) = values.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) else {
            return format!("{values}\n");
        };
        let mut depth = 0;
        let separates = |c: char| {
            depth += i32::from(c == '[') - i32::from(c == ']');
            c == ',' && depth == 0
        };
        inner
            .split(separates)
            .enumerate()
            .map(|(index, value)| format!("result {index}: {}\n", value.trim()))
            .collect()
    };
    let names = ["right (the input program)", "wrong (the output)"];
    unified_diff(&lines(&mismatch.expected), &lines(&mismatch.actual), names)
}

/// Whether a stand-in for a library ran the code, which the notes of such a run say.
pub(crate) fn ran_on_model(detail: &Detail) -> bool {
    let names_model = |note: &String| note.split(|c: char| !c.is_alphabetic()).any(|word| word == "model");
    detail.step >= StepName::Build && detail.notes.iter().any(names_model)
}

pub(crate) const MODEL_WARNING: &str =
    "A model of the library stood in for the library itself. Confirm this finding with the real one.";
