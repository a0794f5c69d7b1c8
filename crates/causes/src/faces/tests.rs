use super::*;
use crate::examples::Example;
use heir_fuzz_finding::Trigger;

fn wrong(pass: &str, parts: &[&str], program: &str) -> Example {
    let mut example = Example::new("wrong-result: differs", pass, program);
    let parts = parts.iter().map(|part| part.to_string()).collect();
    example.record.finding.trigger =
        Some(Trigger { symptom: String::new(), passes: Default::default(), parts });
    example
}

fn in_pattern(mut example: Example, pattern: &str) -> Example {
    example.detail.pattern = Some(pattern.into());
    example
}

fn is_face(new: &Example, known: &Example) -> bool {
    likely_face((&new.record, &new.detail), (&known.record, &known.detail)).is_some()
}

#[test]
fn only_an_uncommon_op_of_the_same_emitter_excuses_a_larger_program() {
    let all = ["math.ctlz", "arith.trunci", "arith.addi", "scf.if", "many ops", "arith.addi on secrets"];
    let is_excused_by = |pass, parts| is_face(&wrong("emit-a", &all, ""), &wrong(pass, parts, ""));
    assert!(is_excused_by("emit-a", &["math.ctlz"]));
    assert!(!is_excused_by("emit-b", &["math.ctlz"]));
    assert!(!is_excused_by("emit-a", &["math.ctlz", "math.cttz"]));
    assert!(!is_excused_by("emit-a", &all[2..]));
    let on_tensors = ["arith.addi", "arith.addi on tensors", "arith.addi on single bits"];
    assert!(is_face(&wrong("emit-a", &on_tensors, ""), &wrong("emit-a", &on_tensors[..2], "")));
}

#[test]
fn a_pattern_outweighs_the_ops() {
    let (large, small) = (|| wrong("a", &["a.b", "c.d"], ""), || wrong("a", &["a.b"], ""));
    assert!(is_face(&large(), &small()));
    assert!(!is_face(&in_pattern(large(), "P"), &small()));
    assert!(!is_face(&in_pattern(large(), "P"), &in_pattern(small(), "Q")));
    assert!(is_face(&in_pattern(small(), "P_Arith_AddIOp"), &in_pattern(large(), "P_Arith_MulIOp")));
}

#[test]
fn another_kind_of_ring_is_another_bug() {
    let is_excused = |parts| is_face(&wrong("a", parts, "!polynomial.p"), &wrong("a", &["p.ntt"], ""));
    assert!(is_excused(&["p.intt"]) && is_excused(&["p.ntt", "p.mul"]));
    assert!(!is_excused(&["p.ntt", "RNS"]) && !is_excused(&["p.mul"]));
}

#[test]
fn a_folder_has_one_fault_for_all_kinds_of_ring() {
    let folded = |op: &str, ring| wrong("a", &[&format!("{op} on constants"), ring], "!polynomial.p");
    assert!(is_face(&folded("p.add", "RNS"), &folded("p.add", "plain coefficients")));
    assert!(!is_face(&folded("p.add", "RNS"), &folded("p.mul", "RNS")));
}

#[test]
fn a_missing_key_excuses_the_run_that_it_stops() {
    let failing = |check, step| Example::new("crash: b", "a", "tensor_ext.rotate").checked(check, step);
    let known = failing("rotation-keys", StepName::HeirOpt);
    assert!(is_face(&failing("run", StepName::Run), &known));
    assert!(!is_face(&failing("emit", StepName::Build), &known));
}

#[test]
fn two_pairs_of_ops_are_alike_if_they_share_one_that_computes() {
    let are_alike = |new, known| is_face(&wrong("a", &[], new), &wrong("a", &[], known));
    assert!(are_alike("linalg.reduce\ntensor.pad", "linalg.reduce\nlinalg.dot"));
    assert!(!are_alike("linalg.reduce", "linalg.reduce\nlinalg.dot"));
    assert!(!are_alike("tensor.extract\ntensor.pad", "tensor.extract\nlinalg.dot"));
    assert!(!are_alike("arith.addi\ntensor.pad", "arith.addi\nlinalg.dot"));
}

#[test]
fn a_convolution_that_is_known_to_go_wrong_excuses_one_with_more_traits() {
    let new = wrong("a", &["linalg.conv_1d", "a dilation", "a stride"], "");
    let is_excused_by = |parts| is_face(&new, &wrong("a", parts, ""));
    assert!(is_excused_by(&["linalg.conv_2d", "a dilation", "arith.binary"]));
    assert!(!is_excused_by(&["linalg.pooling_sum", "a dilation"]));
    assert!(!is_excused_by(&["linalg.conv_1d", "several filters"]));
    assert!(!is_excused_by(&["linalg.conv_2d"]));
}

#[test]
fn lone_ops_on_one_unusual_type_are_alike() {
    let on = |op: &str, ty: &str| wrong("emit-a", &[], &format!("%0 = arith.{op} %a, %b : {ty}"));
    assert!(is_face(&on("divsi", "index"), &on("maxsi", "index")));
    assert!(is_face(&on("divsi", "tensor<2x2xi1>"), &on("maxsi", "i1")));
    assert!(!is_face(&on("divsi", "index"), &on("maxsi", "i1")));
    assert!(!is_face(&on("divsi", "i16"), &on("maxsi", "i16")));
}

#[test]
fn calls_of_a_library_excuse_unless_they_are_only_sums() {
    let calling = |calls: &[&str]| {
        let mut example = wrong("emit-a", &[], "");
        example.detail.library_calls = calls.iter().map(|call| call.to_string()).collect();
        example
    };
    let is_excused_by = |calls| is_face(&calling(&["l.add", "l.rotate"]), &calling(calls));
    assert!(is_excused_by(&["l.rotate"]));
    assert!(!is_excused_by(&["l.rotate", "l.mul"]) && !is_excused_by(&["l.add"]) && !is_excused_by(&[]));
}

