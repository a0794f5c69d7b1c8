//! Recipes that give work to the checks of what an encrypted program must obey.

mod circuit;
mod flows;
mod forward;
mod rotations;

use crate::profile::{Groups, Numbers, Profile, Secrets};
use crate::recipe::Opt::{self, *};
use crate::recipe::Slot::{self, *};
use crate::recipe::{ANNOTATE, Draw, Recipe, Step, Tag, pass, passes, scheme_pass, secret};

const ALL_SCHEMES: &[&str] = &["ckks", "bgv", "bfv"];
/// From a single slot to more than the largest ring of the security table has.
const EXTREME_SLOT_COUNTS: &[i64] =
    &[16, 1, 3, 1000, 2048, 4096, 4097, 8192, 16384, 32768, 32768, 65536, 131072];

/// With OpenFHE, BGV has neither levels nor scales.
const LATTIGO: Step = pass("annotate-module").with(&[Is("backend=lattigo"), Scheme]);
const WRAP: Step = pass("wrap-generic");
const GREEDY: Step = scheme_pass("secret-insert-mgmt-").exactly().with(&[
    OneOf(&["after-mul=false", "after-mul=false", "after-mul=true", "before-mul-include-first-mul=true"]),
    OneOf(&["level-budget=40", "level-budget=2", "level-budget=3", "level-budget=1", "level-budget=5"]),
]);
const ILP: Step = pass("ilp-bootstrap-placement");
const RELINEARIZE: Slot = Optional(&[pass("optimize-relinearization")
    .exactly()
    .with(&[OneOf(&["allow-mixed-degree-operands=false", "allow-mixed-degree-operands=true"])])]);
const WHOLE: Step = scheme_pass("mlir-to-").exactly().with(&[
    SlotCount,
    OneOf(&[
        "greedy-modulus-switch-after-mul=false",
        "greedy-modulus-switch-after-mul=true",
        "greedy-modulus-switch-before-first-mul=true",
    ]),
    OneOf(&["greedy-level-budget=10", "greedy-level-budget=2", "greedy-level-budget=3"]),
]);
const WHOLE_BY_ILP: Step =
    scheme_pass("mlir-to-").exactly().with(&[SlotCount, Is("ciphertext-management-style=orbit-ilp")]);
/// Each option is one that the pass should be able to serve, and one that a scheme lacks is left out.
const PARAMETER_OPTIONS: &[Opt] = &[
    SlotCount,
    Maybe("use-public-key=false"),
    Maybe("encryption-technique-extended=true"),
    Maybe("reduced-error=true"),
    OneOf(&[
        "plaintext-modulus=65537",
        "plaintext-modulus=65537",
        "plaintext-modulus=786433",
        "plaintext-modulus=4295294977",
    ]),
    OneOf(&["mod-bits=60", "mod-bits=40", "mod-bits=30"]),
    OneOf(&["scaling-mod-bits=45", "scaling-mod-bits=30", "scaling-mod-bits=50"]),
    OneOf(&["first-mod-bits=55", "first-mod-bits=60"]),
];

const fn rules(name: &'static str, weight: f32, draw: Draw, slots: &'static [Slot]) -> Recipe {
    let profile = Profile::new(Secrets::Marked, Numbers::Words, Groups::BASIC, Groups::empty()).max_ops(12);
    secret(name, weight, profile, slots).tag(Tag::Rules).drawn_by(draw)
}

#[rustfmt::skip]
pub(crate) static RECIPES: &[Recipe] = &[
    rules("placed levels", 1.5, circuit::circuit, &[One(ANNOTATE), One(WRAP), One(GREEDY), RELINEARIZE]).schemes(ALL_SCHEMES),
    rules("planned bootstraps", 0.5, circuit::circuit, &[One(LATTIGO), One(WRAP), One(ILP), RELINEARIZE]).schemes(&["ckks", "bgv"]),
    rules("populated scales", 2.0, circuit::circuit, &[
        One(LATTIGO),
        One(WRAP),
        AnyOf(&[GREEDY, GREEDY, GREEDY, ILP]),
        RELINEARIZE,
        One(scheme_pass("generate-param-")),
        One(scheme_pass("populate-scale-")),
    ]).schemes(&["ckks", "bgv"]),
    rules("managed pipeline", 0.5, circuit::circuit, &[One(LATTIGO), One(WHOLE)]).schemes(&["ckks", "bgv", "ckks", "bfv"]).slot_counts(&[16]),
    // HEIR has no planner for BFV.
    rules("planned pipeline", 0.05, circuit::circuit, &[One(LATTIGO), One(WHOLE_BY_ILP)]).schemes(&["ckks", "bgv", "ckks"]).slot_counts(&[16]),
    rules("extreme parameters", 0.6, circuit::deep_product, &[
        One(ANNOTATE),
        One(WRAP),
        One(scheme_pass("secret-insert-mgmt-").exactly()),
        One(scheme_pass("generate-param-").with(PARAMETER_OPTIONS)),
    ]).schemes(ALL_SCHEMES).slot_counts(EXTREME_SLOT_COUNTS),
    rules("rotation keys of openfhe", 0.15, rotations::rotations, &[
        One(pass("annotate-module").with(&[Is("backend=openfhe"), Scheme])),
        One(scheme_pass("mlir-to-").with(&[SlotCount]).exactly()),
        One(pass("scheme-to-openfhe")),
    ]).schemes(&["ckks", "bgv"]),
    // With Lattigo, BGV stalls on such loops long before the keys are made; "managed pipeline" has those.
    rules("rotation keys of lattigo", 0.15, rotations::rotations, &[
        One(LATTIGO),
        One(scheme_pass("mlir-to-").with(&[SlotCount]).exactly()),
        One(pass("scheme-to-lattigo")),
    ]).schemes(&["ckks"]),
    rules("secrets in control", 1.5, flows::into_control, &[One(pass("convert-to-data-oblivious"))]),
    rules("secrets in public values", 0.7, flows::into_arithmetic, &[One(WRAP), One(pass("secret-distribute-generic")), Optional(passes!["canonicalize"])]),
    rules("secrets in plaintexts", 0.4, flows::into_arithmetic, &[One(ANNOTATE), One(WRAP), One(scheme_pass("secret-insert-mgmt-").exactly())]).schemes(&["bgv", "bfv"]),
];
