//! What a program is made of, once names and numbers are left out. Stored ids hash these rules and phrases, so
//! they are frozen.

use crate::{Mismatch, Symptom, op_family, window_features};
use heir_fuzz_ir::{Attr, Int, Module, Number, Op, Type, Value};
use std::collections::BTreeSet;

pub const MEMORY_ACCESS: &str = "memory access";
const ODD_LENGTH: &str = "a length that is no power of two";
const UNREDUCED: &str = "a coefficient past its modulus";
const MONOMIAL: &str = "polynomial.monomial";
const RNS: &str = "RNS";
/// Parts of the names of the linalg ops that sum products.
const LINEAR_MAPS: [&str; 4] = ["mat", "conv", "dot", "reduce"];

/// Ops that mostly carry values to and from the place of a bug.
fn is_plumbing(op: &Op) -> bool {
    let carriers = [
        "tensor.from_elements",
        "tensor.empty",
        "rns.pack",
        "secret.generic",
        "secret.conceal",
        "memref.alloc",
        "memref.alloca",
    ];
    op.dialect() == "arith"
        || op.is_constant()
        || op.name == "affine.apply"
        || op.name.ends_with("_layout")
        || op.dialect() == "mgmt"
        || carriers.contains(&op.name.as_str())
}

pub(crate) fn counts(op: &Op) -> bool {
    !op.is_terminator() && !op.is_function() && op.name != "builtin.module"
}

/// The ways in which the types and constants of a program are unusual. The reducer removes those that do not matter.
pub fn unusual_features(module: &Module) -> BTreeSet<&'static str> {
    let mut found = BTreeSet::new();
    for ty in module.used_types().into_iter().flat_map(Type::parts) {
        let ideal = ty.ring().and_then(|ring| Some((ring.ideal.as_ref()?, ring.degree()?)));
        let is_odd = |size: &i64| *size > 0 && size.count_ones() > 1;
        let tests = [
            ("storage past 64 bits", ty.width() > Some(64)),
            (RNS, ty.is_rns()),
            ("evaluation form", ty.is_eval_form()),
            (
                "plain coefficients",
                ideal.is_some()
                    && ty.ring().is_some_and(|ring| ring.coefficient.limbs()[0].modulus().is_none()),
            ),
            (
                "an ideal other than x^N + 1",
                ideal.is_some_and(|(terms, degree)| *terms != [(0, Int::ONE), (degree, Int::ONE)]),
            ),
            (ODD_LENGTH, ty.shape().is_some_and(|shape| shape.iter().any(is_odd))),
        ];
        found.extend(tests.iter().filter(|test| test.1).map(|test| test.0));
    }
    found.extend(module.root.any(&has_unreduced_literal).then_some(UNREDUCED));
    found
}

fn has_unreduced_literal(op: &Op) -> bool {
    let Some(Attr::Polynomial(literal)) = op.properties.get("value") else { return false };
    let limbs = literal.ty.ring().map_or(&[][..], |ring| ring.coefficient.limbs());
    let is_past = |value: &Int| limbs.iter().filter_map(Type::modulus).any(|q| value >= q || -value >= *q);
    literal.terms.iter().any(|term| matches!(&term.1, Number::Int(value) if is_past(value)))
}

/// The ops that a program is about: without plumbing, unless there is nothing else.
pub fn main_ops(module: &Module) -> Vec<&str> {
    let ops: Vec<&Op> = module.ops().into_iter().filter(|op| counts(op)).collect();
    let tiers: [&dyn Fn(&Op) -> bool; 4] = [
        &|op| !is_plumbing(op),
        &|op| !op.is_constant() && op.dialect() == "arith",
        &|op| op.name == "polynomial.constant",
        &|_| true,
    ];
    let names =
        |tier: &&dyn Fn(&Op) -> bool| ops.iter().filter(|op| tier(op)).map(|op| op.name.as_str()).collect();
    let found: BTreeSet<&str> =
        tiers.iter().map(names).find(|names: &BTreeSet<&str>| !names.is_empty()).unwrap_or_default();
    found.into_iter().collect()
}

