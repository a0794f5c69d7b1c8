use super::{DIMENSION, LEVELS, SCALE};
use crate::Check;
use crate::testing::{Case, function, module};

const PLACED: &str = "--secret-insert-mgmt-ckks";
const SCALED: &str = "--secret-insert-mgmt-ckks --generate-param-ckks --populate-scale-ckks";
/// Primes of 55, 45 and 44 bits.
const CKKS: &str = "ckks.schemeParam = #ckks.scheme_param<logN = 14, Q = [36028797017456641, 35184371138561, \
    17592186028033], P = [], logDefaultScale = 45>";
/// Modulo 17, the inverse of 97 is 10.
const BGV: &str =
    "bgv.schemeParam = #bgv.scheme_param<logN = 3, Q = [113, 97], P = [], plaintextModulus = 17>";
const BGV_SCALED: &str = "--secret-insert-mgmt-bgv --populate-scale-bgv";

fn program(attributes: &str, arguments: &str, body: &str) -> String {
    module(attributes, &function("f", arguments, body))
}

fn assert_all(check: &dyn Check, flags: &str, attributes: &str, arguments: &str, rows: &[(&str, &str)]) {
    for (body, expected) in rows {
        assert_eq!(
            Case::new(flags, &program(attributes, arguments, body)).outcome(check),
            *expected,
            "{body}"
        );
    }
}

#[test]
fn each_op_changes_the_level_by_its_own_rule() {
    let rows = [
        ("%r = mgmt.modreduce %x L1; return %r L1", "pass"),
        ("%r = mgmt.modreduce %x L2; return %r", "declared at rescale"),
        ("%r = mgmt.modreduce %z L0; return %r", "exhausted at rescale"),
        ("%r = mgmt.level_reduce %x L1; return %r", "pass"),
        ("%r = mgmt.level_reduce %x levelToDrop=2 L0; return %r", "pass"),
        ("%r = mgmt.level_reduce %x levelToDrop=0 L2; return %r", "pass"),
        ("%r = mgmt.level_reduce %x levelToDrop=3 L0; return %r", "exhausted at level-reduce"),
        ("%r = mgmt.level_reduce %z levelToDrop=-1 L1; return %r", "raised at level-reduce"),
        ("%r = mgmt.level_reduce_min %x L0; return %r", "pass"),
        ("%r = mgmt.level_reduce_min %x L2; return %r", "declared at level-reduce-min"),
        ("%b = mgmt.bootstrap %z L2; %r = arith.addi %b %x L2; return %r", "pass"),
        ("%r = mgmt.bootstrap %z L-1; return %r", "negative at bootstrap"),
        ("%r = arith.negf %z L2; return %r", "declared at other"),
        ("%r = arith.addi %x %z L0; return %r", "operands at sum"),
        ("%r = arith.cmpf %x %z L0; return %r", "pass"),
        ("%u = arith.negf %x; %r = arith.muli %u %z L0; return %r", "operands at product"),
        ("%i = mgmt.init %p L0; %j = arith.extsi %i L0; %r = arith.muli %x %j L2; return %r", "pass"),
        ("%q = arith.muli %p %p; %r = arith.muli %x %q L2; return %r", "pass"),
        ("%n = tensor.dim %x; %r = tensor_ext.rotate %z %n L0; return %r", "pass"),
        ("%k = kernel.eval_chebyshev %x L0; %r = arith.addi %k %z L0; return %r", "pass"),
        ("return %x L1", "declared at return"),
    ];
    assert_all(&LEVELS, PLACED, "", "%x L2, %z L0, %p", &rows);
    assert_all(&LEVELS, "--secret-insert-mgmt-bfv", "scheme.bfv", "%x L2", &[("return %x L1", "pass")]);
}

