use super::Secrecy;
use crate::testing::{Case, function, module};

const OBLIVIOUS: &str = "--convert-to-data-oblivious";
const ARGUMENTS: &str = "%t:tensor<4xi16>, %b:i1 secret, %s:index secret, %q:i1, %p:index, %x";
const CONSTANTS: &str = "%0:index = arith.constant value=0; %1:index = arith.constant value=1";

fn program(body: &str) -> String {
    let callee = function("g", "%t:tensor<4xi16>, %i:index", "%r = tensor.extract %t %i; return %r");
    let identity = function("private", "%i:index", "return %i");
    module("", &(callee + &identity + &function("f", ARGUMENTS, &format!("{CONSTANTS}; {body}; return %r"))))
}

/// The case in which the passes changed nothing.
fn untouched(flags: &str, body: &str) -> Case {
    Case::new(flags, &program(body)).source(&program(body))
}

fn assert_all(rows: &[(&str, &str)]) {
    for (body, expected) in rows {
        assert_eq!(untouched(OBLIVIOUS, body).outcome(&Secrecy), *expected, "{body}");
    }
}

const SECRET_IF: &str = "%r = scf.if %b { %m = arith.muli %x %x; scf.yield %m } { scf.yield %x }";
const SECRET_FOR: &str = "%r = scf.for %0 %s %1 %x upper=9 { %i:index %a | scf.yield %a }";
const SECRET_WHILE: &str = "%w:index = scf.while %0 max_iter=9 { %i:index | %c:i1 = arith.cmpi %i %s predicate=2; \
    scf.condition %c %i } { %j:index | %n:index = arith.addi %j %1; scf.yield %n }; %r = arith.addi %x %x";
const SECRET_AFFINE_FOR: &str = "%r = affine.for %s %x lowerBoundMap=affine_map<()->(0)> \
    upperBoundMap=affine_map<()[s0]->(s0)> step=1 operandSegmentSizes=array<i32:0,1,1> { %i:index %a | affine.yield %a }";

#[test]
fn branches_trips_and_indices_follow_no_secret() {
    assert_all(&[
        (SECRET_IF, "branch of if through operands"),
        (&SECRET_IF.replace("%b", "%q"), "pass"),
        (&format!("%v:i1 = secret.reveal %b; {}", SECRET_IF.replace("%b", "%v")), "pass"),
        (SECRET_FOR, "trips of for through operands"),
        (&SECRET_FOR.replace("%s", "%p"), "pass"),
        (SECRET_WHILE, "trips of while through control"),
        ("%r = tensor.extract %t %s", "index of extract through operands"),
        ("%r:tensor<4xi16> = tensor.insert %x %t %s", "index of insert through operands"),
        ("%v = tensor.extract %t %p; %r = arith.select %b %v %x", "pass"),
    ]);
}

#[test]
fn the_route_of_the_secret_tells_leaks_apart() {
    let read = |index: &str| format!("{index}; %j:index = arith.addi %i %0; %r = tensor.extract %t %j");
    assert_all(&[
        (&read("%i:index = arith.select %b %0 %1"), "index of extract through control"),
        (
            &read("%m:memref<index> = memref.alloca; memref.store %s %m; %i:index = memref.load %m"),
            "index of extract through memory",
        ),
        (&read("%i:index = func.call %s callee=@private"), "index of extract through call"),
        (
            &read(
                "%g:tensor<1xindex> = tensor.generate { %k:index | tensor.yield %s }; %i:index = tensor.extract %g %0",
            ),
            "index of extract through op body",
        ),
        ("%r = func.call %t %s callee=@g", "index of extract through callee"),
        (
            "%m:tensor<4x4xi16> = tensor.splat %x; %r = tensor.extract %m %0 %s",
            "index of extract through matrix",
        ),
    ]);
}

