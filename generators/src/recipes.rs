//! Sequences of passes, each with the kind of program that it acts on.
//!
//! A step is `name` or `name:option,option`. `a|b` picks one, and `?` in front makes the step optional.
//! `$N` is the case's slot count, `$B` its backend and `$S` its scheme. `*` is any pass in the catalogue.

use crate::Family;
use crate::profile::Numbers::*;
use crate::profile::Secrets::{self, Either, Marked, Typed};
use crate::profile::*;
use heir_fuzz_case::{Pass, Pipeline};

pub(crate) struct Recipe {
    pub name: &'static str,
    pub family: Family,
    /// Slow recipes get less, so that each has a like share of the time.
    pub weight: f32,
    pub steps: &'static str,
    /// The values of `$S`.
    pub schemes: &'static [&'static str],
    pub profile: Profile,
}

impl Recipe {
    /// Whether passes are drawn with no regard for what they need.
    pub fn is_wild(&self) -> bool {
        self.steps.contains('*')
    }

    /// How many of these passes the recipe names, counting double those that it always runs.
    pub fn likeness(&self, pipeline: &Pipeline) -> usize {
        let names = |step: &str, pass: &Pass| {
            let mut choices = step
                .trim_start_matches('?')
                .split('|')
                .map(|choice| choice.split(':').next().unwrap_or(choice));
            choices.any(|name| self.schemes.iter().any(|scheme| name.replace("$S", scheme) == pass.name))
        };
        let score = |pass: &Pass| {
            let steps = self.steps.split_whitespace().filter(|step| names(step, pass));
            steps.map(|step| if step.starts_with('?') { 1 } else { 2 }).max().unwrap_or(0)
        };
        pipeline.passes.iter().filter(|pass| pass.name != "wrap-generic").map(score).sum()
    }

    const fn schemes(self, schemes: &'static [&'static str]) -> Self {
        Self { schemes, ..self }
    }
}

const fn recipe(
    family: Family,
    name: &'static str,
    weight: f32,
    profile: Profile,
    steps: &'static str,
) -> Recipe {
    Recipe { name, family, weight, steps, schemes: &["bgv"], profile }
}

const fn secret(name: &'static str, weight: f32, profile: Profile, steps: &'static str) -> Recipe {
    recipe(Family::Secret, name, weight, profile, steps)
}

const fn affine(name: &'static str, weight: f32, profile: Profile, steps: &'static str) -> Recipe {
    recipe(Family::Affine, name, weight, profile, steps)
}

const fn polynomial(name: &'static str, weight: f32, profile: Profile, steps: &'static str) -> Recipe {
    recipe(Family::Polynomial, name, weight, profile, steps)
}

const fn with(secrets: Secrets, numbers: Numbers, focus: Groups, extras: Groups) -> Profile {
    Profile::new(secrets, numbers, focus, extras)
}

const fn plain(numbers: Numbers, focus: Groups, extras: Groups) -> Profile {
    Profile::new(Secrets::None, numbers, focus, extras)
}

const EVERYTHING: Groups = PLAIN | MEMORY | LINALG | IDIOMS;
/// What an RLWE scheme can compute.
const CIRCUIT: Groups = TENSORS | ROTATE | AFFINE | IDIOMS | LINALG;
const CONTAINERS: Groups = TENSORS | CONTROL | MEMORY | DYNAMIC_INDICES | COMPARE;
const INTEGER_SCHEMES: &[&str] = &["bgv", "bfv"];

const RLWE: &str = "annotate-module:backend=$B,scheme=$S mlir-to-$S:min-slot-count=$N";
const MANAGEMENT: &str = "annotate-module:backend=$B,scheme=$S wrap-generic secret-insert-mgmt-$S \
    ?optimize-relinearization|annotate-mgmt|openfhe-count-add-and-key-switch|canonicalize ?secret-distribute-generic";

