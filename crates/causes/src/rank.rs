//! How much a finding matters to a user of HEIR, and why.

use crate::outline::{Outline, WIDE_INTEGERS};
use crate::standard::{is_in_standard_pipeline, pipeline_of};
use heir_fuzz_finding::{Defect, Detail, Finding, Record, StepName, Verdict};

/// From worst to mildest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, strum::Display, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Impact {
    /// An ordinary program can hit it through a standard pipeline.
    High,
    /// It takes odd types, odd ops, or a pass that is run by hand.
    Medium,
    /// A feature or a diagnostic is missing.
    Low,
}

/// The lesser of two ranks is the worse bug.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    pub impact: Impact,
    harm: Harm,
    is_unproved_in_pipeline: bool,
    is_unconfirmed: bool,
    ops: usize,
    /// A sentence.
    pub reason: String,
}

/// From worst to mildest. What goes unnoticed comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Harm {
    WrongResult,
    BrokenRule,
    BrokenOutput,
    Crash,
    Hang,
    InvalidIr,
    Unconverted,
    Unrepeatable,
    Unreadable,
}

impl Harm {
    fn of(finding: &Finding, detail: &Detail) -> Self {
        match finding.verdict {
            Verdict::WrongResult => Self::WrongResult,
            _ if matches!(detail.check.as_str(), "determinism" | "reuse") => Self::Unrepeatable,
            _ if detail.step > StepName::HeirTranslate => Self::BrokenOutput,
            Verdict::Crash => Self::Crash,
            Verdict::Hang => Self::Hang,
            Verdict::Verifier if detail.check == Defect::check_of(finding.verdict) => Self::InvalidIr,
            Verdict::Verifier if detail.step == StepName::HeirOpt => Self::BrokenRule,
            Verdict::Verifier => Self::BrokenOutput,
            Verdict::Leftover => Self::Unconverted,
            _ => Self::Unreadable,
        }
    }

    fn in_words(self) -> &'static str {
        match self {
            Self::WrongResult => "A silent wrong result",
            Self::BrokenRule => "A silent breach of a rule of encryption",
            Self::BrokenOutput => "Emitted code that does not build or run",
            Self::Crash => "A crash",
            Self::Hang => "A hang",
            Self::InvalidIr => "Invalid IR",
            Self::Unconverted => "An incomplete conversion",
            Self::Unrepeatable => "A result that differs from run to run",
            Self::Unreadable => "Output that does not parse back",
        }
    }
}

pub fn rank(record: &Record, detail: &Detail) -> Rank {
    let finding = &record.finding;
    let harm = Harm::of(finding, detail);
    // The case as first seen counts too, but it is unreduced, and may be odd in ways that do not matter.
    let cases =
        [detail.pipeline_case.as_ref(), Some(&record.repro), finding.source.as_ref(), Some(&record.original)];
    let mut through_pipelines =
        cases.into_iter().flatten().filter_map(|case| Some((pipeline_of(case)?, case)));
    let pipeline =
        through_pipelines.find(|(_, case)| oddity(&Outline::of(case), "").is_none()).map(|found| found.0);
    let (impact, why) = impact(record, harm, pipeline.as_deref());
    Rank {
        impact,
        harm,
        is_unproved_in_pipeline: pipeline.is_none(),
        is_unconfirmed: finding.confirmed_by.is_none(),
        ops: finding.ops,
        reason: format!("{}{why}.", harm.in_words()),
    }
}