#[test]
fn ciphertexts_are_followed_through_regions() {
    let rows = [
        ("%r = affine.for %x { %i %a | %s = arith.addi %a %x L1; affine.yield %s }; return %r L1", "pass"),
        (
            "%r = affine.for %z { %i %a | %s = arith.addi %a %x L0; affine.yield %s }; return",
            "operands at sum in a loop",
        ),
        (
            "%r = scf.for %p %p %p %x { %i %a | %s = mgmt.modreduce %a L0; scf.yield %s }; return",
            "carried at loop",
        ),
        ("%r = affine.for %x L0 { %i %a | affine.yield %a }; return", "declared at loop"),
        ("%r = affine.for %p { %i %a | affine.yield %x }; return %r L0", "declared at return"),
        ("%r = scf.while %x { %a | scf.condition %p %a } { %b | scf.yield %b }; return %r L1", "pass"),
        (
            "%r = scf.while %x { %a | scf.condition %p %a } { %b | scf.yield %b }; return %r L0",
            "declared at return",
        ),
        ("%r = scf.while %x { %a | scf.condition %p %a } { %b | scf.yield %z }; return", "carried at loop"),
        ("%r = scf.if %p { scf.yield %x } { scf.yield %z }; return", "branches at branch"),
        (
            "%i = mgmt.init %p L0; %r = scf.if %p { scf.yield %i } { scf.yield %x }; return %r L0",
            "declared at return",
        ),
        ("scf.if %p { %s = mgmt.modreduce %z L0; scf.yield }; return", "exhausted at rescale in a branch"),
        ("scf.if %p { %s = arith.addi %x %z; scf.yield }; return", "skip"),
        ("scf.if %p { scf.yield }; %s = mgmt.modreduce %z; return", "exhausted at rescale"),
        ("%r = secret.generic %x L1 { %a | secret.yield %a }; return %r L1", "pass"),
        ("%r = secret.generic %x L0 { %a | secret.yield %a }; return", "declared at generic"),
        ("%r = linalg.map %x { %a | linalg.yield %a }; return", "skip"),
        ("%r = linalg.map %p { %a | %s = arith.addi %x %a L1; linalg.yield %s }; return", "skip"),
        ("%r = linalg.map %p { %a | linalg.yield %a }; return", "pass"),
    ];
    assert_all(&LEVELS, PLACED, "", "%x L1, %z L0, %p", &rows);
}

#[test]
fn a_callee_is_walked_with_the_states_of_its_callers() {
    let outcome = |check: &dyn Check, argument, callee, caller| {
        let functions = function("private", argument, callee) + &function("f", "%x L1, %z L0", caller);
        Case::new(PLACED, &module("", &functions)).outcome(check)
    };
    let (lowers, squares) = ("%r = mgmt.modreduce %a; return %r", "%r = arith.muli %a %a; return %r");
    assert_eq!(outcome(&LEVELS, "%a", lowers, "%r = func.call %x callee=@private L0; return"), "pass");
    let twice = "%r = func.call %x callee=@private; %s = func.call %x callee=@private L1; return";
    assert_eq!(outcome(&LEVELS, "%a", lowers, twice), "declared at call");
    let at_zero = "%r = func.call %z callee=@private; return";
    assert_eq!(outcome(&LEVELS, "%a", lowers, at_zero), "exhausted at rescale in a callee");
    assert_eq!(outcome(&LEVELS, "%a L1", lowers, at_zero), "declared at argument in a callee");
    assert_eq!(outcome(&LEVELS, "%a L0", lowers, "return"), "exhausted at rescale");
    assert_eq!(outcome(&LEVELS, "%a", "%r = func.call %a callee=@private; return %r", at_zero), "skip");
    assert_eq!(outcome(&DIMENSION, "%a L0", squares, at_zero), "pass");
    assert_eq!(outcome(&DIMENSION, "%a L0", squares, "return"), "pass");
    assert_eq!(
        outcome(&DIMENSION, "%a", squares, "%r = func.call %z callee=@private; return %r"),
        "not-linear at return"
    );
}