/// One name for ops between which a reduction may end either way.
pub(crate) fn kind(name: &str) -> &str {
    match name {
        "affine.load" | "affine.store" | "memref.load" | "memref.store" | "memref.copy"
        | "memref.subview" => MEMORY_ACCESS,
        "mod_arith.lift" | "mod_arith.reduce" => "reduction",
        "affine.for" | "scf.for" => "loop",
        "affine.if" | "scf.if" => "conditional",
        _ if name.starts_with("math") => "elementary function",
        _ => op_family(name),
    }
}

/// The arithmetic beside a linear map, if that is all there is. A rewrite that joins the two treats all maps alike,
/// and has a case for each kind of arithmetic.
fn arithmetic_beside_linear_map(module: &Module) -> Option<BTreeSet<String>> {
    let ops = module.ops().into_iter().zip(module.fixed_bodies()).filter(|(_, is_in_body)| !is_in_body);
    let ops: Vec<&Op> = ops.map(|(op, _)| op).collect();
    let is_joined =
        |name: &&str| ops.iter().any(|op| op.dialect() == "arith" && op.mnemonic().starts_with(name));
    // Sums are what the reducer puts in the place of other ops, so they count only on their own.
    let kind = ["sub", "mul", "div", "add"].into_iter().find(is_joined)?;
    let is_linear_map = |name: &str| {
        name.strip_prefix("linalg.").is_some_and(|name| LINEAR_MAPS.iter().any(|known| name.contains(known)))
    };
    matches!(main_ops(module)[..], [only] if is_linear_map(only))
        .then(|| BTreeSet::from(["linear map".into(), kind.into()]))
}

/// Whether the wrong value cannot have come through memory: nothing is loaded, and all buffers end up right.
fn bypasses_memory(module: &Module, mismatch: &Mismatch) -> Option<bool> {
    let (_, results) = module.function(&mismatch.function)?.signature()?;
    let buffers = |values: &str| {
        Some(serde_json::from_str::<Vec<serde_json::Value>>(values).ok()?.get(results.len()..)?.to_vec())
    };
    let is_buffer = |value: &Value| module.ty(*value).cleartext().is_memref();
    let reads = |op: &Op| op.operands.iter().any(is_buffer) && op.mnemonic() != "store";
    Some(!module.root.any(&reads) && buffers(&mismatch.expected)? == buffers(&mismatch.actual)?)
}

/// Such a monomial is another way to write a constant, for the op that takes it.
fn are_monomials_constant(module: &Module) -> bool {
    let is_constant = |value: &Value| module.constant(*value).is_some();
    module.ops().iter().filter(|op| op.name == MONOMIAL).all(|op| op.operands.iter().all(is_constant))
}

/// The part of a wrong result's identity that comes from its reduced program.
pub fn shape(module: &Module, symptom: &Symptom, is_laid_out: bool) -> BTreeSet<String> {
    let mut ops = main_ops(module);
    // Such a store only keeps a region from being dead or empty.
    if matches!(symptom, Symptom::Wrong(mismatch) if bypasses_memory(module, mismatch) == Some(true))
        && ops.iter().any(|name| kind(name) != MEMORY_ACCESS)
    {
        ops.retain(|name| kind(name) != MEMORY_ACCESS);
    }
    // Beside an extraction, an insertion mostly puts the element back.
    if ops.contains(&"tensor.extract") {
        ops.retain(|name| *name != "tensor.insert");
    }
    if ops.len() > 1 && are_monomials_constant(module) {
        ops.retain(|name| *name != MONOMIAL);
    }
    let ops = ops.into_iter().map(kind).map(String::from);
    match unusual_features(module) {
        // Under layouts, which sizes go wrong is a matter of the slot count.
        _ if is_laid_out => ops.chain(window_features(module).into_iter().map(String::from)).collect(),
        // A pass that takes lengths for powers of two does so whichever ops lead it there.
        unusual if unusual.contains(ODD_LENGTH) => unusual.into_iter().map(String::from).collect(),
        // Such a constant is misread whichever op reads it, but RNS has readers of its own.
        unusual if unusual.contains(UNREDUCED) => [UNREDUCED, RNS]
            .into_iter()
            .filter(|feature| unusual.contains(feature))
            .map(String::from)
            .collect(),
        unusual => {
            let ops = arithmetic_beside_linear_map(module).unwrap_or_else(|| ops.collect());
            ops.into_iter().chain(unusual.into_iter().map(String::from)).collect()
        }
    }
}
