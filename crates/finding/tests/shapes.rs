//! The part of a wrong result's id that comes from its program: pairs that must agree, and pairs that must differ.

use heir_fuzz_case::Pipeline;
use heir_fuzz_finding::{Class, Mismatch, Symptom, Trigger, main_ops, shape, unusual_features};
use heir_fuzz_ir::Module;

const RESIDUE: &str = "!mod_arith.int<17 : i32>";
const RNS: &str = "!rns.rns<!mod_arith.int<17 : i32>, !mod_arith.int<13 : i32>>";
const ODD: &str = "a length that is no power of two";
const UNREDUCED: &str = "a coefficient past its modulus";

fn polynomial(coefficient: &str, ideal: &str, form: &str) -> String {
    format!(
        "!polynomial.polynomial<ring = <coefficientType = {coefficient}, polynomialModulus = <{ideal}>>{form}>"
    )
}

/// A function of `%a` with this type, and of the buffer `%m`.
fn function(ty: &str, body: &str) -> Module {
    let text = format!(
        r#""func.func"() <{{sym_name = "f", function_type = ({ty}, memref<2xi8>) -> {ty}}}> ({{
        ^bb0(%a: {ty}, %m: memref<2xi8>):
        {body}
        "func.return"(%a) : ({ty}) -> () }}) : () -> ()"#
    );
    heir_fuzz_ir::parse(&text).unwrap()
}

/// Each op takes `%a`, and gives another value of its type.
fn lines(ty: &str, ops: &str) -> String {
    let line = |(n, op)| format!("%v{n} = \"{op}\"(%a) : ({ty}) -> {ty}\n");
    ops.split_whitespace().enumerate().map(line).collect()
}

fn program(ty: &str, ops: &str) -> Module {
    function(ty, &lines(ty, ops))
}

fn constant(ty: &str, terms: &str) -> String {
    format!(
        "%c = \"polynomial.constant\"() <{{value = #polynomial<typed_int_polynomial <{terms}> : {ty}>}}> : () -> {ty}\n"
    )
}

fn wrong(actual: &str) -> Symptom {
    let [function, arguments, expected, actual] = ["f", "", "[1, [0, 0]]", actual].map(String::from);
    Symptom::Wrong(Mismatch { class: Class::Differs, op: None, function, arguments, expected, actual })
}

fn parts(module: &Module) -> Vec<String> {
    shape(module, &wrong("[2, [0, 0]]"), false).into_iter().collect()
}

#[test]
fn ops_that_only_carry_values_count_when_there_is_nothing_else() {
    let main = |ops: &str| main_ops(&program("i8", ops)).join(" ");
    let carriers =
        "arith.addi tensor.empty affine.apply tensor_ext.assign_layout mgmt.init polynomial.constant";
    assert_eq!(main(&format!("{carriers} math.absi")), "math.absi");
    assert_eq!(main("arith.addi arith.constant tensor.empty"), "arith.addi");
    assert_eq!(main("arith.constant polynomial.constant tensor.empty"), "polynomial.constant");
    assert_eq!(main("arith.constant tensor.empty"), "arith.constant tensor.empty");
    assert_eq!(main(""), "");
}

#[test]
fn ops_between_which_a_reduction_may_end_count_alike() {
    let alike = [
        ("affine.for", "scf.for"),
        ("affine.if", "scf.if"),
        ("mod_arith.lift", "mod_arith.reduce"),
        ("memref.load", "affine.load"),
        ("math.exp", "math.sin"),
        ("arith.addi", "arith.muli"),
        ("tensor.extract", "tensor.extract tensor.insert"),
        ("linalg.matmul arith.subf", "linalg.conv_2d arith.subi arith.addi"),
    ];
    for (first, second) in alike {
        assert_eq!(parts(&program("i8", first)), parts(&program("i8", second)), "{first}");
    }
}

