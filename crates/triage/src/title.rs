//! The one line that names a finding.

use heir_fuzz_case::Pipeline;
use heir_fuzz_finding::{
    Class, Defect, StepName, Symptom, Trigger, UNKNOWN_PASS, main_ops, pass_family, unusual_features,
    window_features,
};
use heir_fuzz_ir::{Module, Type};

const MAX_MESSAGE: usize = 90;
const MAX_SIGNATURE: usize = 60;

/// Such as `polynomial.mul with RNS`: what the reduced case needs in order to show a bug of this pass.
pub(crate) fn topic(module: &Module, pipeline: &Pipeline, pass: &str) -> String {
    let names = main_ops(module);
    let ops = match &names[..] {
        [] => options(module, pipeline, pass).unwrap_or_else(|| bare_function(module)),
        [only] => only.to_string(),
        [first @ .., last] if first.len() < 3 => format!("{} and {last}", first.join(", ")),
        _ => format!("{} and more", names[..3].join(", ")),
    };
    let feature = window_features(module).first().or(unusual_features(module).first()).copied();
    let operands = || match names[..] {
        [only] if pipeline.emitter().is_some() => special_operands(module, only),
        _ => None,
    };
    match feature {
        Some(feature) => format!("{ops} with {feature}"),
        None => operands().map_or(ops.clone(), |operands| format!("{ops} on {operands}")),
    }
}

/// An emitter prints an op in other ways for these.
fn special_operands(module: &Module, name: &str) -> Option<String> {
    let (parts, start) = (Trigger::exactly("", &Pipeline::default(), module).parts, format!("{name} on "));
    let kinds = Vec::from_iter(parts.iter().rev().filter_map(|part| part.strip_prefix(&start)));
    (!kinds.is_empty()).then(|| kinds.join(" of "))
}

/// With no value left in the program, it is the options that matter.
fn options(module: &Module, pipeline: &Pipeline, pass: &str) -> Option<String> {
    let has_values = module.root.any(&|op| op.blocks().any(|block| !block.args.is_empty()));
    let options = &pipeline.find(pass).filter(|_| !has_values)?.options;
    (!options.is_empty()).then(|| format!("an empty function with {}", options.join(" ")))
}

/// Without ops, it is the signature that matters.
fn bare_function(module: &Module) -> String {
    let list = |types: &[Type]| Vec::from_iter(types.iter().map(|ty| ty.cleartext().to_string())).join(", ");
    let signature = module.functions().into_iter().find_map(|function| function.signature());
    let spelled = signature.map(|(inputs, results)| format!("({}) -> ({})", list(inputs), list(results)));
    match spelled.filter(|spelled| spelled.len() <= MAX_SIGNATURE) {
        Some(spelled) => format!("a bare function {spelled}"),
        None => "a function without ops".into(),
    }
}

/// The reproducer may run another pass of the family than the one that a bug is filed under.
pub(crate) fn as_run<'a>(pass: &'a str, pipeline: &'a Pipeline) -> &'a str {
    let sibling = || pipeline.passes.iter().find(|other| pass_family(&other.name) == pass_family(pass));
    pipeline.find(pass).or_else(sibling).map_or(pass, |found| &found.name)
}

