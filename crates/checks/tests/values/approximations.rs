use crate::{constant, gets, right, wrong};
use heir_fuzz_finding::Verdict;

const CKKS: &str = "--torch-linalg-to-ckks";
/// Within 0.05 of the ReLU on [-1, 1].
const RELU: [f64; 5] = [0.04, 0.5, 0.95, 0.0, -0.52];

fn unary(body: &str) -> String {
    format!("func f(%x: f32) -> f32; {}; {body}; return %r", constant("%z", "0.0", "f32"))
}

/// `scale * p(x / scale)`, for the polynomial with these coefficients.
fn polynomial(coefficients: &[f64], scale: f64) -> String {
    let mut body = vec!["%s0 = arith.addf(%z, %z) : f32".to_string()];
    for (step, (degree, coefficient)) in coefficients.iter().enumerate().rev().enumerate() {
        body.push(constant(
            &format!("%k{step}"),
            &format!("{:.9}", coefficient * scale.powi(1 - degree as i32)),
            "f32",
        ));
        body.push(format!(
            "%p{step} = arith.mulf(%s{step}, %x) : f32; %s{} = arith.addf(%p{step}, %k{step}) : f32",
            step + 1
        ));
    }
    unary(&format!("{}; %r = arith.addf(%s{}, %z) : f32", body.join("; "), coefficients.len()))
}

const SELECT: &str = "%c = arith.cmpf(%x, %z) <{predicate = 9}> : i1; %r = arith.select(%c, %x, %z) : f32";

#[test]
fn a_relu_is_held_to_its_error_bound() {
    let swapped = "%c = arith.cmpf(%x, %z) <{predicate = 4}> : i1; %r = arith.select(%c, %z, %x) : f32";
    for relu in ["%r = arith.maximumf(%x, %z) : f32", "%r = arith.maximumf(%z, %x) : f32", SELECT, swapped] {
        right(CKKS, &unary(relu), &polynomial(&RELU, 1.0));
        wrong(CKKS, &unary(relu), &polynomial(&[0.0, 1.0], 1.0));
        wrong("--cse", &unary(relu), &polynomial(&RELU, 1.0));
    }
}

#[test]
fn a_select_may_choose_by_a_polynomial_for_the_sign() {
    let clamp = |op: &str| unary(&format!("{}; {op}", constant("%u", "1.0", "f32")));
    let select = clamp("%c = arith.cmpf(%x, %u) <{predicate = 4}> : i1; %r = arith.select(%c, %x, %u) : f32");
    // The mask is 1.5 where it should be 1.
    let by_sign = polynomial(&[-0.5, 1.5], 1.0);
    right("--mlir-to-ckks", &select, &by_sign);
    wrong("--mlir-to-ckks", &select, &polynomial(&[-1.0, 2.0], 1.0));
    wrong("--mlir-to-ckks", &clamp("%r = arith.minimumf(%x, %u) : f32"), &by_sign);
}

#[test]
fn any_other_comparison_is_outside_the_domain() {
    let step = unary(&SELECT.replace("select(%c, %x, %z)", "uitofp(%c)"));
    gets(Verdict::Undefined, CKKS, &step, &step);
    let guard = "%c = arith.cmpf(%x, %z) <{predicate = 6}> : i1; cf.assert(%c) <{msg = \"zero\"}>";
    right(CKKS, &unary(&format!("{guard}; %r = arith.negf(%x) : f32")), &polynomial(&[0.0, -1.0], 1.0));
    let used = unary(&format!("{guard}; %r = arith.uitofp(%c) : f32"));
    gets(Verdict::Undefined, CKKS, &used, &used);
}

