//! Whether two compilations of one case show that its neighbours matter.

use heir_fuzz_compiler::{Outcome, last_error};
use heir_fuzz_oracle::normalize;

pub(crate) fn contradict(first: &Outcome, second: &Outcome) -> bool {
    match (first, second) {
        _ if is_chance(first) || is_chance(second) => false,
        (Outcome::Compiled(first), Outcome::Compiled(second)) => canonical(first) != canonical(second),
        (Outcome::Failed(first), Outcome::Failed(second)) => {
            normalize(last_error(first)) != normalize(last_error(second))
        }
        (Outcome::Crashed(_), Outcome::Crashed(_)) => false,
        _ => true,
    }
}

/// Memory errors and time limits come and go between lone runs too.
fn is_chance(outcome: &Outcome) -> bool {
    match outcome {
        Outcome::Crashed(crash) => crash.message.is_none(),
        other => matches!(other, Outcome::Exhausted(_)),
    }
}

fn canonical(text: &str) -> Option<String> {
    heir_fuzz_ir::parse(text).ok().map(|module| module.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;
    use heir_fuzz_compiler::Crash;

    fn constant(name: &str, value: u8) -> Outcome {
        let op = format!(r#"%{name} = "arith.constant"() <{{value = {value} : i8}}> : () -> i8"#);
        Outcome::Compiled(format!("\"builtin.module\"() ({{\n{op}\n}}) : () -> ()"))
    }

    #[test]
    fn names_and_places_do_not_count_and_contents_do() {
        let failed = |line: u8, why: &str| Outcome::Failed(format!("<stdin>:{line}:1: error: {why}\n"));
        assert!(!contradict(&constant("0", 1), &constant("7", 1)));
        assert!(contradict(&constant("0", 1), &constant("0", 2)));
        assert!(!contradict(&failed(1, "no layout"), &failed(90, "no layout")));
        assert!(contradict(&failed(1, "no layout"), &failed(1, "no ring")));
        assert!(contradict(&failed(1, "no layout"), &constant("0", 1)));
    }

    #[test]
    fn a_crash_counts_only_with_a_message() {
        let crashed = |log| Outcome::Crashed(Crash::read("SIGABRT", log));
        assert!(!contradict(&constant("0", 1), &crashed("Stack dump:")));
        assert!(contradict(&constant("0", 1), &crashed("LLVM ERROR: the dialect is not loaded")));
    }
}
