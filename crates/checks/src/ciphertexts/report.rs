//! What a walk found.

use super::action::Breach;
use super::state::Quantity;
use heir_fuzz_finding::{Defect, StepName, Symptom};

#[derive(Clone, Debug)]
pub(crate) struct Violation {
    pub quantity: Quantity,
    pub rule: &'static str,
    /// The rule and the family of the op. No dialect shows in it.
    identity: String,
    inside: Option<&'static str>,
    message: String,
}

impl Violation {
    pub fn defect(&self, check: &'static str) -> Defect {
        Defect::new(check, StepName::HeirOpt, &self.identity, Symptom::Verifier(self.message.clone()))
            .inside(self.inside)
    }
}

/// An op, as a violation names it.
#[derive(Clone, Copy)]
pub(super) struct Site<'a> {
    pub function: &'a str,
    pub op: &'a str,
    pub family: &'static str,
    /// `loop`, `branch` or `callee`: the innermost.
    pub inside: Option<&'static str>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Report {
    /// The first for each quantity, in the order of the program. One fault spreads, so later ones tell nothing.
    pub violations: Vec<Violation>,
    /// The quantities that the IR declares of some ciphertext.
    pub tracked: Vec<Quantity>,
    pub highest_level: Option<i64>,
    /// Whether some ciphertext holds more factors than it has primes.
    pub is_crowded: bool,
    /// An op through whose regions ciphertexts could not be followed.
    pub unfollowed: Option<String>,
}

impl Report {
    pub fn first(&self, quantity: Quantity) -> Option<&Violation> {
        self.violations.iter().find(|violation| violation.quantity == quantity)
    }

    /// Scales are computed from levels, so they mean nothing behind a wrong one.
    pub fn has_wrong_level_before_scale(&self) -> bool {
        let first = self.violations.iter().find(|violation| violation.quantity != Quantity::Dimension);
        first.is_some_and(|violation| violation.quantity == Quantity::Level)
    }

    pub(super) fn add(&mut self, quantity: Quantity, site: Site, Breach { rule, words }: Breach) {
        if self.first(quantity).is_some() {
            return;
        }
        let identity = format!("{rule} at {}", site.family);
        let message = match site.inside {
            Some(region @ ("loop" | "branch")) => {
                format!("{} in a {region} of @{} {words}", site.op, site.function)
            }
            _ => format!("{} in @{} {words}", site.op, site.function),
        };
        self.violations.push(Violation { quantity, rule, identity, inside: site.inside, message });
    }
}
