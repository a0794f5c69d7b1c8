//! How hard the value oracle tries.

use heir_fuzz_interp::DEFAULT_FUEL;

/// So many vectors do for a program that is past [`Effort::early_stop_steps`].
const FEW_VECTORS: usize = 6;
/// A search that has taken fewer steps than this costs little beside a compilation, and may go on for so many
/// times the vectors and draws. The faults of tiny programs are often at one pair of boundaries.
const CHEAP_STEPS: u64 = 8000;
const CHEAP_FACTOR: usize = 5;
/// What it costs to draw a vector and start two runs, in steps.
const STEPS_PER_DRAW: u64 = 40;

#[derive(Clone, Copy, Debug)]
pub struct Effort {
    /// Argument vectors to compare on; more for a tiny program.
    pub vectors: usize,
    /// Vectors to draw, at most, in search of those.
    pub draws: usize,
    /// Steps for one run of the source.
    pub fuel: u64,
    /// Steps over all runs, after which the vectors compared so far must do.
    pub budget: u64,
    /// See [`Effort::early_stop_steps`].
    pub thrift: u64,
}

impl Effort {
    /// Leaves values alone.
    pub const NONE: Self = Self { vectors: 0, draws: 0, fuel: 0, budget: 0, thrift: 0 };
    /// For a campaign.
    pub const QUICK: Self = Self { vectors: 24, draws: 40, fuel: 100_000, budget: 150_000, thrift: 6000 };
    /// Tries all that [`Effort::QUICK`] does.
    pub const STEADY: Self = Self { vectors: 24, draws: 72, fuel: 100_000, budget: 600_000, thrift: 600_000 };
    /// Tries all that [`Effort::STEADY`] does.
    pub const THOROUGH: Self =
        Self { vectors: 96, draws: 480, fuel: DEFAULT_FUEL, budget: 10_000_000, thrift: DEFAULT_FUEL };

    /// Steps after which a few vectors will do.
    pub fn early_stop_steps(&self) -> u64 {
        self.thrift
    }

    /// Whether a search may end that has `drawn` vectors, `compared` some of them, and `spent` steps on it.
    pub(super) fn is_met(&self, drawn: usize, compared: usize, spent: u64) -> bool {
        let is_cheap = self.vectors > FEW_VECTORS && spent + drawn as u64 * STEPS_PER_DRAW < CHEAP_STEPS;
        let factor = if is_cheap { CHEAP_FACTOR } else { 1 };
        compared >= self.vectors.saturating_mul(factor)
            || drawn >= self.draws.saturating_mul(factor)
            || (compared >= FEW_VECTORS && spent > self.early_stop_steps())
            || spent > self.budget.saturating_mul(if compared > 0 { 1 } else { 3 })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_ends_at_the_first_of_its_limits() {
        let effort = Effort { vectors: 10, draws: 20, fuel: 1, budget: 100_000, thrift: 50_000 };
        // In each row the first search must go on, and the second may end.
        for (limit, short, enough) in [
            ("vectors", (10, 9, 10_000), (10, 10, 10_000)),
            ("draws", (19, 1, 10_000), (20, 1, 10_000)),
            ("vectors of a cheap program", (50, 49, 0), (50, 50, 0)),
            ("draws of a cheap program", (99, 1, 0), (100, 1, 0)),
            ("what counts as cheap", (50, 10, 5999), (50, 10, 6000)),
            ("steps for an early stop", (6, 6, 50_000), (6, 6, 50_001)),
            ("vectors for an early stop", (6, 5, 50_001), (6, 6, 50_001)),
            ("budget", (1, 1, 100_000), (1, 1, 100_001)),
            ("budget before any comparison", (1, 0, 300_000), (1, 0, 300_001)),
        ] {
            let is_met = |(drawn, compared, spent)| effort.is_met(drawn, compared, spent);
            assert_eq!([is_met(short), is_met(enough)], [false, true], "{limit}");
        }
        assert!(Effort { vectors: 6, ..effort }.is_met(6, 6, 0), "a few vectors are never multiplied");
    }
}
