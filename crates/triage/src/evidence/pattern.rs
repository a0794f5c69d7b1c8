//! Finds the rewrite pattern with whose application a bug first shows. MLIR can log each attempt to apply a pattern,
//! and can skip all attempts after the first N; so N is bisected.

use heir_fuzz_case::{Case, Pass};
use heir_fuzz_compiler::{Error, Outcome};
use heir_fuzz_finding::{Verdict, pass_family};
use heir_fuzz_oracle::{Effort, Oracle, Subject};
use heir_fuzz_passes::is_slow;

const GENERIC: &str = "--mlir-print-op-generic";
const ATTEMPT: &str = "Action `apply-pattern pattern: ";

/// `None` where the bug needs no pattern of `pass`, or that cannot do without them, as a dialect conversion cannot.
pub(super) fn at_fault(
    oracle: &Oracle,
    subject: &Subject,
    verdict: Verdict,
    pass: &str,
) -> Result<Option<String>, Error> {
    if subject.case.pipeline.passes.iter().any(|pass| is_slow(&pass.name)) {
        return Ok(None);
    }
    let is_broken_after = |attempts: usize| {
        let limit = format!("--mlir-debug-counter=apply-pattern-skip=0,apply-pattern-count={attempts}");
        match oracle.compiler.compile_with(&subject.case, &[GENERIC, &limit])? {
            outcome @ Outcome::Compiled(_) if verdict == Verdict::WrongResult => {
                Ok(oracle.judge(subject, &outcome, Effort::THOROUGH)?.verdict() == verdict)
            }
            outcome => Ok(!matches!(outcome, Outcome::Compiled(_))),
        }
    };
    // The patterns of other passes only prepare the bug, or bring it to light.
    let (case, passes) = (&subject.case, subject.case.pipeline.opt_passes());
    let is_guilty = |other: &Pass| pass_family(&other.name) == pass_family(pass);
    let before = match passes.iter().position(is_guilty) {
        None | Some(0) => 0,
        Some(first) => attempts_of(oracle, case, &passes[..first])?.len(),
    };
    if is_broken_after(before)? {
        return Ok(None);
    }
    let end = passes.iter().rposition(is_guilty).map_or(passes.len(), |last| last + 1);
    let attempts = attempts_of(oracle, case, &passes[..end])?;
    let own = attempts.get(before..).unwrap_or_default();
    let needed = fewest_that_break(own.len(), |count| is_broken_after(before + count))?;
    Ok(needed.map(|count| own[count - 1].clone()).filter(|name| !name.is_empty()))
}

/// The log goes to standard output, as the compiler may write no files outside its own folder.
fn attempts_of(oracle: &Oracle, case: &Case, passes: &[Pass]) -> Result<Vec<String>, Error> {
    let (compiler, args) = (&oracle.compiler, case.pipeline.with_passes(passes).args());
    let flags = ["--mlir-disable-threading", "--log-actions-to=-"];
    let command = compiler.command(compiler.path()).args(args).args(flags).confined([]);
    Ok(attempts_in(&command.stdin(case.program.as_bytes()).run()?.stdout))
}

/// The pattern of each attempt, in order. In the log, the op follows it in parentheses.
fn attempts_in(log: &str) -> Vec<String> {
    let name = |line: &str| {
        let rest = line.split_once(ATTEMPT)?.1.replace("(anonymous namespace)::", "");
        Some(rest.split(" (").next()?.to_owned())
    };
    log.lines().filter_map(name).collect()
}

/// A count up to `all` that breaks, with one less that does not. None at all must not break.
fn fewest_that_break(
    all: usize,
    breaks: impl Fn(usize) -> Result<bool, Error>,
) -> Result<Option<usize>, Error> {
    let (mut sound, mut broken) = (0, all + 1);
    while broken - sound > 1 {
        let middle = sound.midpoint(broken);
        if breaks(middle)? { broken = middle } else { sound = middle }
    }
    Ok(Some(broken).filter(|count| *count <= all))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bisection_finds_the_first_attempt_that_breaks_or_none() {
        for (all, first) in (0..6).flat_map(|all| (1..8).map(move |first| (all, first))) {
            let found = fewest_that_break(all, |count| Ok(count >= first)).unwrap();
            assert_eq!(found, (first <= all).then_some(first), "{all} {first}");
        }
    }

    #[test]
    fn the_log_gives_a_name_for_each_attempt() {
        let log = "[thread a] begins (no breakpoint) Action `pass-execution` running `A` (module {...})`\n\
            [thread a] begins (no breakpoint) Action `apply-pattern pattern: h::(anonymous namespace)::B<c> (%0 = (x))`\n\
            [thread a] completed `apply-pattern`\n\
            [thread a] begins (no breakpoint) Action `apply-pattern pattern:  (%1 = y)`";
        assert_eq!(attempts_in(log), ["h::B<c>", ""]);
    }
}
