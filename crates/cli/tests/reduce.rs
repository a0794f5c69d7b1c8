//! What a reduction must keep.

mod common;
use common::Desk;

fn reduced(flags: &str, program: &str) -> (Desk, String) {
    let desk = Desk::new();
    desk.write("in.mlir", format!("// RUN: heir-opt {flags} %s\n{program}"));
    desk.run("reduce in.mlir -o out.mlir").exits(0);
    let text = desk.read("out.mlir");
    (desk, text)
}

#[test]
fn it_keeps_to_its_bug_beside_one_that_does_not_show() {
    // --canonicalize drops the rotation too, but a tensor of zeros hides that.
    let program = "func.func @f(%i: index, %x: i16, %y: i16, %t: tensor<3xi16>) -> (i16, tensor<3xi16>) {
        %k = arith.constant 1 : index
        %back = arith.constant -1 : index
        %m = memref.alloc() : memref<2xi16>
        memref.store %x, %m[%k] : memref<2xi16>
        memref.store %y, %m[%i] : memref<2xi16>
        %l = memref.load %m[%k] : memref<2xi16>
        %s = arith.xori %t, %t : tensor<3xi16>
        %r = tensor_ext.rotate %s, %back : tensor<3xi16>, index
        return %l, %r : i16, tensor<3xi16>
    }";
    let (desk, text) = reduced("--canonicalize --forward-store-to-load", program);
    assert_eq!(desk.run("check --json out.mlir").exits(1).lines()[0]["pass"], "forward-store-to-load");
    assert!(!text.contains("rotate"), "{text}");
}

#[test]
fn a_pipeline_case_keeps_its_source_and_its_pipeline() {
    let program = "func.func @f(%x: i16 {secret.secret}) -> (i16, i16) {
        %r = arith.addi %x, %x : i16
        return %r, %r : i16, i16
    }";
    let (_, text) = reduced("'--annotate-module=backend=openfhe scheme=bgv' --mlir-to-bgv", program);
    assert!(text.contains("--mlir-to-bgv") && text.lines().count() <= 7, "{text}");
}

#[test]
fn a_list_of_elements_is_cut_down_to_those_that_matter() {
    let program =
        "func.func @f(%a: i16 {secret.secret}, %b: i16 {secret.secret}, %c: i16 {secret.secret}, %d: i16)
        -> tensor<8xi16> {
        %t = tensor.from_elements %a, %b, %c, %a, %b, %d, %d, %c : tensor<8xi16>
        return %t : tensor<8xi16>
    }";
    let (_, text) = reduced("--wrap-generic --secret-to-mod-arith=modulus=65537", program);
    assert!(text.contains("tensor<1xi16>") && !text.contains("%arg1"), "{text}");
}

#[test]
fn single_bits_give_way_to_ordinary_integers() {
    let program = "func.func @f(%x: i1, %y: i1) -> i1 {
        %r = arith.xori %x, %y : i1
        return %r : i1
    }";
    let (_, text) = reduced("--arith-to-mod-arith", program);
    assert!(text.contains("arith.xori") && text.contains("i16"), "{text}");
}

#[test]
fn a_rejected_case_is_cut_down_to_the_refused_op() {
    let program = "func.func @f(%x: i16, %y: i16) -> i16 {
        %a = arith.addi %x, %y : i16
        %b = arith.divsi %a, %y : i16
        %r = arith.muli %b, %a : i16
        return %r : i16
    }";
    let (_, text) = reduced("--arith-to-mod-arith", program);
    assert_eq!((text.matches("= arith.").count(), text.contains("arith.divsi")), (1, true), "{text}");
}

#[test]
fn a_broken_rule_is_reduced_and_its_reproducer_names_the_check() {
    let program = "func.func @f(%x: i16 {secret.secret}, %y: i16 {secret.secret}) -> i16 {
        %r = affine.for %i = 0 to 2 iter_args(%a = %x) -> i16 {
          %m = arith.muli %x, %x : i16
          affine.yield %m : i16
        }
        %s = arith.subi %r, %y : i16
        return %s : i16
    }";
    let flags = "'--annotate-module=backend=lattigo scheme=bgv' --wrap-generic --secret-insert-mgmt-bgv=after-mul=true";
    let (desk, text) = reduced(flags, program);
    assert!(text.contains("// check: levels") && !text.contains("subi"), "{text}");
    assert_eq!(desk.run("check --json out.mlir").exits(1).lines()[0]["check"], "levels");
}

#[test]
fn a_compilation_that_ends_under_a_longer_limit_is_no_hang() {
    let desk = Desk::new();
    desk.write("in.mlir", "// RUN: heir-opt --sccp %s\nfunc.func @f(%x: i8) -> i8 { return %x : i8 }");
    // The first compilation never ends, and so is stopped at the limit.
    let stall = r#"[ -e "$0.stalled" ] || { touch "$0.stalled"; while :; do :; done; }"#;
    desk.script("opt", &format!(r#"case "$*" in *--sccp*) {stall};; esac; exec "$REAL" "$@""#));
    let ran = desk.run("check --json --heir-opt ./opt --cpu-limit 1s in.mlir").exits(0);
    assert!(ran.verdicts() == ["ok"] && ran.stderr.contains("it gets 6 s"), "{ran:?}");
}
