use crate::{binary, constant, contract, gets, judge, module, oracle, right, wrong};
use heir_fuzz_checks::{Effort, ValueOracle};
use heir_fuzz_finding::{Class, Verdict};

const SUM: &str = "%r = arith.addi(%x, %y) : T";
const NSW_SUM: &str = "%r = arith.addi(%x, %y) <{overflowFlags = #arith.overflow<nsw>}> : T";
const GARBAGE: &str = "%e = tensor.empty() : tensor<T>; %g = tensor.extract(%e) : T";
const ENDLESS: &str = "cf.br()[^again]; ^again:; cf.br()[^again]; ^never:; %r = arith.addi(%x, %y) : T";

#[test]
fn a_wrong_result_is_shown_on_counting_numbers() {
    right("--cse", &binary("i8", SUM), &binary("i8", "%r = arith.addi(%y, %x) : T"));
    let found = wrong("--cse", &binary("i8", SUM), &binary("i8", "%r = arith.subi(%x, %y) : T"));
    assert_eq!((found.class, &*found.function), (Class::Differs, "f"));
    assert_eq!([found.arguments, found.expected, found.actual], ["[1, 2]", "[3]", "[-1]"]);
}

#[test]
fn a_flag_may_go_but_not_come() {
    right("--cse", &binary("i8", NSW_SUM), &binary("i8", SUM));
    let found = wrong("--cse", &binary("i8", SUM), &binary("i8", NSW_SUM));
    assert_eq!((found.class, found.op.as_deref()), (Class::Poison, Some("arith.addi")));
    for (op, flag) in [("divui", "isExact"), ("shrsi", "isExact")] {
        let with = |flag| binary("i8", &format!("%r = arith.{op}(%x, %y) <{{{flag}}}> : T"));
        right("--cse", &with(flag), &with(""));
        wrong("--cse", &with(""), &with(flag));
    }
}

#[test]
fn undefined_behaviour_may_not_come_either() {
    let dividing = binary("i8", &format!("%q = arith.divui(%x, %y) : T; {SUM}"));
    right("--cse", &dividing, &binary("i8", SUM));
    let found = wrong("--cse", &binary("i8", SUM), &dividing);
    assert_eq!(found.actual, "undefined (arith.divui: division by zero)");
}

#[test]
fn a_source_that_means_nothing_is_undefined() {
    let by_zero = binary("i8", &format!("{}; %r = arith.divui(%x, %z) : T", constant("%z", "0", "T")));
    let empty = binary("i8", &format!("{GARBAGE}; %r = arith.addi(%g, %x) : T"));
    for source in [by_zero, empty] {
        gets(Verdict::Undefined, "--cse", &source, &binary("i8", SUM));
        assert!(oracle(&module(&source), &contract("--cse")).is_undefined());
    }
    assert!(!oracle(&module(&binary("i8", SUM)), &contract("--cse")).is_undefined());
}

#[test]
fn an_unspecified_value_counts_only_if_a_result_depends_on_it() {
    for (ty, add, mul, zero) in [("i8", "addi", "muli", "0"), ("f32", "addf", "mulf", "0.0")] {
        let plain = binary(ty, &format!("%r = arith.{add}(%x, %y) : T"));
        let with_garbage = |factor: &str| {
            let sum = format!("%s = arith.{add}(%x, %y) : T; %r = arith.{add}(%s, %p) : T");
            let zero = constant("%z", zero, "T");
            binary(ty, &format!("{GARBAGE}; {zero}; %p = arith.{mul}(%g, {factor}) : T; {sum}"))
        };
        right("--cse", &plain, &with_garbage("%z"));
        right("--cse", &with_garbage("%z"), &plain);
        assert_eq!(wrong("--cse", &plain, &with_garbage("%x")).op.as_deref(), Some("tensor.empty"));
    }
    let cancelled = format!("{GARBAGE}; %a = arith.xori(%x, %g) : T; %b = arith.xori(%a, %g) : T");
    right("--cse", &binary("i8", SUM), &binary("i8", &format!("{cancelled}; %r = arith.addi(%b, %y) : T")));
}

