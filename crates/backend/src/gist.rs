//! Strips from the message of any tool what varies with the program.

use regex::Regex;
use std::sync::LazyLock;

const MAX_WORDS: usize = 8;

/// Quoted code, whatever stands in brackets, and a compiler's guess at a name.
static ASIDE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"\B'[^']*'|`[^`']*[`']|"[^"]*"|\([^()]+\)|\{[^}]*\}|\[[^\]]*\]|; did you mean"#)
        .expect("a valid pattern")
});

/// The first plain words of a message. Names of values and types have digits, or are shorter than three letters.
pub fn gist(message: &str) -> String {
    let bare = ASIDE.replace_all(message, " ");
    let words = bare.split(|c: char| !c.is_alphanumeric() && c != '_');
    let is_plain = |word: &&str| word.len() > 2 && word.chars().all(|c| c.is_ascii_alphabetic());
    Vec::from_iter(words.filter(is_plain).take(MAX_WORDS)).join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_types_and_numbers_are_left_out() {
        assert_eq!(
            gist("could not convert 'v3' from 'vector<long int>' to 'T' {aka 'x'}"),
            "could not convert from"
        );
        assert_eq!(gist("invalid operation: v1 && ct (operator && on int16)"), "invalid operation");
        assert_eq!(gist("Rotate(): EvalKey for index [5] isn't found"), "Rotate EvalKey for index isn found");
        assert_eq!(gist("'v3' was not declared; did you mean 'v2'?"), "was not declared");
        assert_ne!(gist("'v3' was not declared"), gist("redeclaration of 'v3'"));
    }
}
