//! Keeps a rule from running on an op that says more than the rule understands.

use heir_fuzz_ir::{Attr, Module, Op, Type, TypeKind};

/// Whether the rule of the op models this inherent attribute, or the attribute is only a hint.
fn is_modelled(op: &Op, dialect: &str, property: &str) -> bool {
    let is = |names: &[&str]| names.contains(&op.mnemonic());
    match (dialect, property) {
        (_, "operandSegmentSizes") | ("arith" | "math", "fastmath") | ("arith", "value" | "predicate") => true,
        ("memref", "invariant") => op.attr(property).and_then(Attr::as_i64) == Some(0),
        ("arith", "overflowFlags") => is(&["addi", "subi", "muli", "shli", "trunci"]),
        ("arith", "isExact") => is(&["divsi", "divui", "shrsi", "shrui"]),
        ("arith", "nonNeg") => is(&["extui", "index_castui", "uitofp"]),
        ("arith", "roundingmode") => is(&["addf", "subf", "mulf", "divf", "truncf", "convertf"]),
        ("tensor" | "memref", "static_offsets" | "static_sizes" | "static_strides")
        | ("tensor" | "memref", "reassociation" | "static_output_shape")
        | ("tensor", "dim" | "static_low" | "static_high" | "nofold")
        | ("memref", "name" | "permutation" | "alignment" | "nontemporal")
        | ("bufferization", "restrict" | "writable" | "read_only" | "memory_space")
        | ("linalg", "indexing_maps" | "iterator_types" | "dimensions" | "permutation" | "dim" | "dimension" | "doc")
        // These show in the maps and the body.
        | ("linalg", "strides" | "dilations" | "cast" | "kind" | "library_call")
        | ("affine", "map" | "condition" | "lowerBoundMap" | "upperBoundMap" | "step" | "alignment")
        | ("affine", "lowerBoundsMap" | "lowerBoundsGroups" | "upperBoundsMap" | "upperBoundsGroups")
        | ("affine", "steps" | "reductions" | "static_basis" | "disjoint")
        | ("scf", "unsignedCmp" | "cases" | "no_inline")
        | ("scf", "staticLowerBound" | "staticUpperBound" | "staticStep" | "mapping")
        | ("cf", "msg")
        | ("func", "callee" | "arg_attrs" | "res_attrs" | "no_inline")
        | ("ub", "value")
        | ("mod_arith", "value" | "modulus" | "lift_type")
        | ("polynomial", "value" | "polynomial" | "root" | "start" | "size" | "targetBasis" | "ring")
        | ("rns", "value" | "index" | "start" | "size" | "targetBasis") => true,
        _ => !GUARDED.contains(&dialect),
    }
}

/// The attributes of the other dialects are about encryption, which has no part in a cleartext value.
const GUARDED: [&str; 16] = [
    "affine",
    "arith",
    "bufferization",
    "cf",
    "func",
    "linalg",
    "math",
    "math_ext",
    "memref",
    "mod_arith",
    "polynomial",
    "rns",
    "scf",
    "secret",
    "tensor",
    "ub",
];

/// Vectors, complex numbers and other float formats are text to us, and a fresh sparse tensor holds zeros.
fn is_foreign(ty: &Type, computes: bool) -> bool {
    match ty.kind() {
        TypeKind::Tensor { suffix, .. } if suffix.contains("#sparse_tensor") => true,
        _ => computes && matches!(ty.element().kind(), TypeKind::Opaque(_)),
    }
}

/// The name of a linalg op implies its body, where sums and products of single bits are `or` and `and`. Only the generic form
/// can spell another, and passes may take either for the meaning.
fn has_other_body(op: &Op, module: &Module) -> bool {
    let is_other = |inner: &Op| {
        let is_on_bits = || inner.results.first().is_some_and(|value| module.ty(*value).width() == Some(1));
        match inner.name.as_str() {
            "arith.addi" | "arith.muli" => is_on_bits(),
            "arith.ori" | "arith.andi" => !is_on_bits(),
            _ => false,
        }
    };
    op.dialect() == "linalg" && !matches!(op.mnemonic(), "generic" | "map" | "reduce") && op.any(&is_other)
}

/// What the op has that its rule does not model.
pub(crate) fn unmodelled(op: &Op, module: &Module) -> Option<String> {
    let dialect = op.dialect();
    if let Some((name, _)) = op.properties.0.iter().find(|(name, _)| !is_modelled(op, dialect, name)) {
        return Some(format!("the attribute {name} of {}", op.name));
    }
    if has_other_body(op, module) {
        return Some(format!("{} with a body that is not its own", op.name));
    }
    let computes = matches!(dialect, "arith" | "math") && op.name != "arith.select";
    let mut types = op.results.iter().chain(op.operands.first()).map(|value| module.ty(*value));
    let foreign = types.find(|ty| is_foreign(ty, computes))?;
    Some(format!("{} on {}", op.name, foreign.text().split('<').next().unwrap_or_default()))
}
