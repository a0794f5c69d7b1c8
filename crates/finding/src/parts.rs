//! What a program asks of an emitter, which prints each op in its own way.

use crate::Trigger;
use heir_fuzz_case::Pipeline;
use heir_fuzz_ir::{Module, Op, Type, Value};
use std::collections::{BTreeSet, HashSet};

/// Faults of noise and of counts need some length.
const MANY_OPS: usize = 6;
/// Faults of the ring's size need a tensor that fills it.
const MANY_ELEMENTS: usize = 1024;

const SEVERAL_RESULTS: &str = "several results";

fn is_sum(part: &str) -> bool {
    part.starts_with("arith.add")
}

fn is_plain_arithmetic(part: &str) -> bool {
    ["addi", "addf", "subi", "subf", "muli", "mulf"].iter().any(|op| part.starts_with(&format!("arith.{op}")))
}

/// An op is printed in other ways for these types, so a bug there says nothing of its other uses.
fn on_special_types(module: &Module, op: &Op) -> impl Iterator<Item = String> {
    let ty =
        op.operands.last().filter(|_| ["arith", "math"].contains(&op.dialect())).map(|it| module.ty(*it));
    let kinds = [
        ("tensors", ty.is_some_and(Type::is_tensor)),
        ("single bits", ty.is_some_and(|ty| ty.element().is_int() && ty.element().width() == Some(1))),
    ];
    kinds.into_iter().filter(|kind| kind.1).map(|kind| format!("{} on {}", op.name, kind.0))
}

/// The values that a secret argument may go into.
fn secrets(module: &Module) -> HashSet<Value> {
    let mut secrets = HashSet::new();
    for op in module.ops() {
        if op.is_function() {
            secrets.extend(op.marked_arguments());
        } else if op.any(&|inner| inner.operands.iter().any(|value| secrets.contains(value))) {
            secrets.extend(op.results.iter().chain(op.blocks().flat_map(|block| &block.args)));
        }
    }
    secrets
}

fn parts(module: &Module) -> BTreeSet<String> {
    let counts =
        |op: &&Op| !op.is_terminator() && !op.is_function() && !op.is_constant() && op.dialect() != "builtin";
    let ops = Vec::from_iter(module.ops().into_iter().filter(counts));
    let bodies = || module.functions().into_iter().filter_map(|function| function.block(0));
    let features = [
        (SEVERAL_RESULTS, bodies().any(|body| body.yielded().len() > 1)),
        (
            "a returned argument",
            bodies().any(|body| body.yielded().iter().any(|value| body.args.contains(value))),
        ),
        ("several carried values", ops.iter().any(|op| !op.regions.is_empty() && op.results.len() > 1)),
        (
            "a tensor constant",
            module
                .root
                .any(&|op| op.is_constant() && op.results.iter().any(|value| module.ty(*value).is_tensor())),
        ),
        ("many ops", ops.len() > MANY_OPS),
        (
            "many elements",
            module.used_types().iter().any(|ty| ty.cleartext().element_count() > MANY_ELEMENTS),
        ),
    ];
    let features = features.into_iter().filter(|feature| feature.1).map(|feature| feature.0);
    // On secrets an op becomes calls of a library, and shares no code with the same op in the clear.
    let secrets = secrets(module);
    let names = |op: &&Op| match op.results.iter().any(|value| secrets.contains(value)) {
        true => vec![format!("{} on secrets", op.name)],
        false => on_special_types(module, op).chain([op.name.to_string()]).collect(),
    };
    ops.iter().flat_map(names).chain(features.map(String::from)).collect()
}

impl Trigger {
    /// Everything that is in a case, with each op and pass under its own name.
    pub fn exactly(key: &str, pipeline: &Pipeline, module: &Module) -> Self {
        let passes = pipeline.passes.iter().map(|pass| pass.name.clone()).collect();
        Self { symptom: key.into(), passes, parts: parts(module) }
    }

