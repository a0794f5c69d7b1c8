use crate::{binary, constant, gets, right, wrong};
use heir_fuzz_finding::Verdict;

fn with_flags(op: &str, flags: &str) -> String {
    binary("f32", &format!("%r = arith.{op}(%x, %y) <{{fastmath = #arith.fastmath<{flags}>}}> : T"))
}

fn scaled(ty: &str, factor: &str) -> String {
    binary(
        ty,
        &format!("{}; %s = arith.addf(%x, %y) : T; %r = arith.mulf(%s, %k) : T", constant("%k", factor, "T")),
    )
}

#[test]
fn each_type_has_its_tolerance() {
    for (ty, near, far) in [
        ("f64", "1.0000000001", "1.0000001"),
        ("f32", "1.000001", "1.001"),
        ("f16", "1.01", "1.2"),
        ("bf16", "1.05", "1.9"),
    ] {
        right("--cse", &scaled(ty, "1.0"), &scaled(ty, near));
        wrong("--cse", &scaled(ty, "1.0"), &scaled(ty, far));
    }
}

#[test]
fn a_small_result_is_held_to_its_own_size() {
    wrong("--cse", &scaled("f32", "1.0e-9"), &scaled("f32", "1.01e-9"));
    right("--cse", &scaled("f32", "1.0e-9"), &scaled("f32", "1.000001e-9"));
    // The noise of CKKS does not shrink with the result.
    right("--mlir-to-ckks", &scaled("f32", "1.0e-9"), &scaled("f32", "2.0e-9"));
    wrong("--mlir-to-ckks", &scaled("f32", "1.0"), &scaled("f32", "1.01"));
}

#[test]
fn a_result_that_cancels_is_not() {
    let constants = format!("{}; {}", constant("%k", "0.1", "T"), constant("%c", "1.5", "T"));
    let factored = "%s = arith.addf(%x, %y) : T; %d = arith.subf(%s, %c) : T; %r = arith.mulf(%d, %k) : T";
    let spread = "%a = arith.mulf(%x, %k) : T; %b = arith.mulf(%y, %k) : T; %e = arith.mulf(%c, %k) : T; \
                  %s = arith.subf(%a, %e) : T; %r = arith.addf(%s, %b) : T";
    let [factored, spread] = [factored, spread].map(|body| binary("f32", &format!("{constants}; {body}")));
    right("--cse", &factored, &spread);
    right("--cse", &spread, &factored);
}

#[test]
fn an_integer_that_rounding_may_change_is_free() {
    let floor = |tenth| {
        let constants = format!("{}; {}", constant("%k", tenth, "f64"), constant("%ten", "10.0", "f64"));
        format!(
            "func f(%i: i8) -> i32; {constants}; %x = arith.sitofp(%i) : f64; %a = arith.mulf(%x, %k) : f64; \
             %b = arith.mulf(%a, %ten) : f64; %r = arith.fptosi(%b) : i32; return %r"
        )
    };
    right("--cse", &floor("0.1"), &floor("0.09999999999999998"));
}

#[test]
fn no_fast_math_flag_may_be_added() {
    for flag in ["nnan", "ninf", "nsz", "reassoc", "arcp", "contract", "afn", "fast"] {
        let found = wrong("--cse", &with_flags("addf", "none"), &with_flags("addf", flag));
        assert_eq!(found.op.as_deref(), Some("arith.addf"), "{flag}");
        right("--cse", &with_flags("addf", flag), &with_flags("addf", flag));
        right("--cse", &with_flags("addf", flag), &with_flags("addf", "none"));
        right("--select-rewrite", &with_flags("addf", "none"), &with_flags("addf", flag));
    }
}

#[test]
fn flags_allow_their_folds() {
    let reciprocal = |product: &str| {
        let constants = format!("{}; {}", constant("%z", "0.0", "T"), constant("%one", "1.0", "T"));
        binary(
            "f32",
            &format!(
                "{constants}; %q = arith.divf(%x, %y) : T; %p = {product} : T; %r = arith.divf(%one, %p) : T"
            ),
        )
    };
    let times_zero =
        |flags| reciprocal(&format!("arith.mulf(%q, %z) <{{fastmath = #arith.fastmath<{flags}>}}>"));
    let folded = reciprocal("arith.addf(%z, %z)");
    right("--cse", &times_zero("nnan,nsz"), &folded);
    wrong("--cse", &times_zero("nnan"), &folded);
    wrong("--cse", &times_zero("nsz"), &folded);
}

#[test]
fn maxnum_may_give_either_zero_and_maximum_may_not() {
    let sign_of = |op: &str| {
        let constants =
            [("%n", "-0.0"), ("%p", "0.0")].map(|(name, value)| constant(name, value, "T")).join("; ");
        binary("f32", &format!("{constants}; %m = arith.{op}(%n, %p) : T; %r = math.copysign(%x, %m) : T"))
    };
    right("--cse", &sign_of("maxnumf"), &sign_of("minimumf"));
    wrong("--cse", &sign_of("maximumf"), &sign_of("minimumf"));
}

#[test]
fn only_a_pass_that_may_reassociate_may_overflow_on_the_way() {
    let product = |steps: &str| {
        let constants = [constant("%k", "512.0", "T"), constant("%z", "0.0", "T")].join("; ");
        binary("f16", &format!("{constants}; {steps}; %r = arith.mulf(%a, %b) : T"))
    };
    let source = product("%a = arith.mulf(%k, %z) : T; %b = arith.addf(%k, %z) : T");
    let balanced = product("%a = arith.mulf(%k, %k) : T; %b = arith.addf(%z, %z) : T");
    right("--operation-balancer", &source, &balanced);
    wrong("--cse", &source, &balanced);
    wrong(
        "--operation-balancer",
        &source,
        &product("%a = arith.mulf(%k, %k) : T; %b = arith.addf(%k, %z) : T"),
    );
    wrong(
        "--operation-balancer",
        &source,
        &product("%a = arith.divf(%k, %z) : T; %b = arith.addf(%z, %z) : T"),
    );
}

#[test]
fn only_the_origin_may_have_any_angle() {
    let angle_of =
        |value| binary("f32", &format!("{}; %r = math.atan2(%k, %k) : T", constant("%k", value, "T")));
    let nan = binary("f32", &constant("%r", "0x7FC00000", "T"));
    gets(Verdict::Undefined, "--cse", &angle_of("0.0"), &nan);
    wrong("--cse", &angle_of("1.0"), &nan);
}
