//! For each kind of evidence, a pair that it joins and pairs that must stay apart.

use crate::Causes;
use crate::examples::Example;
use heir_fuzz_finding::{StepName, Trigger};

fn causes(examples: &[&Example]) -> Causes {
    Causes::of(examples.iter().map(|example| (&example.record, &example.detail)))
}

/// The evidence, if they are joined.
fn link(first: Example, second: Example) -> Option<String> {
    let is_known = causes(&[&first]).known_as(&second.record, &second.detail) == Some(first.id());
    let both = causes(&[&first, &second]);
    assert_eq!((is_known, is_known), (both.are_joined(first.id(), second.id()), both.count() == 1));
    both.ranked()[0].links.first().map(|link| link.evidence.clone())
}

#[track_caller]
fn joined(first: Example, second: Example, evidence: &str) {
    let link = link(first, second);
    assert!(link.as_ref().is_some_and(|link| link.contains(evidence)), "{link:?}");
}

#[track_caller]
fn apart(first: Example, second: Example) {
    assert_eq!(link(first, second), None);
}

fn crash(stack: &str) -> Example {
    Example::new("crash: SIGSEGV", "a", "").with_stack(stack)
}

fn abort(stack: &str) -> Example {
    Example::new("crash: SIGABRT", "b", "").with_stack(stack)
}

#[test]
fn crashes_at_one_call_of_a_pattern_are_one_bug() {
    joined(crash("0xa 0xb r1 p2"), abort("h3 0xc 0xd r1 p4"), "same place in Pattern");
    joined(crash("h4 h2 r1"), crash("h5 h2 r1"), "same place");
    joined(crash("r1 p2"), crash("r1 p3"), "same place");
    apart(crash("0xa r1 p2"), crash("0xa r3 p2"));
    apart(crash("0xa h2 r1"), crash("0xa h3 r1"));
}

#[test]
fn addresses_of_different_binaries_say_nothing() {
    for stack in ["0xa r1", "0xa p1"] {
        let mut other = crash(stack);
        other.record.finding.compiler_sha256 = "b".into();
        apart(crash(stack), other);
    }
}

#[test]
fn with_symbols_the_message_has_to_agree_too() {
    let stack = "get heir::Split::matchAndRewrite()";
    joined(crash(stack), crash(stack), "in Split");
    apart(crash(stack), abort(stack));
}

#[test]
fn outside_a_pattern_the_whole_way_from_the_pass_counts() {
    joined(crash("0xa 0xb 0xc p1 0xe"), crash("0xd 0xb 0xc 0xc p1 0xf"), "same stack");
    apart(crash("0xa 0xb 0xc p1"), crash("0xa 0xd 0xc p1"));
    apart(crash("0xa 0xb p1"), crash("0xa 0xb p2"));
    apart(crash("h2 0xb p1"), crash("h3 0xb p1"));
    apart(crash("0xa 0xb p1"), abort("0xa 0xb p1"));
    apart(crash("0xa"), crash("0xb"));
}

#[test]
fn a_finding_without_named_frames_has_those_of_its_log() {
    let logged = |leaf: u32, caller: u32| {
        let mut example = Example::new("crash: SIGSEGV", "a", "");
        example.record.finding.evidence = format!("SIGSEGV\n0 heir-opt 0x0{leaf}\n1 heir-opt 0x0{caller}");
        example
    };
    joined(logged(1, 5), logged(2, 5), "same stack");
    apart(logged(1, 5), logged(1, 6));
}

#[test]
fn only_a_message_that_names_its_place_joins_passes() {
    let pair = |message: &str| ["a", "b"].map(|pass| Example::new(&format!("crash: {message}"), pass, ""));
    for message in ["Layout.cpp: Assertion `x' failed", "pattern 'ConvertAny' produced IR"] {
        let [first, second] = pair(message);
        joined(first, second, "names its place");
    }
    let [first, second] = pair("Casting.h: Assertion `isa' failed");
    apart(first, second);
}

