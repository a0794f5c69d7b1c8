//! The rules of encryption, on the cases of `corpus/checks`.

mod common;

use common::{Desk, repository};
use serde_json::Value as Json;
use std::fs;

const RULES: &str = "levels,dimension,scale,parameters,secrecy,rotation-keys";

/// The row of `check` for each case of a folder, with the text of the case.
fn checked(folder: &str, checks: impl Fn(&str) -> String) -> Vec<(String, Json)> {
    let (desk, files) = (Desk::new(), fs::read_dir(repository().join("corpus/checks").join(folder)).unwrap());
    let check = |entry: std::io::Result<fs::DirEntry>| {
        let text = fs::read_to_string(entry.unwrap().path()).unwrap();
        desk.write("case.mlir", &text);
        let row = desk.run(&format!("check case.mlir --json --checks {}", checks(&text))).lines().remove(0);
        (text, row)
    };
    files.map(check).collect()
}

fn header<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    text.lines().find_map(|line| line.strip_prefix("// ")?.strip_prefix(name)?.strip_prefix(": "))
}

#[test]
fn each_bug_gets_the_check_and_the_pass_that_it_names() {
    let rows = checked("bugs", |text| format!("{RULES},{}", header(text, "check").unwrap_or("levels")));
    assert!(rows.len() >= 17);
    for (text, row) in rows {
        let verdict = header(&text, "kind").map(|kind| kind.replace("invariant", "verifier"));
        assert_eq!(row["verdict"].as_str(), verdict.as_deref(), "{row}\n{text}");
        assert_eq!(row["check"].as_str(), header(&text, "check").or(verdict.as_deref()), "{row}\n{text}");
        assert_eq!(row["pass"].as_str(), header(&text, "pass"), "{row}\n{text}");
    }
}

#[test]
fn no_rule_flags_a_clean_case() {
    let rows = checked("clean", |_| format!("{RULES},leftover,values"));
    assert!(rows.len() >= 9);
    for (text, row) in rows {
        assert_eq!(row["verdict"], "ok", "{row}\n{text}");
    }
}

#[test]
fn a_loop_that_the_fault_does_not_need_makes_no_second_finding() {
    let desk = Desk::new();
    let case = |body: &str| {
        format!(
            "// RUN: heir-opt '--annotate-module=backend=lattigo scheme=ckks' --wrap-generic --ilp-bootstrap-placement \
             --generate-param-ckks --populate-scale-ckks %s\n\
             func.func @f(%x: f32 {{secret.secret}}) -> f32 {{\n{body}\nreturn %r : f32\n}}\n"
        )
    };
    let looped = "%r = affine.for %i = 0 to 1 iter_args(%a = %x) -> (f32) {\n\
        %p = arith.mulf %x, %x : f32\naffine.yield %p : f32\n}";
    desk.write("looped.mlir", case(looped));
    desk.write("plain.mlir", case("%r = arith.mulf %x, %x : f32"));
    assert!(desk.run("check looped.mlir").exits(1).stdout.contains("in a loop"));
    desk.run("triage looped.mlir --out first").exits(0);
    desk.run("triage plain.mlir --out second").exits(0);
    let ids = desk.names("second/findings");
    assert_eq!(ids.len(), 1);
    assert!(desk.names("first/findings").contains(&ids[0]));
}

#[test]
fn a_pass_that_trips_over_a_broken_rule_has_that_in_its_report() {
    let desk = Desk::new();
    desk.write(
        "case.mlir",
        "// RUN: heir-opt --mlir-to-bfv=min-slot-count=16 %s
        func.func @f(%x: tensor<2xi16> {secret.secret}) -> i16 {
          %square = arith.muli %x, %x : tensor<2xi16>
          %cube = arith.muli %square, %x : tensor<2xi16>
          %one = arith.constant 1 : index
          %r = tensor.extract %cube[%one] : tensor<2xi16>
          return %r : i16
        }",
    );
    desk.run("triage case.mlir --out out").exits(0);
    let detail = desk.json(&format!("out/findings/{}/detail.json", desk.names("out/findings")[0]));
    assert_eq!(detail["broken_rule"][0], "dimension");
    assert!(detail["notes"][0].as_str().unwrap().contains("--secret-insert-mgmt-bfv"), "{detail}");
}
