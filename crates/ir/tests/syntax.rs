use heir_fuzz_ir::{Attr, Int, MAX_NESTING, Number, parse, parse_attr, parse_type};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const SAMPLE: &str = r#"
!Z = !mod_arith.int<17 : i32>
#ring = #polynomial.ring<coefficientType = !Z, polynomialModulus = <-1 + x**4>>
!ct = !odd.cipher<ring = #ring, note = "a > b #ring">
"func.func"() <{function_type = (!ct) -> !Z, sym_name = "f"}> ({
^entry(%in: !ct loc("a.mlir":1:2)):
  %pair:2 = "odd.split"(%in) {odd.flag, how = #odd.mode<[1, 2]> : i8} : (!ct) -> (!Z, !Z) // é
  "cf.br"(%pair#1)[^next] : (!Z) -> ()
^next(%x: !Z):
  %m = "odd.map"() <{m = affine_map<(d0)[s0] -> (d0 * 2 - s0 mod 3)>, d = dense<[1.5, 0x7F800000]> : tensor<2xf32>}> : () -> memref<?x2xf32, strided<[2, 1]>>
  "func.return"(%x) : (!Z) -> () loc(#later)
}) : () -> ()
#later = loc(unknown)
"#;

#[test]
fn unknown_ops_types_and_attributes_survive() {
    let printed = parse(SAMPLE).unwrap().to_string();
    let ring =
        "#polynomial.ring<coefficientType = !mod_arith.int<17 : i32>, polynomialModulus = <-1 + x**4>>";
    assert!(printed.contains(&format!(r#"!odd.cipher<ring = {ring}, note = "a > b #ring">"#)), "{printed}");
    assert!(printed.contains("{odd.flag, how = #odd.mode<[1, 2]> : i8}"), "{printed}");
    assert!(printed.contains("\"cf.br\"(%2)[^next]"), "{printed}");
    assert!(
        printed.contains("memref<?x2xf32, strided<[2, 1]>>") && printed.contains("0x7F800000"),
        "{printed}"
    );
    assert_eq!(parse(&printed).unwrap().to_string(), printed);
}

#[test]
fn errors_point_at_line_and_column() {
    let error = |text| parse(text).unwrap_err().to_string();
    assert_eq!(error("\n  \"a.b\"(%gone) : (i1) -> ()"), "2:9: %gone is never defined");
    assert_eq!(error("\"a.b\"() : () -> !nope"), "1:17: the type alias !nope is not defined");
    assert_eq!(error("func.func @f() {}"), "1:1: expected an op in generic form, with its name in quotes");
}

#[test]
fn literals_take_their_meaning_from_the_type() {
    assert_eq!(parse_attr("255 : i8").unwrap().as_i64(), Some(-1));
    assert_eq!(parse_attr("255 : ui8").unwrap().as_i64(), Some(255));
    assert_eq!(parse_attr("0x3F800000 : f32").unwrap().as_f64(), Some(1.0));
    let Attr::Dense(dense) = parse_attr(r#"dense<"0x0100FFFF"> : tensor<2xi16>"#).unwrap() else { panic!() };
    assert_eq!(dense.elements, [Number::Int(Int::ONE), Number::Int(Int::NEG_ONE)]);
    let map = parse_attr("affine_map<(d0)[s0] -> (d0 - s0 floordiv 2, d0 ceildiv 4, -d0 mod 3)>").unwrap();
    assert_eq!(map.as_map().unwrap().eval(&[5, -3]), Some(vec![7, 2, 1]));
    let ty = parse_type(
        "!polynomial.polynomial<ring=<coefficientType=i8, polynomialModulus=<x**3+2>>, form=eval>",
    )
    .unwrap();
    assert_eq!((ty.ring().unwrap().degree(), ty.is_eval_form()), (Some(3), true));
}

#[test]
fn deep_nesting_and_alias_bombs_name_their_limit() {
    let deep = std::thread::Builder::new()
        .stack_size(64 << 20)
        .spawn(|| parse(&"\"a.b\"() ({".repeat(100_000)).unwrap_err());
    assert!(deep.unwrap().join().unwrap().message.contains(&MAX_NESTING.to_string()));
    let mut bomb = format!("#a0 = \"{}\"\n", "x".repeat(1 << 20));
    (1..40).for_each(|i| bomb += &format!("#a{i} = [#a{0}, #a{0}]\n", i - 1));
    assert!(parse(&bomb).unwrap_err().message.contains("aliases expand past the limit"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn damaged_text_is_refused_or_reprints(at in 0..SAMPLE.len(), cut in 0usize..6, junk in "[ -~é]{0,3}") {
        let chars: Vec<char> = SAMPLE.chars().collect();
        let text: String = chars.iter().take(at).copied().chain(junk.chars()).chain(chars.iter().skip(at + cut).copied()).collect();
        match parse(&text) {
            Ok(module) => prop_assert_eq!(parse(&module.to_string()).unwrap().op_count(), module.op_count()),
            Err(error) => prop_assert!(error.line <= text.lines().count() + 1),
        }
    }
}