#[test]
fn a_fatal_error_is_the_same_whichever_op_it_is_on() {
    let abort = |pass, rest: &str| Example::new(&format!("crash: LLVM ERROR: op {rest}"), pass, "");
    joined(abort("x", "'a.b' cannot fold"), abort("x", "'a.c' cannot fold"), "on different ops");
    apart(abort("x", "'a.b' cannot fold"), abort("y", "'a.c' cannot fold"));
    apart(abort("x", "'a.b' cannot fold"), abort("x", "'a.c' is gone"));
}

#[test]
fn a_crash_deep_in_shared_code_is_one_bug_in_any_pass() {
    let crash = |pass, inner: &str| {
        Example::new("crash: SIGSEGV", pass, "").with_stack(&format!("{inner} p{}", pass.len()))
    };
    let are = |inner| [crash("a", inner), crash("bb", inner)];
    let [first, second] = are("0x1 0x2 0x3 0x4 h5 0x6 0x7 0x8");
    joined(first, second, "code that passes share");
    for inner in ["0x1 0x2 0x3 0x4 h5 0x6 0x7", "0x1 0x2 0x3 0x4 0x5 0x6 0x7 0x8"] {
        let [first, second] = are(inner);
        apart(first, second);
    }
}

#[test]
fn hangs_in_one_pattern_or_analysis_are_one_bug() {
    let hang = |pass, stack| Example::new("hang: over a limit", pass, "").with_stack(stack);
    joined(hang("a", "malloc h1 heir::Noise::visit p1"), hang("b", "heir::Noise::visit p2"), "never get out");
    apart(hang("a", "malloc heir::Noise::visit"), hang("b", "malloc heir::Level::visit"));
    apart(hang("a", "0xa p1"), hang("b", "0xa p1"));
}

#[test]
fn a_diagnostic_is_the_same_whichever_op_it_is_on() {
    let invalid = |pass, message: &str| Example::new(&format!("verifier: {message}"), pass, "");
    joined(invalid("to-bgv", "'a.b' op is bad"), invalid("to-ckks", "'a.c' op is bad"), "same diagnostic");
    apart(invalid("x", "'a.b' op is bad"), invalid("y", "'a.b' op is bad"));
    apart(invalid("x", "'a.b' op is bad"), invalid("x", "'a.b' op is odd"));
    let by = |pattern: &str| {
        let mut example = invalid("x", "bad");
        example.detail.pattern = Some(pattern.into());
        example
    };
    joined(by("Fuse<A>"), by("Fuse<B>"), "same diagnostic");
    apart(by("Fuse"), by("Split"));
}

#[test]
fn invalid_ir_is_told_by_the_pattern_and_what_it_makes_of_one_op() {
    let by = |pattern: &str, message: &str, program| {
        let mut example = Example::new(&format!("verifier: {message}"), "canonicalize", program);
        example.detail.pattern = Some(pattern.into());
        example
    };
    let first = |program| by("P", "'a.b' op is bad", program);
    joined(first("arith.cmpi"), by("P", "'a.b' op is odd", "arith.cmpi"), "invalid 'a.b' op of arith.cmpi");
    apart(first("arith.cmpi"), by("P", "'a.c' op is odd", "arith.cmpi"));
    apart(first("arith.cmpi"), by("P", "'a.b' op is odd", "arith.select"));
    apart(first("affine.for"), by("P", "'a.b' op is odd", "affine.for"));
    apart(first("secret.cast"), by("Q", "'a.b' op is odd", "secret.cast"));
}