pub(crate) fn title(pass: &str, defect: &Defect, topic: &str) -> String {
    let symptom = &defect.symptom;
    let who = if pass == UNKNOWN_PASS { "heir-opt".into() } else { format!("--{pass}") };
    let mut said = symptom.summary();
    // These messages open with what the title says anyway.
    let is_refusal = defect.step == StepName::HeirTranslate && matches!(symptom, Symptom::Leftover(_));
    if is_refusal || defect.step == StepName::Build {
        said = said.split_once(": ").map_or(said.as_str(), |parts| parts.1).into();
    }
    if let Some((end, _)) = said.char_indices().nth(MAX_MESSAGE) {
        said = format!("{}...", said[..end].rsplit_once(' ').map_or(&said[..end], |parts| parts.0));
    }
    match symptom {
        _ if defect.check == "reuse" => {
            format!("the code from {who} for {topic} gives another result on a second call")
        }
        _ if defect.step == StepName::Build => {
            format!("the code from {who} for {topic} does not compile: {said}")
        }
        Symptom::Crash(_) if defect.step == StepName::Run => {
            format!("the code from {who} for {topic} fails: {said}")
        }
        Symptom::Hang(_) if defect.step == StepName::Run => {
            format!("the code from {who} for {topic} never ends")
        }
        Symptom::Verifier(_) if !defect.is_bare_symptom() => {
            format!("{who} fails the {} check on {topic}: {said}", defect.check)
        }
        Symptom::Crash(_) => format!("{who} crashes on {topic} ({said})"),
        Symptom::Hang(_) => format!("{who} does not finish on {topic}"),
        Symptom::Verifier(_) => format!("{who} leaves invalid IR for {topic}: {said}"),
        Symptom::Leftover(_) if is_refusal => {
            format!("{who} refuses what the pipeline makes of {topic}: {said}")
        }
        Symptom::Leftover(_) => format!("{who} does not fully convert {topic}: {said}"),
        Symptom::Reparse { form, .. } => format!("{topic} prints in a {form} form that does not parse"),
        Symptom::Wrong(mismatch) => match (mismatch.class, &mismatch.op) {
            (Class::Diverges, _) => format!("{who} turns {topic} into code that never ends"),
            (_, Some(op)) => format!("{who} miscompiles {topic}: its {op} is undefined"),
            _ => format!("{who} miscompiles {topic}"),
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_names_the_check_or_the_step_and_not_the_verifier() {
        let said = || Symptom::Verifier("it is wrong".into());
        let title = |defect| title("p", &defect, "arith.muli");
        assert_eq!(title(said().into()), "--p leaves invalid IR for arith.muli: it is wrong");
        assert_eq!(
            title(Defect::new("scale", StepName::HeirOpt, "", said())),
            "--p fails the scale check on arith.muli: it is wrong"
        );
        assert_eq!(
            title(Defect::new(
                "emit",
                StepName::Build,
                "",
                Symptom::Verifier("it does not compile: a: b".into())
            )),
            "the code from --p for arith.muli does not compile: a: b"
        );
        assert_eq!(
            title(Defect::new(
                "leftover",
                StepName::HeirTranslate,
                "",
                Symptom::Leftover("it refuses: no".into())
            )),
            "--p refuses what the pipeline makes of arith.muli: no"
        );
    }

    fn topic_of(flags: &str, ty: &str, body: &str) -> String {
        let argument = if ty.is_empty() { String::new() } else { format!("^bb0(%x: {ty}):") };
        let text = format!(
            r#""func.func"() <{{function_type = ({ty}) -> (), sym_name = "f"}}> ({{ {argument} {body}
              "func.return"() : () -> ()
            }}) : () -> ()"#
        );
        topic(&heir_fuzz_ir::parse(&text).unwrap(), &Pipeline::parse(flags).unwrap(), "pass")
    }

    #[test]
    fn an_empty_function_is_known_by_the_options_of_the_pass_at_fault() {
        assert_eq!(topic_of("--q=a=1 --pass=slots=9", "", ""), "an empty function with slots=9");
        assert_eq!(topic_of("--q=a=1 --pass", "", ""), "a bare function () -> ()");
        assert_eq!(topic_of("--pass=slots=9", "i8", ""), "a bare function (i8) -> ()");
    }

    #[test]
    fn an_emitted_op_is_known_by_its_operands_too() {
        let sum =
            |flags, ty| topic_of(flags, ty, &format!(r#"%y = "arith.addi"(%x, %x) : ({ty}, {ty}) -> {ty}"#));
        assert_eq!(sum("--emit-verilog", "i8"), "arith.addi");
        assert_eq!(sum("--emit-verilog", "i1"), "arith.addi on single bits");
        assert_eq!(sum("--emit-verilog", "tensor<2xi1>"), "arith.addi on tensors of single bits");
        assert_eq!(sum("--pass", "i1"), "arith.addi");
    }

    #[test]
    fn a_function_without_ops_is_known_by_its_signature() {
        let text = r#""builtin.module"() ({
            "func.func"() <{function_type = (i8, f32) -> i8, sym_name = "f"}> ({
            ^bb0(%x: i8, %y: f32):
              "func.return"(%x) : (i8) -> ()
            }) : () -> ()
        }) : () -> ()"#;
        assert_eq!(
            topic(&heir_fuzz_ir::parse(text).unwrap(), &Pipeline::default(), "p"),
            "a bare function (i8, f32) -> (i8)"
        );
    }

    #[test]
    fn a_title_names_the_pass_that_the_reproducer_runs() {
        let named = |flags| as_run("canonicalize", &Pipeline::parse(flags).unwrap()).to_owned();
        assert_eq!(named("--cse --sccp"), "sccp");
        assert_eq!(named("--sccp --canonicalize"), "canonicalize");
        assert_eq!(named("--mlir-to-bgv"), "canonicalize");
    }
}
