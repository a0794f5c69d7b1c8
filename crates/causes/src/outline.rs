//! The ops and the unusual traits of a reproducer. Reproducers are stored in custom form, which only the compiler can
//! parse; but the compiler printed them, with one op a line.

use crate::flow::flows;
use heir_fuzz_finding::op_family;
use regex::Regex;
use std::collections::BTreeSet;
use std::sync::LazyLock;

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

static OP: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?m)^\s*(?:%[^=\n]*= )?"?([a-z_]+\.[a-z_0-9.]+|call)\b"#));
static WIDTH: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:\b|x)[su]?i([0-9]+)\b"));
static PLAIN_RING: LazyLock<Regex> = LazyLock::new(|| pattern(r"coefficientType = [if][0-9]"));
static POISON_FLAG: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"overflow<n[su]w| (exact|nneg) :|fastmath<[a-z,]*(nnan|ninf|fast)"));
/// MLIR prints a float by its bits only if it is infinite or NaN.
static NON_FINITE: LazyLock<Regex> = LazyLock::new(|| pattern(r"[ <\[]0x[7F][C-F][0-9A-F]+\b"));
static FIRST_TYPE: LazyLock<Regex> = LazyLock::new(|| pattern(r" : (?:tensor<(?:[0-9]+x)*)?(\w+)"));
static LOOP_INITS: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:iter_args|scf\.while )\(([^)]*)\)"));

const UPSTREAM_DIALECTS: [&str; 8] = ["affine", "arith", "func", "linalg", "math", "memref", "scf", "tensor"];
/// Parts of the names of the linalg ops that sum products.
const LINEAR_MAPS: [&str; 3] = ["mat", "conv", "dot"];

pub(crate) const WIDE_INTEGERS: &str = "integers past 64 bits";
const REPEATED_INIT: &str = "a loop that takes one value twice";

pub(crate) struct Outline {
    pub ops: BTreeSet<String>,
    /// The reducer removes those that a bug does not need.
    pub traits: BTreeSet<&'static str>,
    /// Unusual ways in which values pass in and out of regions.
    pub flows: BTreeSet<&'static str>,
    pub widths: BTreeSet<u32>,
    /// Whether it has modular integers, polynomials or ciphertexts made of them.
    pub has_ring_types: bool,
    /// Whether an op has a flag such as `nsw`, by which it can give poison.
    pub has_poison_flags: bool,
    pub has_non_finite_constant: bool,
    /// `i1` or `index`, if its one op computes on those. The reducer tries an ordinary integer in their place.
    pub odd_type: Option<&'static str>,
}

impl Outline {
    pub fn of(lit_file: &str) -> Self {
        let code = lit_file.lines().filter(|line| !line.trim_start().starts_with("//"));
        let program = Vec::from_iter(code).join("\n");
        let widths: BTreeSet<u32> =
            WIDTH.captures_iter(&program).filter_map(|found| found[1].parse().ok()).collect();
        // Every ciphertext has such types, so there they say nothing.
        let is_bare = !program.contains("!lwe.");
        let traits = [
            ("RNS", is_bare && program.contains("!rns.")),
            ("evaluation form", program.contains("form = eval")),
            ("plain coefficients", is_bare && PLAIN_RING.is_match(&program)),
            (WIDE_INTEGERS, widths.last() > Some(&64)),
            (REPEATED_INIT, LOOP_INITS.captures_iter(&program).any(|list| repeats(&list[1]))),
        ];
        let mut outline = Self {
            odd_type: None,
            ops: OP.captures_iter(&program).map(|found| found[1].to_owned()).collect(),
            traits: traits.iter().filter(|entry| entry.1).map(|entry| entry.0).collect(),
            flows: flows(&program),
            widths,
            has_poison_flags: POISON_FLAG.is_match(&program),
            has_non_finite_constant: NON_FINITE.is_match(&program),
            has_ring_types: ["!mod_arith.", "!polynomial.", "!rns.", "!lwe."]
                .iter()
                .any(|ty| program.contains(ty)),
        };
        if let [op] = outline.working_ops()[..] {
            outline.odd_type = odd_type_of(&program, op);
        }
        outline
    }

    pub fn has(&self, op: &str) -> bool {
        self.ops.contains(op)
    }

    /// The kinds of op that the program is about, without those that carry values to and from them. A store
    /// that nothing reads carries none.
    pub fn subjects(&self) -> BTreeSet<&str> {
        let is_write_only = self.ops.iter().all(|op| is_carrier(op)) && self.control_flow().is_empty();
        let is_subject = |op: &&String| !is_carrier(op) || (is_write_only && op.ends_with(".store"));
        self.ops.iter().filter(is_subject).map(|op| kind(op)).collect()
    }

    /// Its ops, without those that every program needs.
    pub fn working_ops(&self) -> Vec<&str> {
        let is_frame = |op: &str| {
            op.ends_with(".yield")
                || op.starts_with("func.")
                || ["builtin.module", "secret.generic", "arith.constant"].contains(&op)
        };
        self.ops.iter().map(String::as_str).filter(|op| !is_frame(op)).collect()
    }

    /// Whether it has all the unusual types of the other. The reducer itself makes a loop take one value twice.
    pub fn has_types_of(&self, other: &Self) -> bool {
        other.traits.difference(&self.traits).all(|missing| *missing == REPEATED_INIT)
    }

    /// Its working ops, with one name for those between which a reduction may end either way.
    pub fn kinds(&self) -> BTreeSet<&str> {
        let is_wrapping = |op: &&str| op.ends_with("_layout") || *op == "secret.conceal";
        self.working_ops().into_iter().filter(|op| !is_wrapping(op)).map(loose_kind).collect()
    }

