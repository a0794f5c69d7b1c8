//! Tells what is likely a new face of a known fault, so that a gate stays open. This is too weak to join causes: a
//! program may need two faulty ops, and would make one bug of them.

use crate::clue::rule_in;
use crate::outline::{Outline, is_arithmetic, is_passage};
use crate::title::{culprit, family_of};
use heir_fuzz_finding::{Detail, Finding, Record, StepName, Trigger, Verdict, WINDOW_FEATURES, pass_family};
use std::collections::BTreeSet;

/// Most programs have these, and their faults lie in how they meet.
const COMMON_OPS: [&str; 8] =
    ["arith.add", "arith.binary", "arith.sub", "arith.mul", "affine.for", "affine.if", "scf.", "func."];

struct Face<'a> {
    finding: &'a Finding,
    detail: &'a Detail,
    outline: Outline,
    pattern: Option<String>,
}

impl<'a> Face<'a> {
    fn of((record, detail): (&'a Record, &'a Detail)) -> Self {
        let pattern = culprit(detail).map(|name| family_of(&name).into());
        Self { finding: &record.finding, detail, outline: Outline::of(&record.repro), pattern }
    }

    fn is_wrong(&self) -> bool {
        self.finding.verdict == Verdict::WrongResult
    }

    /// The step that fails outright. Broken IR crashes or fails to verify, as chance has it, and a missing key stops a run.
    fn failing_step(&self) -> Option<StepName> {
        if self.detail.check == "rotation-keys" {
            return Some(StepName::Run);
        }
        let is_outright = self.detail.is_bare_symptom(self.finding) || self.detail.step > StepName::HeirOpt;
        Some(self.detail.step).filter(|_| is_outright && !self.is_wrong())
    }

    /// What a wrong result needs, with one name for the ops that share their code.
    fn parts(&self) -> BTreeSet<String> {
        let parts = self.finding.trigger.iter().flat_map(Trigger::coarse_parts);
        parts.map(|part| part.replace(".intt", ".ntt")).collect()
    }
}

type Rule = fn(&Face, &Face) -> bool;

const WRONG_RESULTS: [(Rule, &str); 6] = [
    (is_in_same_pattern, "the values go wrong in the same pattern"),
    (needs_miscompiled_op, "it needs all the ops that go wrong there"),
    (needs_same_companion, "both need one op beside some other"),
    (needs_mishandled_window, "its window has all the traits that go wrong there"),
    (needs_same_odd_type, "both go wrong on the same unusual type"),
    (needs_same_calls, "it makes all the calls of the library that go wrong there"),
];
const OTHERS: [(Rule, &str); 5] = [
    (crashes_in_same_pattern, "both crash in the same pattern"),
    (crashes_without_ops, "both crash on a function without ops"),
    (leaves_casts_too, "the pass leaves a cast behind in both"),
    (breaks_on_same_ops, "the one has all the ops of the other"),
    (is_mismanaged_alike, "the same check fails in the same way or control flow"),
];

/// Why `new` is likely a face of `known`, if it is.
pub fn likely_face(new: (&Record, &Detail), known: (&Record, &Detail)) -> Option<&'static str> {
    let is_in_same_pass = pass_family(&new.0.finding.pass) == pass_family(&known.0.finding.pass);
    (is_in_same_pass || new.1.broken_rule.is_some()).then_some(())?;
    let (new, known) = (Face::of(new), Face::of(known));
    if follows_broken_rule(&new, &known) {
        return Some("the IR had broken the same rule before");
    }
    is_in_same_pass.then_some(())?;
    if overwrites_alike(&new, &known) || overwrites_alike(&known, &new) {
        return Some("the same ops go wrong, in a first call or a second");
    }
    let is_elsewhere = new.pattern.as_ref().zip(known.pattern.as_ref()).is_some_and(|(a, b)| a != b);
    (!is_elsewhere && new.is_wrong() == known.is_wrong()).then_some(())?;
    let rules = if new.is_wrong() { &WRONG_RESULTS[..] } else { &OTHERS };
    rules.iter().find(|(holds, _)| holds(&new, &known)).map(|rule| rule.1)
}

fn is_in_same_pattern(new: &Face, known: &Face) -> bool {
    new.pattern.is_some() && new.pattern == known.pattern
}

/// Damage to the heap is met at many places of a pattern.
fn crashes_in_same_pattern(new: &Face, known: &Face) -> bool {
    let is_silent = |face: &Face| face.finding.symptom.starts_with("crash: SIG");
    is_silent(new) && is_silent(known) && is_in_same_pattern(new, known)
}

/// The pass then misses something that it counts on, wherever it first looks for that.
fn crashes_without_ops(new: &Face, known: &Face) -> bool {
    let is_bare = |face: &Face| face.outline.has("func.func") && face.outline.kinds().is_empty();
    new.finding.verdict == Verdict::Crash
        && new.finding.symptom == known.finding.symptom
        && is_bare(new)
        && is_bare(known)
}