#[test]
fn a_pass_that_breaks_on_one_op_does_so_in_any_way() {
    let invalid = |program| Example::new("verifier: x", "a", program);
    let hang = |pass, program| Example::new("hang: x", pass, program);
    joined(invalid("linalg.matvec"), hang("a", "affine.for\nlinalg.dot"), "a breaks on a linear map");
    joined(invalid("secret.cast"), hang("a", "scf.if i1\nsecret.cast"), "secret.cast");
    joined(invalid("secret.cast"), hang("a", "scf.while i1\nsecret.cast"), "secret.cast");
    apart(invalid("secret.cast"), hang("a", "secret.cast i1"));
    apart(invalid("secret.cast"), hang("b", "secret.cast"));
    apart(invalid("secret.cast"), hang("a", "secret.cast\ntensor.pad"));
    apart(invalid("secret.cast"), hang("a", "secret.cast i128"));
    apart(invalid("affine.for"), hang("a", "affine.for"));
    for other in ["wrong-result: differs", "leftover: x", "reparse: x"] {
        apart(invalid("secret.cast"), Example::new(other, "a", "secret.cast"));
    }
}

#[test]
fn a_trait_joins_only_ordinary_ops() {
    let invalid = |message: &str, program| Example::new(&format!("verifier: {message}"), "a", program);
    joined(invalid("x", "tensor.pad !rns.rns"), invalid("y", "tensor.splat !rns.rns"), "given RNS");
    apart(invalid("x", "tensor.pad !rns.rns"), invalid("y", "mod_arith.lift !rns.rns"));
    apart(invalid("x", "tensor.pad !rns.rns"), invalid("y", "tensor.splat i128"));
    apart(invalid("x", "tensor.pad"), invalid("y", "tensor.splat"));
}

#[test]
fn a_trait_joins_crashes_that_do_not_say_where_they_are() {
    let crash = |message: &str, program| Example::new(&format!("crash: {message}"), "a", program);
    joined(crash("x", "polynomial.add i128"), crash("y", "polynomial.mul i128"), "given integers past");
    apart(crash("x", "polynomial.add i128"), crash("y", "polynomial.mul i128").with_stack("r1"));
    apart(crash("x", "polynomial.add i128"), crash("pattern 'y'", "polynomial.mul i128"));
}

#[test]
fn an_op_that_misleads_mlir_does_so_for_any_user() {
    let crash = |program, stack| Example::new("crash: x", "a", program).with_stack(stack);
    let splat = || crash("ring.constant\ntensor.splat", "0xa 0xb");
    joined(splat(), crash("ring.constant\ntensor.pad", "0xa 0xc"), "beside ring.constant");
    apart(splat(), crash("ring.constant\ntensor.pad", "0xa r1"));
    apart(splat(), crash("ring.constant\ntensor.pad", "0xa p1"));
    apart(splat(), crash("ring.add\ntensor.pad", "0xa 0xc"));
    apart(splat(), crash("ring.constant", "0xa 0xc"));
    apart(crash("tensor.splat", "0xa 0xb"), crash("tensor.pad", "0xa 0xc"));
}

#[test]
fn a_conversion_retypes_unknown_ops_in_one_place() {
    let invalid = |pass, victim: &str, program: &str| {
        let mut example =
            Example::new(&format!("verifier: {victim}"), pass, &format!("func.func\n{program}\nscf.yield"));
        example.record.finding.evidence = format!("'{victim}' op is bad");
        example
    };
    let first = |pass| invalid(pass, "scf.if", "scf.if\narith.constant");
    joined(first("a-to-b"), invalid("a-to-b", "tensor.pad", "tensor.pad"), "changes the types");
    apart(first("a-to-b"), invalid("a-to-b", "tensor.pad", "secret.generic\ntensor.pad"));
    apart(first("fold"), invalid("fold", "tensor.pad", "tensor.pad"));
    apart(first("a-to-b"), invalid("a-to-b", "tensor.splat", "tensor.pad"));
    apart(first("a-to-b"), invalid("a-to-b", "tensor.pad", "tensor.pad\naffine.for"));
}

