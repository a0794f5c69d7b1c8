//! The checks `levels`, `dimension` and `scale`. One walk serves all three, before and after the lowering to a scheme.

mod action;
mod control;
mod dimension;
mod levels;
mod report;
mod scale;
mod setting;
mod state;
#[cfg(test)]
mod tests;
mod walk;

pub(crate) use control::walk;

use crate::check::first_of_failing_run;
use crate::management::{Management, Task};
use crate::{Answer, Check, Evidence, Snapshot};
use heir_fuzz_finding::Defect;
use heir_fuzz_ir::views::{Ciphertext, Mgmt, Scheme};
use heir_fuzz_ir::{Module, Op};
use report::Report;
use state::Quantity;

pub(crate) struct Ciphertexts(Quantity);

pub(crate) const LEVELS: Ciphertexts = Ciphertexts(Quantity::Level);
pub(crate) const DIMENSION: Ciphertexts = Ciphertexts(Quantity::Dimension);
pub(crate) const SCALE: Ciphertexts = Ciphertexts(Quantity::Scale);

impl Check for Ciphertexts {
    fn name(&self) -> &'static str {
        match self.0 {
            Quantity::Level => "levels",
            Quantity::Dimension => "dimension",
            Quantity::Scale => "scale",
        }
    }

    fn judge(&self, evidence: &Evidence) -> Answer {
        let management = Management::of(evidence.pipeline);
        if !self.is_promised(management, evidence) {
            return Answer::Pass;
        }
        let report = walk(evidence.output, management.forbids_mixed_dimensions());
        match (report.first(self.0), &report.unfollowed) {
            (Some(_), _) if self.0 == Quantity::Scale && report.has_wrong_level_before_scale() => {
                Answer::Skip("scales were not checked, as a level is wrong".into())
            }
            (Some(first), _) => Answer::Fail(vec![first.defect(self.name())]),
            (None, Some(what)) if report.tracked.contains(&self.0) => {
                Answer::Skip(format!("ciphertexts are not followed through {what}"))
            }
            (None, _) => Answer::Pass,
        }
    }

    /// An overflow shows only once there are scales, but is the fault of an earlier pass if that left no room.
    fn blame(&self, _defect: &Defect, evidence: &Evidence, stages: &[Snapshot]) -> Option<String> {
        // Secrets keep no rule before they are managed.
        let is_managed = |ir: &Module| ir.root.any(&has_mark) || !ir.types.iter().any(|ty| ty.is_secret());
        let fails = |output: &Module| {
            is_managed(output) && matches!(self.judge(&evidence.at(output)), Answer::Fail(_))
        };
        let shown = first_of_failing_run(stages, fails)?;
        let overflows = walk(&stages[shown].output, false)
            .first(self.0)
            .is_some_and(|first| first.rule == scale::OVERFLOW);
        let planned =
            first_of_failing_run(&stages[..shown], |output| overflows && walk(output, false).is_crowded);
        Some(stages[planned.unwrap_or(shown)].pass.name.clone())
    }
}

impl Ciphertexts {
    /// Whether the passes either set the quantity, or got it right and must keep it so.
    fn is_promised(&self, management: Management, Evidence { source, output, .. }: &Evidence) -> bool {
        let is_set = match self.0 {
            Quantity::Level => management.does(Task::PlaceLevels),
            Quantity::Dimension => {
                management.does(Task::PlaceLevels) || management.does(Task::PlaceRelinearizations)
            }
            Quantity::Scale => management.does(Task::ChooseScales),
        };
        let is_typed = source.types.iter().any(|ty| Ciphertext::is(ty.element()));
        let is_marked = !is_typed && source.root.any(&has_mark);
        if !(is_set || is_typed || is_marked) || !management.is_proper_for(source) {
            return false;
        }
        let is_meant = match self.0 {
            // BFV never drops a level.
            Quantity::Level => Scheme::of(&output.root) != Some(Scheme::Bfv),
            Quantity::Dimension => true,
            // Scales that the source came with are stale once levels or primes are chosen anew.
            Quantity::Scale if !is_set => {
                ![Task::PlaceLevels, Task::PlaceRelinearizations, Task::ChooseParameters]
                    .into_iter()
                    .any(|task| management.does(task))
            }
            Quantity::Scale => management.agrees_on_first_product(),
        };
        let is_kept = is_typed || management.keeps_attributes();
        is_meant && is_kept && (!(is_typed || is_marked) || self.holds_in(&walk(source, false), is_set))
    }

    fn holds_in(&self, source: &Report, is_set: bool) -> bool {
        let leaves_no_scale = source.first(Quantity::Level).is_some() || (is_set && source.is_crowded);
        let is_broken = source.first(self.0).is_some() || (self.0 == Quantity::Scale && leaves_no_scale);
        !is_broken && (is_set || source.tracked.contains(&self.0))
    }
}

fn has_mark(op: &Op) -> bool {
    let marks_a_port = |ports| {
        let each = op.attr(ports).and_then(|all| all.as_array()).unwrap_or_default();
        each.iter().filter_map(|port| port.as_dict()).any(|port| port.get(Mgmt::KEY).is_some())
    };
    op.attr(Mgmt::KEY).is_some() || (op.is_function() && marks_a_port("arg_attrs"))
}
