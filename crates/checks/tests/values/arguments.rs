use crate::{binary, constant, contract, module, oracle, wrong};
use heir_fuzz_checks::{Arguments, Effort, ValueOracle};
use heir_fuzz_finding::Verdict;
use heir_fuzz_interp::json;
use heir_fuzz_ir::parse_type;
use serde_json::{Value as Json, json};

/// The first argument of the first vectors, for a program with this constant.
fn drawn(ty: &str, landmark: &str) -> Vec<Json> {
    let mut arguments = Arguments::new(&module(&format!("func f() ->; {landmark}; return")), false);
    let types = [parse_type(ty).unwrap()];
    (0..96).map(|number| json::write(&arguments.vector(number, &types).unwrap()[0], &types[0])).collect()
}

fn scalars(ty: &str, landmark: &str) -> Vec<f64> {
    let vectors = drawn(&format!("tensor<8x{ty}>"), landmark);
    vectors.iter().flat_map(|vector| vector.as_array().unwrap()).map(|item| item.as_f64().unwrap()).collect()
}

#[track_caller]
fn has_all(values: &[f64], wanted: &[f64]) {
    wanted.iter().for_each(|value| assert!(values.contains(value), "{value} is never drawn"));
}

#[test]
fn the_first_vectors_count_and_hold_zeros() {
    let vectors = drawn("tensor<?xi8>", "");
    assert_eq!([&vectors[0], &vectors[3]], [&json!([1, 2, 3, 4]), &json!([0, 0, 0, 0])]);
    assert_eq!(vectors, drawn("tensor<?xi8>", ""));
    assert_eq!(drawn("tensor<3xf32>", "")[0], json!([0.5, 1.0, 1.5]));
    assert_eq!(drawn("tensor<3xindex>", "")[0], json!([1, 0, 1]));
}

#[test]
fn integers_reach_their_limits_and_the_constants_of_the_program() {
    let values = scalars("i32", &constant("%k", "5000", "i32"));
    has_all(&values, &[i32::MIN.into(), i32::MAX.into(), -1.0, 4999.0, 5000.0, 5001.0, -5000.0]);
    for bits in [8, 16, 24] {
        assert!(
            values.iter().any(|value| (value.abs().log2() - f64::from(bits)).abs() < 3.0),
            "none of {bits} bits"
        );
    }
    has_all(&scalars("i32", &constant("%k", "dense<[700, 900]>", "tensor<2xi32>")), &[700.0, 900.0]);
}

#[test]
fn residues_are_canonical_and_reach_both_sides_of_the_middle() {
    let values = scalars("!mod_arith.int<10007 : i32>", "");
    assert!(values.iter().all(|value| (0.0..10007.0).contains(value)));
    has_all(&values, &[0.0, 5002.0, 5003.0, 5004.0, 10006.0]);
}

#[test]
fn indices_stay_near_the_sizes() {
    let values = scalars("index", "%t = tensor.empty() : tensor<100xi8>");
    assert!(values.iter().all(|value| (-20.0..=101.0).contains(value)));
    has_all(&values, &[-1.0, 0.0, 99.0, 100.0]);
}

#[test]
fn floats_are_small_but_for_constants_and_some_are_tiny() {
    let values = scalars("f32", &constant("%k", "77.5", "f32"));
    assert!(values.iter().all(|value| value.abs() <= 8.0 || *value == 77.5));
    assert!(values.iter().any(|value| *value != 0.0 && value.abs() < 1e-6));
    assert!(values.iter().any(|value| value.abs() > 0.1 && (value * 1024.0).fract() != 0.0));
    has_all(&values, &[77.5, -2.0, 0.25]);
}

/// Wrong only where `%x` is `%y * 1000 + 7`, at which nothing points.
fn needle() -> [String; 2] {
    let source = binary("i32", "%r = arith.ori(%x, %x) : T");
    let constants = format!("{}; {}", constant("%k", "1000", "T"), constant("%c", "7007", "T"));
    let test = "%p = arith.muli(%y, %k) : T; %d = arith.subi(%x, %p) : T; %h = arith.muli(%d, %y) : T; \
                %is = arith.cmpi(%h, %c) <{predicate = 0}> : i1";
    [source, binary("i32", &format!("{constants}; {test}; %r = arith.select(%is, %y, %x) : T"))]
}

