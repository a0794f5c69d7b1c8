//! Finds what a conversion should have removed.

use crate::{Answer, Check, Evidence};
use heir_fuzz_case::Pipeline;
use heir_fuzz_finding::Symptom;
use heir_fuzz_ir::{Module, Op, Type, TypeKind};
use heir_fuzz_passes::{Contract, unmet_needs};

const CAST: &str = "builtin.unrealized_conversion_cast";

pub(crate) struct Leftover;

impl Check for Leftover {
    fn name(&self) -> &'static str {
        "leftover"
    }

    /// Half-converted IR has no meaning.
    fn ends_judging(&self) -> bool {
        true
    }

    fn judge(&self, evidence: &Evidence) -> Answer {
        find(evidence.source, evidence.output, evidence.contract)
            .map_or(Answer::Pass, |what| judge_leftover(evidence.pipeline, Some(evidence.source), what))
    }
}

/// A conversion promises nothing for a program that it was not prepared for.
pub fn judge_leftover(pipeline: &Pipeline, source: Option<&Module>, what: String) -> Answer {
    match source.and_then(|module| unmet_needs(pipeline, module).pop()) {
        Some(need) => Answer::Refused(format!("a pass lacks what it needs ({need:?})")),
        None => Answer::Fail(vec![Symptom::Leftover(what).into()]),
    }
}

fn dialect_of(ty: &Type) -> Option<&'static str> {
    match ty.kind() {
        TypeKind::Secret(_) => Some("secret"),
        TypeKind::ModArith { .. } => Some("mod_arith"),
        TypeKind::Rns(_) => Some("rns"),
        TypeKind::Polynomial { .. } => Some("polynomial"),
        _ => None,
    }
}

fn find(source: &Module, output: &Module, contract: &Contract) -> Option<String> {
    let is_cast = |op: &Op| op.name == CAST;
    if !contract.may_leave_casts && output.root.any(&is_cast) && !source.root.any(&is_cast) {
        let ops = output.ops();
        let casts = || ops.iter().filter(|op| is_cast(op));
        let touches_cast = |op: &&&Op| {
            let feeds = casts().any(|cast| cast.operands.iter().any(|value| op.results.contains(value)));
            !is_cast(op)
                && !op.is_terminator()
                && (feeds || casts().any(|cast| cast.results.iter().any(|value| op.operands.contains(value))))
        };
        let place = ops.iter().find(touches_cast).map(|op| format!(" at {}", op.name));
        return Some(format!("an unrealized conversion cast is left{}", place.unwrap_or_default()));
    }
    let removed = |ty: &Type| {
        dialect_of(ty).or(dialect_of(ty.element())).filter(|dialect| contract.removed.contains(dialect))
    };
    let dialect = output.used_types().into_iter().find_map(removed)?;
    // Conceal and reveal only bridge to the op that was not converted.
    let keeps_type = |op: &&Op| {
        !matches!(op.mnemonic(), "conceal" | "reveal")
            && op.results.iter().any(|result| removed(output.ty(*result)).is_some())
    };
    let place = output.ops().into_iter().find(keeps_type).map(|op| format!(" at {}", op.name));
    Some(format!("a {dialect} type is left{}", place.unwrap_or_default()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Case, function};

    const SECRET: &str =
        "%s:!secret.secret<i16> = secret.conceal %x; %t:!secret.secret<i16> = secret.cast %s; return";

    fn program(body: &str) -> String {
        function("f", "%x", body)
    }

    #[test]
    fn a_type_is_left_only_after_a_pass_that_removes_it() {
        let case = |flags, body| Case::new(flags, &program(body));
        assert_eq!(
            case("--secret-forget-secrets", SECRET).message(&Leftover),
            "a secret type is left at secret.cast"
        );
        assert_eq!(case("--cse", SECRET).outcome(&Leftover), "pass");
        assert_eq!(case("--secret-forget-secrets", "return %x").outcome(&Leftover), "pass");
        let residues = "%r:tensor<2x!mod_arith.int<7:i8>> = tensor.empty; return";
        assert_eq!(
            case("--mod-arith-to-arith", residues).message(&Leftover),
            "a mod_arith type is left at tensor.empty"
        );
        assert_eq!(case("--secret-forget-secrets", residues).outcome(&Leftover), "pass");
        assert!(Leftover.ends_judging());
    }

    #[test]
    fn a_new_cast_is_named_by_the_op_beside_it() {
        let message =
            |body: &str| Case::new("--cse", &program(&body.replace("cast", CAST))).message(&Leftover);
        let left = "an unrealized conversion cast is left";
        assert_eq!(
            message("%u = a.far %x; %a = a.feeds %x; %c = cast %a; return %c"),
            format!("{left} at a.feeds")
        );
        assert_eq!(
            message("%c = cast %x; %d = cast %c; %a = a.uses %d; return"),
            format!("{left} at a.uses")
        );
        assert_eq!(message("%c = cast %x; return %c"), left);
    }

    #[test]
    fn casts_may_stay_if_the_source_has_them_or_a_pass_is_unknown() {
        let cast = program(&format!("%c = {CAST} %x; return %c"));
        assert_eq!(Case::new("--cse", &cast).source(&cast).outcome(&Leftover), "pass");
        assert_eq!(Case::new("--no-such-pass", &cast).outcome(&Leftover), "pass");
    }

    #[test]
    fn a_conversion_that_was_not_prepared_for_is_a_refusal() {
        assert_eq!(Case::new("--secret-to-bgv", &program(SECRET)).outcome(&Leftover), "refused");
    }

    #[test]
    fn each_ring_dialect_has_a_pass_that_removes_it() {
        let message = |flags, ty: &str| {
            Case::new(flags, &program(&format!("%r:tensor<2x{ty}> = tensor.empty; return")))
                .message(&Leftover)
        };
        let rns = "!rns.rns<!mod_arith.int<7:i8>>";
        let polynomial = "!polynomial.polynomial<ring=<coefficientType=i8>>";
        assert_eq!(message("--mod-arith-to-arith", rns), "a rns type is left at tensor.empty");
        assert_eq!(
            message("--polynomial-to-mod-arith", polynomial),
            "a polynomial type is left at tensor.empty"
        );
    }

    #[test]
    fn the_first_pass_since_the_rule_last_held_is_blamed() {
        let (left, clean) = (program(SECRET), program("return"));
        let stages = [("a", left.clone()), ("b", clean), ("c", left.clone()), ("d", left.clone())];
        assert_eq!(Case::new("--secret-forget-secrets", &left).blame(&Leftover, &stages).unwrap(), "c");
    }
}
