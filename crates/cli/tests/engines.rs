//! The engines for Lattigo, Verilog and tfhe-rs, and the checkers of other emitters, with the real tools.
//!
//! Each is given code that is right and code that is wrong. The wrong code comes from a heir-translate that edits what
//! the real one prints, so that these tests outlive HEIR's own bugs.

mod common;

use common::Desk;
use serde_json::Value as Json;

const SUBTRACT: &str = "func.func @f(%a: i8 {secret.secret}, %b: i8 {secret.secret}) -> (i8, i8) {
  %r = arith.subi %a, %b : i8
  %s = arith.addi %r, %a : i8
  return %r, %s : i8, i8
}";
const PRODUCT: &str = "func.func @f(%a: tensor<8xf32> {secret.secret}, %p: tensor<8xf32>) -> tensor<8xf32> {
  %s = arith.mulf %a, %a : tensor<8xf32>
  %r = arith.subf %s, %p : tensor<8xf32>
  return %r : tensor<8xf32>
}";
const TO_BGV: &str =
    "\"--annotate-module=backend=lattigo scheme=bgv\" --mlir-to-bgv=min-slot-count=8 --scheme-to-lattigo";
const TO_CKKS: &str =
    "\"--annotate-module=backend=lattigo scheme=ckks\" --mlir-to-ckks=min-slot-count=8 --scheme-to-lattigo";

/// The row of `check` for a program whose emitted code is edited by a script of sed.
fn check(passes: &str, emitter: &str, program: &str, edit: &str, flags: &str) -> Json {
    let translator = heir_fuzz_compiler::Compiler::pinned().unwrap().translator().unwrap().unwrap();
    let desk = Desk::new();
    desk.script("translate", &format!("'{}' \"$@\" | sed -E '{edit}'", translator.display()));
    desk.write("case.mlir", format!("// RUN: heir-opt {passes} %s | heir-translate {emitter}\n{program}\n"));
    let ran = desk.run(&format!("check case.mlir --json --heir-translate ./translate {flags}"));
    ran.lines().pop().unwrap_or_else(|| panic!("{}", ran.stderr))
}

#[track_caller]
fn assert_row(row: &Json, verdict: &str, words: &str) {
    assert!(row["verdict"] == verdict && row.to_string().contains(words), "{row:#}");
}

#[test]
#[ignore = "needs go"]
fn lattigo_code_is_run_against_the_model() {
    let bgv = |edit| check(TO_BGV, "--emit-lattigo", &SUBTRACT.replace("i8", "i16"), edit, "");
    assert_row(&bgv(""), "ok", "");
    assert_row(&check(TO_CKKS, "--emit-lattigo", PRODUCT, "", ""), "ok", "");
    assert_row(&bgv(r"s/\.Sub/.Add/"), "wrong-result", "model of Lattigo");
    let keyless = check(
        TO_CKKS,
        "--emit-lattigo",
        PRODUCT,
        r"s/(NewEvaluator\(param), ekset/\1, nil/; s/ekset :=/_ =/",
        "",
    );
    assert_row(&keyless, "crash", "key is missing");
}

#[test]
#[ignore = "needs go"]
fn a_result_at_half_the_plaintext_modulus_is_no_finding() {
    let row = check(TO_BGV, "--emit-lattigo", &SUBTRACT.replace("i8", "i32"), "", "--args '[16384, 0]'");
    assert_row(&row, "ok", "");
}

#[test]
#[ignore = "needs go"]
fn go_that_does_not_compile_is_a_finding_unless_the_model_is_to_blame() {
    let bgv = |edit, flags| check(TO_BGV, "--emit-lattigo", &SUBTRACT.replace("i8", "i16"), edit, flags);
    assert_row(&bgv("s/^  return/  unused := 0; return/", ""), "verifier", "declared and not used");
    assert_row(&bgv(r"s/\.Sub/.MulRelin/", ""), "unchecked", "the model of Lattigo lacks");
    assert_row(&bgv("", "--lattigo ."), "unchecked", "go.mod");
}

#[test]
#[ignore = "needs iverilog"]
fn verilog_is_simulated() {
    let simulate = |edit| check("", "--emit-verilog", SUBTRACT, edit, "");
    assert_row(&simulate(""), "ok", "");
    assert_row(&simulate("s/ - / + /"), "wrong-result", "Icarus");
    assert_row(&simulate("/assign _out_1/d"), "wrong-result", "null");
    assert_row(&simulate("s/ - / - ; /"), "verifier", "syntax error");
    assert_row(&simulate("s/ - arg2/ - arg2[arg1:0]/"), "unchecked", "Icarus Verilog cannot take");
}

#[test]
fn code_that_nothing_runs_is_checked_for_syntax() {
    let one_result = "func.func @f(%a: i2 {secret.secret}, %b: i2 {secret.secret}) -> i2 {
      %r = arith.addi %a, %b : i2
      return %r : i2
    }";
    for (passes, emitter, breakage) in [
        ("", "--emit-metadata", "s/:/;/"),
        ("--mlir-to-cggi --scheme-to-jaxite", "--emit-jaxite", "s/^def/fed/"),
        ("--mlir-to-cggi=mode=Boolean --scheme-to-fpt", "--emit-tfhe-rust-bool-packed", "s/let /tel /"),
    ] {
        assert_row(&check(passes, emitter, one_result, "", ""), "unchecked", "only its syntax was checked");
        assert_row(&check(passes, emitter, one_result, breakage, ""), "verifier", "emit");
    }
}

#[test]
#[ignore = "needs five minutes to build tfhe-rs, once"]
fn rust_is_run_with_tfhe_rs_in_every_mode() {
    let tables = "--mlir-to-cggi --scheme-to-tfhe-rs";
    for (passes, emitter, mistake) in [
        (tables, "--emit-tfhe-rust", "s/>> x/>> (x ^ 1)/"),
        (tables, "--emit-tfhe-rust --use-levels", "s/>> x/>> (x ^ 1)/"),
        (
            "--mlir-to-cggi=mode=Boolean --cggi-to-tfhe-rust-bool",
            "--emit-tfhe-rust-bool",
            r"s/\.xn?or\(/.and(/",
        ),
        ("--mlir-to-cggi=data-type=Integer --scheme-to-tfhe-rs", "--emit-tfhe-rust-hl", "s/ - / + /"),
    ] {
        let run = |edit| check(passes, emitter, SUBTRACT, edit, "--build-tfhe");
        assert_row(&run(""), "ok", "");
        assert_row(&run(mistake), "wrong-result", "tfhe-rs 1.5.0");
        assert_row(&run("s/let (v[0-9]+) =/let \\1: () =/"), "verifier", "mismatched types");
    }
}