#[test]
fn products_raise_the_dimension_until_a_relinearize() {
    let rows = [
        ("%r = arith.muli %x %x L1 D3; %s = mgmt.relinearize %r L1; return %s", "pass"),
        ("%r = arith.muli %x %x L1; return", "declared at product"),
        ("%i = mgmt.init %p L1; %r = arith.muli %m %i L1 D3; return", "pass"),
        ("%r = arith.muli %m %x; return", "too-large at product"),
        ("%r = arith.addi %x %m L1 D3; %s = arith.subi %r %m L1 D3; return", "pass"),
        ("%r = mgmt.level_reduce_min %m L0; return", "declared at level-reduce-min"),
        ("%r = tensor_ext.rotate %m %p; return", "not-linear at rotate"),
        ("%r = mgmt.bootstrap %m; return", "not-linear at bootstrap"),
        ("%r = lwe.rlwe_decrypt %m; return", "not-linear at decrypt"),
        ("return %m", "not-linear at return"),
    ];
    assert_all(&DIMENSION, "--optimize-relinearization", "", "%x L1, %m L1 D3, %p", &rows);
    let rows = [
        ("%r = arith.addi %x %m; return", "operands at sum"),
        ("%r = arith.addi %m %m L1 D3; return", "pass"),
    ];
    for flags in ["--optimize-relinearization=allow-mixed-degree-operands=false", "--mlir-to-bgv"] {
        assert_all(&DIMENSION, flags, "", "%x L1, %m L1 D3", &rows);
    }
}

#[test]
fn the_dimension_is_followed_in_the_dialects_of_back_ends() {
    let outcome = |ty: &str, body: &str| {
        let (arguments, body) =
            (format!("%e, %b:memref<1x{ty}>"), format!("%x:T = memref.load %b; {body}; return %r"));
        Case::new("--mlir-to-bgv", &program("", &arguments, &body.replace('T', ty))).outcome(&DIMENSION)
    };
    let (lattigo, openfhe) = ("!lattigo.rlwe.ciphertext", "!openfhe.ciphertext");
    assert_eq!(outcome(lattigo, "%r:T = lattigo.bgv.mul %e %x %x %x"), "not-linear at return");
    let reused = "%m:T = lattigo.bgv.mul_new %e %x %x; %r:T = lattigo.bgv.rotate_columns %e %x %m";
    assert_eq!(outcome(lattigo, reused), "pass");
    assert_eq!(outcome(openfhe, "%r:T = openfhe.mul_no_relin %e %x %x"), "not-linear at return");
    assert_eq!(
        outcome(openfhe, "%m:T = openfhe.mul_no_relin %e %x %x; %r:T = openfhe.relin_inplace %e %m"),
        "pass"
    );
    assert_eq!(outcome(openfhe, "%r:T = openfhe.mul %e %x %x"), "pass");
}

#[test]
fn ckks_scales_are_bits_below_the_product_of_the_primes() {
    let rows = [
        ("%m = arith.mulf %x %x L2 D3 S90; %r = mgmt.modreduce %m L1 D3 S46; return", "pass"),
        ("%m = arith.mulf %x %x L2 D3 S90; %r = mgmt.modreduce %m L1 D3 S45; return", "declared at rescale"),
        ("%i = mgmt.init %p L0 S9; %r = arith.mulf %z %i L0 S54; return", "pass"),
        ("%i = mgmt.init %p L0 S10; %r = arith.mulf %z %i L0 S55; return", "overflow at product"),
        ("%i = mgmt.init %p L2 S0; %r = arith.addf %x %i L2 S45; return", "operands at sum"),
        ("%i = mgmt.init %p L2 S9; %r = tensor.insert %x %i L2 S45; return", "pass"),
        ("%a = mgmt.adjust_scale %x L2 S46; %r = tensor.insert %x %a; return", "operands at other"),
        ("%r = mgmt.adjust_scale %x L2 S45; return", "pass"),
        ("%r = mgmt.adjust_scale %x L2 S44; return", "lowered at adjust-scale"),
        ("%a = mgmt.modreduce %x L1 S1; return", "pass"),
        ("%a = mgmt.level_reduce %x L1 S45; %r = mgmt.modreduce %a L0 S0; return", "vanished at rescale"),
        ("%r = mgmt.bootstrap %z L2 S90; return %r L2 S90", "pass"),
        ("%r = mgmt.bootstrap %z L1 S100; return", "overflow at bootstrap"),
        ("%a = mgmt.modreduce %z L0; %r = arith.mulf %z %z; return", "skip"),
        ("%r = arith.mulf %z %z; %a = mgmt.modreduce %z L0; return", "overflow at product"),
    ];
    assert_all(&SCALE, SCALED, CKKS, "%x L2 S45, %z L0 S45, %p", &rows);
    assert_all(&SCALE, SCALED, CKKS, "%x L0 S90", &[("return", "overflow at argument")]);
    assert_all(&SCALE, SCALED, &CKKS.replace("= 45", "= 55"), "%x L0 S90", &[("return", "pass")]);
    assert_all(
        &SCALE,
        SCALED,
        CKKS,
        "%x L0 S0, %y L0",
        &[("%r = arith.mulf %x %y L0 D3 S0; return", "pass")],
    );
}