#[test]
fn leftovers_join_as_one_missing_feature_or_by_their_ops() {
    let left = |what: &str, pass, program| Example::new(&format!("leftover: {what}"), pass, program);
    let unresolved = |pass, program| left("an unresolved materialization", pass, program);
    joined(unresolved("a", "scf.if"), unresolved("a", "tensor.pad"), "passes over");
    apart(unresolved("a", "scf.if"), unresolved("b", "tensor.pad"));
    apart(unresolved("secret-to-bgv", "scf.if"), unresolved("secret-to-bgv", "tensor.pad"));
    joined(left("x", "a", "scf.if"), left("y", "a", "scf.if"), "leaves scf.if");
    apart(left("x", "a", "scf.if"), left("y", "a", "scf.for"));
    apart(left("x", "a", ""), left("y", "a", ""));
}

#[test]
fn wrong_results_need_the_same_pattern_class_and_traits() {
    let wrong = |class: &str, pass, pattern: &str, program| {
        let mut example = Example::new(&format!("wrong-result: {class}"), pass, program);
        example.detail.pattern = Some(pattern.to_owned()).filter(|pattern| !pattern.is_empty());
        example
    };
    joined(
        wrong("differs", "a", "Fuse<A>", ""),
        wrong("differs", "b", "other::Fuse<B>", ""),
        "when Fuse is applied",
    );
    joined(wrong("poison arith.addi", "a", "Fuse", ""), wrong("poison arith.divsi", "a", "Fuse", ""), "Fuse");
    apart(wrong("differs", "a", "Fuse", ""), wrong("differs", "a", "Split", ""));
    apart(wrong("differs", "a", "Fuse", ""), wrong("diverges", "a", "Fuse", ""));
    apart(wrong("differs", "a", "Fuse", ""), wrong("differs", "a", "Fuse", "i128"));
}

#[test]
fn without_a_pattern_wrong_results_go_by_their_pass_and_plain_ops() {
    let wrong = |class: &str, pass, program| Example::new(&format!("wrong-result: {class}"), pass, program);
    let padded = || wrong("differs", "a", "tensor.pad");
    joined(padded(), wrong("poison", "a", "secret.generic\ntensor.pad"), "a miscompiles tensor.pad");
    joined(
        padded(),
        Example::new("verifier: x", "a", "tensor.pad").checked("reuse", StepName::Run),
        "miscompiles",
    );
    apart(padded(), Example::new("verifier: x", "a", "tensor.pad").checked("levels", StepName::HeirOpt));
    apart(padded(), wrong("differs", "b", "tensor.pad"));
    apart(padded(), wrong("differs", "a", "tensor.pad\nlinalg.dot"));
    apart(wrong("differs", "a", ""), wrong("poison", "a", ""));
    let product = || wrong("differs", "a", "polynomial.mul : !polynomial.polynomial<>");
    apart(product(), product());
    let mut dilated = padded();
    dilated.record.finding.trigger =
        Some(Trigger { symptom: String::new(), passes: [].into(), parts: ["a dilation".into()].into() });
    apart(padded(), dilated);
    let lowered_to = |before: &str| {
        let mut example = wrong("differs", "a", "linalg.generic");
        example.detail.before = Some(before.into());
        example
    };
    joined(padded(), lowered_to("tensor_ext.assign_layout\ntensor.pad"), "a miscompiles tensor.pad");
    apart(padded(), lowered_to("tensor.pad\nlinalg.dot"));
}

#[test]
fn code_for_the_same_ops_that_fails_to_compile_alike_is_one_bug() {
    let unbuilt = |error: &str, pass, program| {
        Example::new(&format!("verifier: emit at build: go: {error}"), pass, program)
            .checked("emit", StepName::Build)
    };
    let first = || unbuilt("undefined NaN", "emit-a", "arith.constant");
    joined(first(), unbuilt("undefined Inf", "emit-a", "arith.constant"), "fails to compile");
    apart(first(), unbuilt("undefined Inf", "emit-b", "arith.constant"));
    apart(first(), unbuilt("undefined Inf", "emit-a", "arith.cmpf"));
    apart(first(), unbuilt("syntax error", "emit-a", "arith.constant"));
}