#[test]
fn given_arguments_come_first_and_beside_the_effort() {
    let ([source, output], contract) = (needle().map(|text| module(&text)), contract("--cse"));
    let oracle = oracle(&source, &contract);
    assert_eq!(oracle.judge(&output, None).verdict(), Verdict::Ok);
    let judgement = oracle.judge_with(&output, None, &[json!([1]), json!([8001, 7])]);
    assert_eq!(judgement.detail(), "@f on [8001, 7]: right [8001], wrong [7]");

    let difference = module(&binary("i32", "%r = arith.subi(%x, %y) : T"));
    let once = ValueOracle { effort: Effort { vectors: 1, ..Effort::QUICK }, ..oracle };
    assert_eq!(
        once.judge_with(&difference, None, &[json!([5, 0])]).detail(),
        "@f on [1, 2]: right [1], wrong [-1]"
    );
}

#[test]
fn given_arguments_that_cannot_count_are_named() {
    let (source, contract) = (module(&binary("i8", "%r = arith.divui(%x, %y) : T")), contract("--cse"));
    let check = |vector| oracle(&source, &contract).check_arguments(&[vector]);
    assert_eq!(check(json!([1, 2])), Ok(Vec::new()));
    assert_eq!(
        check(json!([1, 0])),
        Ok(vec!["@f is not judged on [1,0]: arith.divui: division by zero".into()])
    );
    assert_eq!(check(json!([1])), Err("[1] does not fit @f: it takes 2 arguments, not 1".into()));
    assert!(
        check(json!([1, 300])).unwrap_err().contains("argument 1: expected an integer of at most 8 bits")
    );
    assert!(check(json!([1, "arg0"])).unwrap_err().contains("must name an earlier memref"));
    assert!(check(json!(1)).unwrap_err().contains("a JSON array"));
}

#[test]
fn the_effort_bounds_the_search() {
    // The two agree on 1 and 2, and differ where an operand is negative.
    let [source, output] = ["maxsi", "maxui"].map(|op| binary("i8", &format!("%r = arith.{op}(%x, %y) : T")));
    wrong("--cse", &source, &output);
    let (source, output, contract) = (module(&source), module(&output), contract("--cse"));
    let verdict =
        |effort| ValueOracle { effort, ..oracle(&source, &contract) }.judge(&output, None).verdict();
    assert_eq!(verdict(Effort { vectors: 1, ..Effort::QUICK }), Verdict::Ok);
    assert_eq!(verdict(Effort { vectors: 6, draws: 1, ..Effort::QUICK }), Verdict::Ok);
    assert_eq!(verdict(Effort { budget: 1, ..Effort::QUICK }), Verdict::Ok);
    assert_eq!(verdict(Effort { thrift: 1, ..Effort::QUICK }), Verdict::WrongResult);
    assert_eq!(verdict(Effort { fuel: 1, ..Effort::QUICK }), Verdict::Unchecked);
}

#[test]
fn a_stage_is_wrong_on_the_vector_that_a_later_one_is_wrong_on_even_if_no_search_finds_it() {
    // The one wrong argument is a product of two constants, so nothing leads a search there.
    let pick = |first, second| {
        let (first, second) = (constant("%a", first, "i32"), constant("%b", second, "i32"));
        let test = "%s = arith.muli(%a, %b) : T; %c = arith.cmpi(%x, %s) <{predicate = 0 : i64}> : i1";
        module(&binary("i32", &format!("{first}; {second}; {test}; %r = arith.select(%c, %x, %y) : T")))
    };
    let (source, contract) = (module("func f(%x: i32, %y: i32) -> i32; return %y"), contract("--cse"));
    let verdict = |stage, witnesses: &mut Vec<Json>| {
        oracle(&source, &contract).judge_stage(&stage, None, witnesses).verdict()
    };
    assert_eq!(verdict(pick("1234", "5678"), &mut Vec::new()), Verdict::Ok);
    assert_eq!(verdict(pick("1234", "5678"), &mut vec![json!([1234 * 5678, 0])]), Verdict::WrongResult);
    let mut witnesses = Vec::new();
    assert_eq!(verdict(pick("1", "1"), &mut witnesses), Verdict::WrongResult);
    assert_eq!(witnesses[0][0], 1);
}