/// `pipeline` is a standard one that is known to show the bug on an ordinary program.
fn impact(record: &Record, harm: Harm, pipeline: Option<&str>) -> (Impact, String) {
    let (finding, pass) = (&record.finding, record.finding.pass.as_str());
    match (harm, pipeline) {
        _ if finding.ignores_preconditions => (
            Impact::Low,
            ", but the passes ran without what they need, so only a diagnostic may be missing".into(),
        ),
        (Harm::Unrepeatable, _) => (Impact::Medium, ", though a single run gives the right values".into()),
        (Harm::Unreadable, _) => {
            (Impact::Medium, ", which matters only where IR is saved between passes".into())
        }
        _ if lacks_printer(record) => (
            Impact::Low,
            ": a missing feature, as the emitter says that it cannot print an op of the source".into(),
        ),
        (_, Some(pipeline)) => {
            (Impact::High, format!(" for an ordinary program, shown through --{pipeline}"))
        }
        _ if is_missing_feature(finding) => (
            Impact::Low,
            format!(": a missing feature, as --{pass} exits 1 on an op that it has no pattern for"),
        ),
        _ if !is_in_standard_pipeline(pass) => {
            (Impact::Medium, format!(" in --{pass}, which no standard pipeline runs"))
        }
        _ => match oddity(&Outline::of(finding.source.as_ref().unwrap_or(&record.repro)), pass) {
            Some(oddity) => {
                (Impact::Medium, format!(" that needs {oddity}, which an ordinary program lacks"))
            }
            None => (Impact::High, format!(" for ordinary ops in --{pass}, which standard pipelines run")),
        },
    }
}

/// A conversion exits 1 on an op that it never promised to lower. In a standard pipeline, it has promised.
pub(crate) fn is_missing_feature(finding: &Finding) -> bool {
    finding.verdict == Verdict::Leftover
        && finding.symptom.contains("unresolved materialization")
        && !is_in_standard_pipeline(&finding.pass)
}

/// The emitter refuses an op that the user wrote. One that the pipeline made is the pipeline's bug.
pub(crate) fn lacks_printer(record: &Record) -> bool {
    let finding = &record.finding;
    let op = finding.symptom.split_once("unable find printer for at ").map(|parts| parts.1);
    op.is_some_and(|op| Outline::of(finding.source.as_ref().unwrap_or(&record.repro)).has(op))
}