#[test]
fn bgv_scales_are_residues() {
    let rows = [
        ("%m = arith.muli %x %x L1 D3 S8; %r = mgmt.modreduce %m L0 D3 S12; return", "pass"),
        ("%m = arith.muli %x %x L1 D3 S10; return", "declared at product"),
        ("%r = mgmt.modreduce %x L0 S5; return", "declared at rescale"),
        ("%a = mgmt.adjust_scale %x L1 S2; return", "pass"),
        ("%a = mgmt.adjust_scale %x L1 S2; %r = arith.addi %a %x; return", "operands at sum"),
    ];
    assert_all(&SCALE, BGV_SCALED, BGV, "%x L1 S5", &rows);
}

/// A CKKS ciphertext on primes of 55 and 45 bits.
fn ciphertext(level: i64, size: i64, scale: i64) -> String {
    format!(
        "!lwe.lwe_ciphertext<plaintext_space=<ring=<coefficientType=f64>,encoding=#lwe.inverse_canonical_encoding<\
         scaling_factor={scale}>>,ciphertext_space=<ring=<coefficientType=i64>,size={size}>,modulus_chain=<elements=<\
         36028797017456641,35184371138561>,current={level}>>"
    )
}

#[test]
fn after_the_lowering_types_say_the_state() {
    let squaring = |level, result| {
        let (input, product) = (ciphertext(level, 2, 45), ciphertext(level, 3, 90));
        program(
            "",
            &format!("%x:{input}"),
            &format!("%m:{product} = ckks.mul %x %x; %r:{result} = ckks.relinearize %m; return %r"),
        )
    };
    let outcomes = |flags, source: &str, output: &str| {
        [LEVELS, DIMENSION, SCALE].map(|check| Case::new(flags, output).source(source).outcome(&check))
    };
    let (right, overflowing) = (squaring(1, ciphertext(1, 2, 90)), squaring(0, ciphertext(0, 2, 90)));
    assert_eq!(outcomes("--mlir-to-ckks", "", &right), ["pass"; 3]);
    assert_eq!(outcomes("--mlir-to-ckks", "", &overflowing), ["pass", "pass", "overflow at product"]);
    let wrong = squaring(1, ciphertext(0, 3, 90));
    assert_eq!(
        outcomes("--sccp", &right, &wrong),
        ["declared at relinearize", "declared at relinearize", "pass"]
    );
    assert_eq!(outcomes("--sccp", &wrong, &wrong), ["pass"; 3], "the source is at fault");
    assert_eq!(outcomes("--sccp", "", &wrong), ["pass"; 3], "nothing was promised");
}

#[test]
fn nothing_is_promised_of_passes_used_otherwise_than_meant() {
    let overflowing = program(CKKS, "%x L0 S90", "return");
    let outcome = |flags: &str, source: &str| Case::new(flags, &overflowing).source(source).outcome(&SCALE);
    let both = "--secret-insert-mgmt-ckks=before-mul-include-first-mul --populate-scale-ckks=before-mul-include-first-mul";
    assert_eq!(outcome(both, ""), "overflow at argument");
    for flags in [
        PLACED,
        &format!("{SCALED}=before-mul-include-first-mul"),
        &format!("{SCALED} --sccp"),
        &format!("{SCALED} {PLACED}"),
    ] {
        assert_eq!(outcome(flags, ""), "pass", "{flags}");
    }
    let (scaled, unscaled) = (program(CKKS, "%x L0 S45", "return"), program(CKKS, "%x L0", "return"));
    assert_eq!(
        [outcome("--cse", &scaled), outcome("--populate-scale-ckks", &unscaled)],
        ["overflow at argument"; 2]
    );
    let crowded = program(CKKS, "%x L0", "%r = arith.mulf %x %x; return");
    assert_eq!([outcome("--cse", &unscaled), outcome("--populate-scale-ckks", &crowded)], ["pass"; 2]);
    assert_eq!(outcome("--optimize-relinearization", &scaled), "pass");
}

