//! Clues for broken rules, and for faults behind heir-opt.

use super::{Clue, Facts, clue, listed};
use crate::rank::lacks_printer;
use heir_fuzz_finding::{StepName, Verdict};
use std::collections::BTreeSet;

/// The emitters of one back end share their code.
fn owner(pass: &str) -> &str {
    pass.strip_prefix("emit-").map_or(pass, |emitter| emitter.trim_end_matches("-header"))
}

/// The symptom holds the check, the step and the defect's identity.
pub(super) fn broken_check(facts: &Facts) -> Option<Clue> {
    let Facts { finding, detail, pass, outline, .. } = facts;
    let says = format!("the {} check fails in the same way", detail.check);
    if finding.verdict != Verdict::WrongResult {
        return clue("check", &[owner(pass), &finding.symptom], says);
    }
    // Wrong values say nothing of why, so what the programs needed has to agree. Dual ops are printed by one piece of code.
    let needed = finding.trigger.as_ref().map_or(&outline.ops, |trigger| &trigger.parts);
    let needed =
        BTreeSet::from_iter(needed.iter().map(|part| part.replace(".max", ".min").replace(".andi", ".ori")));
    clue("values", &[owner(pass), &detail.step.to_string(), &format!("{needed:?}")], says)
}

/// To a maintainer these are one list of ops.
pub(super) fn missing_printer(facts: &Facts) -> Option<Clue> {
    let says = format!("{} has no printer for these ops", facts.pass);
    clue("printer", &[owner(facts.pass)], says).filter(|_| lacks_printer(facts.record))
}

/// Sibling ops share the code that refuses them.
pub(super) fn same_refusal(facts: &Facts) -> Option<Clue> {
    let (_, refusal) = facts.finding.symptom.split_once("at heir-translate: ")?;
    let (message, op) = refusal.rsplit_once(" at ")?;
    let says = format!("{} refuses ops of one dialect with the same message", facts.pass);
    clue("refusal", &[owner(facts.pass), message, op.split_once('.')?.0], says)
        .filter(|_| !message.contains("find printer"))
}

/// A compiler's message goes on to name the text that it stumbled over, which varies with the constants and types.
pub(super) fn same_build_error(facts: &Facts) -> Option<Clue> {
    let (_, error) = facts.finding.symptom.split_once("at build: ")?;
    let opening = error.split_once(": ")?.1.split(' ').next()?;
    let says = "the code for the same ops fails to compile in the same way".into();
    clue("build", &[owner(facts.pass), opening, &facts.outline.working_ops().join(", ")], says)
}

/// An emitter gives single bits a type of their own, which each operator then refuses in its own words.
pub(super) fn unbuildable_bits(facts: &Facts) -> Option<Clue> {
    let Facts { detail, record, pass, outline, .. } = facts;
    let has_only_bits =
        record.repro.contains("(%arg0: i1") && outline.widths.len() == 1 && outline.widths.contains(&1);
    clue("bits", &[owner(pass)], "the code for ops on single bits fails to compile".into())
        .filter(|_| detail.step == StepName::Build && has_only_bits && outline.working_ops().len() == 1)
}

/// An emitter writes all floats in one way, which has no spelling for these.
pub(super) fn unbuildable_constant(facts: &Facts) -> Option<Clue> {
    let Facts { detail, pass, outline, .. } = facts;
    clue("non-finite", &[owner(pass)], "the code for an infinity or NaN fails to compile".into())
        .filter(|_| detail.step == StepName::Build && outline.has_non_finite_constant)
}

/// All passes ask one analysis what is secret, so a route that it cannot follow is one bug, wherever the secret lands.
pub(super) fn blind_spot(facts: &Facts) -> Option<Clue> {
    let (_, route) = facts.finding.symptom.rsplit_once(" through ")?;
    // On these routes the analysis knows of the secret, and the pass fails to act.
    let is_seen = ["operands", "matrix"].contains(&route);
    clue("route", &[route], format!("a secret that passes through {route} is taken for public"))
        .filter(|_| facts.detail.check == "secrecy" && !is_seen)
}

/// The rule of a check on ciphertexts, without the op at which it broke.
pub(crate) fn rule_in(symptom: &str) -> Option<&str> {
    Some(symptom.rsplit_once(": ")?.1.split_once(" at ")?.0)
}

/// A ciphertext in the wrong state breaks a rule at whichever op takes it next, and makes a library fail. What tells causes apart is the control
/// flow that the reduced program still needs.
pub(super) fn mismanaged(facts: &Facts) -> Option<Clue> {
    let Facts { finding, detail, pass, outline, .. } = facts;
    let (check, symptom) =
        detail.broken_rule.as_ref().map_or((&detail.check, &finding.symptom), |rule| (&rule.0, &rule.1));
    let rule = match check.as_str() {
        // Each of its rules comes down to a relinearization that is missing.
        "dimension" => "",
        "levels" | "scale" => rule_in(symptom)?,
        _ => return None,
    };
    let flow = outline.control_flow();
    if flow.contains("call") {
        return clue("callee", &[pass], format!("{pass} loses track of ciphertexts at a call"));
    }
    // Loops get several steps of their own in such a pass. A branch is merely walked, and then any rule may break.
    let place = if flow.contains("branch") { "branch".into() } else { format!("{} {rule}", listed(&flow)) };
    let says = format!("{pass} fails the {check} check under the same control flow");
    clue("state", &[pass, check, &place], says)
}

/// IR that does not parse stops heir-translate as it stops heir-opt. A defect's identity has the first plain words.
pub(super) fn unreadable(facts: &Facts) -> Option<Clue> {
    const FEWEST_WORDS: usize = 6;
    let symptom = &facts.finding.symptom;
    let message = match symptom.split_once("at heir-translate: ") {
        Some((_, refusal)) => refusal.strip_suffix(" at no op")?,
        None => symptom.strip_prefix("reparse: generic form: ")?,
    };
    let is_plain = |word: &&str| word.len() > 2 && word.chars().all(|c| c.is_ascii_alphabetic());
    let words = Vec::from_iter(message.split(|c: char| !c.is_alphanumeric()).filter(is_plain));
    clue("unreadable", words.get(..FEWEST_WORDS)?, "the output fails to parse with the same message".into())
}
