//! Judging users' files, in the forms in which they come.

mod common;
use common::{Desk, Ran, real_compiler};
use std::process::Command;

const WRONG: &str = "func.func @f(%t: tensor<3xi16>) -> tensor<3xi16> {
  %k = arith.constant -1 : index
  %r = tensor_ext.rotate %t, %k : tensor<3xi16>, index
  return %r : tensor<3xi16>
}\n";
const RIGHT: &str = "func.func @g(%x: i16) -> i16 {\n  return %x : i16\n}\n";

fn verdicts(text: impl AsRef<[u8]>) -> Vec<String> {
    let desk = Desk::new();
    desk.write("a test.mlir", text);
    let ran = desk.run("check --json 'a test.mlir'");
    assert_eq!(desk.names(""), ["a test.mlir"], "a RUN line must not write files");
    assert_eq!(ran.stderr, "");
    ran.verdicts()
}

#[test]
fn invalid_ir_is_a_finding_unless_the_pass_gave_an_error_first() {
    for (with_verifier_off, verdict) in [(":", "verifier"), ("say 'only unit strides'", "rejected")] {
        let desk = Desk::new();
        desk.write("a.mlir", RIGHT);
        let script = format!(
            r#"say() {{ echo "<stdin>:1:1: error: $1" >&2; }}
case "$*" in *--cse*) ;; *) exec "$REAL" "$@";; esac
case "$*" in *verify-each=false*) {with_verifier_off}; exec "$REAL" "$@";; esac
"$REAL" "$@" >/dev/null; say 'only unit strides'; say 'expected 2 offset values'; exit 1"#
        );
        desk.script("double", &script);
        assert_eq!(desk.run("check --json a.mlir --passes=--cse --heir-opt ./double").verdicts(), [verdict]);
    }
}

#[test]
fn a_wrong_result_names_the_pass_the_arguments_and_both_values() {
    let desk = Desk::new();
    desk.write("a.mlir", WRONG);
    let found =
        desk.run("check --json a.mlir --passes '--cse --canonicalize --sccp'").exits(1).lines().remove(0);
    let mismatch = &found["mismatches"][0];
    assert_eq!(
        [&found["file"], &found["verdict"], &found["pass"]],
        ["a.mlir", "wrong-result", "canonicalize"]
    );
    assert_eq!(
        [&mismatch["arguments"], &mismatch["expected"], &mismatch["actual"]],
        ["[[1, 2, 3]]", "[[3, 1, 2]]", "[[1, 2, 3]]"]
    );
}

#[test]
fn run_lines_as_heir_writes_them() {
    for run in [
        "heir-opt -canonicalize %s -o out.mlir | FileCheck %s; touch made",
        "heir-opt --cse \\\n// RUN:   --canonicalize %s",
        "heir-opt --cse %s | heir-opt --canonicalize | FileCheck %s",
        "not heir-opt --pass-pipeline='builtin.module(func.func(canonicalize))' %s 2>&1",
    ] {
        assert_eq!(verdicts(format!("// RUN: {run}\n{WRONG}")), ["wrong-result"], "{run}");
    }
    assert_eq!(
        verdicts(format!("// RUN: heir-opt --cse %s\n// RUN: heir-opt --canonicalize %s\n{WRONG}")),
        ["ok", "wrong-result"]
    );
    assert_eq!(
        verdicts(format!("// RUN: heir-opt --canonicalize --split-input-file %s\n{RIGHT}// -----\n{WRONG}")),
        ["ok", "wrong-result"]
    );
    assert_eq!(verdicts(format!("// RUN: heir-opt --canonicalize %s\n{RIGHT}{WRONG}")), ["wrong-result"]);
    assert_eq!(
        verdicts(format!("// RUN: heir-opt --canonicalize --verify-diagnostics %s\n{WRONG}")),
        ["unchecked"]
    );
}

#[test]
fn files_as_editors_save_them() {
    let text = format!("// Größe – a title\n// RUN: heir-opt --canonicalize %s\n{WRONG}");
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [
        format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes(),
        text.replace('\n', "\r").into_bytes(),
        utf16,
        [b"// caf\xe9\n", text.as_bytes()].concat(),
    ] {
        assert_eq!(verdicts(bytes), ["wrong-result"]);
    }
}

