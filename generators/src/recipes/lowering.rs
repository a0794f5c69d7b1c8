//! Recipes for the passes that no standard pipeline runs, or that it seldom gives work to.

use crate::builder::{Builder, Opening};
use crate::plan::Plan;
use crate::profile::Numbers::*;
use crate::profile::Secrets::{Marked, Typed};
use crate::profile::{Groups, Profile, Shapes, groups};
use crate::recipe::Opt::*;
use crate::recipe::Slot::{self, *};
use crate::recipe::{ANNOTATE, Recipe, affine, backend_pass, pass, passes, scheme_pass, secret};
use heir_fuzz_ir::{Attr, Module};

const SMALL_CIRCUIT: Profile = Profile::new(Marked, Words, groups!(BASIC | ROTATE), groups!(IDIOMS | LINALG))
    .shapes(Shapes::Vectors)
    .max_ops(6);
const REAL_CIRCUIT: Profile = Profile { numbers: Floats, ..SMALL_CIRCUIT };
const GATES: Profile =
    Profile::new(Marked, Narrow, groups!(BASIC | BITS), Groups::COMPARE).shapes(Shapes::Vectors).max_ops(3);
const TO_SCHEME: Slot = One(scheme_pass("mlir-to-").with(&[SlotCount]));
const WITHOUT_PREPROCESSING: Slot =
    One(scheme_pass("mlir-to-").with(&[SlotCount, Is("enable-split-preprocessing=false")]).exactly());
const FOR_OPENFHE: Slot = One(pass("annotate-module").with(&[Is("backend=openfhe"), Scheme]));
const BUFFERIZE: Slot = One(pass("one-shot-bufferize").with(&[Is("allow-return-allocs-from-loops=true")]));

/// A program with what conversions leave behind: a function that nothing calls, and a cast that changes nothing.
fn with_leftovers(b: &mut Builder, plan: &mut Plan) -> Module {
    let ty = b.plain_type();
    let unused = b.block(Opening::Function, &[], "func.return", |b, _| vec![b.body_value(&ty)]);
    let unused = b.function("unused", unused).with("sym_visibility", Attr::Str("private".into()));
    b.budget = plan.size;
    let body = b.block(Opening::Function, &[], "func.return", |b, _| {
        let value = b.computed(&ty);
        vec![b.op("builtin.unrealized_conversion_cast", [value], &ty)]
    });
    b.symbols.push(unused);
    b.finish(body)
}

