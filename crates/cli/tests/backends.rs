//! The steps behind heir-opt, as a user meets them.

mod common;
use common::{Desk, Ran};
use heir_fuzz_compiler::Compiler;
use serde_json::{Value as Json, json};
use std::process::Command;

const TO_OPENFHE: &str = "'--annotate-module=backend=openfhe scheme=bgv' --mlir-to-bgv=min-slot-count=8 \
    --scheme-to-openfhe=entry-function=f";
const SUM: &str = "func.func @f(%a: i16 {secret.secret}, %b: i16 {secret.secret}) -> i16 {\n\
    %r = arith.addi %a, %b : i16\nreturn %r : i16\n}\n";

fn desk_with(run: &str, program: &str) -> Desk {
    let desk = Desk::new();
    desk.write("case.mlir", format!("// RUN: heir-opt {run}\n{program}"));
    desk
}

fn steps(row: &Json) -> Vec<String> {
    let spell = |step: &Json| format!("{} {}", step["step"], step["verdict"]).replace('"', "");
    row["steps"].as_array().unwrap().iter().map(spell).collect()
}

#[test]
fn a_missing_compiler_is_named_with_the_last_stage_that_was_judged() {
    let desk = desk_with(&format!("{TO_OPENFHE} %s"), SUM);
    let row = Ran::of(desk.command("check --json case.mlir").env("CXX", "no-such-compiler"))
        .exits(0)
        .lines()
        .remove(0);
    assert_eq!(steps(&row)[1..], ["heir-translate ok", "build unchecked"]);
    let detail = row["detail"].as_str().unwrap();
    assert!(
        detail.contains("apt install g++") && detail.contains("last stage that could be judged"),
        "{detail}"
    );
}

#[test]
fn a_refusal_is_a_finding_only_behind_heirs_own_pipeline() {
    let desk = desk_with("%s | heir-translate --emit-openfhe-pke", SUM);
    assert_eq!(desk.run("check --json case.mlir").exits(0).verdicts(), ["rejected"]);
    desk.take("backends/bugs/openfhe-cleartext-negf", "negf.mlir");
    let row = desk.run("check --json negf.mlir").exits(1).lines().remove(0);
    assert_eq!(
        [&row["verdict"], &row["step"], &row["pass"]],
        ["leftover", "heir-translate", "emit-openfhe-pke"]
    );
}

#[test]
fn an_error_that_leaves_no_crypto_context_is_a_leftover() {
    let passes =
        TO_OPENFHE.replace("=min-slot-count=8", "='min-slot-count=8 encryption-technique-extended=true'");
    let row =
        desk_with(&format!("{passes} %s"), SUM).run("check --json case.mlir").exits(1).lines().remove(0);
    assert_eq!([&row["verdict"], &row["pass"]], ["leftover", "openfhe-configure-crypto-context"]);
}

#[test]
fn a_reproducer_names_the_emitter_that_its_case_only_implied() {
    let shift = "func.func @f(%a: i16, %b: i16) -> i16 {\n%r = arith.shli %a, %b : i16\nreturn %r : i16\n}\n";
    let desk = desk_with(&format!("{TO_OPENFHE} %s"), shift);
    desk.run("reduce case.mlir -o small.mlir").exits(0);
    let small = std::fs::read_to_string(desk.path("small.mlir")).unwrap();
    assert!(small.contains("%s | heir-translate --emit-openfhe-pke\n"), "{small}");
}

#[test]
fn unknown_emitters_and_tools_are_refused_by_name() {
    desk_with("%s | heir-translate --emit-vhdl", SUM)
        .run("check case.mlir")
        .refuses(&["--emit-vhdl", "emit-verilog"]);
    let desk = desk_with("%s | heir-translate --emit-verilog --no-such-flag", SUM);
    desk.run("check case.mlir").refuses(&["--no-such-flag"]);
    desk.run("check --heir-translate nowhere case.mlir").refuses(&["--heir-translate", "nowhere"]);
}

#[test]
fn a_users_translator_is_run_and_gets_no_path_outside_its_folder() {
    let desk = Desk::new();
    let outside = desk.path("pictures");
    let flag = format!("--scifrbool-visualization-dir={}", outside.display());
    desk.write("case.mlir", format!("// RUN: heir-opt %s | heir-translate --emit-verilog {flag}\n{SUM}"));
    let real = Compiler::pinned().unwrap().translator().unwrap().unwrap();
    let body = format!(
        "[ \"$1\" = --help ] && exec '{}' --help\necho \"LLVM ERROR: got $*\" >&2\nexit 1",
        real.display()
    );
    desk.script("translate", &body);
    let line = "check --json --heir-translate translate case.mlir";
    assert_eq!(desk.run(line).verdicts(), ["ok", "unchecked"]);
    let row = desk.run(&format!("{line} --passes '--emit-verilog {flag}'")).exits(1).lines().remove(0);
    assert_eq!([&row["verdict"], &row["step"]], ["crash", "heir-translate"]);
    let detail = row["detail"].as_str().unwrap();
    assert!(detail.contains("--emit-verilog") && !detail.contains("pictures"), "{detail}");
}