#[test]
fn bytecode_on_standard_input_and_crash_reproducers() {
    let desk = Desk::new();
    desk.write("a.mlir", WRONG);
    desk.take("bugs/to-tensor-block-argument", "crash.mlir");
    let real = |args: &[&str]| Ran::of(Command::new(real_compiler()).args(args).current_dir(desk.path("")));
    real(&["a.mlir", "--emit-bytecode", "-o", "a.mlirbc"]).exits(0);
    real(&[
        "crash.mlir",
        "--polynomial-to-mod-arith",
        "--mlir-pass-pipeline-crash-reproducer=reproducer.mlir",
    ]);
    let bytecode = std::fs::File::open(desk.path("a.mlirbc")).unwrap();
    assert_eq!(
        Ran::of(desk.command("check --json - --passes=--canonicalize").stdin(bytecode)).verdicts(),
        ["wrong-result"]
    );
    assert_eq!(desk.run("check --json reproducer.mlir").verdicts(), ["crash"]);
}

#[test]
fn a_refusal_is_no_finding_and_a_skip_is_never_ok() {
    let branch = "func.func @f(%x: i16 {secret.secret}, %y: i16 {secret.secret}) -> i16 {\n%r = arith.divsi %x, %y : i16\nreturn %r : i16\n}";
    assert_eq!(
        verdicts(format!(
            "// RUN: heir-opt '--annotate-module=backend=openfhe scheme=bgv' --mlir-to-bgv %s\n{branch}"
        )),
        ["rejected"]
    );
    let external =
        "func.func private @g() -> i8\nfunc.func @f() -> i8 {\n%r = call @g() : () -> i8\nreturn %r : i8\n}";
    assert_eq!(verdicts(format!("// RUN: heir-opt --cse %s\n{external}")), ["unchecked"]);
}

#[test]
fn a_lowering_may_branch_on_uninitialised_values_that_the_source_computes_on() {
    let case = "// RUN: heir-opt --polynomial-to-mod-arith %s
        !p = !polynomial.polynomial<ring =
          <coefficientType = !mod_arith.int<7 : i32>, polynomialModulus = <1 + x**2>>>
        func.func @f(%a: !p) -> (!p, !p) {
          %zero = arith.constant 0 : index
          %empty = tensor.empty() : tensor<1x!p>
          %any = tensor.extract %empty[%zero] : tensor<1x!p>
          %square = polynomial.mul %any, %any : !p
          return %a, %square : !p, !p
        }";
    assert_eq!(verdicts(case), ["undefined"]);
}

#[test]
fn the_order_of_a_matrix_that_becomes_scalars_is_not_assumed() {
    let extract = "func.func @f(%m: tensor<2x2xi8>) -> i8 {
        %zero = arith.constant 0 : index
        %one = arith.constant 1 : index
        %r = tensor.extract %m[%one, %zero] : tensor<2x2xi8>
        return %r : i8\n}";
    assert_eq!(
        verdicts(format!("// RUN: heir-opt --convert-tensor-to-scalars %s\n{extract}")),
        ["unchecked"]
    );
}

#[test]
fn deep_nesting_names_its_limit_and_overflows_nothing() {
    let nested = |depth: usize| {
        let opening = "%r = scf.execute_region -> i8 {\n".repeat(depth);
        let closing = "}\nscf.yield %r : i8\n".repeat(depth - 1);
        format!(
            "// RUN: heir-opt %s\nfunc.func @f(%x: i8) -> i8 {{\n{opening}scf.yield %x : i8\n{closing}}}\nreturn %r : i8\n}}"
        )
    };
    assert_eq!(verdicts(nested(300)), ["ok"]);
    let desk = Desk::new();
    desk.write("deep.mlir", nested(20_000));
    desk.run("check deep.mlir").refuses(&["limit of 1000"]);
}

#[test]
fn symlinks_and_wrapper_scripts_serve_as_the_compiler() {
    let desk = Desk::new();
    desk.take("bugs/to-tensor-block-argument", "crash.mlir");
    desk.script("wrapper", "\"$REAL\" \"$@\"");
    std::os::unix::fs::symlink(real_compiler(), desk.path("link")).unwrap();
    desk.script("bare", "");
    desk.write("bare", desk.read("wrapper").replace("#!/bin/sh\n", ""));
    for compiler in ["./wrapper", "./link", "./bare"] {
        let found =
            desk.run(&format!("check --json crash.mlir --heir-opt {compiler}")).exits(1).lines().remove(0);
        assert_eq!([&found["verdict"], &found["pass"]], ["crash", "polynomial-to-mod-arith"]);
    }
}