#[test]
fn one_refusal_of_sibling_ops_is_one_bug() {
    let refused = |why: &str| {
        Example::new(&format!("leftover: leftover at heir-translate: {why}"), "emit-a", "")
            .checked("leftover", StepName::HeirTranslate)
    };
    joined(refused("Only vectors at a.decode"), refused("Only vectors at a.decode_ckks"), "same message");
    apart(refused("Only vectors at a.decode"), refused("Only vectors at b.decode"));
    apart(refused("Only vectors at a.decode"), refused("Only scalars at a.encode"));
    apart(refused("unable find printer for at a.x"), refused("unable find printer for at a.y"));
}

#[test]
fn other_checks_go_by_their_key_and_back_end() {
    let unbuilt = |identity: &str, pass, program| {
        Example::new(&format!("verifier: emit at build: {identity}"), pass, program)
            .checked("emit", StepName::Build)
    };
    joined(unbuilt("x", "emit-pke", "tensor.pad"), unbuilt("x", "emit-pke-header", ""), "the emit check");
    apart(unbuilt("x", "emit-pke", ""), unbuilt("x", "emit-lattigo", ""));
    apart(unbuilt("x", "emit-pke", "tensor.pad"), unbuilt("y", "emit-pke", "tensor.pad"));
    let ruled = |check: &str| {
        Example::new(&format!("verifier: {check}"), "a", "tensor.pad").checked(check, StepName::HeirOpt)
    };
    apart(ruled("levels"), ruled("scale"));
    let wrong =
        |program| Example::new("wrong-result: x", "emit-pke", program).checked("values", StepName::Run);
    joined(wrong("arith.addi"), wrong("arith.addi"), "the values check");
    apart(wrong("arith.addi"), wrong("arith.muli"));
    joined(wrong("arith.maxsi"), wrong("arith.minsi"), "the values check");
    apart(wrong("arith.maxsi"), wrong("arith.minui"));
}

#[test]
fn the_ops_that_an_emitter_lacks_are_one_list_unless_a_pass_made_them() {
    let refused = |emitter, op, program| {
        let symptom = format!("leftover: leftover at heir-translate: unable find printer for at {op}");
        Example::new(&symptom, emitter, program).checked("leftover", StepName::HeirTranslate)
    };
    let shift = || refused("emit-a", "arith.shli", "arith.shli");
    joined(shift(), refused("emit-a", "math.rsqrt", "math.rsqrt"), "no printer");
    apart(shift(), refused("emit-b", "math.rsqrt", "math.rsqrt"));
    apart(shift(), refused("emit-a", "ub.poison", "affine.for"));
}

#[test]
fn one_pass_that_faults_at_one_instruction_of_heir_has_one_bug() {
    joined(crash("h2 h3 p1"), crash("h2 h4 p5"), "same instruction");
    apart(crash("0xa h3 p1"), crash("0xa h4 p5"));
    apart(crash("h2 h3 p1"), Example::new("crash: SIGSEGV", "b", "").with_stack("h2 h4 p5"));
}

#[test]
fn crashes_of_one_pass_on_an_empty_program_are_one_bug() {
    let on = |pass, program, stack| Example::new("crash: SIGFPE", pass, program).with_stack(stack);
    let empty = || on("a", "func.func @f()", "h2 p1");
    joined(empty(), on("a", "func.func @g()", "h3 p4"), "empty program");
    apart(empty(), on("b", "func.func @f()", "h3 p4"));
    apart(empty(), on("a", "func.func @f(%a: i8)", "h3 p4"));
}

#[test]
fn programs_of_regions_alone_go_by_how_their_values_flow() {
    let several = |symptom, pass, op| Example::new(symptom, pass, &format!("{op}\nsecret.yield %0, %1"));
    let plain = || several("verifier: x", "a", "");
    joined(plain(), several("leftover: y", "a", "call"), "several results");
    apart(plain(), several("leftover: y", "b", ""));
    apart(plain(), several("leftover: y", "a", "tensor.pad"));
    apart(plain(), several("leftover: y", "a", "scf.while"));
    apart(plain(), Example::new("leftover: y", "a", "secret.yield %0"));
}