#[test]
fn what_a_pass_declines_or_does_not_cover_is_no_leak() {
    let then_read = |body: &str| format!("%v = tensor.extract %t %0; {body}");
    for body in [
        SECRET_IF.replace("arith.muli %x %x", "func.call %t %0 callee=@g"),
        SECRET_IF.replace("muli", "divsi"),
        SECRET_FOR.replace("upper=9", ""),
        SECRET_FOR.replace("%0 %s %1", "%s %p %1"),
        SECRET_FOR.replace("%0 %s %1", "%0 %s %p"),
        SECRET_WHILE.replace("max_iter=9", ""),
        SECRET_WHILE.replace("scf.condition %c %i", "%k:index = arith.addi %i %0; scf.condition %c %k"),
        SECRET_AFFINE_FOR.into(),
        "%m:memref<4xi16> = memref.alloca; memref.store %x %m %s; %r = memref.load %m %s".into(),
        "%i:index = scf.index_switch %s cases=array<i64:0> { scf.yield %0 } { scf.yield %1 }; %r = tensor.extract %t %i".into(),
    ] {
        assert_eq!(untouched(OBLIVIOUS, &then_read(&body)).outcome(&Secrecy), "pass", "{body}");
    }
    let converted = Case::new(OBLIVIOUS, &program(SECRET_AFFINE_FOR)).source(&program(SECRET_FOR));
    assert_eq!(converted.outcome(&Secrecy), "trips of for through operands");
}

#[test]
fn only_the_whole_pipeline_is_held_to_it() {
    let whole = "--convert-secret-extract-to-static-extract --convert-secret-insert-to-static-insert \
        --convert-secret-while-to-static-for --convert-secret-for-to-static-for --convert-if-to-select --wrap-generic";
    assert_eq!(untouched(whole, SECRET_IF).outcome(&Secrecy), "branch of if through operands");
    for flags in ["--convert-if-to-select", "--convert-to-data-oblivious --lower-affine"] {
        assert_eq!(untouched(flags, SECRET_IF).outcome(&Secrecy), "pass", "{flags}");
    }
}

#[test]
fn a_program_that_cannot_be_run_does_not_pass() {
    let out_of_range = "%9:index = arith.constant value=9; %r = tensor.extract %t %9";
    assert_all(&[("%v = tensor.extract %t %0; %r = unknown.op %v", "skip"), (out_of_range, "undefined")]);
}

#[test]
fn the_users_arguments_are_tried_and_quoted() {
    let body = "%k = arith.constant value=100; %m = arith.muli %k %k; %c:i1 = arith.cmpi %x %m predicate=0; \
        %d:i1 = arith.andi %c %b; %r = scf.if %d { scf.yield %k } { scf.yield %x }";
    let mut case = untouched(OBLIVIOUS, body);
    assert_eq!(case.outcome(&Secrecy), "pass");
    case.arguments = (0..2).map(|b| serde_json::json!([[1, 2, 3, 4], b == 1, 0, false, 0, 10000])).collect();
    let message = case.message(&Secrecy);
    assert!(message.starts_with("the branch of scf.if must not depend on secrets, but it is `"), "{message}");
    assert!(
        message.contains("`then`") && message.contains("`else`") && message.contains("0, 10000]"),
        "{message}"
    );
}

#[test]
fn the_pass_for_the_op_is_blamed() {
    for (body, pass) in [
        (SECRET_IF, "convert-if-to-select"),
        (SECRET_FOR, "convert-secret-for-to-static-for"),
        (SECRET_WHILE, "convert-secret-while-to-static-for"),
        ("%r = tensor.extract %t %s", "convert-secret-extract-to-static-extract"),
        ("%r:tensor<4xi16> = tensor.insert %x %t %s", "convert-secret-insert-to-static-insert"),
    ] {
        assert_eq!(untouched(OBLIVIOUS, body).blame(&Secrecy, &[]).as_deref(), Some(pass));
    }
}

/// `%x` is the secret inside the generic, and `%m` memory from outside.
fn wrapped(inside: &str, after: &str) -> String {
    let body = format!(
        "%m:memref<i16> = memref.alloca; memref.store %p %m; %c = arith.constant value=0; \
         %g:!secret.secret<i16> = secret.generic %s {{ %x | %b:i1 = arith.cmpi %x %c predicate=2; {inside}; secret.yield %x }}; \
         {after}; return %g"
    );
    module("", &function("f", "%s:!secret.secret<i16>, %p", &body))
}

