//! One command prints one output, wherever the system puts the compiler in memory.

use crate::{Answer, Check, Evidence, Probe, Snapshot};
use heir_fuzz_finding::{Defect, StepName, Symptom};
use std::collections::BTreeMap;

/// A number of this many digits at the end of a name is a hash, and no counter.
const HASH_DIGITS: usize = 8;
/// The identity of a difference that is not in a hash.
const ELSEWHERE: &str = "text";
const LONGEST_QUOTE: usize = 160;

pub(crate) struct Determinism;

impl Check for Determinism {
    fn name(&self) -> &'static str {
        "determinism"
    }

    fn is_default(&self) -> bool {
        false
    }

    fn needs(&self, _evidence: &Evidence) -> &'static [Probe] {
        &[Probe::SecondRun]
    }

    fn judge(&self, evidence: &Evidence) -> Answer {
        let Some([first, second]) = &evidence.probed.two_runs else {
            return Answer::Skip("the command did not succeed twice".into());
        };
        let defects = Vec::from_iter(
            differences(first, second).into_iter().map(|(identity, message)| self.defect(identity, message)),
        );
        if defects.is_empty() { Answer::Pass } else { Answer::Fail(defects) }
    }

    /// Single stages are not run twice, so a name is traced to the pass that brought it in.
    fn blame(&self, defect: &Defect, _evidence: &Evidence, stages: &[Snapshot]) -> Option<String> {
        let has_name = |stage: &&Snapshot| {
            let is_at_fault =
                |stem: &str| self.defect(name_identity(stem), String::new()).key() == defect.key();
            hashed_names(&stage.output.text()).into_keys().any(is_at_fault)
        };
        stages.iter().find(has_name).map(|stage| stage.pass.name.clone())
    }
}

impl Determinism {
    fn defect(&self, identity: String, message: String) -> Defect {
        Defect::new(self.name(), StepName::HeirOpt, identity, Symptom::Verifier(message))
    }
}

fn name_identity(stem: &str) -> String {
    format!("name {}", stem.replace(|c: char| c.is_ascii_digit(), ""))
}

/// Each with its identity and its message.
fn differences(first: &str, second: &str) -> BTreeMap<String, String> {
    let mut found = BTreeMap::new();
    let others = hashed_names(second);
    for (stem, names) in hashed_names(first) {
        let mut pairs = names.iter().zip(others.get(stem).into_iter().flatten());
        if let Some((name, other)) = pairs.find(|(name, other)| name != other) {
            let message = format!(
                "two runs of one command must print the same IR, but @{name} is @{other} in the second"
            );
            found.insert(name_identity(stem), message);
        }
    }
    let (first, second) = (without_hashes(first), without_hashes(second));
    if first != second {
        let mut lines = first.lines().chain([""]).zip(second.lines().chain([""]));
        let (line, other) = lines.find(|(line, other)| line != other).unwrap_or_default();
        let quote = |line: &str| String::from_iter(line.trim().chars().take(LONGEST_QUOTE));
        let message = format!(
            "two runs of one command must print the same IR, but `{}` is `{}` in the second",
            quote(line),
            quote(other)
        );
        found.insert(ELSEWHERE.into(), message);
    }
    found
}

fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// What stands before the hash in a word, if it has one. A mere number has none.
fn stem_of(word: &str) -> Option<&str> {
    let is_name = word.starts_with(|c: char| !c.is_ascii_digit());
    let mut runs = word.as_bytes().windows(HASH_DIGITS);
    runs.position(|run| run.iter().all(u8::is_ascii_digit)).filter(|_| is_name).map(|start| &word[..start])
}

/// By stem, in the order of the text.
fn hashed_names(text: &str) -> BTreeMap<&str, Vec<&str>> {
    let mut names: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for (stem, word) in text.split(|c| !is_in_name(c)).filter_map(|word| Some((stem_of(word)?, word))) {
        names.entry(stem).or_default().push(word);
    }
    names
}

fn without_hashes(text: &str) -> String {
    let mut masked = String::new();
    for piece in text.split_inclusive(|c| !is_in_name(c)) {
        let word = piece.trim_end_matches(|c| !is_in_name(c));
        masked.extend([stem_of(word).unwrap_or(word), &piece[word.len()..]]);
    }
    masked
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Case, function, module};

    fn case(flags: &str, first: &str, second: &str) -> Case {
        let mut case = Case::new(flags, "");
        case.probed.two_runs = Some([first.into(), second.into()]);
        case
    }

    fn outcome(first: &str, second: &str) -> String {
        case("--cse", first, second).outcome(&Determinism)
    }

    #[test]
    fn equal_text_passes_and_a_missing_run_does_not() {
        assert_eq!(outcome("call @g_12345678", "call @g_12345678"), "pass");
        assert_eq!(Case::new("--cse", "").outcome(&Determinism), "skip");
        assert!(!Determinism.is_default());
        Case::new("--cse", "")
            .with_evidence(|evidence| assert_eq!(Determinism.needs(evidence), [Probe::SecondRun]));
    }

    #[test]
    fn a_hash_is_keyed_on_its_name_and_hides_no_other_difference() {
        assert_eq!(outcome("@g2_12345678(é)", "@g2_9876543210(é)"), "name g_");
        assert_eq!(
            outcome("@g_12345678 @h_12345678 1", "@g_22345678 @h_32345678 2"),
            "name g_, name h_, text"
        );
        assert_eq!(outcome("@g_12345678 @h_12345678", "@g_12345678 @h_32345678"), "name h_");
        for (first, second) in
            [("@g_1234567", "@g_2234567"), ("12345678", "22345678"), ("a\n", "a\nb"), ("a(", "a)")]
        {
            assert_eq!(outcome(first, second), "text", "{first}");
        }
        assert!(
            case("--cse", "a\n  b", "a\n  c").message(&Determinism).ends_with("`b` is `c` in the second")
        );
    }

    #[test]
    fn the_pass_that_made_the_name_is_blamed() {
        let named = |name| module("", &function(name, "", "return"));
        let stages = [("a", named("h_12345678")), ("b", named("g_12345678")), ("c", named("g_12345678"))];
        let blamed = |flags, first, second| case(flags, first, second).blame(&Determinism, &stages);
        assert_eq!(blamed("--a --b --c", "g_12345678", "g_22345678").as_deref(), Some("b"));
        assert_eq!(blamed("--a --b --c", "x", "y"), None);
    }
}
