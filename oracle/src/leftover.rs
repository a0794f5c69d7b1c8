//! Finds what a conversion should have removed.

use crate::{Judgement, Subject, Symptom};
use heir_fuzz_compiler::last_error;
use heir_fuzz_ir::{Module, Op, Type, TypeKind};
use heir_fuzz_passes::{Contract, unmet_needs};

const CAST: &str = "builtin.unrealized_conversion_cast";

/// A conversion promises nothing for a program that it was not prepared for.
pub(crate) fn judgement(subject: &Subject, what: String) -> Judgement {
    match subject.module.as_ref().ok().and_then(|module| unmet_needs(&subject.case.pipeline, module).pop()) {
        Some(need) => Judgement::Rejected(format!("a pass lacks what it needs ({need:?})")),
        None => Judgement::Found(vec![Symptom::Leftover(what)]),
    }
}

/// A leftover that the compiler noticed by itself.
pub(crate) fn reported_in(diagnostics: &str) -> Option<String> {
    let message = last_error(diagnostics);
    if message.contains("unresolved") && message.contains("materialization") {
        // A user that wants a converted type was converted itself, so the fault is not there.
        let wants_old_type = message.rsplit_once(" to ").is_some_and(|parts| parts.1.contains('!'));
        let user = diagnostics
            .split_once("live user here: ")
            .filter(|_| wants_old_type)
            .and_then(|parts| op_name(parts.1.trim_start()));
        return Some(format!(
            "an unresolved materialization is left{}",
            user.map(|op| format!(" at {op}")).unwrap_or_default()
        ));
    }
    (message.contains("unrealized conversion cast") || message.contains("unrealized_conversion_cast"))
        .then(|| message.into())
}

/// The name of the op that `text` starts with, in either form.
fn op_name(text: &str) -> Option<&str> {
    let op = if text.starts_with('%') { text.split_once(" = ")?.1 } else { text };
    op.trim_start_matches('"').split(|c: char| !c.is_alphanumeric() && c != '.' && c != '_').next()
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

pub(crate) fn find(source: &Module, output: &Module, contract: &Contract) -> Option<String> {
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