fn is_telling(part: &str) -> bool {
    let is_on_special_type = part.contains(" on ") && !part.ends_with(" on secrets");
    is_on_special_type || (part.contains('.') && !COMMON_OPS.iter().any(|op| part.starts_with(op)))
}

/// The lowering of ring arithmetic has faults of its own for each kind of ring, so there only ops may be added. A folder
/// takes many kinds of ring to one piece of code.
fn needs_miscompiled_op(new: &Face, known: &Face) -> bool {
    let (parts, mut old) = (new.parts(), known.parts());
    let is_op = |part: &String| part.contains('.');
    let is_folded = old.iter().any(|part| part.ends_with(" on constants"));
    if is_folded && known.outline.has_ring_types {
        old.retain(is_op);
    }
    let is_any_ring = is_folded || !new.outline.has_ring_types || new.finding.pass.starts_with("emit-");
    new.pattern == known.pattern
        && old.iter().any(|part| is_telling(part))
        && old.is_subset(&parts)
        && (is_any_ring || parts.difference(&old).all(is_op))
}

/// An op that is right alone and wrong in company goes wrong with many companions.
fn needs_same_companion(new: &Face, known: &Face) -> bool {
    let [ops, old] = [new, known].map(|face| face.outline.kinds());
    let is_plain = |face: &Face| face.pattern.is_none() && !face.outline.has_ring_types;
    ops.len().min(old.len()) > 1
        && is_plain(new)
        && is_plain(known)
        && ops.intersection(&old).any(|op| is_telling(op) && !is_passage(op))
}

/// A reduction cannot always take one trait from a convolution and keep another.
fn needs_mishandled_window(new: &Face, known: &Face) -> bool {
    let needs = |face: &Face| {
        let parts = face.parts();
        let features = BTreeSet::from_iter(WINDOW_FEATURES.into_iter().filter(|it| parts.contains(*it)));
        (features, parts.iter().any(|part| part.starts_with("linalg.pooling")))
    };
    let ((features, is_pool), (old, was_pool)) = (needs(new), needs(known));
    is_pool == was_pool && !old.is_empty() && old.is_subset(&features)
}

fn needs_same_odd_type(new: &Face, known: &Face) -> bool {
    new.outline.odd_type.is_some() && new.outline.odd_type == known.outline.odd_type
}

/// Many sources are lowered to the same calls. Sums are in all of them.
fn needs_same_calls(new: &Face, known: &Face) -> bool {
    let (calls, old) = (&new.detail.library_calls, &known.detail.library_calls);
    old.iter().any(|call| !call.contains("add")) && old.is_subset(calls)
}

/// The reduction of a failure keeps its message or stack, and so the op that happened to meet the damage.
fn breaks_on_same_ops(new: &Face, known: &Face) -> bool {
    let [ops, old] = [new, known].map(|face| face.outline.kinds());
    let contains = |large: &BTreeSet<&str>, small: &BTreeSet<&str>| {
        small.iter().any(|op| !is_arithmetic(op)) && small.is_subset(large)
    };
    new.failing_step().is_some()
        && new.failing_step() == known.failing_step()
        && new.outline.has_types_of(&known.outline)
        && (contains(&ops, &old) || contains(&old, &ops))
}

/// A cast stays at whichever op takes the value that was not converted.
fn leaves_casts_too(new: &Face, known: &Face) -> bool {
    [new, known].iter().all(|face| face.finding.symptom.contains("unresolved materialization"))
        && new.outline.has_types_of(&known.outline)
}

/// A pass that is known to lose track of ciphertexts in some control flow breaks one rule after the other there. A rule
/// that it breaks in straight-line code breaks in any.
fn is_mismanaged_alike(new: &Face, known: &Face) -> bool {
    breaks_like(new, (&new.detail.check, &new.finding.symptom), known)
}

/// A later pass, or the library, trips over a ciphertext in the wrong state.
fn follows_broken_rule(new: &Face, known: &Face) -> bool {
    new.detail.broken_rule.as_ref().is_some_and(|(check, key)| {
        // Each of these rules comes down to a relinearization that is missing.
        let key = if check == "dimension" { &known.finding.symptom } else { key };
        breaks_like(new, (check, key), known)
    })
}

fn breaks_like(new: &Face, (check, key): (&str, &str), known: &Face) -> bool {
    let [flow, old] = [new, known].map(|face| face.outline.control_flow());
    let its_rule = rule_in(&known.finding.symptom);
    ["levels", "scale", "dimension"].contains(&check)
        && check == known.detail.check
        && (!old.is_empty() || rule_in(key).is_some_and(|rule| Some(rule) == its_rule))
        && old.is_subset(&flow)
}

/// An argument that is overwritten spoils the next call, and the same call too if that reads it again.
fn overwrites_alike(first: &Face, second: &Face) -> bool {
    first.is_wrong()
        && second.detail.check == "reuse"
        && !second.finding.pass.starts_with("emit-")
        && first.outline.kinds() == second.outline.kinds()
}

#[cfg(test)]
mod tests;