#[test]
fn a_message_names_the_op_the_rule_and_both_values() {
    let message =
        |check: &dyn Check, body| Case::new(SCALED, &program(CKKS, "%x L1 S45", body)).message(check);
    assert_eq!(
        message(&LEVELS, "%r = affine.for %x { %i %a | %s = mgmt.modreduce %a L1; affine.yield %s }; return"),
        "mgmt.modreduce in a loop of @f has a ciphertext of level 0, but the IR declares level 1"
    );
    assert_eq!(
        message(&SCALE, "%r = arith.mulf %x %x L1 D3 S45; return"),
        "arith.mulf in @f has a ciphertext of scale 2^90, but the IR declares scale 2^45"
    );
}

#[test]
fn an_overflow_is_blamed_on_the_pass_that_left_no_room() {
    let blamed = |level: i64, body: &str, scale: i64| {
        let stage =
            |scale: &str| program(CKKS, &format!("%x L{level} {scale}, %p"), &format!("{body}; return"));
        let scaled = stage(&format!("S{scale}"));
        let stages = [
            ("wrap", String::new()),
            ("place", stage("")),
            ("choose", stage("")),
            ("scale", scaled.clone()),
            ("cse", scaled.clone()),
        ];
        Case::new(SCALED, &scaled).blame(&SCALE, &stages).unwrap()
    };
    let square = "%m = arith.mulf %x %x";
    assert_eq!([blamed(0, square, 45), blamed(1, square, 50)], ["place", "scale"]);
    assert_eq!(blamed(0, "%m = arith.mulf %x %p", 90), "place");
    assert_eq!(blamed(1, &format!("{square}; %s = arith.addf %m %m; %c = arith.mulf %s %x"), 45), "place");
    assert_eq!(blamed(1, &format!("{square}; %r = mgmt.modreduce %m"), 50), "scale");
    assert_eq!(blamed(1, &format!("{square}; %r = mgmt.bootstrap %m L0"), 50), "scale");
    assert_eq!(blamed(0, square, -2), "scale", "no overflow");
}

#[test]
fn no_pass_is_blamed_for_secrets_that_are_not_yet_managed() {
    let body = "%r:S = tensor_ext.rotate %x; %m:S = arith.muli %r %r; return %m";
    let stage = |mark: &str| program("", &format!("%x:S {mark}"), body).replace('S', "!secret.secret<i16>");
    let stages = [("wrap", stage("")), ("place", stage("L1"))];
    assert_eq!(Case::new(PLACED, &stage("L1")).blame(&DIMENSION, &stages).unwrap(), "place");
}

#[test]
fn the_ops_of_every_dialect_fall_into_the_same_actions() {
    use super::action::Action;
    for (action, names) in [
        (Action::Sum, "ckks.add_plain lwe.rsub openfhe.add_inplace lattigo.bgv.sub_new"),
        (Action::Rotate, "bgv.rotate_cols openfhe.rot lattigo.ckks.rotate_new"),
        (Action::Other, "ckks.negate lwe.reinterpret_application_data"),
        (Action::Opaque, "openfhe.mul ckks.novel"),
    ] {
        for name in names.split(' ') {
            assert_eq!(Action::of(&heir_fuzz_ir::Op::new(name, [])), action, "{name}");
        }
    }
}

#[test]
fn functions_are_walked_in_nested_modules_and_named_by_their_ports() {
    let nested = module("", &program("", "%x L1", "return %x L0"));
    assert_eq!(
        Case::new(PLACED, &nested).message(&LEVELS),
        "func.return in @f returns a ciphertext of level 1, but the function declares level 0"
    );
    let message = Case::new(PLACED, &program("", "%x L-1", "return")).message(&LEVELS);
    assert!(message.starts_with("the list of arguments in @f "), "{message}");
}
