//! Recognises programs whose results are polynomials in their arguments, with no branch, cast or comparison.

use heir_fuzz_ir::{Attr, Module, Op, Type, TypeKind};

/// In a narrower type, different polynomials agree on too many arguments.
const MIN_WIDTH: u32 = 8;

fn is_number(ty: &Type) -> bool {
    match ty.cleartext().element().kind() {
        TypeKind::Int { width, .. } => *width >= MIN_WIDTH,
        kind => matches!(kind, TypeKind::Float(_)),
    }
}

/// Indices are constants and loop counters here, so data moves in the same way whatever its values.
fn adds_multiplies_or_moves(op: &Op, module: &Module) -> bool {
    let has = |name| op.attr(name).and_then(Attr::as_str).is_some_and(|flags| !flags.ends_with("<none>"));
    match (op.dialect(), op.mnemonic()) {
        ("arith", "addi" | "subi" | "muli") => !has("overflowFlags"),
        ("arith", "addf" | "subf" | "mulf" | "negf") => !has("fastmath"),
        ("arith", name) => name == "constant",
        ("func", "func") => op.signature().is_some_and(|(inputs, _)| inputs.iter().all(is_number)),
        ("secret", name) => name != "cast",
        // A shift may be any integer, and so may be data.
        ("tensor_ext", "rotate") => op.operands.last().is_some_and(|shift| module.ty(*shift).is_index()),
        ("builtin", name) => name == "module",
        (dialect, _) => matches!(dialect, "func" | "affine" | "tensor" | "memref" | "linalg" | "mgmt"),
    }
}

pub(crate) fn is_polynomial(module: &Module) -> bool {
    !module.root.any(&|op| !adds_multiplies_or_moves(op, module))
}

#[cfg(test)]
mod tests {
    use super::is_polynomial;
    use crate::testing::{function, module};

    fn holds(arguments: &str, body: &str) -> bool {
        let text = module("", &function("f", arguments, &format!("{body}; return")));
        is_polynomial(&heir_fuzz_ir::parse(&text).unwrap())
    }

    #[test]
    fn sums_products_and_moves_of_wide_numbers_are_polynomials() {
        for body in [
            "%r = arith.muli %x %x overflowFlags=#arith.overflow<none>",
            "%r:f32 = arith.negf %y",
            "%i:index = arith.constant value=1; %r = tensor_ext.rotate %x %i",
            "%r = secret.conceal %x",
            "%r = tensor.splat %x",
        ] {
            assert!(holds("%x:i8, %y:f32", body), "{body}");
        }
    }

    #[test]
    fn whatever_has_a_boundary_is_none() {
        for body in [
            "%r = arith.muli %x %x overflowFlags=#arith.overflow<nsw>",
            "%r:f32 = arith.addf %y %y fastmath=#arith.fastmath<nnan>",
            "%r = arith.maxsi %x %x",
            "%r = tensor_ext.rotate %x %x",
            "%r = secret.cast %x",
            "%r = builtin.unrealized_conversion_cast %x",
            "%r = math.absi %x",
        ] {
            assert!(!holds("%x:i8, %y:f32", body), "{body}");
        }
        assert!(!holds("%x:i7", "%r = tensor.empty") && !holds("%x:index", "%r = tensor.empty"));
    }
}
