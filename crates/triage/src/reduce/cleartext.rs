//! The part of a program that computes in the clear. An emitter takes it as it is, with no pipeline before.

use super::edit::with_op;
use super::structure::returning;
use heir_fuzz_ir::{Module, Op};

/// The only function of the module, cut down to the last value that no secret goes into.
pub(crate) fn cleartext_part(module: &Module) -> Option<Module> {
    let ops = module.ops();
    let [function] = module.functions()[..] else { return None };
    let (body, place) = (function.block(0)?, |op: &Op| ops.iter().position(|other| std::ptr::eq(*other, op)));
    let secrets = Vec::from_iter(function.marked_arguments());
    let ending_with = |op: &Op| {
        let mut part = returning(module, place(op)?, place(function)?)?;
        part.remove_dead_ops();
        with_op(&mut part, place(function)?, |function| function.properties.remove("arg_attrs"))?;
        part.refresh_signatures();
        (!part.root.any(&|op| op.operands.iter().any(|value| secrets.contains(value)))).then_some(part)
    };
    let computing =
        body.ops.iter().filter(|op| !secrets.is_empty() && !op.results.is_empty() && !op.is_constant());
    computing.rev().find_map(ending_with)
}

#[cfg(test)]
mod tests {
    use super::cleartext_part;

    fn part(marks: &str) -> Option<Vec<String>> {
        let module = heir_fuzz_ir::parse(&format!(
            r#""func.func"() <{{sym_name = "f", function_type = (i8, i8) -> i8, arg_attrs = [{marks}]}}> ({{
            ^bb0(%a: i8, %b: i8):
              %0 = "arith.muli"(%a, %a) : (i8, i8) -> i8
              %1 = "arith.ori"(%b, %b) : (i8, i8) -> i8
              %2 = "arith.xori"(%1, %b) : (i8, i8) -> i8
              %3 = "arith.addi"(%0, %2) : (i8, i8) -> i8
              "func.return"(%3) : (i8) -> ()
            }}) : () -> ()"#
        ));
        let part = cleartext_part(&module.unwrap())?;
        assert!(!part.to_string().contains("secret"));
        Some(
            part.ops()
                .into_iter()
                .filter(|op| op.dialect() == "arith")
                .map(|op| op.mnemonic().into())
                .collect(),
        )
    }

    #[test]
    fn only_what_no_secret_goes_into_is_left() {
        assert_eq!(part("{secret.secret}, {}").unwrap(), ["ori", "xori"]);
        assert_eq!(part("{}, {secret.secret}").unwrap(), ["muli"]);
        assert_eq!(part("{secret.secret}, {secret.secret}"), None);
        assert_eq!(part("{}, {}"), None);
    }
}
