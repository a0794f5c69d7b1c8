//! The core recipes for programs with secrets.

use crate::profile::Numbers::*;
use crate::profile::Secrets::{Either, Marked, Typed};
use crate::profile::{Groups, Profile, Shapes, groups};
use crate::recipe::Opt::*;
use crate::recipe::Slot::{self, *};
use crate::recipe::{ANNOTATE, pass, passes, scheme_pass};
use crate::recipe::{Recipe, secret};

const INTEGER_SCHEMES: &[&str] = &["bgv", "bfv"];
const RLWE: &[Slot] = &[One(ANNOTATE), One(scheme_pass("mlir-to-").with(&[SlotCount]))];
const MANAGEMENT: &[Slot] = &[
    One(ANNOTATE),
    One(pass("wrap-generic")),
    One(scheme_pass("secret-insert-mgmt-")),
    Optional(passes![
        "optimize-relinearization",
        "annotate-mgmt",
        "openfhe-count-add-and-key-switch",
        "canonicalize"
    ]),
    Optional(passes!["secret-distribute-generic"]),
];

#[rustfmt::skip]
pub(super) static RECIPES: &[Recipe] = &[
    secret("secret clean-up", 7.0, Profile::new(Typed, Mixed, Groups::BASIC, groups!(EVERYTHING | MGMT)), &[
        AnyOf(passes!["canonicalize", "canonicalize", "canonicalize", "cse", "sccp", "apply-folders"]),
        Optional(passes!["canonicalize", "cse"]),
    ]),
    secret("wrap", 3.0, Profile::new(Marked, Mixed, Groups::BASIC, groups!(EVERYTHING | MGMT)), &[
        One(pass("wrap-generic")),
        Optional(passes!["canonicalize", "cse", "annotate-secretness"]),
    ]),
    secret("distribute", 8.0, Profile::new(Either, Mixed, groups!(BASIC | AFFINE), groups!(EVERYTHING | MGMT)), &[
        Optional(passes!["canonicalize"]),
        One(pass("secret-distribute-generic")),
        Optional(passes!["canonicalize", "secret-merge-adjacent-generics", "secret-forget-secrets"]),
    ]),
    secret("generics", 6.0, Profile::new(Typed, Mixed, Groups::BASIC, Groups::EVERYTHING), &[
        Optional(passes!["secret-distribute-generic"]),
        AnyOf(passes!["secret-merge-adjacent-generics", "secret-capture-generic-ambient-scope", "secret-generic-absorb-constants", "secret-generic-absorb-dealloc", "secret-extract-generic-body"]),
        Optional(passes!["canonicalize", "secret-extract-generic-body"]),
    ]),
    secret("forget", 2.5, Profile::new(Typed, Mixed, Groups::BASIC, Groups::EVERYTHING), &[
        One(pass("secret-forget-secrets")),
        Optional(passes!["canonicalize"]),
    ]),
    secret("oblivious", 7.0, Profile::new(Either, Integers, groups!(BASIC | SCF | ELEMENTS | DYNAMIC_INDICES), Groups::PLAIN), &[
        One(pass("convert-to-data-oblivious")),
        Optional(passes!["canonicalize", "secret-distribute-generic"]),
    ]),
    secret("oblivious steps", 5.0, Profile::new(Either, Mixed, groups!(BASIC | SCF | ELEMENTS | DYNAMIC_INDICES), groups!(PLAIN | MEMORY)), &[
        AnyOf(passes!["convert-secret-for-to-static-for", "convert-secret-while-to-static-for", "convert-secret-extract-to-static-extract", "convert-secret-insert-to-static-insert", "convert-if-to-select"]),
        Optional(passes!["convert-if-to-select"]),
    ]),
    secret("selects", 1.5, Profile::new(Either, Mixed, groups!(BASIC | COMPARE), groups!(ELEMENTS | SCF)), &[
        Optional(passes!["convert-if-to-select"]),
        AnyOf(passes!["select-rewrite", "compare-to-sign-rewrite"]),
    ]),
    // Newer releases approximate only functions of secrets.
    secret("approximate secrets", 2.0, Profile::new(Marked, Floats, Groups::MATH, Groups::BASIC).max_ops(3), &[
        One(pass("wrap-generic")),
        Optional(passes!["activation-canonicalizations"]),
        One(pass("polynomial-approximation")),
        Optional(passes!["lower-polynomial-eval"]),
    ]),
    secret("balance", 2.5, Profile::new(Either, Mixed, Groups::BASIC, groups!(ELEMENTS | AFFINE | IDIOMS | ROTATE | BITS)), &[
        One(pass("operation-balancer")),
        Optional(passes!["canonicalize"]),
    ]),
    secret("rotations", 7.0, Profile::new(Either, Mixed, groups!(BASIC | IDIOMS), groups!(ELEMENTS | ROTATE | AFFINE | DYNAMIC_INDICES)).shapes(Shapes::Vectors).max_ops(16), &[
        Optional(passes!["full-loop-unroll"]),
        Optional(passes!["cse"]),
        AnyOf(passes!["insert-rotate", "collapse-insertion-chains", "rotate-and-reduce"]),
        Optional(passes!["canonicalize", "collapse-insertion-chains", "rotate-and-reduce"]),
    ]),
    secret("vectorizer", 1.5, Profile::new(Marked, Mixed, groups!(BASIC | IDIOMS), groups!(ELEMENTS | ROTATE | AFFINE)).shapes(Shapes::Vectors).max_ops(12), &[
        One(pass("wrap-generic")),
        One(pass("heco-simd-vectorizer")),
    ]),
    secret("straight line", 1.0, Profile::new(Either, Integers, Groups::BASIC, groups!(BITS | ELEMENTS | IDIOMS | COMPARE | MEMORY | AFFINE)), &[
        One(pass("straight-line-vectorize")),
    ]),
    secret("secretness", 1.0, Profile::new(Either, Mixed, groups!(BASIC | AFFINE), groups!(EVERYTHING | MGMT)), &[
        AnyOf(passes!["reconcile-mixed-secretness-iter-args", "secret-add-debug-port", "annotate-secretness", "remove-unused-pure-call"]),
    ]),
    secret("integer management", 2.0, Profile::new(Marked, Words, Groups::BASIC, groups!(ROTATE | AFFINE | SCF | ELEMENTS)).max_ops(24), MANAGEMENT).schemes(INTEGER_SCHEMES),
    secret("real management", 1.0, Profile::new(Marked, Floats, Groups::BASIC, groups!(ROTATE | AFFINE | SCF | ELEMENTS)).max_ops(24), MANAGEMENT).schemes(&["ckks"]),
    secret("levels", 1.2, Profile::new(Marked, Mixed, groups!(BASIC | MGMT), groups!(ROTATE | AFFINE | SCF)).max_ops(16), &[
        One(ANNOTATE),
        One(pass("wrap-generic")),
        AnyOf(passes!["annotate-mgmt", "annotate-level", "annotate-muldepth", "annotate-bootstrap-waterline", "optimize-relinearization", "ilp-bootstrap-placement", "early-bootstrap-placement", "bootstrap-loop-iter-args", "partial-unroll-for-level-consumption", "region-branch-op-level-invariance"]),
    ]).schemes(&["ckks", "bgv"]),
    secret("to bgv", 0.8, Profile::new(Marked, Words, Groups::BASIC, groups!(ROTATE | AFFINE)).shapes(Shapes::Slots).max_ops(16), &[
        One(pass("annotate-module").with(&[BackendName, Is("scheme=bgv")])),
        One(pass("wrap-generic")),
        One(pass("secret-insert-mgmt-bgv")),
        One(pass("generate-param-bgv").with(&[SlotCount])),
        One(pass("populate-scale-bgv")),
        Optional(passes!["validate-noise"]),
        One(pass("secret-distribute-generic")),
        One(pass("canonicalize")),
        One(pass("secret-to-bgv").with(&[SlotCount])),
        Optional(passes!["bgv-to-lwe"]),
    ]),
    secret("to ckks", 0.8, Profile::new(Marked, Floats, groups!(BASIC | AFFINE), Groups::ROTATE).shapes(Shapes::Slots).max_ops(16), &[
        One(pass("annotate-module").with(&[BackendName, Is("scheme=ckks")])),
        One(pass("wrap-generic")),
        One(pass("secret-insert-mgmt-ckks").with(&[SlotCount])),
        One(pass("generate-param-ckks").with(&[SlotCount])),
        One(pass("populate-scale-ckks")),
        One(pass("secret-distribute-generic")),
        One(pass("canonicalize")),
        One(pass("secret-to-ckks").with(&[SlotCount])),
        Optional(passes!["ckks-to-lwe"]),
    ]),
    secret("to mod-arith", 2.0, Profile::new(Marked, Words, Groups::BASIC, groups!(ELEMENTS | ROTATE | AFFINE)).max_ops(24), &[
        One(pass("wrap-generic")),
        One(pass("secret-distribute-generic")),
        One(pass("canonicalize")),
        AnyOf(&[pass("secret-to-mod-arith").with(&[Is("modulus=0")]), pass("secret-to-mod-arith").with(&[Is("modulus=65537")]), pass("secret-to-mod-arith").with(&[Is("modulus=257")])]),
        Optional(passes!["mod-arith-to-arith"]),
    ]),
    secret("layouts", 2.0, Profile::new(Marked, Mixed, Groups::BASIC, Groups::CIRCUIT).max_ops(8), &[
        One(pass("wrap-generic")),
        One(pass("layout-propagation").with(&[SlotCount])),
        Optional(&[pass("layout-optimization").with(&[SlotCount])]),
        One(pass("convert-to-ciphertext-semantics").with(&[SlotCount])),
        Optional(passes!["implement-rotate-and-reduce"]),
        Optional(passes!["implement-shift-network"]),
    ]),
    secret("integer pipeline", 1.6, Profile::new(Marked, Words, Groups::BASIC, Groups::CIRCUIT).max_ops(8), RLWE).schemes(INTEGER_SCHEMES),
    secret("element pipeline", 0.8, Profile::new(Marked, Words, groups!(BASIC | ELEMENTS), groups!(IDIOMS | ROTATE)).shapes(Shapes::Vectors).max_ops(8), RLWE).schemes(INTEGER_SCHEMES),
    secret("real pipeline", 0.8, Profile::new(Marked, Floats, Groups::BASIC, groups!(CIRCUIT | MATH)).max_ops(8), RLWE).schemes(&["ckks"]),
    secret("branching pipeline", 0.3, Profile::new(Marked, Words, Groups::BASIC, groups!(CIRCUIT | CONTROL | COMPARE | DYNAMIC_INDICES)).max_ops(8), RLWE).schemes(INTEGER_SCHEMES),
    secret("pipeline without a backend", 0.4, Profile::new(Marked, Words, Groups::BASIC, Groups::CIRCUIT).max_ops(6), &[
        One(scheme_pass("mlir-to-").with(&[SlotCount])),
    ]).schemes(INTEGER_SCHEMES),
    secret("arithmetic pipeline", 1.0, Profile::new(Marked, Mixed, groups!(BASIC | LINALG), groups!(CIRCUIT | SCF)).max_ops(8), &[
        One(pass("mlir-to-secret-arithmetic").with(&[SlotCount])),
        Optional(passes!["secret-distribute-generic"]),
    ]),
    secret("boolean pipeline", 0.06, Profile::new(Marked, Narrow, groups!(BASIC | BITS), groups!(COMPARE | ELEMENTS | AFFINE)).shapes(Shapes::Vectors).max_ops(4), &[
        One(pass("mlir-to-cggi")),
    ]),
    secret("wild secrets", 1.2, Profile::new(Either, Mixed, Groups::BASIC, groups!(EVERYTHING | MGMT | MATH)).max_ops(12), &[
        Optional(passes!["wrap-generic"]),
        Wild,
        OptionalWild,
    ]),
];