fn broken(check: &str, identity: &str, pass: &str, program: &str) -> Example {
    Example::new(&format!("verifier: {check} at heir-opt: {identity}"), pass, program)
        .checked(check, StepName::HeirOpt)
}

#[test]
fn leaks_go_by_the_route_that_the_analysis_misses() {
    let leak = |identity, pass| broken("secrecy", identity, pass, "");
    joined(
        leak("branch of if through memory", "a"),
        leak("trips of for through memory", "b"),
        "through memory",
    );
    apart(leak("branch of if through memory", "a"), leak("branch of if through call", "a"));
    apart(leak("index of insert through matrix", "a"), leak("index of extract through matrix", "b"));
    apart(leak("branch of if through operands", "a"), leak("trips of for through operands", "b"));
}

#[test]
fn a_run_that_fails_has_the_cause_of_the_rule_that_its_ir_breaks() {
    let panic = |rule: Option<&str>| {
        let mut example = Example::new("crash: run at run: x", "a", "").checked("run", StepName::Run);
        example.detail.broken_rule =
            rule.map(|rule| ("scale".into(), format!("scale at heir-opt: {rule} at sum")));
        example
    };
    let overflow = || broken("scale", "overflow at product", "a", "");
    joined(overflow(), panic(Some("overflow")), "fails the scale check");
    apart(overflow(), panic(Some("operands")));
    apart(overflow(), panic(None));
}

#[test]
fn wrong_states_go_by_their_pass_and_control_flow() {
    let dimension = |identity, pass, program| broken("dimension", identity, pass, program);
    joined(
        dimension("too-large at product", "a", ""),
        dimension("not-linear at return", "a", ""),
        "control flow",
    );
    apart(dimension("too-large at product", "a", ""), dimension("not-linear at return", "b", ""));
    for control in ["affine.for", "scf.if", "call"] {
        apart(dimension("too-large at product", "a", control), dimension("not-linear at return", "a", ""));
    }
    let levels = |identity, program| broken("levels", identity, "a", program);
    joined(
        levels("operands at sum", "scf.for"),
        levels("operands at product in a loop", "scf.for"),
        "levels check",
    );
    apart(levels("operands at sum", "scf.for"), levels("declared at sum", "scf.for"));
    joined(levels("operands at sum", "scf.if"), levels("declared at sum", "scf.for\nscf.if"), "levels check");
    apart(levels("operands at sum", "scf.for"), levels("operands at product", "scf.for\nscf.if"));
    let in_callee = |pass| broken("levels", "declared at sum", pass, "call");
    joined(in_callee("a"), dimension("too-large at product", "a", "call\nscf.if"), "at a call");
    apart(in_callee("b"), dimension("too-large at product", "a", "call"));
}

#[test]
fn output_that_does_not_parse_is_one_bug_whichever_tool_reads_it() {
    let reparse = |message: &str| Example::new(&format!("reparse: generic form: {message}"), "a", "");
    let refusal = |identity: &str| {
        Example::new(&format!("leftover: leftover at heir-translate: {identity}"), "emit-b", "")
            .checked("leftover", StepName::HeirTranslate)
    };
    let long = "floating point value is not valid for specified type";
    joined(reparse(long), refusal(&format!("{} at no op", long.replace(" is", ""))), "fails to parse");
    apart(reparse(long), refusal(&format!("{long} at arith.constant")));
    apart(reparse("expected integer"), refusal("expected integer at no op"));
}

#[test]
fn a_finding_can_bridge_two_causes_in_any_order() {
    let (by_stack, by_op) = (crash("0xa r1"), Example::new("verifier: x", "a", "tensor.pad"));
    let bridge = Example::new("crash: SIGSEGV", "a", "tensor.pad").with_stack("0xb r1");
    let mut all = Causes::default();
    let news = [&by_stack, &by_op, &by_op, &bridge].map(|example| all.add(&example.record, &example.detail));
    assert_eq!((news, all.count()), ([true, true, false, false], 1));
    assert_eq!(all.ranked()[0].members, causes(&[&bridge, &by_op, &by_stack]).ranked()[0].members);
}