#[test]
fn broken_ir_is_excused_by_a_failure_on_some_of_its_ops() {
    let known = Example::new("crash: SIGSEGV", "a", "affine.for");
    let is_excused = |symptom, pass, program| is_face(&Example::new(symptom, pass, program), &known);
    assert!(is_excused("verifier: b", "a", "scf.for\ntensor.splat"));
    assert!(!is_excused("verifier: b", "a", "tensor.splat"));
    assert!(!is_excused("verifier: b", "b", "affine.for"));
    assert!(!is_excused("wrong-result: differs", "a", "affine.for"));
    let sum = || Example::new("crash: SIGSEGV", "a", "arith.addi");
    assert!(!is_face(&sum(), &sum()));
    let on_rns = Example::new("crash: SIGSEGV", "a", "affine.for !rns.rns");
    assert!(is_face(&on_rns, &known) && !is_face(&known, &on_rns));
    let repeating = Example::new("crash: SIGSEGV", "a", "affine.for iter_args(%a = %x, %b = %x)");
    assert!(is_face(&known, &repeating));
    let leak = Example::new("verifier: b", "a", "affine.for").checked("secrecy", StepName::HeirOpt);
    assert!(!is_face(&leak, &known));
}

#[test]
fn a_cast_that_is_left_excuses_others_of_its_pass() {
    let left = |what: &str| Example::new(&format!("leftover: {what}"), "a", "");
    let known = left("an unresolved materialization is left at a.b");
    assert!(is_face(&left("an unresolved materialization is left at c.d"), &known));
    assert!(!is_face(&left("a secret type is left at a.b"), &known));
}

#[test]
fn a_known_fault_in_a_loop_excuses_the_other_rules_of_its_check_there() {
    let broken =
        |pass, check, program| Example::new("verifier: a", pass, program).checked(check, StepName::HeirOpt);
    let known = broken("a", "levels", "affine.for");
    assert!(is_face(&broken("a-bgv", "levels", "scf.for\nscf.if"), &known));
    assert!(!is_face(&broken("b", "levels", "affine.for"), &known));
    assert!(!is_face(&broken("a", "scale", "affine.for"), &known));
    assert!(!is_face(&broken("a", "levels", "scf.if"), &known));
    assert!(!is_face(&broken("a", "levels", "arith.addi"), &broken("a", "levels", "arith.muli")));
    assert!(!is_face(&broken("a", "secrecy", "affine.for"), &broken("a", "secrecy", "affine.for")));
}

#[test]
fn only_crashes_without_a_message_are_alike_by_their_pattern() {
    let failing = |symptom| in_pattern(Example::new(symptom, "a", ""), "P");
    assert!(is_face(&failing("crash: SIGSEGV | 0x1"), &failing("crash: SIGABRT | 0x2")));
    assert!(!is_face(&failing("crash: LLVM ERROR: no"), &failing("crash: SIGSEGV | 0x1")));
    assert!(!is_face(&failing("verifier: b"), &failing("verifier: c")));
}

#[test]
fn a_rule_that_breaks_in_straight_line_code_excuses_itself_anywhere() {
    let broken = |rule: &str, program| {
        Example::new(&format!("verifier: scale: {rule}"), "a", program).checked("scale", StepName::HeirOpt)
    };
    let known = broken("overflow at product", "arith.mulf");
    assert!(is_face(&broken("overflow at other in a loop", "affine.for"), &known));
    assert!(!is_face(&broken("declared at product", "affine.for"), &known));
}

#[test]
fn one_signal_on_two_functions_without_ops_is_alike() {
    let known = Example::new("crash: SIGSEGV", "a", "func.func");
    assert!(is_face(&Example::new("crash: SIGSEGV", "a", "func.func"), &known));
    assert!(!is_face(&Example::new("crash: SIGFPE", "a", "func.func"), &known));
    assert!(!is_face(&Example::new("crash: SIGSEGV", "a", "func.func\ntensor.pad"), &known));
}

#[test]
fn a_known_broken_rule_excuses_the_later_pass_that_trips_over_it() {
    let known = |check: &str, program| {
        Example::new(&format!("verifier: {check} at heir-opt: one at return"), "a", program)
            .checked(check, StepName::HeirOpt)
    };
    let after = |check: &str, rule| {
        let mut example = Example::new("verifier: it is invalid", "b", "arith.muli");
        example.detail.broken_rule =
            Some((check.into(), format!("verifier: {check} at heir-opt: {rule} at x")));
        example
    };
    assert!(is_face(&after("levels", "one"), &known("levels", "")));
    assert!(is_face(&after("dimension", "other"), &known("dimension", "")));
    assert!(!is_face(&after("levels", "other"), &known("levels", "")));
    assert!(!is_face(&after("levels", "one"), &known("scale", "")));
    assert!(!is_face(&after("levels", "one"), &known("levels", "scf.for")));
}

#[test]
fn a_pass_that_spoils_a_second_call_may_spoil_the_first_on_the_same_ops() {
    let reused = |pass, op| Example::new("verifier: reuse", pass, op).checked("reuse", StepName::Run);
    assert!(is_face(&wrong("a", &[], "arith.addf"), &reused("a", "arith.addi")));
    assert!(is_face(&reused("a", "arith.addi"), &wrong("a", &[], "arith.addf")));
    assert!(!is_face(&wrong("a", &[], "tensor.pad"), &reused("a", "arith.addi")));
    assert!(!is_face(&wrong("emit-a", &[], "arith.addi"), &reused("emit-a", "arith.addi")));
}
