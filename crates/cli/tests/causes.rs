//! `list`, `show`, `mark` and `export`.

mod common;
use common::{BINARY, Desk, Ran, repository};
use heir_fuzz_compiler::{Compiler, Release};
use std::path::Path;
use std::process::Command;

const LLVM_TOOLS: &str = "/usr/lib/llvm-22/bin";
const LINK: &str = "https://example.com/issues/1";

fn column(desk: &Desk, folder: &str, field: &str) -> Vec<String> {
    let rows = desk.run(&format!("list {folder} --json")).exits(0).lines();
    rows.iter().map(|row| row[field].as_str().unwrap_or("none").into()).collect()
}

#[test]
fn findings_are_grouped_and_ranked_and_name_their_pattern() {
    let desk = Desk::new();
    let cases = [
        "wrong-result-canonicalize-adca6eb6",
        "wrong-result-insert-rotate-ae5a45c0",
        "crash-canonicalize-2dec6391",
    ];
    cases.iter().for_each(|case| desk.take(&format!("found/{case}"), &format!("in/{case}.mlir")));
    desk.run("triage in --out out").exits(0);
    let (ids, rotate) = (column(&desk, "out", "id"), "RotatePlusExtractToIndexedExtract");
    assert_eq!(column(&desk, "out", "cause"), [0, 0, 2].map(|index| ids[index].clone()));
    assert_eq!(column(&desk, "out", "impact"), ["high", "high", "medium"]);
    assert_eq!(column(&desk, "out", "pattern"), [rotate, rotate, "SubSubLHSRHSLHS"]);

    // As an older heir-fuzz stored it.
    std::fs::remove_file(desk.path(&format!("out/findings/{}/detail.json", ids[2]))).unwrap();
    let report = desk.run("show out 2dec6391").exits(0).stdout;
    assert!(report.starts_with("# SubSubLHSRHSLHS in --canonicalize crashes"), "{report}");
    assert!(report.contains("mlir::heir::mod_arith::SubSubLHSRHSLHS"), "{report}");
}

#[test]
#[ignore = "needs Valgrind"]
fn a_crash_in_the_allocator_names_the_pattern_that_overran_a_block() {
    let desk = Desk::new();
    desk.write(
        "in.mlir",
        "// RUN: heir-opt --polynomial-to-mod-arith %s
        #ring = #polynomial.ring<coefficientType = !mod_arith.int<7 : i32>, polynomialModulus = <1 + x**16>>
        func.func @f() -> !polynomial.polynomial<ring = #ring> {
          %0 = polynomial.constant int<x**17> : !polynomial.polynomial<ring = #ring>
          return %0 : !polynomial.polynomial<ring = #ring>
        }",
    );
    desk.run("triage in.mlir --out out").exits(0);
    assert_eq!(column(&desk, "out", "pattern"), ["ConvertConstant"]);
    let report = desk.run(&format!("show out {}", column(&desk, "out", "id")[0])).exits(0).stdout;
    assert!(report.contains("Valgrind's first error: Invalid write of size 8"), "{report}");
}

#[test]
fn a_pattern_that_only_prepares_a_bug_is_not_blamed() {
    let desk = Desk::new();
    desk.write(
        "in.mlir",
        "// RUN: heir-opt --wrap-generic --secret-to-mod-arith=modulus=65537 --mod-arith-to-arith %s
        func.func @f(%x: i16 {secret.secret}, %y: i16) -> i16 {
          %r = arith.addi %x, %y : i16
          return %r : i16
        }",
    );
    desk.run("triage in.mlir --out out").exits(0);
    assert_eq!(column(&desk, "out", "pass"), ["mod-arith-to-arith"]);
    assert_eq!(column(&desk, "out", "pattern"), ["none"]);
}

#[test]
fn states_survive_a_merge_and_bad_ids_change_nothing() {
    let desk = Desk::new();
    let fixture = repository().join("crates/cli/tests/fixtures/format-1");
    desk.run(&format!("merge '{}' --out out", fixture.display())).exits(0);
    desk.run("mark out nothing filed").refuses(&["no finding `nothing`", "heir-fuzz list"]);
    desk.run("mark out '' wontfix").refuses(&["3 ids"]);
    desk.run("mark out e2defa61 duplicate nothing").refuses(&["no finding `nothing`"]);
    desk.run("mark out e2defa61 duplicate e2defa61").refuses(&["itself"]);
    assert_eq!(column(&desk, "out", "state"), ["open"; 3]);

    desk.run("mark out e2defa61 duplicate 48b2550b").exits(0);
    desk.run(&format!("mark out 48b2550b filed {LINK}")).exits(0);
    desk.run(&format!("merge out '{}' --out all", fixture.display())).exits(0);
    assert_eq!(column(&desk, "all", "state"), ["filed", "duplicate", "open"]);
    assert_eq!(column(&desk, "all", "reference")[0], LINK);
    assert!(desk.read("out/index.html").contains(LINK));
}

/// Whether the tests in the desk's folder `suite` pass under lit with this release.
fn passes(desk: &Desk, version: &str) -> bool {
    let compiler = Compiler::from_release(Release::named(version).unwrap(), || ()).unwrap();
    let [heir, ours] = [compiler.path(), Path::new(BINARY)].map(|tool| tool.parent().unwrap().display());
    let path = format!("{heir}:{ours}:{LLVM_TOOLS}:{}", std::env::var("PATH").unwrap());
    let mut lit = Command::new(format!("{LLVM_TOOLS}/lit"));
    let ran = Ran::of(lit.arg("-v").arg(desk.path("suite")).env("PATH", path));
    let has_passed = ran.stdout.contains("PASS: ");
    assert!(has_passed != ran.stdout.contains("FAIL: "), "{ran:?}");
    has_passed
}

#[test]
#[ignore = "needs Debian's llvm-22-tools, and installs five old releases"]
fn exported_tests_fail_before_the_fix_and_pass_after_it() {
    let fixes = [
        ("chebyshev-domain-shift", "2026.6.1", "2026.7.1", ""),
        ("chebyshev-domain-shift", "2026.6.1", "2026.7.1", "--judge"),
        ("poly-eval-form-mul", "2026.4.1", "2026.5.1", ""),
        ("poly-approx-nan", "2026.4.1", "2026.5.1", ""),
        ("distribute-mixed-iter-args", "2026.5.18", "2026.6.1", ""),
    ];
    let outcomes = fixes.map(|(bug, before, after, flags)| {
        let desk = Desk::new();
        desk.take(&format!("bugs/{bug}"), "bug.mlir");
        desk.run(&format!("triage bug.mlir --out out --release {before}")).exits(0);
        desk.run(&format!("export out {} -o suite/test.mlir {flags}", column(&desk, "out", "id")[0]))
            .exits(0);
        desk.write("suite/lit.cfg", include_str!("fixtures/lit.cfg"));
        (bug, passes(&desk, before), passes(&desk, after))
    });
    assert_eq!(outcomes, fixes.map(|fix| (fix.0, false, true)));
}