#[test]
fn a_sum_onto_an_empty_tensor_may_agree_but_not_be_wrong() {
    let onto_empty = binary("i8", &format!("{GARBAGE}; %r = arith.addi(%g, %x) : T"));
    right("--cse", &onto_empty, &binary("i8", "%r = arith.ori(%x, %x) : T"));
    gets(Verdict::Undefined, "--cse", &onto_empty, &binary("i8", SUM));
    let empty = binary("i8", "%e = tensor.empty() : tensor<T>; %r = tensor.extract(%e) : T");
    gets(Verdict::Undefined, "--cse", &empty, &empty);
}

#[test]
fn poison_is_not_masked() {
    let masked = format!(
        "{GARBAGE}; {}; %p = ub.poison() : T; %m = arith.andi(%p, %z) : T; %s = arith.addi(%x, %y) : T; \
         %r = arith.addi(%s, %m) : T",
        constant("%z", "0", "T")
    );
    assert_eq!(wrong("--cse", &binary("i8", SUM), &binary("i8", &masked)).op.as_deref(), Some("ub.poison"));
}

#[test]
fn zero_times_an_unspecified_float_has_either_sign() {
    let signed_like = |zero: &str| {
        let body = format!(
            "{GARBAGE}; {}; %m = {zero} : T; %r = math.copysign(%x, %m) : T",
            constant("%z", "0.0", "T")
        );
        binary("f32", &body)
    };
    let masked = signed_like("arith.mulf(%g, %z)");
    right("--cse", &masked, &masked);
    right("--cse", &masked, &signed_like("arith.negf(%z)"));
    wrong("--cse", &signed_like("arith.addf(%z, %z)"), &masked);
}

#[test]
fn masked_floats_are_not_wrong_for_garbage_that_overflows() {
    let powers = "%a = arith.mulf(%g, %g) : T; %b = arith.mulf(%a, %a) : T; %c = arith.mulf(%b, %b) : T; \
        %d = arith.mulf(%c, %c) : T";
    let masked_by = |mask: &str| {
        let mask = constant("%z", mask, "T");
        binary(
            "f16",
            &format!("{GARBAGE}; {mask}; {powers}; %m = arith.mulf(%d, %z) : T; %r = arith.addf(%x, %m) : T"),
        )
    };
    right("--cse", &masked_by("0.0"), &masked_by("0.0"));
    wrong("--cse", &masked_by("0.0"), &masked_by("1.0"));
}

#[test]
fn a_reshape_may_be_hoisted_above_its_guard() {
    let head = "func f(%c: i1, %t: tensor<2xi8>, %s: tensor<1xi1>) -> tensor<2xi8>; %k = arith.extui(%s) : tensor<1xi8>; \
        %n = arith.addi(%k, %k) : tensor<1xi8>";
    let reshape = "%m = tensor.reshape(%t, %n) : tensor<2xi8>";
    let guarded = format!(
        "{head}; %r = scf.if(%c) ({{; {reshape}; scf.yield(%m); }}, {{; scf.yield(%t); }}) : tensor<2xi8>; return %r"
    );
    right(
        "--cse",
        &guarded,
        &format!("{head}; {reshape}; %r = arith.select(%c, %m, %t) : tensor<2xi8>; return %r"),
    );
    let unguarded = wrong("--cse", &guarded, &format!("{head}; {reshape}; return %m"));
    assert_eq!(unguarded.op.as_deref(), Some("tensor.reshape"));
}

#[test]
fn an_endless_output_diverges() {
    let (source, contract) = (module(&binary("i8", SUM)), contract("--cse"));
    let once = ValueOracle { effort: Effort { vectors: 1, ..Effort::QUICK }, ..oracle(&source, &contract) };
    let detail = once.judge(&module(&binary("i8", ENDLESS)), None).detail();
    assert!(detail.contains("still running after 2001500 steps"), "{detail}");
    assert_eq!(
        oracle(&module(&binary("i8", ENDLESS)), &contract).judge(&source, None).verdict(),
        Verdict::Unchecked
    );
}

#[test]
fn a_path_that_cannot_be_followed_is_not_ok() {
    let branching = |rare: &str| {
        format!(
            "func f(%c: i1, %x: i8) -> i8; %r = scf.if(%c) ({{; scf.yield(%x); }}, {{; %u = {rare}(%x, %x) : i8; \
             scf.yield(%u); }}) : i8; return %r"
        )
    };
    let judgement = gets(Verdict::Unchecked, "--cse", &branching("arith.ori"), &branching("novel.ori"));
    assert_eq!(judgement.detail(), "the interpreter lacks novel.ori");
}

