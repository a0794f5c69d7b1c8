//! Verdicts, judgements and details, as the other crates read them.

use heir_fuzz_finding::{
    Attachment, Defect, Detail, FORMAT, Finding, Frame, Judgement, Status, StepName, Symptom, Verdict,
    unified_diff,
};

fn invalid(words: &str) -> Symptom {
    Symptom::Verifier(words.into())
}

#[test]
fn six_verdicts_are_findings_and_each_is_found_by_its_name() {
    let findings = Verdict::ALL.into_iter().filter(|verdict| verdict.is_finding()).map(Verdict::name);
    assert_eq!(
        Vec::from_iter(findings),
        ["wrong-result", "crash", "hang", "verifier", "leftover", "reparse"]
    );
    assert_eq!([Verdict::named("hang"), Verdict::named("Hang")], [Some(Verdict::Hang), None]);
    assert_eq!(Status::Back.name(), "back");
}

#[test]
fn a_judgement_speaks_of_its_worst_symptom_and_holds_all() {
    let found = Judgement::Found(vec![invalid("first"), Symptom::Leftover("second".into())]);
    assert_eq!((found.verdict(), &*found.detail()), (Verdict::Verifier, "first"));
    assert_eq!(found.showing("leftover: second").unwrap().summary(), "second");
    assert!(found.showing("leftover: first").is_none());
    assert_eq!([Judgement::Ok.detail(), Judgement::Rejected("why".into()).detail()], ["", "why"]);
}

#[test]
fn a_defect_is_a_bare_symptom_only_without_a_check_of_its_own_and_in_heir_opt() {
    let finding: Finding = serde_json::from_str(
        r#"{"format": 1, "id": "", "verdict": "verifier", "pass": "", "title": "", "hits": 1, "compiler": "",
            "compiler_sha256": "", "checked_sha256": "", "symptom": "", "ops": 0, "evidence": ""}"#,
    )
    .unwrap();
    let (bare, mut later) = (Defect::from(invalid("")), Defect::from(invalid("")));
    later.step = StepName::Build;
    let rule = Defect::new("levels", StepName::HeirOpt, "negative", invalid(""));
    assert_eq!(Detail::implied_by(&finding), Detail::of(&bare));
    for (defect, is_bare) in [(bare, true), (later, false), (rule, false)] {
        assert_eq!([defect.is_bare_symptom(), Detail::of(&defect).is_bare_symptom(&finding)], [is_bare; 2]);
    }
}

#[test]
fn a_detail_keeps_all_that_shows_its_defect() {
    let mut defect = Defect::new("emit", StepName::Build, "", invalid(""));
    (defect.notes, defect.commands) = (vec!["a note".into()], vec!["make".into()]);
    defect.attachments.push(Attachment::new("driver.cpp", "int main() {}"));
    let detail = Detail::of(&defect);
    assert_eq!((detail.format, &*detail.check, detail.step), (FORMAT, "emit", StepName::Build));
    assert_eq!(
        (detail.notes, detail.attachments, detail.commands),
        (defect.notes, defect.attachments, defect.commands)
    );
}

#[test]
fn only_frames_of_heir_are_in_heir() {
    assert_eq!(
        ["mlir::heir::f()", "mlir::f()"].map(|name| Frame::from_log(name).is_in_heir()),
        [true, false]
    );
}

#[test]
fn a_long_diff_says_how_much_it_leaves_out() {
    assert_eq!(unified_diff("a\n", "b\n", ["old", "new"]), "--- old\n+++ new\n@@ -1 +1 @@\n-a\n+b\n");
    let long = unified_diff("", &"b\n".repeat(120), ["old", "new"]);
    assert!(long.ends_with("+b\n... and 3 more lines\n"), "{long}");
}