    /// The same for a reduced case. The reducer puts sums where any op would do, so they count only on their own.
    pub fn needed_by(key: &str, pipeline: &Pipeline, module: &Module) -> Self {
        let mut trigger = Self::exactly(key, pipeline, module);
        if !trigger.parts.iter().all(|part| is_sum(part)) {
            trigger.parts.retain(|part| !is_sum(part));
        }
        // Results must differ to be told apart, and which arithmetic sees to that is chance.
        if trigger.parts.contains(SEVERAL_RESULTS) {
            trigger.parts.retain(|part| !is_plain_arithmetic(part));
        }
        trigger
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A function on `%a` in which op `n` gives `%n`.
    fn program(ops: &[&str], results: &[&str]) -> Module {
        let line = |(n, op)| format!("%{n} = \"arith.{op}\"(%a, %a) : (i8, i8) -> i8\n");
        let (body, types) =
            (String::from_iter(ops.iter().enumerate().map(line)), vec!["i8"; results.len()].join(", "));
        let text = format!(
            r#""func.func"() <{{sym_name = "f", function_type = (i8) -> ({types})}}> ({{ ^bb0(%a: i8): {body}
            "func.return"({}) : ({types}) -> () }}) : () -> ()"#,
            results.join(", ")
        );
        heir_fuzz_ir::parse(&text).unwrap()
    }

    fn needed(ops: &[&str], results: &[&str]) -> Vec<String> {
        Trigger::needed_by("", &Pipeline::default(), &program(ops, results)).parts.into_iter().collect()
    }

    #[test]
    fn each_op_and_shape_of_results_is_a_part_of_its_own() {
        assert_eq!(needed(&["divui"], &["%0"]), ["arith.divui"]);
        assert_eq!(needed(&["addi"], &["%0"]), ["arith.addi"]);
        assert_eq!(needed(&["addi", "shrsi"], &["%0", "%1"]), ["arith.shrsi", "several results"]);
        assert_eq!(needed(&[], &["%a"]), ["a returned argument"]);
        assert_eq!(needed(&["addi"; 6], &["%0"]), ["arith.addi"]);
        assert_eq!(needed(&["addi"; 7], &["%0"]), ["many ops"]);
        let long = heir_fuzz_ir::parse(&program(&[], &["%a"]).to_string().replace("i8", "tensor<2048xi8>"));
        assert!(parts(&long.unwrap()).contains("many elements"));
    }

    #[test]
    fn a_reduced_case_explains_only_those_with_its_parts_and_passes() {
        let [bgv, bfv] = ["--mlir-to-bgv", "--mlir-to-bfv"].map(|flags| Pipeline::parse(flags).unwrap());
        let reduced = Trigger::needed_by("k", &bgv, &program(&["addi", "addi"], &["%0", "%1"]));
        let two = program(&["muli", "subi"], &["%0", "%1"]);
        assert!(reduced.explains(&Trigger::exactly("k", &bgv, &two)));
        assert!(!reduced.explains(&Trigger::exactly("k", &bfv, &two)));
        assert!(!reduced.explains(&Trigger::exactly("other", &bgv, &two)));
        assert!(!reduced.explains(&Trigger::exactly("k", &bgv, &program(&["addi"], &["%0"]))));
    }

    #[test]
    fn several_results_need_no_particular_arithmetic() {
        assert_eq!(needed(&["muli", "subi"], &["%0", "%1"]), ["several results"]);
        assert_eq!(needed(&["muli", "subi"], &["%1"]), ["arith.muli", "arith.subi"]);
    }

    #[test]
    fn a_bug_on_bits_or_tensors_explains_no_other_use_of_its_op() {
        let sum_of =
            |ty| heir_fuzz_ir::parse(&program(&["addi"], &["%0"]).to_string().replace("i8", ty)).unwrap();
        let explains = |reduced, other| {
            let none = Pipeline::default();
            Trigger::needed_by("k", &none, &sum_of(reduced)).explains(&Trigger::exactly(
                "k",
                &none,
                &sum_of(other),
            ))
        };
        assert!(explains("i16", "i1") && explains("i16", "tensor<2xi8>") && explains("i1", "tensor<2xi1>"));
        assert!(!explains("i1", "i16") && !explains("tensor<2xi8>", "i8") && !explains("tensor<2xi1>", "i1"));
    }

    #[test]
    fn an_op_on_secrets_is_another_part_than_in_the_clear() {
        let module = heir_fuzz_ir::parse(
            r#""func.func"() <{sym_name = "f", function_type = (i8, i8) -> i8, arg_attrs = [{}, {secret.secret}]}> ({
            ^bb0(%a: i8, %b: i8):
              %0 = "arith.ori"(%a, %a) : (i8, i8) -> i8
              %1 = "arith.muli"(%0, %b) : (i8, i8) -> i8
              %2 = "arith.subi"(%1, %0) : (i8, i8) -> i8
              "func.return"(%2) : (i8) -> ()
            }) : () -> ()"#,
        );
        assert_eq!(
            Vec::from_iter(parts(&module.unwrap())),
            ["arith.muli on secrets", "arith.ori", "arith.subi on secrets"]
        );
    }
}