#[test]
fn generated_programs_verify_in_every_family() {
    let compiler = heir_fuzz_compiler::Compiler::pinned().unwrap();
    for family in ["secret", "affine", "polynomial"] {
        let desk = Desk::new();
        desk.run(&format!("gen --out cases --count 1000 --seed 7 --family {family}")).exits(0);
        let bare = |name: &String| heir_fuzz_case::Case {
            pipeline: Default::default(),
            program: desk.read(&format!("cases/{name}")),
        };
        let results = compiler
            .compile_batch(&desk.names("cases").iter().map(bare).collect::<Vec<_>>(), Default::default())
            .unwrap();
        let valid = results
            .iter()
            .filter(|result| matches!(result.outcome, heir_fuzz_compiler::Outcome::Compiled(_)))
            .count();
        assert!(valid >= 995, "{family}: {valid} of 1000");
    }
}

#[test]
fn an_option_of_one_letter_is_known() {
    assert_eq!(verdicts(format!("// RUN: heir-opt --rotom-seed-layout=n=8 %s\n{RIGHT}")), ["ok"]);
}

#[test]
fn a_report_that_a_pass_prints_is_not_taken_for_its_output() {
    let desk = Desk::new();
    desk.write("a.mlir", format!("// RUN: heir-opt --canonicalize %s\n{RIGHT}{WRONG}"));
    desk.write("b.mlir", format!("// RUN: heir-opt --canonicalize %s\n{RIGHT}"));
    desk.script(
        "chatty",
        "case \"$*\" in --canonicalize*) echo 'Operator : add';; esac\nexec \"$REAL\" \"$@\"",
    );
    assert_eq!(desk.run("check --json a.mlir b.mlir --heir-opt ./chatty").verdicts(), ["wrong-result", "ok"]);
}

#[test]
fn a_pass_outside_the_catalogue_may_leave_casts() {
    let partly = "func.func @f(%x: index) -> index {\n%r = arith.addi %x, %x : index\nreturn %r : index\n}";
    assert_eq!(
        verdicts(format!("// RUN: heir-opt --convert-to-emitc=filter-dialects=arith %s\n{partly}")),
        ["unchecked"]
    );
}

#[test]
fn the_documented_approximation_of_exp_is_allowed_its_error() {
    let exp = "func.func @f(%x: f32) -> f32 {\n%r = math.exp %x {degree = 4 : i32} : f32\nreturn %r : f32\n}";
    assert_eq!(
        verdicts(format!("// RUN: heir-opt --polynomial-approximation=math-exp-method=taylor %s\n{exp}")),
        ["ok"]
    );
}

#[test]
fn too_many_large_values_name_their_limit() {
    let ty = "tensor<4000000xi8>";
    let splats: String = (0..6).map(|i| format!("%v{i} = tensor.splat %x : {ty}\n")).collect();
    let reads: String = (0..6).map(|i| format!("%r{i} = tensor.extract %v{i}[%i] : {ty}\n")).collect();
    let desk = Desk::new();
    desk.write(
        "a.mlir",
        format!("func.func @f(%x: i8, %i: index) -> i8 {{\n{splats}{reads}return %r5 : i8\n}}"),
    );
    desk.run("eval a.mlir --args [1,0]").refuses(&["limit of 16777216 elements"]);
}

#[test]
fn the_memory_of_the_harness_does_not_turn_a_crash_into_a_hang() {
    let desk = Desk::new();
    let ty = "tensor<4000000xi8>";
    let large = format!("func.func @f(%x: i8) -> {ty} {{\n%r = tensor.splat %x : {ty}\nreturn %r : {ty}\n}}");
    desk.write("large.mlir", format!("// RUN: heir-opt --cse %s\n{large}"));
    desk.take("bugs/to-tensor-block-argument", "crash.mlir");
    assert_eq!(desk.run("check --json large.mlir crash.mlir --memory-limit 200").verdicts(), ["ok", "crash"]);
}
