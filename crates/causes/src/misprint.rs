//! Tells a new face of an emitter's known fault. This joins no causes, as a program may need two faulty ops, and would
//! make one bug of them.

use heir_fuzz_finding::{Finding, Trigger, Verdict};

/// Most programs have these, and their faults lie in how they meet.
const COMMON_OPS: [&str; 7] =
    ["arith.add", "arith.sub", "arith.mul", "affine.for", "affine.if", "scf.", "func."];

fn trigger_of(finding: &Finding) -> Option<&Trigger> {
    let is_misprint = finding.verdict == Verdict::WrongResult && finding.pass.starts_with("emit-");
    finding.trigger.as_ref().filter(|_| is_misprint)
}

/// Whether the wrong result needs all the ops for which its emitter is `known` to print wrong code.
pub fn needs_misprinted_op(finding: &Finding, known: &Finding) -> bool {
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
        let is_excused_by = |pass, parts| needs_misprinted_op(&wrong("emit-a", &all), &wrong(pass, parts));
        assert!(is_excused_by("emit-a", &["math.ctlz"]));
        assert!(!is_excused_by("emit-b", &["math.ctlz"]));
        assert!(!is_excused_by("emit-a", &["math.ctlz", "math.cttz"]));
        assert!(!is_excused_by("emit-a", &all[2..]));
        let on_tensors = ["arith.addi", "arith.addi on tensors", "arith.addi on single bits"];
        assert!(needs_misprinted_op(&wrong("emit-a", &on_tensors), &wrong("emit-a", &on_tensors[..2])));
        assert!(!needs_misprinted_op(&wrong("cse", &all), &wrong("cse", &["math.ctlz"])));
    }
}