#[test]
fn other_ops_make_other_findings() {
    let programs = [
        "affine.for",
        "scf.if",
        "scf.while",
        "mod_arith.lift",
        "memref.load",
        "math.exp",
        "arith.addi",
        "arith.cmpi",
        "tensor.insert",
        "tensor.extract",
        "tensor.insert tensor.pad",
        "tensor.pad",
        "linalg.matmul",
        "linalg.matmul arith.subf",
        "linalg.matmul arith.mulf",
        "linalg.matmul arith.subf tensor.pad",
        "linalg.transpose arith.subf",
        "linalg.matmul mod_arith.sub",
    ];
    let shapes = programs.map(|ops| parts(&program("i8", ops)));
    for (index, shape) in shapes.iter().enumerate() {
        assert!(!shapes[..index].contains(shape), "{} is taken for another", programs[index]);
    }
}

#[test]
fn the_body_of_a_named_linalg_op_is_no_arithmetic_beside_it() {
    let body = r#""linalg.matmul"() ({ %p = "arith.mulf"(%a) : (i8) -> i8 }) : () -> ()"#;
    assert_eq!(parts(&function("i8", body)), ["linalg.matmul"]);
    assert_eq!(
        parts(&function("i8", &format!("{body}\n{}", lines("i8", "arith.divf")))),
        ["div", "linear map"]
    );
}

#[test]
fn each_unusual_type_is_a_feature_of_its_own() {
    let features = |ty: &str| Vec::from_iter(unusual_features(&program(ty, "")));
    for usual in [
        "i64",
        "tensor<4x1xi8>",
        "tensor<0xi8>",
        "tensor<?xi8>",
        RESIDUE,
        &polynomial(RESIDUE, "1 + x**4", ""),
    ] {
        assert!(features(usual).is_empty(), "{usual}");
    }
    assert_eq!(features("i65"), ["storage past 64 bits"]);
    assert_eq!(features(RNS), ["RNS"]);
    assert_eq!(features("tensor<4x3xi8>"), [ODD]);
    assert_eq!(features(&polynomial(RESIDUE, "1 + x**4", ", form = eval")), ["evaluation form"]);
    assert_eq!(features(&polynomial("i32", "1 + x**4", "")), ["plain coefficients"]);
    assert_eq!(features(&polynomial(RESIDUE, "-1 + x**4", "")), ["an ideal other than x^N + 1"]);
    assert_eq!(parts(&program("i65", "tensor.pad")), ["storage past 64 bits", "tensor.pad"]);
}

#[test]
fn an_odd_length_stands_for_the_ops_except_under_layouts() {
    let module = program("tensor<3xi8>", "tensor.pad");
    assert_eq!(parts(&module), [ODD]);
    assert_eq!(Vec::from_iter(shape(&module, &wrong(""), true)), ["tensor.pad"]);
}

#[test]
fn an_unreduced_constant_stands_for_the_ops_that_read_it() {
    let with = |coefficient, terms| {
        let ty = polynomial(coefficient, "-1 + x**4", "");
        parts(&function(&ty, &(constant(&ty, terms) + &lines(&ty, "polynomial.mul"))))
    };
    assert_eq!([with(RESIDUE, "17 + x"), with(RESIDUE, "-17 + x")], [[UNREDUCED]; 2]);
    assert_eq!(with(RNS, "14 + x"), ["RNS", UNREDUCED]);
    assert_eq!(with(RESIDUE, "16 + -16x"), ["an ideal other than x^N + 1", "polynomial.mul"]);
}

#[test]
fn a_constant_monomial_counts_only_on_its_own() {
    let monomial = |operand| {
        format!(
            "%k = \"arith.constant\"() : () -> i8\n%p = \"polynomial.monomial\"({operand}) : (i8) -> i8\n"
        )
    };
    let product = lines("i8", "polynomial.mul");
    assert_eq!(parts(&function("i8", &(monomial("%k") + &product))), ["polynomial.mul"]);
    assert_eq!(
        parts(&function("i8", &(monomial("%a") + &product))),
        ["polynomial.monomial", "polynomial.mul"]
    );
    assert_eq!(parts(&function("i8", &monomial("%k"))), ["polynomial.monomial"]);
}

