//! What one compilation came to.

use crate::process::Finished;
use crate::{Crash, Limits};
use std::os::unix::process::ExitStatusExt;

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

impl Finished {
    /// How the process died, if it did not end by itself. `log` is the part of stderr that belongs to the death.
    pub fn death(&self, log: &str, limits: Limits) -> Option<Outcome> {
        let status = self.exit.status;
        // A shell wrapper reports a signal as 128 plus its number.
        let signal =
            status.signal().or(status.code().filter(|code| (129..160).contains(code)).map(|code| code - 128));
        let reported = !status.success() && Crash::is_reported_in(log);
        if signal.is_none() && !reported && matches!(status.code(), Some(0 | 1)) {
            return None;
        }
        let out_of_memory =
            self.exit.peak_memory_kib * 1024 > limits.memory_bytes / 4 * 3 && !log.contains("Sanitizer");
        Some(match signal {
            _ if self.timed_out || signal == Some(libc::SIGXCPU) => {
                Outcome::Exhausted(Crash::read("the CPU limit", log))
            }
            _ if out_of_memory => Outcome::Exhausted(Crash::read("the memory limit", log)),
            Some(libc::SIGXFSZ) => Outcome::Exhausted(Crash::read("the output limit", log)),
            Some(signal) => Outcome::Crashed(Crash::read(&signal_name(signal), log)),
            None => Outcome::Crashed(Crash::read(
                &format!("exit status {}", status.code().unwrap_or_default()),
                log,
            )),
        })
    }

    pub fn outcome(self, limits: Limits) -> Outcome {
        match self.death(&self.stderr, limits) {
            Some(death) => death,
            None if self.exit.status.success() => Outcome::Compiled(printed_ir(&self.stdout).into()),
            None => Outcome::Failed(self.stderr),
        }
    }
}

fn signal_name(signal: i32) -> String {
    match signal {
        libc::SIGSEGV => "SIGSEGV".into(),
        libc::SIGABRT => "SIGABRT".into(),
        libc::SIGFPE => "SIGFPE".into(),
        libc::SIGILL => "SIGILL".into(),
        libc::SIGBUS => "SIGBUS".into(),
        libc::SIGTRAP => "SIGTRAP".into(),
        libc::SIGKILL => "SIGKILL".into(),
        other => format!("signal {other}"),
    }
}