#[rustfmt::skip]
pub(crate) static RECIPES: &[Recipe] = &[
    secret("secret clean-up", 7.0, with(Typed, Mixed, BASIC, EVERYTHING | MGMT), "canonicalize|canonicalize|canonicalize|cse|sccp|apply-folders ?canonicalize|cse"),
    secret("wrap", 3.0, with(Marked, Mixed, BASIC, EVERYTHING | MGMT), "wrap-generic ?canonicalize|cse|annotate-secretness"),
    secret("distribute", 8.0, with(Either, Mixed, BASIC | AFFINE, EVERYTHING | MGMT), "?canonicalize secret-distribute-generic ?canonicalize|secret-merge-adjacent-generics|secret-forget-secrets"),
    secret("generics", 6.0, with(Typed, Mixed, BASIC, EVERYTHING), "?secret-distribute-generic secret-merge-adjacent-generics|secret-capture-generic-ambient-scope|secret-generic-absorb-constants|secret-generic-absorb-dealloc|secret-extract-generic-body ?canonicalize|secret-extract-generic-body"),
    secret("forget", 2.5, with(Typed, Mixed, BASIC, EVERYTHING), "secret-forget-secrets ?canonicalize"),
    secret("oblivious", 7.0, with(Either, Integers, BASIC | SCF | ELEMENTS | DYNAMIC_INDICES, PLAIN), "convert-to-data-oblivious ?canonicalize|secret-distribute-generic"),
    secret("oblivious steps", 5.0, with(Either, Mixed, BASIC | SCF | ELEMENTS | DYNAMIC_INDICES, PLAIN | MEMORY), "convert-secret-for-to-static-for|convert-secret-while-to-static-for|convert-secret-extract-to-static-extract|convert-secret-insert-to-static-insert|convert-if-to-select ?convert-if-to-select"),
    secret("selects", 1.5, with(Either, Mixed, BASIC | COMPARE, ELEMENTS | SCF), "?convert-if-to-select select-rewrite|compare-to-sign-rewrite"),
    secret("balance", 2.5, with(Either, Mixed, BASIC, ELEMENTS | AFFINE | IDIOMS | ROTATE | BITS), "operation-balancer ?canonicalize"),
    secret("rotations", 7.0, with(Either, Mixed, BASIC | IDIOMS, ELEMENTS | ROTATE | AFFINE | DYNAMIC_INDICES).shapes(Shapes::Vectors).max_ops(16), "?full-loop-unroll ?cse insert-rotate|collapse-insertion-chains|rotate-and-reduce ?canonicalize|collapse-insertion-chains|rotate-and-reduce"),
    secret("vectorizer", 1.5, with(Marked, Mixed, BASIC | IDIOMS, ELEMENTS | ROTATE | AFFINE).shapes(Shapes::Vectors).max_ops(12), "wrap-generic heco-simd-vectorizer"),
    secret("straight line", 1.0, with(Either, Integers, BASIC, BITS | ELEMENTS | IDIOMS | COMPARE | MEMORY | AFFINE), "straight-line-vectorize"),
    secret("secretness", 1.0, with(Either, Mixed, BASIC | AFFINE, EVERYTHING | MGMT), "reconcile-mixed-secretness-iter-args|secret-add-debug-port|annotate-secretness|remove-unused-pure-call"),
    secret("integer management", 2.0, with(Marked, Words, BASIC, ROTATE | AFFINE | SCF | ELEMENTS).max_ops(24), MANAGEMENT).schemes(INTEGER_SCHEMES),
    secret("real management", 1.0, with(Marked, Floats, BASIC, ROTATE | AFFINE | SCF | ELEMENTS).max_ops(24), MANAGEMENT).schemes(&["ckks"]),
    secret("levels", 1.2, with(Marked, Mixed, BASIC | MGMT, ROTATE | AFFINE | SCF).max_ops(16), "annotate-module:backend=$B,scheme=$S wrap-generic annotate-mgmt|annotate-level|annotate-muldepth|annotate-bootstrap-waterline|optimize-relinearization|ilp-bootstrap-placement|early-bootstrap-placement|bootstrap-loop-iter-args|partial-unroll-for-level-consumption|region-branch-op-level-invariance").schemes(&["ckks", "bgv"]),
    secret("to bgv", 0.8, with(Marked, Words, BASIC, ROTATE | AFFINE).shapes(Shapes::Slots).max_ops(16), "annotate-module:backend=$B,scheme=bgv wrap-generic secret-insert-mgmt-bgv generate-param-bgv:min-slot-count=$N populate-scale-bgv ?validate-noise secret-distribute-generic canonicalize secret-to-bgv:min-slot-count=$N ?bgv-to-lwe"),
    secret("to ckks", 0.8, with(Marked, Floats, BASIC | AFFINE, ROTATE).shapes(Shapes::Slots).max_ops(16), "annotate-module:backend=$B,scheme=ckks wrap-generic secret-insert-mgmt-ckks:min-slot-count=$N generate-param-ckks:min-slot-count=$N populate-scale-ckks secret-distribute-generic canonicalize secret-to-ckks:min-slot-count=$N ?ckks-to-lwe"),
    secret("to mod-arith", 2.0, with(Marked, Words, BASIC, ELEMENTS | ROTATE | AFFINE).max_ops(24), "wrap-generic secret-distribute-generic canonicalize secret-to-mod-arith:modulus=0|secret-to-mod-arith:modulus=65537|secret-to-mod-arith:modulus=257 ?mod-arith-to-arith"),
    secret("layouts", 2.0, with(Marked, Mixed, BASIC, CIRCUIT).max_ops(8), "wrap-generic layout-propagation:min-slot-count=$N ?layout-optimization:min-slot-count=$N convert-to-ciphertext-semantics:min-slot-count=$N ?implement-rotate-and-reduce ?implement-shift-network"),
    secret("integer pipeline", 1.6, with(Marked, Words, BASIC, CIRCUIT).max_ops(8), RLWE).schemes(INTEGER_SCHEMES),
    secret("element pipeline", 0.8, with(Marked, Words, BASIC | ELEMENTS, IDIOMS | ROTATE).shapes(Shapes::Vectors).max_ops(8), RLWE).schemes(INTEGER_SCHEMES),
    secret("real pipeline", 0.8, with(Marked, Floats, BASIC, CIRCUIT | MATH).max_ops(8), RLWE).schemes(&["ckks"]),
    secret("branching pipeline", 0.3, with(Marked, Words, BASIC, CIRCUIT | CONTROL | COMPARE | DYNAMIC_INDICES).max_ops(8), RLWE).schemes(INTEGER_SCHEMES),
    secret("pipeline without a backend", 0.4, with(Marked, Words, BASIC, CIRCUIT).max_ops(6), "mlir-to-$S:min-slot-count=$N").schemes(INTEGER_SCHEMES),
    secret("arithmetic pipeline", 1.0, with(Marked, Mixed, BASIC | LINALG, CIRCUIT | SCF).max_ops(8), "mlir-to-secret-arithmetic:min-slot-count=$N ?secret-distribute-generic"),
    secret("boolean pipeline", 0.06, with(Marked, Narrow, BASIC | BITS, COMPARE | ELEMENTS | AFFINE).shapes(Shapes::Vectors).max_ops(4), "mlir-to-cggi"),
    secret("wild secrets", 1.2, with(Either, Mixed, BASIC, EVERYTHING | MGMT | MATH).max_ops(12), "?wrap-generic * ?*"),

    affine("clean-up", 4.0, plain(Mixed, BASIC, EVERYTHING), "canonicalize|canonicalize|cse|sccp|apply-folders|fold-constant-tensors ?canonicalize|cse"),
    affine("rotation clean-up", 3.0, plain(Mixed, BASIC | ROTATE, ELEMENTS | IDIOMS | DYNAMIC_INDICES).shapes(Shapes::Vectors).max_ops(24), "canonicalize|canonicalize|tensor-ext-to-tensor|implement-rotate-and-reduce ?canonicalize"),
    affine("unroll", 4.0, plain(Mixed, BASIC | AFFINE, EVERYTHING), "full-loop-unroll ?apply-folders|canonicalize ?forward-store-to-load|forward-insert-to-extract"),
    affine("forward stores", 4.0, plain(Mixed, BASIC | MEMORY, CONTROL | DYNAMIC_INDICES), "?canonicalize forward-store-to-load ?remove-unused-memref"),
    affine("memory", 4.0, plain(Integers, BASIC | MEMORY | AFFINE, SCF | CALLS | DYNAMIC_INDICES | BITS), "unroll-and-forward|expand-copy|extract-loop-body|memref-global-replace|remove-unused-memref ?canonicalize"),
    affine("forward inserts", 3.0, plain(Mixed, BASIC | ELEMENTS, SLICES | AFFINE | SCF | IDIOMS | DYNAMIC_INDICES), "forward-insert-to-extract|fold-constant-tensors|fold-plaintext-masks ?canonicalize"),
    affine("forward slices", 2.0, plain(Mixed, SLICES, BASIC | ELEMENTS | AFFINE | DYNAMIC_INDICES), "forward-insert-slice-to-extract-slice|fold-constant-tensors ?canonicalize"),
    affine("scalarize", 3.0, plain(Mixed, BASIC | ELEMENTS, PLAIN).max_ops(24), "convert-tensor-to-scalars|convert-elementwise-to-affine|convert-elementwise-to-affine:convert-dialects=arith ?full-loop-unroll|canonicalize"),
    affine("linear algebra", 3.0, plain(Mixed, BASIC | LINALG, TENSORS | MATH | COMPARE).max_ops(12), "linalg-canonicalizations|linalg-canonicalizations|linalg-fuse-linear-ops|reduction-canonicalizations|drop-unit-dims|activation-canonicalizations|tensor-linalg-to-affine-loops ?canonicalize"),
    affine("upstream loops", 1.0, plain(Mixed, BASIC | AFFINE, PLAIN | MEMORY), "affine-loop-normalize|affine-simplify-structures|affine-scalrep|lower-affine|loop-invariant-code-motion|control-flow-sink|inline ?canonicalize"),
    affine("wild loops", 0.6, plain(Mixed, BASIC, EVERYTHING | MATH).max_ops(12), "* ?*"),

    polynomial("fold residues", 4.0, plain(Residues, MODULAR, CONTAINERS), "canonicalize|canonicalize|sccp|cse|mod-arith-to-mac|apply-folders ?mod-arith-to-arith"),
    polynomial("lower residues", 7.0, plain(Residues, MODULAR, CONTAINERS | ROTATE).max_ops(48), "?convert-elementwise-to-affine mod-arith-to-arith"),
    polynomial("ring buffers", 1.0, plain(Residues, MODULAR | MEMORY | AFFINE, CALLS).max_ops(24), "?polynomial-to-mod-arith mod-arith-to-arith"),
    polynomial("fold polynomials", 5.0, plain(Polynomials, POLYNOMIAL, MODULAR | NTT | CONTAINERS), "canonicalize|canonicalize|canonicalize|sccp|cse ?attach-ntt-roots"),
    polynomial("fold transforms", 1.5, plain(Polynomials, POLYNOMIAL | NTT, MODULAR | ELEMENTS).max_ops(8), "?attach-ntt-roots canonicalize|canonicalize|sccp"),
    polynomial("lower polynomials", 8.0, plain(Polynomials, POLYNOMIAL, MODULAR | NTT | CONTAINERS).max_ops(80), "?canonicalize ?attach-ntt-roots polynomial-to-mod-arith mod-arith-to-arith"),
    polynomial("half-lower polynomials", 2.0, plain(Polynomials, POLYNOMIAL | NTT, MODULAR | CONTAINERS).max_ops(24), "?attach-ntt-roots polynomial-to-mod-arith ?canonicalize"),
    polynomial("products by ntt", 2.5, plain(Polynomials, POLYNOMIAL, MODULAR | ELEMENTS).max_ops(12), "convert-polynomial-mul-to-ntt attach-ntt-roots ?polynomial-to-mod-arith"),
    polynomial("to residues", 2.0, plain(Words, BASIC, TENSORS | AFFINE | SCF | CALLS | MEMORY).max_ops(24), "arith-to-mod-arith ?mod-arith-to-mac|canonicalize ?mod-arith-to-arith"),
    polynomial("evaluate", 2.0, plain(Mixed, EVAL, BASIC | ELEMENTS | AFFINE).max_ops(6), "lower-polynomial-eval ?canonicalize"),
    polynomial("evaluate floats", 1.5, plain(Floats, EVAL, BASIC).max_ops(3), "lower-polynomial-eval"),
    polynomial("approximate", 1.0, plain(Floats, MATH, BASIC).max_ops(2), "?activation-canonicalizations polynomial-approximation ?lower-polynomial-eval"),
    polynomial("wild rings", 0.6, plain(Polynomials, POLYNOMIAL | MODULAR, NTT | CONTAINERS).max_ops(12), "* ?*"),
];