#[rustfmt::skip]
pub(super) static RECIPES: &[Recipe] = &[
    secret("to a library", 0.5, SMALL_CIRCUIT, &[One(ANNOTATE), TO_SCHEME, One(backend_pass("scheme-to-"))]).schemes(&["bgv", "bfv"]),
    secret("preprocessing", 0.1, SMALL_CIRCUIT, &[
        One(ANNOTATE),
        TO_SCHEME,
        AnyOf(passes!["annotate-preprocessing", "preprocessing-to-memref", "validate-preprocessing", "lwe-add-debug-port"]),
    ]),
    secret("extended basis", 0.1, REAL_CIRCUIT, &[
        FOR_OPENFHE,
        WITHOUT_PREPROCESSING,
        One(pass("ckks-to-lwe")),
        One(pass("lwe-to-openfhe")),
        One(pass("openfhe-fast-rotation-precompute")),
        One(pass("openfhe-convert-to-extended-basis")),
        Optional(passes!["openfhe-hoist-key-switch-down"]),
    ]).schemes(&["ckks"]),
    secret("to polynomials", 0.1, Profile::new(Marked, Floats, Groups::BASIC, Groups::empty()).shapes(Shapes::Slots).max_ops(4), &[
        FOR_OPENFHE,
        One(pass("wrap-generic")),
        One(pass("secret-insert-mgmt-ckks").with(&[SlotCount]).exactly()),
        One(pass("generate-param-ckks").with(&[SlotCount])),
        One(pass("populate-scale-ckks")),
        One(pass("secret-distribute-generic").exactly()),
        One(pass("canonicalize").exactly()),
        One(pass("secret-to-ckks").with(&[SlotCount])),
        One(pass("ckks-decompose-relinearize")),
        One(pass("ckks-to-lwe")),
        AnyOf(passes!["lwe-decompose", "ckks-decompose-keyswitch"]),
        Optional(passes!["lwe-to-polynomial"]),
    ]).schemes(&["ckks"]),
    secret("to JaxiteWord", 0.05, Profile { extras: Groups::empty(), ..REAL_CIRCUIT }, &[
        FOR_OPENFHE,
        WITHOUT_PREPROCESSING,
        One(pass("ckks-to-lwe")),
        One(pass("lwe-to-jaxiteword")),
        Optional(&[pass("jaxiteword-configure-crypto-context").with(&[Is("entry-function=f")])]),
    ]).schemes(&["ckks"]),
    secret("lookup tables", 0.02, GATES, &[
        One(pass("mlir-to-cggi").exactly()),
        AnyOf(passes!["cggi-decompose-operations", "scheme-to-jaxite", "scheme-to-tfhe-rs", "boolean-vectorize"]),
    ]),
    secret("boolean gates", 0.02, GATES, &[
        One(pass("mlir-to-cggi").with(&[Is("mode=Boolean")]).exactly()),
        AnyOf(passes!["scheme-to-fpt", "cggi-to-cornami", "boolean-vectorize", "cggi-to-scifrbool"]),
        Optional(passes!["replace-op-with-section"]),
    ]),
    secret("synthesis", 0.02, Profile { secrets: Typed, ..GATES }, &[One(pass("yosys-optimizer"))]),
    secret("plaintext backend", 0.1, SMALL_CIRCUIT, &[One(pass("mlir-to-plaintext-backend").with(&[Is("plaintext-size=16")]))]),
    secret("seeded layouts", 0.1, Profile::new(Marked, Mixed, groups!(BASIC | LINALG), Groups::empty()).max_ops(4), &[
        One(pass("wrap-generic")),
        One(pass("rotom-seed-layout").with(&[Is("n=16")])),
    ]),
    secret("noise bounds", 0.1, Profile::new(Marked, Words, Groups::BASIC, Groups::ROTATE).shapes(Shapes::Slots).max_ops(12), &[
        One(ANNOTATE),
        One(pass("wrap-generic")),
        One(pass("secret-insert-mgmt-bgv")),
        One(pass("generate-param-bgv").with(&[SlotCount])),
        One(pass("validate-noise").with(&[Is("annotate-noise-bound=true")])),
    ]),
    secret("spread marks", 0.1, Profile::new(Marked, Mixed, Groups::BASIC, Groups::PLAIN).max_ops(12), &[
        One(pass("propagate-annotation").with(&[Is("attr-name=secret.secret")])),
    ]),
    secret("overridden target", 0.1, Profile::new(Marked, Floats, Groups::BASIC, Groups::AFFINE).max_ops(16), &[
        One(ANNOTATE),
        One(pass("apply-config-override").with(&[OneOf(&["config=bootstrapLevelsConsumed=0", "config=bootstrapLevelsConsumed=2"])])),
        One(pass("wrap-generic")),
        One(pass("secret-insert-mgmt-ckks")),
    ]).schemes(&["ckks"]),

    affine("integers to gates", 0.4, Profile::plain(Words, Groups::BASIC, groups!(BITS | COMPARE | ELEMENTS)).max_ops(6), &[
        One(pass("arith-to-cggi")),
    ]),
    affine("integers to limbs", 0.1, Profile::plain(Words, Groups::BASIC, groups!(BITS | ELEMENTS)).max_ops(3), &[
        One(pass("arith-to-cggi-quart")),
    ]),
    affine("buffers", 0.5, Profile::plain(Mixed, groups!(BASIC | TENSORS), groups!(LINALG | SCF)).max_ops(10), &[
        One(pass("convert-elementwise-to-linalg")),
        BUFFERIZE,
        Optional(passes!["convert-linalg-to-loops"]),
        Optional(passes!["fold-memref-alias-ops", "expand-strided-metadata", "expand-copy"]),
    ]),
    affine("deallocation", 0.2, Profile::plain(Mixed, groups!(BASIC | MEMORY), Groups::SCF).max_ops(10), &[
        One(pass("ownership-based-buffer-deallocation")),
        Optional(passes!["buffer-deallocation-simplification"]),
        Optional(passes!["bufferization-lower-deallocations"]),
    ]),
    affine("leftovers", 0.1, Profile::plain(Mixed, Groups::BASIC, Groups::PLAIN).max_ops(8), &[
        AnyOf(passes!["symbol-dce", "reconcile-unrealized-casts"]),
    ]).drawn_by(with_leftovers),
    affine("loop nests", 0.3, Profile::plain(Mixed, groups!(BASIC | MEMORY | AFFINE), Groups::empty()).max_ops(16), &[
        AnyOf(passes!["affine-loop-fusion", "affine-parallelize"]),
    ]),
];