#[test]
fn causes_and_their_members_come_worst_first() {
    let [invalid, crashed, wrong] =
        ["verifier: x", "crash: x", "wrong-result: x"].map(|symptom| Example::new(symptom, "cse", ""));
    let mut all = causes(&[&invalid, &crashed, &wrong]);
    all.join(invalid.id(), "no such id");
    assert!(all.count() == 3 && !all.are_joined("no such id", "nor this"));
    all.join(invalid.id(), crashed.id());
    let ranked = all.ranked();
    assert_eq!([ranked[0].lead(), ranked[1].lead()], [wrong.id(), crashed.id()]);
    assert_eq!(ranked[1].members, [crashed.id(), invalid.id()]);
    assert_eq!((ranked[0].links.len(), &ranked[1].links[0].ids[1]), (0, &invalid.record.finding.id));
}

#[test]
fn damage_to_the_heap_is_known_by_the_place_that_did_it() {
    let damaged = |stack, [accessed, allocated]: [&str; 2]| {
        let (mut example, mut access) = (crash(stack), heir_fuzz_finding::BadAccess::default());
        (access.accessed, access.allocated) = (crash(accessed).detail.frames, crash(allocated).detail.frames);
        example.detail.bad_access = Some(access);
        example
    };
    joined(
        damaged("0xa 0xb", ["h1 r2", "h3 r4"]),
        damaged("0xc 0xd", ["h1 r7", "h5 r6"]),
        "accessed at one place",
    );
    joined(
        damaged("0xa 0xb", ["0x1 p2", "0xe h3 r4"]),
        damaged("0xc 0xd", ["0x2", "h3 r5"]),
        "allocated at one",
    );
    apart(damaged("0xa 0xb", ["0x1 p2", "h3 r4"]), damaged("0xa 0xb", ["0x1 p2", "h5 r6"]));
    joined(damaged("0xa 0xb", ["0x1 h1 r2", "0x3"]), crash("0x5 h1 r2"), "same place in Pattern");
    apart(damaged("0xa 0xb", ["h1 r2", "h3 r4"]), damaged("0xc 0xd", ["h5 r7", "h3 r4"]));
    apart(damaged("0xa 0xb", ["0x1 p2", "h3 p2"]), damaged("0xc 0xd", ["0x1 p2", "h3 p2"]));
}

#[test]
fn a_helper_that_faults_for_a_pattern_and_elsewhere_has_two_bugs() {
    apart(crash("h1 h2 r3"), crash("h1 h4 p5"));
}

#[test]
fn a_pattern_that_stops_in_a_loop_says_nothing_of_the_op_inside() {
    let stop = |program| Example::new("crash: LLVM ERROR: pattern 'Any' failed", "a", program);
    let signal = || Example::new("crash: SIGSEGV", "a", "polynomial.mul");
    apart(stop("affine.for\npolynomial.mul"), signal());
    joined(stop("polynomial.mul"), signal(), "breaks on polynomial.mul");
}

#[test]
fn a_freed_op_counts_against_the_pattern_that_made_it() {
    let stop =
        |name| Example::new(&format!("crash: LLVM ERROR: pattern 'heir::{name}' produced IR that"), "b", "");
    let freed = |accessed| {
        let (mut example, mut access) = (crash("0xa 0xb"), heir_fuzz_finding::BadAccess::default());
        [access.accessed, access.freed, access.allocated] =
            [accessed, "0x1", "h1 r2"].map(|stack| crash(stack).detail.frames);
        example.detail.bad_access = Some(access);
        example
    };
    joined(stop("Pattern"), freed("0xa p1"), "the ops that Pattern makes");
    apart(stop("Other"), freed("0xa p1"));
    apart(stop("Pattern"), freed("0xa r3"));
}

