//! What one compilation came to.

use crate::sanitizers;
use heir_fuzz_finding::Crash;
use heir_fuzz_process::{Finished, Limit};

#[derive(Clone, Debug)]
pub enum Outcome {
    /// Exit 0, with the output. Passes may print `error:` and still succeed.
    Compiled(String),
    /// The input did not parse or verify; with the diagnostics.
    Invalid(String),
    /// A pass failed or left invalid IR; with the diagnostics.
    Failed(String),
    Crashed(Crash),
    /// Over the CPU or memory limit; `signal` names which.
    Exhausted(Crash),
}

/// Errors that HEIR prints and then ignores. On a real failure they come first, and hide the cause.
const IGNORED_ERRORS: [&str; 3] =
    ["Unable to find backend attribute", "Cannot convert scf.if", "Cannot convert secret scf."];

/// LLVM dies with this after a write to a file that it could not open. That is the doing of our confinement.
const UNOPENED_FILE: &str = "LLVM ERROR: IO failure on output stream: Bad file descriptor";
const WRITE_DENIED: &str = "error: it could not open a file to write; if that is outside its work folder, name the folder in HEIR_FUZZ_WRITABLE\n";

/// The message of the error that explains a failure, without its location.
pub fn first_error(diagnostics: &str) -> &str {
    let telling =
        errors(diagnostics).find(|error| !IGNORED_ERRORS.iter().any(|ignored| error.starts_with(ignored)));
    let unlocated = || diagnostics.lines().find(|line| !line.starts_with([' ', '<']) && !line.is_empty());
    telling.or_else(|| errors(diagnostics).next_back()).or_else(unlocated).unwrap_or("no message")
}

/// The message of the error at which the compiler gave up.
pub fn last_error(diagnostics: &str) -> &str {
    errors(diagnostics).next_back().unwrap_or_else(|| first_error(diagnostics))
}

pub(crate) fn errors(diagnostics: &str) -> impl DoubleEndedIterator<Item = &str> {
    diagnostics
        .lines()
        .filter(|line| !line.starts_with(' '))
        .filter_map(|line| Some(line.split_once("error: ")?.1.trim()))
}

/// The output without the reports that some passes print above the IR.
pub(crate) fn printed_ir(stdout: &str) -> &str {
    let is_alias = |line: &str| line.starts_with(['#', '!']) && line.contains(" = ");
    let is_module = |line: &str| line.starts_with("\"builtin.module\"") || line.starts_with("module ");
    let (mut offset, mut start) = (0, None);
    for line in stdout.split_inclusive('\n') {
        start =
            start.or(Some(offset)).filter(|_| is_alias(line) || is_module(line) || line.trim().is_empty());
        if let Some(start) = start.filter(|_| is_module(line)) {
            return &stdout[start..];
        }
        offset += line.len();
    }
    stdout
}

/// How the process died, if it did not end by itself. `log` is the part of stderr that belongs to the death.
pub(crate) fn death(finished: &Finished, log: &str) -> Option<Outcome> {
    let is_reported = !finished.status.success() && Crash::is_reported_in(log);
    let has_died = is_reported || !matches!(finished.status.code(), Some(0 | 1));
    match finished.exceeded {
        // A pass may fail in the usual way after it has used much memory.
        None | Some(Limit::Memory) if !has_died => None,
        None if sanitizers::ran_out_of_memory(log) => {
            Some(Outcome::Exhausted(Crash::read(&Limit::Memory.to_string(), log)))
        }
        None if log.contains(UNOPENED_FILE) => Some(Outcome::Failed(WRITE_DENIED.into())),
        None => Some(Outcome::Crashed(Crash::read(&finished.ending(), log))),
        Some(_) => Some(Outcome::Exhausted(Crash::read(&finished.ending(), log))),
    }
}

/// The fault that a sanitizer reported in this log, although the process went on.
pub(crate) fn recovered_crash(log: &str) -> Option<Outcome> {
    sanitizers::is_reported_in(log).then(|| Outcome::Crashed(Crash::read("a sanitizer's report", log)))
}

pub(crate) fn outcome_of_tool(finished: Finished) -> Outcome {
    match death(&finished, &finished.stderr).or_else(|| recovered_crash(&finished.stderr)) {
        Some(death) => death,
        None if finished.status.success() => Outcome::Compiled(finished.stdout),
        None => Outcome::Failed(finished.stderr),
    }
}

pub(crate) fn outcome_of_opt(finished: Finished) -> Outcome {
    with_printed_ir(outcome_of_tool(finished))
}

pub(crate) fn with_printed_ir(outcome: Outcome) -> Outcome {
    match outcome {
        Outcome::Compiled(stdout) => Outcome::Compiled(printed_ir(&stdout).into()),
        other => other,
    }
}
