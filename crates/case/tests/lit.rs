use heir_fuzz_case::{Case, LitFile, Pipeline, RunError, Skip};

fn flags(text: &str) -> Vec<String> {
    let jobs = LitFile::new(text).jobs(None).unwrap();
    jobs.into_iter()
        .map(|job| job.case.map_or_else(|skip| format!("{skip:?}"), |case| case.pipeline.to_string()))
        .collect()
}

#[test]
fn run_lines_are_read_as_lit_would_run_them() {
    for (line, expected) in [
        ("heir-opt -cse --canonicalize %s | FileCheck --check-prefix=A %s", "--cse --canonicalize"),
        ("not heir-opt %s --cse 2>&1|FileCheck %s", "--cse"),
        ("heir-opt --a=\"x=1 y=2\" %s | heir-opt --b | heir-translate --emit", "'--a=x=1 y=2' --b"),
        ("heir-opt --a \\\n// RUN:   --b %s", "--a --b"),
        ("cat %s | %heir-opt --mlir-to-bgv --mlir-print-ir-tree-dir=/x -o out.mlir > %t", "--mlir-to-bgv"),
        (
            "heir-opt --pass-pipeline 'builtin.module(a,func.func(b{x=1,2}))' <%s",
            "'--pass-pipeline=builtin.module(a,func.func(b{x=1,2}))'",
        ),
        ("heir-opt --a %s; touch $(owned)", "--a"),
        ("heir-opt --verify-diagnostics %s", "Diagnostics"),
        ("heir-translate --emit %s", "OtherTool"),
    ] {
        assert_eq!(flags(&format!("\u{feff}// Títle\r\n// RUN: {line}\r\n")), [expected], "{line}");
    }
}

#[test]
fn each_run_line_meets_each_part() {
    let file = LitFile::new(
        "// RUN: heir-opt --a --split-input-file %s\n// RUN: heir-opt --verify-diagnostics %s\none\n// -----\ntwo\n",
    );
    let jobs = file.jobs(None).unwrap();
    let places: Vec<_> = jobs.iter().map(|job| (job.run, job.part, job.lines_above)).collect();
    assert_eq!(places, [(Some(1), Some(1), 0), (Some(1), Some(2), 4), (Some(2), None, 0)]);
    assert_eq!(jobs[1].case.as_ref().unwrap().program, "two\n");
    assert_eq!(jobs[2].case, Err(Skip::Diagnostics));
}

#[test]
fn a_crash_reproducer_supplies_its_pipeline() {
    let text = "module {}\n{-#\n external_resources: {\n mlir_reproducer: {\n pipeline: \"builtin.module(cse, a{ x=1 })\",\n verify_each: true\n }\n }\n#-}\n";
    let case = LitFile::new(text).jobs(None).unwrap().remove(0).case.unwrap();
    assert_eq!((case.pipeline.to_string().as_str(), case.program.trim()), ("--cse --a=x=1", "module {}"));
}

#[test]
fn a_written_case_reads_back() {
    let case = Case {
        pipeline: Pipeline::parse(r#""--a=x=it's y=$(z)" --b"#).unwrap(),
        program: "module {}".into(),
    };
    assert_eq!(
        LitFile::new(&case.to_string()).jobs(None).unwrap()[0].case.as_ref().unwrap().pipeline,
        case.pipeline
    );
}

#[test]
fn bad_passes_are_explained() {
    assert!(matches!(LitFile::new("module {}").jobs(None), Err(RunError::Missing)));
    assert!(Pipeline::parse("cse").unwrap_err().to_string().contains("write a pass as --cse"));
    assert!(Pipeline::parse("--pass-pipeline=a(b").unwrap_err().to_string().contains("brackets"));
}