#[test]
fn code_for_single_bits_that_does_not_compile_is_one_bug_of_an_emitter() {
    let unbuilt = |pass, op: &str, ty| {
        let program = format!("func.func @f(%arg0: {ty}) {{\n{op} %arg0 : {ty}");
        Example::new(&format!("verifier: emit at build: it fails: {op}"), pass, &program)
            .checked("emit", StepName::Build)
    };
    joined(unbuilt("emit-a", "arith.addi", "i1"), unbuilt("emit-a", "arith.maxsi", "i1"), "single bits");
    apart(unbuilt("emit-a", "arith.addi", "i1"), unbuilt("emit-b", "arith.maxsi", "i1"));
    apart(unbuilt("emit-a", "arith.addi", "i16"), unbuilt("emit-a", "arith.maxsi", "i16"));
}

#[test]
fn constants_that_are_not_finite_and_do_not_compile_are_one_bug_of_an_emitter() {
    let unbuilt = |value: &str, op: &str| {
        let program = format!("arith.constant {value}\n{op}");
        Example::new(&format!("verifier: emit at build: it fails: {op}"), "emit-a", &program)
            .checked("emit", StepName::Build)
    };
    joined(unbuilt("0x7FC00000", "a.b"), unbuilt("dense<[0xFF800000, 1.0]>", "a.c"), "infinity or NaN");
    apart(unbuilt("0x7FC00000", "a.b"), unbuilt("dense<\"0x7FC00000\">", "a.c"));
}

#[test]
fn output_that_is_undefined_for_one_uncommon_reason_is_one_bug() {
    let stopping = |op: &str, why: &str| {
        let mut example = Example::new("wrong-result: poison", "a", op);
        let (function, arguments, expected) = Default::default();
        let (class, actual) = (heir_fuzz_finding::Class::Poison, format!("undefined ({op}: {why})"));
        example.record.finding.mismatch =
            Some(heir_fuzz_finding::Mismatch { class, op: None, function, arguments, expected, actual });
        example
    };
    joined(
        stopping("a.b", "the memory is freed twice"),
        stopping("c.d", "the memory is freed twice"),
        "reason",
    );
    apart(stopping("a.b", "the memory is freed twice"), stopping("c.d", "division by zero"));
    apart(stopping("a.b", "a write out of bounds"), stopping("c.d", "a write out of bounds"));
}

#[test]
fn a_type_that_a_pass_wraps_twice_is_one_bug_at_any_op() {
    let refused = |op: &str, program: &str, ty: &str| {
        let mut example = Example::new(&format!("verifier: {op} fails"), "a", program);
        example.record.finding.diff = format!("+ %0 = {op} : {ty}");
        example
    };
    let twice = "!s.s<!s.s<i1>>";
    joined(refused("b", "", twice), refused("c", "", "!s.s<!s.s<f32>>"), "inside another");
    apart(refused("b", "", twice), refused("c", "", "tensor<2xtensor<1xi1>>"));
    apart(refused("b", "", "!s.s<tensor<i1>>"), refused("c", "", "!s.s<tensor<i1>>"));
    apart(refused("b", twice, twice), refused("c", twice, twice));
}

#[test]
fn a_pass_that_goes_on_after_an_error_has_one_bug_for_all_errors() {
    let ignoring = |pass, error: &str| {
        let symptom = format!("leftover: leftover at heir-opt: no crypto context: {error}");
        Example::new(&symptom, pass, "")
    };
    joined(ignoring("a", "one"), ignoring("a", "two"), "exits 0");
    apart(ignoring("a", "one"), ignoring("b", "two"));
}

#[test]
fn the_terminator_of_a_retyped_op_speaks_for_it_unless_that_is_a_loop() {
    let refused = |op: &str, speaker: &str| {
        let mut example = Example::new(&format!("verifier: {op}"), "a-to-b", op);
        example.record.finding.evidence = format!("'{speaker}' op is wrong");
        example
    };
    joined(refused("tensor.pad", "tensor.pad"), refused("linalg.map", "linalg.yield"), "changes the types");
    apart(refused("tensor.pad", "tensor.pad"), refused("affine.for", "affine.yield"));
}