#[test]
fn a_store_counts_only_if_the_wrong_value_can_have_come_through_it() {
    let store = "\"memref.store\"(%a, %m) : (i8, memref<2xi8>) -> ()\n";
    let load = "%l = \"memref.load\"(%m) : (memref<2xi8>) -> i8\n";
    let beside = |memory: &str, actual| {
        Vec::from_iter(shape(&function("i8", &(lines("i8", "tensor.pad") + memory)), &wrong(actual), false))
    };
    assert_eq!(beside(store, "[2, [0, 0]]"), ["tensor.pad"]);
    assert_eq!(beside(store, "[1, [0, 9]]"), ["memory access", "tensor.pad"]);
    assert_eq!(beside(load, "[2, [0, 0]]"), ["memory access", "tensor.pad"]);
    assert_eq!(parts(&function("i8", store)), ["memory access"]);
}

#[test]
fn a_trigger_explains_only_cases_with_all_of_its_symptom_passes_and_parts() {
    let trigger =
        |symptom, passes, ty, ops| Trigger::of(symptom, &Pipeline::parse(passes).unwrap(), &program(ty, ops));
    let reduced = trigger("differs", "--sccp", "i65", "arith.constant scf.for");
    assert_eq!(Vec::from_iter(&reduced.parts), ["loop", "storage past 64 bits"]);
    assert!(reduced.explains(&trigger("differs", "--cse --canonicalize", "i128", "affine.for math.exp")));
    assert!(!reduced.explains(&trigger("diverges", "--sccp", "i65", "scf.for")));
    assert!(!reduced.explains(&trigger("differs", "--cse", "i65", "scf.for")));
    assert!(!reduced.explains(&trigger("differs", "--sccp", "i8", "scf.for")));
}

#[test]
fn a_fault_on_constants_explains_no_other_use_of_its_op() {
    let taking = |operand: &str| {
        let body = format!(
            r#"%c = "arith.constant"() <{{value = 1 : i8}}> : () -> i8
            %d = "arith.addi"(%c, %c) : (i8, i8) -> i8
            %r = "math.absi"({operand}) : (i8) -> i8"#
        );
        Trigger::of("differs", &Pipeline::default(), &function("i8", &body))
    };
    assert!(taking("%c").explains(&taking("%d")) && taking("%a").explains(&taking("%c")));
    assert!(!taking("%c").explains(&taking("%a")));
    assert!(taking("%c").is_like(&taking("%a")));
    assert!(!taking("%c").is_like(&Trigger::of("differs", &Pipeline::default(), &function("i8", ""))));
}

#[test]
fn convolutions_under_layouts_differ_by_their_windows() {
    let convolution = |channels: i64, dilation: i64| {
        let types = [format!("1x{channels}x3"), format!("1x{channels}x2"), "1x1x1".into()]
            .map(|shape| format!("tensor<{shape}xi8>"));
        let mut body =
            String::from_iter((0..3).map(|n| format!("%{n} = \"tensor.empty\"() : () -> {}\n", types[n])));
        body += &format!(
            r#"%r = "linalg.conv_1d_ncw_fcw"(%0, %1, %2) <{{dilations = dense<{dilation}> : vector<1xi64>}}> : ({}) -> {}"#,
            types.join(", "),
            types[2]
        );
        function("i8", &body)
    };
    let parts = |module| Vec::from_iter(shape(&module, &Symptom::Leftover(String::new()), true)).join(", ");
    assert_eq!(parts(convolution(1, 1)), "filters that are no constants, linalg.conv_1d_ncw_fcw");
    assert_eq!(parts(convolution(1, 2)), "a dilation, filters that are no constants, linalg.conv_1d_ncw_fcw");
    assert_eq!(
        parts(convolution(2, 1)),
        "filters that are no constants, linalg.conv_1d_ncw_fcw, several input channels"
    );
    let trigger = |module| Trigger::of("differs", &Pipeline::default(), &module);
    assert!(!trigger(convolution(1, 2)).explains(&trigger(convolution(2, 1))));
}
