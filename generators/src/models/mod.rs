//! Machine-learning models, in the forms that torch-mlir exports and that people write.

mod activations;
mod dense;
mod layers;
mod net;
mod options;
mod scaling;
mod shapes;
mod weights;
mod windows;

use crate::builder::Builder;
use crate::kinds::{Backend, Tag};
use crate::plan::Plan;
use crate::profile::{Groups, Numbers, Profile, Secrets};
use crate::recipe::Opt::SlotCount;
use crate::recipe::Slot::{self, *};
use crate::recipe::{ANNOTATE, Draw, Recipe, Step, backend_pass, pass, passes, scheme_pass, secret};
use heir_fuzz_ir::Module;
use net::{Ending, Style};

fn draw(b: &mut Builder, plan: &mut Plan, style: Style) -> Module {
    let module = layers::model(b, style, plan.slots);
    options::draw(b, plan);
    module
}

const EXPORT: Style = Style { exported: true, approximates: true, ending: Ending::Any, is_one_layer: false };
const BY_HAND: Style = Style { exported: false, ..EXPORT };

const EXPORTED: Draw = |b, plan| draw(b, plan, EXPORT);
const WRITTEN: Draw = |b, plan| draw(b, plan, BY_HAND);
/// For passes that come after the approximation of functions.
const POLYNOMIAL: Draw = |b, plan| draw(b, plan, Style { approximates: false, ..BY_HAND });
const EXPORTED_LAYER: Draw = |b, plan| draw(b, plan, Style { is_one_layer: true, ..EXPORT });
const WRITTEN_LAYER: Draw =
    |b, plan| draw(b, plan, Style { is_one_layer: true, approximates: false, ..BY_HAND });
const WITH_SOFTMAX: Draw = |b, plan| draw(b, plan, Style { ending: Ending::Softmax, ..BY_HAND });
const WITH_CALL: Draw = |b, plan| draw(b, plan, Style { ending: Ending::CalledRelu, ..EXPORT });

const fn model(
    name: &'static str,
    weight: f32,
    numbers: Numbers,
    draw: Draw,
    slots: &'static [Slot],
) -> Recipe {
    let profile = Profile::new(Secrets::Marked, numbers, Groups::empty(), Groups::empty());
    let schemes: &[&str] = if matches!(numbers, Numbers::Floats) { &["ckks"] } else { &["bgv", "bfv"] };
    secret(name, weight, profile, slots)
        .tag(Tag::Model)
        .schemes(schemes)
        .slot_counts(&[16, 32, 64, 32, 16, 64, 8, 128])
        .drawn_by(draw)
}

const fn real(name: &'static str, weight: f32, draw: Draw, slots: &'static [Slot]) -> Recipe {
    model(name, weight, Numbers::Floats, draw, slots)
}

const fn integer(name: &'static str, weight: f32, slots: &'static [Slot]) -> Recipe {
    model(name, weight, Numbers::Words, POLYNOMIAL, slots)
}

const fn sized(name: &'static str) -> Step {
    pass(name).with(&[SlotCount])
}

const FROM_TORCH: Slot = One(sized("torch-linalg-to-ckks").exactly());
const TO_SCHEME: Slot = One(scheme_pass("mlir-to-").with(&[SlotCount]).exactly());
const TO_ARITHMETIC: Slot = One(sized("mlir-to-secret-arithmetic").exactly());
const TO_LIBRARY: Step = backend_pass("scheme-to-").exactly();
const OPENFHE: Slot = One(pass("emit-openfhe-pke"));
const LATTIGO: Slot = One(pass("emit-lattigo"));
const LAYOUTS: &[Slot] = &[
    One(pass("wrap-generic")),
    One(sized("layout-propagation")),
    Optional(&[sized("layout-optimization")]),
    One(sized("convert-to-ciphertext-semantics")),
    Optional(passes!["implement-rotate-and-reduce"]),
];
/// The time to compile a layer grows faster than its slots.
const FEW_SLOTS: &[i64] = &[16, 16, 32];

#[rustfmt::skip]
pub(crate) static RECIPES: &[Recipe] = &[
    real("exported model", 1.2, EXPORTED, &[One(ANNOTATE), FROM_TORCH, Optional(&[TO_LIBRARY])]),
    real("written model", 0.6, WRITTEN, &[One(ANNOTATE), TO_SCHEME, Optional(&[TO_LIBRARY])]),
    integer("integer model", 0.4, &[One(ANNOTATE), TO_SCHEME, Optional(&[TO_LIBRARY])]),
    real("model to arithmetic", 0.6, WRITTEN, &[One(ANNOTATE), TO_ARITHMETIC]),
    real("model layouts", 1.0, POLYNOMIAL, LAYOUTS),
    real("exported layer", 1.2, EXPORTED_LAYER, &[One(ANNOTATE), FROM_TORCH]).slot_counts(FEW_SLOTS),
    real("layer layouts", 6.0, WRITTEN_LAYER, LAYOUTS).slot_counts(FEW_SLOTS),
    real("model clean-up", 4.0, EXPORTED, &[
        Optional(passes!["inline-activations"]),
        Optional(passes!["activation-canonicalizations"]),
        One(pass("linalg-canonicalizations")),
        Optional(passes!["linalg-fuse-linear-ops"]),
        Optional(passes!["drop-unit-dims"]),
        Optional(passes!["fold-constant-tensors", "canonicalize"]),
        Optional(passes!["reduction-canonicalizations", "linalg-canonicalizations"]),
    ]),
    real("softmax", 0.2, WITH_SOFTMAX, &[One(pass("softmax-canonicalizations")), Optional(passes!["softmax-to-cgf-softmax"])]),
    real("called activation", 0.2, WITH_CALL, &[
        AnyOf(passes!["inline-activations", "inline-activations", "inline"]),
        Optional(passes!["linalg-canonicalizations"]),
    ]),
    real("model fusion", 2.0, POLYNOMIAL, &[
        AnyOf(passes!["linalg-fuse-linear-ops", "linalg-fuse-linear-ops", "drop-unit-dims", "linalg-canonicalizations"]),
        Optional(passes!["fold-constant-tensors", "canonicalize"]),
    ]),
    real("exported model on OpenFHE", 0.03, EXPORTED, &[One(ANNOTATE), FROM_TORCH, One(TO_LIBRARY), OPENFHE]).tag(Tag::Emitted(Backend::Openfhe)),
    real("exported model on Lattigo", 0.03, EXPORTED, &[One(ANNOTATE), FROM_TORCH, One(TO_LIBRARY), LATTIGO]).tag(Tag::Emitted(Backend::Lattigo)),
    integer("integer model on OpenFHE", 0.015, &[One(ANNOTATE), TO_SCHEME, One(TO_LIBRARY), OPENFHE]).tag(Tag::Emitted(Backend::Openfhe)),
    integer("integer model on Lattigo", 0.015, &[One(ANNOTATE), TO_SCHEME, One(TO_LIBRARY), LATTIGO]).tag(Tag::Emitted(Backend::Lattigo)),
];