#[test]
fn no_public_value_follows_a_secret() {
    let (load, nothing) = ("%v = memref.load %m", "%v = arith.addi %p %p");
    let chosen = "%i = scf.if %b { %n = mgmt.init %p; scf.yield %p } { scf.yield %c }";
    for (inside, after, expected) in [
        ("memref.store %x %m", load, "public load"),
        ("memref.store %p %m", load, "pass"),
        ("memref.store %x %m; %l = memref.load %m", nothing, "pass"),
        ("%i = arith.addi %x %x", "%v = arith.addi %g %g", "public result of arith"),
        ("memref.store %x %m", "%v = secret.reveal %g; %w = memref.load %m", "pass"),
        (chosen, nothing, "pass"),
        (&format!("{chosen}; %j = mgmt.init %i"), nothing, "plaintext of init through control"),
    ] {
        assert_eq!(
            Case::new("--cse", &wrapped(inside, after)).outcome(&Secrecy),
            expected,
            "{inside}; {after}"
        );
    }
}

#[test]
fn a_leak_is_blamed_on_the_pass_that_opened_it_and_not_on_any_if_the_source_has_it() {
    let (tight, leaking) = (
        wrapped("memref.store %p %m", "%v = memref.load %m"),
        wrapped("memref.store %x %m", "%v = memref.load %m"),
    );
    let stages = [("wrap", tight.clone()), ("distribute", leaking.clone()), ("cse", leaking.clone())];
    let case = Case::new("--cse", &leaking).source(&tight);
    assert_eq!(case.blame(&Secrecy, &stages).as_deref(), Some("distribute"));
    let message = case.message(&Secrecy);
    assert!(
        message.starts_with(
            "the public result of memref.load must not depend on secrets, but it is 1 for @f on [1, 2]"
        ),
        "{message}"
    );
    assert_eq!(case.source(&leaking).outcome(&Secrecy), "pass");
}

#[test]
fn the_user_answers_for_a_plaintext_that_the_source_makes_of_a_secret() {
    let source = function("f", "%x secret", "%i = mgmt.init %x; return %i");
    let case = Case::new("--wrap-generic", &wrapped("%i = mgmt.init %x", "%v = arith.addi %p %p"));
    assert_eq!(case.outcome(&Secrecy), "plaintext of init through operands");
    assert_eq!(case.source(&source).outcome(&Secrecy), "pass");
}

#[test]
fn an_index_that_can_only_differ_out_of_bounds_is_no_leak() {
    let read = |size| {
        format!(
            "%v:tensor<{size}xi16> = tensor.splat %x; %e = tensor.extract %v %s; %r:tensor<1xi16> = tensor.splat %e"
        )
    };
    assert_all(&[(&read(1), "pass"), (&read(2), "index of extract through operands")]);
}

#[test]
fn a_message_counts_the_trips_of_either_kind_of_loop() {
    for body in [SECRET_FOR, SECRET_WHILE] {
        let mut case = untouched(OBLIVIOUS, body);
        case.arguments = vec![serde_json::json!([[1, 2, 3, 4], false, 3, false, 0, 0])];
        let message = case.message(&Secrecy);
        assert!(message.contains("but it is 3 for @f on ") && message.contains(" and 0 on "), "{message}");
    }
}

#[test]
fn only_ops_at_which_a_secret_can_lose_its_type_call_for_a_run() {
    let generic = |inside: &str| format!("%r:S = secret.generic %s {{ %x | {inside}; secret.yield %x }}");
    for (body, exposes) in [
        (generic("%y = arith.addi %x %x"), false),
        (generic("%y = mgmt.init %x"), true),
        (generic("%y = func.call %x callee=@g"), true),
        (generic("memref.store %x %m"), true),
        ("%r = a.op %s".into(), true),
        ("%r:S = a.op %s".into(), false),
        ("%r = a.op %p".into(), false),
        ("%r = a.op %s { a.yield }".into(), false),
        ("%r = func.call %s callee=@g".into(), false),
        ("%r = secret.reveal %s".into(), false),
    ] {
        let text = function("f", "%s:S, %p, %m:memref<i16>", &format!("{body}; return"));
        let module = heir_fuzz_ir::parse(&text.replace('S', "!secret.secret<i16>")).unwrap();
        let op = &module.function("f").unwrap().block(0).unwrap().ops[0];
        assert_eq!(super::may_expose(&module, op), exposes, "{body}");
    }
}