#[test]
#[ignore = "needs g++"]
fn a_right_program_is_ok_at_every_step_until_it_is_called_twice() {
    let desk = desk_with(&format!("{TO_OPENFHE} %s"), SUM);
    let row = desk.run("check --json case.mlir").exits(0).lines().remove(0);
    assert_eq!(steps(&row), ["heir-opt ok", "heir-translate ok", "build ok", "run ok"]);
    let row = desk.run("check --json --checks reuse case.mlir").exits(1).lines().remove(0);
    assert_eq!([&row["check"], &row["pass"]], ["reuse", "openfhe-alloc-to-inplace"]);
}

#[test]
#[ignore = "needs g++"]
fn a_plaintext_below_the_range_of_ckks_is_no_finding() {
    let sum = SUM.replace("%b: i16 {secret.secret}", "%b: i16").replace("i16", "f32").replace("addi", "addf");
    let desk = desk_with(&format!("{} %s", TO_OPENFHE.replace("bgv", "ckks")), &sum);
    let row = desk.run("check --json --args '[0.5, 1e-30]' case.mlir").exits(0).lines().remove(0);
    assert_eq!(row["verdict"], "unchecked");
    assert!(row["detail"].as_str().unwrap().contains("too near zero"), "{row}");
}

#[test]
#[ignore = "needs g++ and Go"]
fn a_wrong_run_is_blamed_on_the_pass_that_broke_a_rule_or_chose_the_moduli() {
    let desk = Desk::new();
    for (case, pass) in [
        ("openfhe-bfv-add-to-unrelinearized", "secret-insert-mgmt-bfv"),
        ("lattigo-bfv-multiply-add-noise", "generate-param-bfv"),
        ("lattigo-extui-keeps-sign", "emit-lattigo"),
    ] {
        desk.take(&format!("backends/bugs/{case}"), "case.mlir");
        let row = desk.run("check --json case.mlir").exits(1).lines().remove(0);
        assert_eq!([&row["step"], &row["pass"]], ["run", pass], "{case}");
    }
}

#[test]
#[ignore = "needs Go"]
fn the_report_of_a_failed_run_names_the_rule_that_was_broken_before() {
    let desk = Desk::new();
    desk.take("backends/bugs/lattigo-bootstrap-before-rescale", "a.mlir");
    desk.run("triage a.mlir --out out").exits(0);
    let folder = format!("out/findings/{}", desk.names("out/findings").concat());
    assert_eq!(desk.json(&format!("{folder}/detail.json"))["broken_rule"][0], "scale");
    assert!(desk.read(&format!("{folder}/report.md")).contains("the scale must stay below the modulus"));
}

#[test]
#[ignore = "needs g++"]
fn the_commands_of_a_report_show_the_bug_without_heir_fuzz() {
    let desk = Desk::new();
    desk.take("backends/bugs/openfhe-extui-keeps-sign", "case.mlir");
    desk.run("triage case.mlir --out out").exits(0);
    let folder = format!("out/findings/{}", desk.names("out/findings")[0]);
    let (finding, detail) =
        (desk.json(&format!("{folder}/finding.json")), desk.json(&format!("{folder}/detail.json")));
    assert_eq!([&finding["pass"], &detail["step"]], ["emit-openfhe-pke", "run"]);
    assert_eq!(finding["ops"], 1, "the secret that the wrong cleartext met is reduced away");
    for attachment in detail["attachments"].as_array().unwrap() {
        desk.write(
            &format!("{folder}/{}", attachment["name"].as_str().unwrap()),
            attachment["text"].as_str().unwrap(),
        );
    }
    let script =
        Vec::from_iter(detail["commands"].as_array().unwrap().iter().filter_map(Json::as_str)).join("\n");
    let tools = common::real_compiler().with_file_name("");
    let mut shell = Command::new("sh");
    shell.args(["-ec", &script]).current_dir(desk.path(&folder));
    shell.env("PATH", format!("{}:{}", tools.display(), std::env::var("PATH").unwrap()));
    shell.env("OPENFHE", tools.join("../../2026.6.1/heir"));
    let shown = Ran::of(&mut shell).exits(0).stdout;
    let printed: i64 = shown.lines().next().unwrap().trim_start_matches("result: ").parse().unwrap();
    let values =
        |key: &str| serde_json::from_str::<Json>(finding["mismatch"][key].as_str().unwrap()).unwrap();
    assert_eq!(json!([printed]), values("actual"));
    assert_ne!(values("actual"), values("expected"));
}
