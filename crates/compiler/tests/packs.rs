//! Packs give what lone runs give, whatever else is in them.

use heir_fuzz_case::{Case, Pass, Pipeline};
use heir_fuzz_compiler::{Compiler, Outcome, Packable, first_error};
use std::time::Duration;

fn program(result: &str, number: usize) -> String {
    format!(
        r#""builtin.module"() ({{
  "func.func"() <{{function_type = () -> ({result}), sym_name = "f"}}> ({{
    %0 = "arith.constant"() <{{value = {number} : i32}}> : () -> (i32)
    %1 = "arith.addi"(%0, %0) : (i32, i32) -> (i32)
    "func.return"(%1) : (i32) -> ()
  }}) : () -> ()
}}) : () -> ()
"#
    )
}

#[test]
fn an_invalid_program_costs_only_its_own_place() {
    let compiler = Compiler::pinned().unwrap();
    let pipeline = Pipeline::default().with_passes([Pass::new("canonicalize", "")]);
    let bodies = (0..200).map(|number| program(if number == 70 { "i8" } else { "i32" }, number));
    let programs: Vec<_> = bodies.map(|body| Packable { aliases: String::new(), body }).collect();
    let outputs = compiler.compile_packed(&pipeline, &programs, Duration::from_secs(10)).unwrap();
    for (number, output) in outputs.iter().enumerate() {
        let folded = format!("value = {} : i32", 2 * number);
        assert_eq!(
            output.as_ref().map(|text| text.contains(&folded)),
            (number != 70).then_some(true),
            "{number}"
        );
    }
    let Outcome::Compiled(alone) =
        compiler.compile(&Case { pipeline, program: program("i32", 199) }).unwrap()
    else {
        panic!("it compiles alone");
    };
    assert_eq!(outputs[199].as_deref().map(str::trim), Some(alone.trim()));
}

#[test]
fn lanes_keep_the_order_and_end_where_one_stops() {
    let mut compiler = Compiler::pinned().unwrap();
    compiler.lanes = 3.try_into().unwrap();
    let items = Vec::from_iter(0..10);
    let until = |stop: i32| {
        compiler
            .in_lanes(&items, |lane| Ok(lane.iter().copied().take_while(|item| *item != stop).collect()))
            .unwrap()
    };
    assert_eq!((until(99), until(4)), (items.clone(), vec![0, 1, 2, 3]));
}

/// The lowering keeps a table of the helper functions that it has written.
const STATEFUL: &str = "--polynomial-to-mod-arith";
const WITHOUT_ALIASES: [&str; 2] = ["--mlir-print-op-generic", "--mlir-print-local-scope"];
const PRODUCT: &str = "%0 = polynomial.mul %a, %a : !p";
const REJECTED: &str = "%t = tensor.from_elements %a : tensor<1x!p>
    %s = polynomial.mul %t, %t : tensor<1x!p>
    %i = arith.constant 0 : index
    %0 = tensor.extract %s[%i] : tensor<1x!p>";

fn polynomial_program(compiler: &Compiler, coefficient: &str, ops: &str) -> String {
    let text = format!(
        "!p = !polynomial.polynomial<ring = <coefficientType = {coefficient}, polynomialModulus = <1 + x**4>>>
        func.func @f(%a: !p) -> !p {{\n{ops}\nreturn %0 : !p\n}}"
    );
    let case = Case { pipeline: Pipeline::default(), program: text };
    let Outcome::Compiled(generic) = compiler.compile_with(&case, &WITHOUT_ALIASES).unwrap() else {
        panic!("{ops} is valid")
    };
    generic
}

fn gist(outcome: &Outcome) -> String {
    match outcome {
        Outcome::Compiled(text) => text.split_whitespace().collect(),
        Outcome::Failed(log) => format!("failed: {}", first_error(log)),
        Outcome::Crashed(crash) => format!("crashed: {:?}", crash.top_frames()),
        other => panic!("{other:?}"),
    }
}

#[test]
fn leaves_of_a_tree_end_as_they_do_alone_under_a_pass_that_keeps_state() {
    let (compiler, pipeline) = (Compiler::pinned().unwrap(), Pipeline::parse(STATEFUL).unwrap());
    let kinds =
        [("!mod_arith.int<17 : i32>", PRODUCT), ("!mod_arith.int<17 : i32>", REJECTED), ("i32", PRODUCT)]
            .map(|(coefficient, ops)| polynomial_program(&compiler, coefficient, ops));
    let alone = kinds.clone().map(|program| {
        gist(&compiler.compile_with(&Case { pipeline: pipeline.clone(), program }, &WITHOUT_ALIASES).unwrap())
    });
    assert!(
        alone[0].contains("func.call") && alone[1].starts_with("failed") && alone[2].starts_with("crashed")
    );
    let order = [0, 0, 1, 0, 2, 0, 1, 2, 2, 0, 0];
    let programs =
        order.map(|kind| (&pipeline, Packable { aliases: String::new(), body: kinds[kind].clone() }));
    let outcomes = compiler.compile_tree(&programs, Duration::from_secs(10)).unwrap();
    let gists = Vec::from_iter(outcomes.iter().map(|outcome| gist(outcome.as_ref().unwrap())));
    assert_eq!(gists, order.map(|kind| alone[kind].clone()));
}

#[test]
fn each_leaf_has_its_own_passes_and_an_invalid_one_is_named() {
    let compiler = Compiler::pinned().unwrap();
    let pipelines = ["--canonicalize", "--cse"].map(|passes| Pipeline::parse(passes).unwrap());
    let leaf = |number: usize| {
        let body = program(if number == 37 { "i8" } else { "i32" }, number);
        (&pipelines[number % 2], Packable { aliases: String::new(), body })
    };
    let outcomes =
        compiler.compile_tree(&Vec::from_iter((0..50).map(leaf)), Duration::from_secs(10)).unwrap();
    for (number, outcome) in outcomes.into_iter().enumerate() {
        match outcome.unwrap() {
            Outcome::Compiled(text) if number != 37 => {
                let value = if number % 2 == 0 { 2 * number } else { number };
                assert!(text.contains(&format!("value = {value} : i32")), "{text}");
            }
            other => assert!(matches!(other, Outcome::Invalid(_)) && number == 37, "{other:?}"),
        }
    }
}