    pub fn control_flow(&self) -> BTreeSet<&str> {
        let kind = |op: &String| match op.rsplit('.').next() {
            Some("for" | "while") => Some("loop"),
            Some("if") => Some("branch"),
            Some("call") => Some("call"),
            _ => None,
        };
        self.ops.iter().filter_map(kind).collect()
    }

    pub fn is_about_upstream_ops(&self) -> bool {
        self.ops.iter().all(|op| is_carrier(op) || is_upstream(op))
    }
}

pub(crate) fn is_upstream(op: &str) -> bool {
    op.split_once('.').is_none_or(|(dialect, _)| UPSTREAM_DIALECTS.contains(&dialect))
}

/// Whether `%a = %x, %b = %y` has one value twice on the right.
fn repeats(assignments: &str) -> bool {
    let mut seen = BTreeSet::new();
    assignments
        .split(',')
        .filter_map(|entry| entry.split_once('='))
        .any(|(_, value)| !seen.insert(value.trim()))
}

fn is_carrier(op: &str) -> bool {
    const DIALECTS: [&str; 4] = ["arith.", "builtin.", "mgmt.", "scf."];
    const ENDINGS: [&str; 7] = [".yield", ".return", ".func", "_layout", ".alloc", ".alloca", ".store"];
    const OTHERS: [&str; 9] = [
        "affine.apply",
        "affine.for",
        "polynomial.constant",
        "rns.pack",
        "secret.generic",
        "tensor.empty",
        "tensor.extract",
        "tensor.from_elements",
        "tensor.insert",
    ];
    DIALECTS.iter().any(|dialect| op.starts_with(dialect))
        || ENDINGS.iter().any(|ending| op.ends_with(ending))
        || OTHERS.contains(&op)
}

/// Whether an op of this kind is in nearly every program.
pub(crate) fn is_arithmetic(kind: &str) -> bool {
    kind.ends_with(".binary")
}

/// Whether the op only takes a value into or out of a tensor or a buffer.
pub(crate) fn is_passage(op: &str) -> bool {
    ["tensor.extract", "tensor.insert", "tensor.empty", "memref.alloc", "memref.store"].contains(&op)
}

fn odd_type_of(program: &str, op: &str) -> Option<&'static str> {
    let first = FIRST_TYPE.captures(program.split_once(&format!("= {op} "))?.1.lines().next()?)?;
    ["i1", "index"].into_iter().find(|odd| *odd == &first[1] && !op.ends_with("select"))
}

fn loose_kind(op: &str) -> &str {
    match op.rsplit('.').next() {
        Some("for") => "scf.for",
        Some("if") => "scf.if",
        Some("store") => "memref.store",
        Some("load") => "memref.load",
        Some("extsi" | "extui" | "trunci") => "arith.cast",
        _ => kind(op),
    }
}

/// One name for ops that passes treat alike.
fn kind(op: &str) -> &str {
    match op.strip_prefix("linalg.") {
        Some(name) if LINEAR_MAPS.iter().any(|part| name.contains(part)) => "a linear map",
        _ => op_family(op),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ops_are_read_in_both_forms_and_not_from_comments_or_attributes() {
        let outline = Outline::of(
            "// RUN: heir-opt\n  // %0 = tensor.pad\n#l = #tensor_ext.layout<>\n  %0:2 = scf.if {heir.info}\n  \
             %a, %b = \"polynomial.leading_term\"(%p)\n  %1 = call @f()\n  affine.store %1",
        );
        assert_eq!(
            Vec::from_iter(&outline.ops),
            ["affine.store", "call", "polynomial.leading_term", "scf.if"]
        );
    }

    #[test]
    fn subjects_leave_out_carriers_and_join_ops_that_are_alike() {
        let outline = Outline::of(
            "func.func\narith.addi\naffine.for\naffine.yield\nlinalg.matvec\nlinalg.conv_2d\nlinalg.map\nmod_arith.sub",
        );
        assert_eq!(Vec::from_iter(outline.subjects()), ["a linear map", "linalg.map", "mod_arith.binary"]);
        assert!(!outline.is_about_upstream_ops());
        assert_eq!(Vec::from_iter(Outline::of("memref.alloc\naffine.store").subjects()), ["affine.store"]);
        assert_eq!(Vec::from_iter(Outline::of("affine.store\naffine.load").subjects()), ["affine.load"]);
        assert!(Outline::of("secret.generic\ntensor.pad\ncall").is_about_upstream_ops());
    }

    #[test]
    fn each_trait_is_seen_only_where_it_is() {
        let traits = |text: &str| Vec::from_iter(Outline::of(text).traits).join(";");
        assert_eq!(traits("!rns.rns<>"), "RNS");
        assert_eq!(traits("!lwe.ct<!rns.rns<>, coefficientType = f64>"), "");
        assert_eq!(traits("<ring = #r, form = eval>"), "evaluation form");
        assert_eq!(traits("coefficientType = i32"), "plain coefficients");
        assert_eq!(traits("coefficientType = f32"), "plain coefficients");
        assert_eq!(traits("coefficientType = !Z7_i32, i64"), "");
        assert_eq!(traits("tensor<2xi65>"), WIDE_INTEGERS);
        assert_eq!(traits("iter_args(%a = %x, %b = %x)"), "a loop that takes one value twice");
        assert_eq!(traits("iter_args(%a = %x, %b = %y) iter_args(%c = %x)"), "");
    }
}
