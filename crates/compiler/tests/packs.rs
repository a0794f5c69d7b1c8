//! Packs give what lone runs give, whatever else is in them.

use heir_fuzz_case::{Case, Pass, Pipeline};
use heir_fuzz_compiler::{Compiler, Outcome, Packable};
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
