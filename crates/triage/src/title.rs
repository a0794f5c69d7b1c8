//! The one line that names a finding.

use heir_fuzz_finding::{
    Class, Defect, StepName, Symptom, UNKNOWN_PASS, main_ops, unusual_features, window_features,
};
use heir_fuzz_ir::{Module, Type};

const MAX_MESSAGE: usize = 90;
const MAX_SIGNATURE: usize = 60;

/// Such as `polynomial.mul with RNS`.
pub(crate) fn topic(module: &Module) -> String {
    let ops = main_ops(module);
    let ops = match &ops[..] {
        [] => bare_function(module),
        [only] => only.to_string(),
        [first @ .., last] if first.len() < 3 => format!("{} and {last}", first.join(", ")),
        _ => format!("{} and more", ops[..3].join(", ")),
    };
    window_features(module)
        .first()
        .or(unusual_features(module).first())
        .map_or(ops.clone(), |feature| format!("{ops} with {feature}"))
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

    #[test]
    fn a_function_without_ops_is_known_by_its_signature() {
        let text = r#""builtin.module"() ({
            "func.func"() <{function_type = (i8, f32) -> i8, sym_name = "f"}> ({
            ^bb0(%x: i8, %y: f32):
              "func.return"(%x) : (i8) -> ()
            }) : () -> ()
        }) : () -> ()"#;
        assert_eq!(topic(&heir_fuzz_ir::parse(text).unwrap()), "a bare function (i8, f32) -> (i8)");
    }
}
