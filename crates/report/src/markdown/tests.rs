use super::*;
use crate::examples::finding;
use heir_fuzz_finding::{Attachment, Class, Frame};

#[track_caller]
fn assert_in_order(report: &str, parts: &[&str]) {
    parts
        .iter()
        .fold(report, |rest, part| rest.split_once(part).unwrap_or_else(|| panic!("{part}: {report}")).1);
}

#[test]
fn a_broken_rule_goes_by_the_name_of_its_check() {
    let (record, mut detail) = finding("a", "verifier");
    assert_in_order(&report(&record), &["`invalid-ir`, at step `heir-opt`", "does not verify"]);
    (detail.check, detail.before, detail.after) =
        ("scale".into(), Some("old IR".into()), Some("new IR".into()));
    let report = report_with(&record, &detail);
    let parts = [
        "**Impact:** high. A silent breach",
        "`scale`",
        "The scale check fails",
        "before",
        "old IR",
        "after",
        "new IR",
    ];
    assert_in_order(&report, &parts);
    assert!(!report.contains("verifier"), "{report}");
}

#[test]
fn emitted_code_comes_with_its_commands_and_driver_and_a_model_with_a_warning() {
    let (mut record, mut detail) = finding("a", "wrong-result");
    let [function, arguments, expected, actual] =
        ["f", "[7]", "[1, [2, 3]]", "[1, [2, 4]]"].map(String::from);
    record.finding.mismatch =
        Some(Mismatch { class: Class::Differs, op: None, function, arguments, expected, actual });
    (detail.step, detail.commands) = (StepName::Run, vec!["go run .".into()]);
    detail.first_wrong_value = Some("Result 1 is 4.".into());
    detail.attachments =
        vec![Attachment::new("main.go", "package main"), Attachment::new("big.go", "x".repeat(20_000))];
    detail.notes = vec!["It ran on OpenFHE.".into()];
    let real = report_with(&record, &detail);
    let files = ["go run .", "`main.go`", "```go\npackage main", "`big.go` is too long"];
    let values = [
        "arguments: [7]",
        "Result 1 is 4.",
        "-result 1: [2, 3]\n+result 1: [2, 4]",
        "emitted code",
        "OpenFHE",
    ];
    assert_in_order(&real, &[&files[..], &values].concat());
    assert!(!real.contains("WARNING"));
    detail.notes = vec!["It ran on a model of Lattigo.".into()];
    assert_in_order(&report_with(&record, &detail), &["WARNING", "## To reproduce"]);
}

#[test]
fn named_frames_replace_the_addresses_of_the_log() {
    let (mut record, mut detail) = finding("a", "crash");
    record.finding.evidence = "LLVM ERROR: no\nLLVM ERROR: no\nStack dump:\n0 heir-opt 0x1".into();
    assert!(report(&record).contains("0 heir-opt 0x1"));
    detail.frames = ["0x1", "heir::Fuse::matchAndRewrite()", "main"].map(Frame::from_log).into();
    let stack =
        "```text\nLLVM ERROR: no\nStack, innermost first:\n  0x1\n  heir::Fuse::matchAndRewrite()\n```";
    assert_in_order(&report_with(&record, &detail), &["# Fuse in --cse fails", stack]);
}

#[test]
fn a_bad_access_is_told_with_the_stacks_that_reach_heir() {
    let ((record, mut detail), mut access) = (finding("a", "crash"), heir_fuzz_finding::BadAccess::default());
    access.summary = "Invalid read".into();
    access.accessed = vec![Frame::from_log("0x1")];
    access.freed = ["free", "heir::f()", "main"].map(Frame::from_log).into();
    detail.bad_access = Some(access);
    let told = "Valgrind's first error: Invalid read\nFreed at:\n  free\n  heir::f()\n```";
    assert_in_order(&report_with(&record, &detail), &[told]);
}

#[test]
fn a_case_through_a_pipeline_stands_once() {
    let (mut record, mut detail) = finding("a", "crash");
    (detail.pipeline_case, record.finding.source) = (Some("piped".into()), Some("source".into()));
    assert_in_order(
        &report_with(&record, &detail),
        &["## Through a standard", "piped", "## From source", "source"],
    );
    record.finding.source = detail.pipeline_case.clone();
    assert_eq!(report_with(&record, &detail).matches("piped").count(), 1);
}

#[test]
fn a_report_of_large_tensors_fits_in_an_issue() {
    let (mut record, detail) = finding("a", "wrong-result");
    let [right, wrong] = [1, 2].map(|value| format!("[{:?}]", vec![value; 30_000]));
    record.repro = format!("// args: {right}\nfunc.func @é()");
    record.finding.mismatch = Some(Mismatch {
        class: Class::Differs,
        op: None,
        function: "f".into(),
        arguments: right.clone(),
        expected: right,
        actual: wrong,
    });
    record.finding.diff = "+ é\n".repeat(30_000);
    let report = report_with(&record, &detail);
    assert!(report.len() < 20_000, "{}", report.len());
    assert_in_order(
        &report,
        &[" ...\nfunc.func @é()", "is in `repro.mlir`", "+result 0: [2, 2", "is in `finding.json`"],
    );
}