#[test]
fn the_range_may_be_declared_on_the_op_the_layer_or_the_call() {
    let range = "{domain_lower = -4.0, domain_upper = 4.0}";
    let on_op = unary(&format!("%r = arith.maximumf(%x, %z) {range} : f32"));
    let on_call = format!(
        "{}; {}",
        unary(&format!("%r = func.call(%x) <{{callee = @relu_1}}> {range} : f32")),
        unary(SELECT).replace("func f", "func private relu_1")
    );
    let on_layer = unary(&format!(
        "%t = tensor.from_elements(%x) : tensor<f32>; %u = linalg.map(%t, %t) ({{; ^bb0(%a: f32, %o: f32):; \
         %m = arith.maximumf(%a, %z) : f32; linalg.yield(%m); }}) {range} : tensor<f32>; %r = tensor.extract(%u) : f32"
    ));
    for source in [&on_op, &on_call, &on_layer] {
        right(CKKS, source, &polynomial(&RELU, 4.0));
        wrong(CKKS, source, &polynomial(&RELU, 1.0));
    }
    // This pass alone reads the op only.
    right("--polynomial-approximation", &on_call, &polynomial(&RELU, 1.0));
    wrong("--polynomial-approximation", &on_op, &polynomial(&RELU, 1.0));
}

#[test]
fn roots_have_a_positive_range_by_default() {
    for op in ["rsqrt", "sqrt", "log"] {
        let source = unary(&format!("%r = math.{op}(%x) : f32"));
        right(CKKS, &source, &source);
        wrong(CKKS, &source, &polynomial(&[5.0], 1.0));
    }
}

#[test]
fn a_function_of_a_constant_is_exact_wherever_it_is() {
    let times = |factor: &str| unary(&format!("{factor}; %r = arith.mulf(%x, %k) : f32"));
    let source = times(&format!("{}; %k = math.rsqrt(%v) : f32", constant("%v", "16.0", "f32")));
    right(CKKS, &source, &times(&constant("%k", "0.25", "f32")));
    wrong(CKKS, &source, &times(&constant("%k", "0.26", "f32")));
}

#[test]
fn a_lone_pass_may_approximate_a_function_of_constants_within_its_range() {
    let gives = |value| unary(&constant("%r", value, "f32"));
    let relu_of =
        |value| unary(&format!("{}; %r = arith.maximumf(%v, %z) : f32", constant("%v", value, "f32")));
    right("--polynomial-approximation", &relu_of("0.0"), &gives("0.04"));
    wrong("--polynomial-approximation", &relu_of("-5.0"), &gives("0.04"));
    wrong(CKKS, &relu_of("0.0"), &gives("0.04"));
}

#[test]
fn ckks_promises_nothing_for_an_integer_that_no_float_holds() {
    let gives = |value| format!("func f() -> i64; {}; return %r", constant("%r", value, "i64"));
    wrong(CKKS, &gives("16777216"), &gives("16777215"));
    gets(Verdict::Undefined, CKKS, &gives("16777217"), &gives("16777216"));
}

#[test]
fn arguments_shrink_until_a_hidden_layer_is_in_its_range() {
    let deep = |op: &str| {
        unary(&format!(
            "{}; %h = arith.mulf(%x, %k) : f32; %r = math.{op}(%h) : f32",
            constant("%k", "100.0", "f32")
        ))
    };
    // Both are zero at zero, which is the one argument in range that is drawn at first.
    wrong(CKKS, &deep("tanh"), &deep("absf"));
}

#[test]
fn a_softmax_has_no_bound() {
    let softmax = "func f(%x: f32, %y: f32) -> f32; %m = arith.maximumf(%x, %y) : f32; %e = math.exp(%m) : f32; \
                   %r = arith.divf(%x, %e) : f32; return %r";
    gets(Verdict::Unchecked, CKKS, softmax, softmax);
}

#[test]
fn an_error_within_its_bound_is_still_right_when_it_is_squared() {
    let squared = |error: &str| {
        let relu = format!("{}; %m = arith.maximumf(%x, %z) : f32", constant("%e", error, "f32"));
        unary(&format!("{relu}; %n = arith.addf(%m, %e) : f32; %r = arith.mulf(%n, %n) : f32"))
    };
    right(CKKS, &squared("0.0"), &squared("0.36"));
    wrong(CKKS, &squared("0.0"), &squared("0.8"));
}

#[test]
fn a_relu_is_a_little_off_even_where_it_is_zero_throughout() {
    let relu = unary("%r = arith.maximumf(%x, %z) {domain_lower = -3.0, domain_upper = -1.0} : f32");
    let gives = |value| unary(&constant("%r", value, "f32"));
    right("--polynomial-approximation", &relu, &gives("0.01"));
    wrong("--polynomial-approximation", &relu, &gives("0.2"));
}
