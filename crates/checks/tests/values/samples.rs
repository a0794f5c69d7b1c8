use crate::{binary, constant, contract, module, oracle};
use heir_fuzz_checks::Sample;
use heir_fuzz_finding::Verdict;
use heir_fuzz_interp::{Datum, Program, Watcher};
use heir_fuzz_ir::{Block, Number, Op};
use serde_json::{Value as Json, json};

fn samples(passes: &str, source: &str, given: &[Json], count: usize) -> Vec<Sample> {
    oracle(&module(source), &contract(passes)).samples("f", given, count, 0.0).unwrap()
}

fn ints(values: &[i64]) -> Vec<Number> {
    values.iter().map(|value| Number::Int((*value).into())).collect()
}

#[test]
fn samples_are_in_the_domain_and_begin_with_the_given_ones() {
    let product = binary("i32", "%r = arith.muli(%x, %y) : T");
    let all = samples("--mlir-to-bgv", &product, &[json!([300, 300]), json!([-3, 5])], 8);
    assert_eq!(all.len(), 9);
    assert_eq!(
        (&all[0].arguments, &all[1].arguments),
        (&vec![ints(&[-3]), ints(&[5])], &vec![ints(&[1]), ints(&[2])])
    );
    assert_eq!(all[0].results, [[Some(Number::Int((-15).into()))]]);
    assert!(all.iter().all(|sample| sample.results[0][0].as_ref().unwrap().to_f64().abs() <= 32768.0));
}

#[test]
fn a_function_without_samples_says_why() {
    let source =
        module(&binary("i8", &format!("{}; %r = arith.divui(%x, %z) : T", constant("%z", "0", "T"))));
    let verdict =
        |name| oracle(&source, &contract("--cse")).samples(name, &[], 2, 0.0).unwrap_err().verdict();
    assert_eq!([verdict("f"), verdict("g")], [Verdict::Undefined, Verdict::Unchecked]);
}

#[test]
fn integers_count_by_their_low_bits() {
    let source = "func f(%t: tensor<?xi8>, %c: i1) -> tensor<?xi8>, i1; return %t, %c";
    let sample = samples("--cse", source, &[json!([[-1, 2], true])], 0).remove(0);
    assert_eq!((sample.result_types[0].text(), &sample.arguments[1]), ("tensor<2xi8>", &ints(&[1])));
    assert_eq!(sample.compare(&[ints(&[255, 2]), ints(&[1])], 0.0), None);
    assert_eq!(sample.compare(&[vec![Number::Float(-1.4), Number::Float(2.4)], ints(&[1])], 0.0), None);
    assert!(sample.compare(&[vec![Number::Float(-1.0), Number::Float(2.6)], ints(&[1])], 0.0).is_some());
    let found = sample.compare(&[ints(&[-1, 3]), ints(&[1])], 5.0).unwrap();
    assert_eq!(
        [found.arguments, found.expected, found.actual],
        ["[[-1, 2], 1]", "[[-1, 2], 1]", "[[-1, 3], 1]"]
    );
    assert_eq!(sample.compare(&[ints(&[-1]), ints(&[1])], 0.0).unwrap().actual, "[[-1], 1]");
}

#[test]
fn floats_get_the_tolerance_and_the_slack_of_approximation() {
    let relu = binary("f32", &format!("{}; %r = arith.maximumf(%x, %z) : T", constant("%z", "0.0", "T")));
    let is_right = |passes, found, tolerance| {
        samples(passes, &relu, &[json!([0.75, 0])], 0)[0]
            .compare(&[vec![Number::Float(found)]], tolerance)
            .is_none()
    };
    assert!(is_right("--cse", 0.78, 0.04) && !is_right("--cse", 0.78, 0.02));
    assert!(is_right("--mlir-to-ckks", 0.78, 0.0) && !is_right("--mlir-to-ckks", 0.0, 0.0));
    assert!(!is_right("--mlir-to-ckks", f64::NAN, 1.0));
}

#[derive(Default)]
struct Log(Vec<String>);

impl Watcher for Log {
    fn enter(&mut self, owner: &Op, region: usize, _: &Block, arguments: &[Datum]) {
        self.0.push(format!("enter {} {region} with {}", owner.name, arguments.len()));
    }

    fn before(&mut self, op: &Op, operands: &[Datum]) {
        self.0.push(format!("{} of {}", op.name, operands.len()));
    }

    fn after(&mut self, _: &Op, results: &[Datum]) {
        self.0.push(format!("gives {}", results[0].int().unwrap()));
    }
}

#[test]
fn any_stage_is_called_on_the_arguments_of_the_source_and_may_be_watched() {
    let source = module(&binary("i8", "%r = arith.subi(%x, %y) : T"));
    let output = module(&binary("!mod_arith.int<17 : i32>", "%r = mod_arith.sub(%x, %y) : T"));
    let contract = contract("--arith-to-mod-arith=modulus=17");
    let (oracle, mut log) = (oracle(&source, &contract), Log::default());
    let vector = oracle.vectors("f", &[], 1).unwrap().remove(0);
    let result = |stage, watcher| {
        oracle.call(&Program::new(stage), "f", &vector, watcher).unwrap()[0].0.int().unwrap().to_string()
    };
    assert_eq!([result(&source, Some(&mut log)), result(&output, None)], ["-1", "16"]);
    assert_eq!(log.0, ["enter func.func 0 with 2", "arith.subi of 2", "gives -1", "func.return of 1"]);
}
