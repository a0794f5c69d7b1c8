//! Which checks are asked for.

use crate::{CHECKS, Check};
use std::collections::BTreeSet;
use std::str::FromStr;

/// The checks that only emitted code can fail, and whether each runs unless others are asked for.
const OF_EMITTED_CODE: [(&str, bool); 3] = [("emit", true), ("run", true), ("reuse", false)];

fn known() -> impl Iterator<Item = (&'static str, bool)> {
    CHECKS.iter().map(|check| (check.name(), check.is_default())).chain(OF_EMITTED_CODE)
}

/// A set of checks. A tool that dies or leaves invalid IR is reported whatever the set.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Checks(BTreeSet<&'static str>);

impl Default for Checks {
    fn default() -> Self {
        Self(known().filter(|check| check.1).map(|check| check.0).collect())
    }
}

impl Checks {
    pub fn all() -> Self {
        Self(known().map(|check| check.0).collect())
    }

    /// Names of no check are left out.
    pub fn only(names: &[&str]) -> Self {
        Self(known().map(|check| check.0).filter(|name| names.contains(name)).collect())
    }

    pub fn with(mut self, name: &str) -> Self {
        self.0.extend(Self::only(&[name]).0);
        self
    }

    pub fn without(mut self, name: &str) -> Self {
        self.0.remove(name);
        self
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains(name)
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.0.iter().copied()
    }

    /// Those that judge heir-opt's output, in order.
    pub fn of_ir(&self) -> impl Iterator<Item = &'static dyn Check> {
        CHECKS.iter().copied().filter(|check| self.has(check.name()))
    }
}

/// Reads `levels,scale`.
impl FromStr for Checks {
    type Err = String;

    fn from_str(list: &str) -> Result<Self, String> {
        let (names, all) = (Vec::from_iter(list.split(',').map(str::trim)), Self::all());
        match names.iter().find(|name| !all.has(name)) {
            Some(name) => {
                Err(format!("`{name}` is no check; choose from {}", Vec::from_iter(all.names()).join(", ")))
            }
            None => Ok(Self::only(&names)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_names_exactly_its_checks() {
        let checks: Checks = "reuse, values".parse().unwrap();
        assert_eq!(Vec::from_iter(checks.names()), ["reuse", "values"]);
        assert_eq!(Vec::from_iter(checks.of_ir().map(|check| check.name())), ["values"]);
        assert!("values,valeus".parse::<Checks>().unwrap_err().starts_with("`valeus` is no check"));
    }

    #[test]
    fn sampled_checks_run_only_when_asked_for() {
        let usual = Checks::default();
        assert!(usual.has("values") && usual.has("emit") && !usual.has("reuse"));
        assert!(usual.clone().with("reuse").has("reuse") && !usual.without("values").has("values"));
    }

    #[test]
    fn the_checks_have_the_names_of_the_manual_and_only_the_first_ends_judging() {
        let names = Vec::from_iter(CHECKS.iter().map(|check| check.name())).join(" ");
        assert_eq!(
            names,
            "leftover values levels dimension parameters scale rotation-keys secrecy determinism reparse"
        );
        assert_eq!(CHECKS.iter().rposition(|check| check.ends_judging()), Some(0));
    }
}