/// What a front end would not hand to `pass`.
fn oddity(outline: &Outline, pass: &str) -> Option<&'static str> {
    let has_any =
        |prefixes: &[&str]| outline.ops.iter().any(|op| prefixes.iter().any(|start| op.starts_with(start)));
    // Pipelines begin with the passes that turn while loops and branches into static code.
    let comes_first =
        pass.is_empty() || pass.starts_with("convert-secret-") || pass.starts_with("convert-if-");
    let unusual_features = [
        (outline.has_ring_types || has_any(&["polynomial."]), "hand-written ring arithmetic"),
        (outline.traits.contains(WIDE_INTEGERS), WIDE_INTEGERS),
        (has_any(&["secret.cast", "secret.reveal"]), "casts of secrets"),
        (outline.has_poison_flags, "a flag such as nsw"),
        (outline.has("affine.if"), "affine.if"),
        (outline.has("scf.while") && !comes_first, "a while loop this late"),
    ];
    unusual_features.iter().find(|entry| entry.0).map(|entry| entry.1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::examples::Example;

    fn ranked(example: &Example) -> Rank {
        rank(&example.record, &example.detail)
    }

    #[track_caller]
    fn assert_rank(example: Example, impact: Impact, words: &str) {
        let rank = ranked(&example);
        assert!(rank.impact == impact && rank.reason.contains(words), "{rank:?}");
    }

    fn wrong(pass: &str, program: &str) -> Example {
        Example::new("wrong-result: differs", pass, program)
    }

    #[test]
    fn ordinary_ops_in_a_pass_of_a_standard_pipeline_rank_high() {
        for pass in ["canonicalize", "secret-to-ckks", "mlir-to-bgv", "emit-lattigo"] {
            assert_rank(
                wrong(pass, "arith.addi i64"),
                Impact::High,
                "A silent wrong result for ordinary ops",
            );
        }
        for pass in ["unroll-and-forward", "mlir-to-plaintext-backend"] {
            assert_rank(wrong(pass, "arith.addi"), Impact::Medium, "no standard pipeline");
        }
    }

    #[test]
    fn odd_programs_rank_lower() {
        for program in ["!mod_arith.int", "polynomial.eval", "i65", "secret.cast", "affine.if", "scf.while"] {
            assert_rank(wrong("cse", program), Impact::Medium, "an ordinary program lacks");
        }
        for program in ["arith.addi %a, %b overflow<nsw> : i16", "arith.divsi %a, %b exact : i16"] {
            assert_rank(wrong("cse", program), Impact::Medium, "a flag such as nsw");
        }
        for pass in ["convert-secret-while-to-static-for", "convert-if-to-select"] {
            assert_rank(wrong(pass, "scf.while"), Impact::High, "");
        }
    }

    #[test]
    fn a_case_through_a_pipeline_outweighs_the_look_of_the_reproducer() {
        let through = |program: &str| {
            let mut example = wrong("lwe-to-openfhe", "!lwe.ciphertext");
            example.detail.pipeline_case =
                Some(format!("// RUN: heir-opt --cse --mlir-to-bgv %s\n{program}"));
            example
        };
        assert_rank(through("scf.while"), Impact::High, "shown through --mlir-to-bgv");
        assert_rank(through("i128"), Impact::Medium, "ring arithmetic");
    }

    #[test]
    fn missing_features_and_diagnostics_rank_last() {
        let unresolved = "leftover: an unresolved materialization is left";
        assert_rank(Example::new(unresolved, "mod-arith-to-arith", ""), Impact::Low, "a missing feature");
        assert_rank(Example::new(unresolved, "secret-to-bgv", ""), Impact::High, "An incomplete conversion");
        assert_rank(Example::new("leftover: a type is left", "mod-arith-to-arith", ""), Impact::Medium, "");
        let unprinted = "leftover: leftover at heir-translate: unable find printer for at arith.shli";
        assert_rank(Example::new(unprinted, "emit-lattigo", "arith.shli"), Impact::Low, "cannot print");
        assert_rank(Example::new(unprinted, "emit-lattigo", "arith.muli"), Impact::High, "");
        let mut careless = wrong("cse", "");
        careless.record.finding.ignores_preconditions = true;
        assert_rank(careless, Impact::Low, "diagnostic");
    }

    #[test]
    fn what_goes_unnoticed_comes_first() {
        let plain = |symptom| Example::new(symptom, "cse", "");
        let order = [
            (plain("wrong-result: differs").checked("values", StepName::Run), "A silent wrong"),
            (plain("verifier: x").checked("secrecy", StepName::HeirOpt), "A silent breach"),
            (plain("crash: x").checked("run", StepName::Run), "Emitted code"),
            (plain("crash: x").checked("crash", StepName::HeirTranslate), "A crash"),
            (plain("hang: x"), "A hang"),
            (plain("verifier: x"), "Invalid IR"),
            (plain("leftover: x"), "An incomplete"),
            (plain("verifier: x").checked("determinism", StepName::HeirOpt), "A result that differs"),
            (plain("reparse: x"), "Output that does not parse"),
        ];
        assert!(order.iter().map(|entry| ranked(&entry.0)).is_sorted_by(|worse, milder| worse < milder));
        assert!(order.iter().all(|(example, words)| ranked(example).reason.starts_with(words)));
        assert!(order[7..].iter().all(|entry| ranked(&entry.0).impact == Impact::Medium));
        assert_rank(
            plain("verifier: x").checked("emit", StepName::HeirTranslate),
            Impact::High,
            "Emitted code",
        );
    }

    #[test]
    fn proof_and_then_size_break_ties() {
        let [mut shown, mut confirmed, small, mut large] = [0; 4].map(|_| wrong("cse", ""));
        shown.record.original = "// RUN: heir-opt --mlir-to-ckks %s".into();
        confirmed.record.finding.confirmed_by = Some("OpenFHE".into());
        for example in [&mut shown, &mut confirmed, &mut large] {
            example.record.finding.ops = 9;
        }
        assert!(
            [shown, confirmed, small, large].iter().map(ranked).is_sorted_by(|worse, milder| worse < milder)
        );
    }
}
