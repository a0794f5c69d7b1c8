//! Tells what is likely a new face of a known fault, so that a gate stays open. This is too weak to join causes: a
//! program may need two faulty ops, and would make one bug of them.

use crate::outline::Outline;
use heir_fuzz_finding::{Detail, Finding, Record, Trigger, Verdict, WINDOW_FEATURES, pass_family};
use std::collections::BTreeSet;

/// Most programs have these, and their faults lie in how they meet.
const COMMON_OPS: [&str; 8] =
    ["arith.add", "arith.binary", "arith.sub", "arith.mul", "affine.for", "affine.if", "scf.", "func."];

pub fn is_likely_face(new: (&Record, &Detail), known: (&Record, &Detail)) -> bool {
    // A pattern is better evidence, and ring arithmetic has faults of its own for each kind of ring.
    let has_no_better_clue = || {
        let is_emitted = new.0.finding.pass.starts_with("emit-");
        is_emitted
            || (new.1.pattern.is_none()
                && known.1.pattern.is_none()
                && !Outline::of(&new.0.repro).has_ring_types)
    };
    (needs_miscompiled_op(&new.0.finding, &known.0.finding) && has_no_better_clue())
        || needs_mishandled_window(&new.0.finding, &known.0.finding)
        || is_mismanaged_alike(new, known)
}

/// A reduction cannot always take one trait from a convolution and keep another.
fn needs_mishandled_window(finding: &Finding, known: &Finding) -> bool {
    let needs = |finding: &Finding| {
        let parts = trigger_of(finding).into_iter().flat_map(|trigger| &trigger.parts);
        let is_telling =
            |part: &&String| part.starts_with("linalg.") || WINDOW_FEATURES.contains(&part.as_str());
        BTreeSet::from_iter(parts.filter(is_telling).cloned())
    };
    let old = needs(known);
    finding.pass == known.pass
        && WINDOW_FEATURES.iter().any(|feature| old.contains(*feature))
        && old.is_subset(&needs(finding))
}

/// A pass that is known to lose track of ciphertexts in some control flow breaks one rule after the other there.
fn is_mismanaged_alike((new, detail): (&Record, &Detail), (known, its_detail): (&Record, &Detail)) -> bool {
    let has_same_flow = || {
        let outlines = [new, known].map(|record| Outline::of(&record.repro));
        let [flow, known_flow] = outlines.each_ref().map(Outline::control_flow);
        !flow.is_empty() && flow == known_flow
    };
    ["levels", "scale"].contains(&detail.check.as_str())
        && detail.check == its_detail.check
        && pass_family(&new.finding.pass) == pass_family(&known.finding.pass)
        && has_same_flow()
}

fn trigger_of(finding: &Finding) -> Option<&Trigger> {
    finding.trigger.as_ref().filter(|_| finding.verdict == Verdict::WrongResult)
}

/// Whether the wrong result needs all the ops that its pass or emitter is `known` to get wrong.
fn needs_miscompiled_op(finding: &Finding, known: &Finding) -> bool {
    let is_common = |part: &str| COMMON_OPS.iter().any(|op| part.starts_with(op));
    let is_on_special_type = |part: &str| part.contains(" on ") && !part.ends_with(" on secrets");
    let is_telling = |part: &String| is_on_special_type(part) || (part.contains('.') && !is_common(part));
    trigger_of(finding).zip(trigger_of(known)).is_some_and(|(new, old)| {
        finding.pass == known.pass && old.parts.iter().any(is_telling) && old.parts.is_subset(&new.parts)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::examples::Example;

    fn wrong(pass: &str, parts: &[&str]) -> Finding {
        let parts = parts.iter().map(|part| part.to_string()).collect();
        let trigger = Some(Trigger { symptom: String::new(), passes: Default::default(), parts });
        Finding { trigger, ..Example::new("wrong-result: differs", pass, "").record.finding }
    }

    #[test]
    fn only_an_uncommon_op_of_the_same_emitter_excuses_a_larger_program() {
        let all = ["math.ctlz", "arith.trunci", "arith.addi", "scf.if", "many ops", "arith.addi on secrets"];
        let is_excused_by = |pass, parts| needs_miscompiled_op(&wrong("emit-a", &all), &wrong(pass, parts));
        assert!(is_excused_by("emit-a", &["math.ctlz"]));
        assert!(!is_excused_by("emit-b", &["math.ctlz"]));
        assert!(!is_excused_by("emit-a", &["math.ctlz", "math.cttz"]));
        assert!(!is_excused_by("emit-a", &all[2..]));
        let on_tensors = ["arith.addi", "arith.addi on tensors", "arith.addi on single bits"];
        assert!(needs_miscompiled_op(&wrong("emit-a", &on_tensors), &wrong("emit-a", &on_tensors[..2])));
    }

    #[test]
    fn an_op_that_a_pass_gets_wrong_excuses_only_where_no_pattern_or_ring_tells_more() {
        let is_face = |program: &str, pattern: Option<&str>| {
            let [mut new, known] = [&["a.b", "c.d"][..], &["a.b"]].map(|parts| {
                let mut example = Example::new("wrong-result: differs", "a", program);
                example.record.finding = wrong("a", parts);
                example
            });
            new.detail.pattern = pattern.map(String::from);
            is_likely_face((&new.record, &new.detail), (&known.record, &known.detail))
        };
        assert_eq!(
            [is_face("", None), is_face("", Some("P")), is_face("!rns.rns", None)],
            [true, false, false]
        );
    }

    #[test]
    fn a_known_fault_in_a_loop_excuses_the_other_rules_of_its_check_there() {
        let broken = |pass, check, program| {
            Example::new("verifier: a", pass, program).checked(check, heir_fuzz_finding::StepName::HeirOpt)
        };
        let is_face = |new: Example, known: Example| {
            is_likely_face((&new.record, &new.detail), (&known.record, &known.detail))
        };
        let known = || broken("a", "levels", "affine.for");
        assert!(is_face(broken("a-bgv", "levels", "scf.for\narith.addi"), known()));
        assert!(!is_face(broken("b", "levels", "affine.for"), known()));
        assert!(!is_face(broken("a", "scale", "affine.for"), known()));
        assert!(!is_face(broken("a", "levels", "scf.if"), known()));
        assert!(!is_face(broken("a", "levels", "arith.addi"), broken("a", "levels", "arith.muli")));
        assert!(!is_face(broken("a", "secrecy", "affine.for"), broken("a", "secrecy", "affine.for")));
    }

    #[test]
    fn a_convolution_that_is_known_to_go_wrong_excuses_one_with_more_traits() {
        let new = wrong("a", &["linalg.conv_1d", "a dilation", "a stride"]);
        let is_excused_by = |pass, parts| needs_mishandled_window(&new, &wrong(pass, parts));
        assert!(is_excused_by("a", &["linalg.conv_1d", "a dilation", "arith.binary"]));
        assert!(!is_excused_by("b", &["linalg.conv_1d", "a dilation"]));
        assert!(!is_excused_by("a", &["linalg.conv_2d", "a dilation"]));
        assert!(!is_excused_by("a", &["linalg.conv_1d", "several filters"]));
        assert!(!is_excused_by("a", &["linalg.conv_1d"]));
    }
}