#[test]
fn only_public_functions_with_results_are_judged() {
    let with = |visibility: &str, op: &str| {
        format!("func {visibility}g(%x: i8) -> i8; %r = arith.{op}(%x, %x) : i8; return %r")
    };
    let both = |visibility, op| format!("{}; {}", binary("i8", SUM), with(visibility, op));
    right("--cse", &both("private ", "addi"), &both("private ", "subi"));
    assert_eq!(wrong("--cse", &both("", "addi"), &both("", "subi")).function, "g");
    gets(Verdict::Unchecked, "--cse", &both("", "addi"), &binary("i8", SUM));
    gets(Verdict::Unchecked, "--cse", "func f(%x: i8) ->; return", "func f(%x: i8) ->; return");
}

#[test]
fn each_class_of_fault_is_told_once() {
    let two = |first: &str, second: &str| {
        format!("{}; {}", binary("i8", first), binary("i8", second).replace(" f(", " g("))
    };
    let product = "%r = arith.muli(%x, %y) : T";
    assert_eq!(judge("--cse", &two(SUM, SUM), &two(product, product)).symptoms().len(), 1);
    assert_eq!(judge("--cse", &two(SUM, SUM), &two(product, NSW_SUM)).symptoms().len(), 2);
}

#[test]
fn functions_of_one_name_are_judged_module_by_module() {
    let scope = |name: &str, body: &str| {
        format!("builtin.module() <{{sym_name = \"{name}\"}}> ({{; {}; }})", binary("i8", body))
    };
    let (a, b) = (scope("a", SUM), scope("b", "%r = arith.muli(%x, %y) : T"));
    let source = format!("{a}; {b}");
    right("--cse", &source, &format!("{b}; {a}"));
    wrong("--cse", &source, &format!("{a}; {}", scope("b", SUM)));
    gets(Verdict::Unchecked, "--cse", &source, &format!("{a}; {}", scope("c", SUM)));
}

#[test]
fn residues_agree_within_the_domain_of_the_pass() {
    let modular = |op| binary("!mod_arith.int<17 : i32>", &format!("%r = mod_arith.{op}(%x, %y) : T"));
    let passes = "--arith-to-mod-arith=modulus=17";
    right(passes, &binary("i8", SUM), &modular("add"));
    wrong(passes, &binary("i8", SUM), &modular("sub"));
    // Without that pass nothing says that the sum may not wrap.
    wrong("--cse", &binary("i8", SUM), &modular("add"));
}

#[test]
fn a_vector_may_become_scalars_but_a_matrix_has_no_order() {
    let first = |shape: &str, index: &str| {
        format!(
            "func f(%t: tensor<{shape}xi8>) -> i8; {}; %r = tensor.extract(%t, {index}) : i8; return %r",
            constant("%i", "0", "index")
        )
    };
    let scalars = |chosen| format!("func f(%a: i8, %b: i8, %c: i8, %d: i8) -> i8; return {chosen}");
    right("--cse", &first("4", "%i"), &scalars("%a"));
    wrong("--cse", &first("4", "%i"), &scalars("%b"));
    right("--cse", &first("1x4", "%i, %i"), &scalars("%a"));
    gets(Verdict::Unchecked, "--cse", &first("2x2", "%i, %i"), &scalars("%a"));
}

#[test]
fn a_result_of_another_size_is_wrong() {
    let filled = |size| {
        format!(
            "func f(%x: i8) -> tensor<?xi8>; {}; %r = tensor.splat(%x, %n) : tensor<?xi8>; return %r",
            constant("%n", size, "index")
        )
    };
    wrong("--cse", &filled("2"), &filled("3"));
}

#[test]
fn a_port_that_may_have_become_a_residue_gets_only_canonical_ones() {
    let modulus = constant("%q", "257", "T");
    let lowered =
        |op| binary("i64", &format!("{modulus}; %s = arith.{op}(%x, %y) : T; %r = arith.remui(%s, %q) : T"));
    let passes = "--arith-to-mod-arith=modulus=257 --mod-arith-to-arith";
    right(passes, &binary("i64", "%r = arith.muli(%x, %y) : T"), &lowered("muli"));
    wrong(passes, &binary("i64", "%r = arith.muli(%x, %y) : T"), &lowered("addi"));
}
