//! Single values on their way into the types that passes choose, and back.

use super::compare::{Comparison, as_in_source, decrypt_bits};
use super::convert::{Leaf, Residues, convert, in_form_of, is_ciphertext, is_context, residue_modulus};
use super::side::spell;
use heir_fuzz_interp::{Datum, Stop, json};
use heir_fuzz_ir::{Int, Type, parse_type};

const HANDLE: &str = "!openfhe.ciphertext";
const RESIDUE: &str = "!mod_arith.int<17 : i32>";

fn ty(text: &str) -> Type {
    parse_type(text).unwrap()
}

fn plaintext(coefficient: &str, encoding: &str) -> String {
    format!(
        "!lwe.lwe_plaintext<plaintext_space = <ring = <coefficientType = {coefficient}>, \
         encoding = #lwe.{encoding}_encoding<scaling_factor = 1>>>"
    )
}

fn bit() -> String {
    plaintext("i3", "constant_coefficient")
}

fn int(value: i64, of: &str) -> Leaf {
    (Int::from(value).into(), ty(of))
}

fn float(value: f64, of: &str) -> Leaf {
    (Datum::Float(value), ty(of))
}

fn read(text: &str, of: &str) -> Datum {
    json::read(&serde_json::from_str(text).unwrap(), &ty(of)).unwrap()
}

/// The integers in a value, however they are nested.
fn integers(value: &Datum) -> String {
    let list = |items: &[Datum]| format!("[{}]", Vec::from_iter(items.iter().map(integers)).join(" "));
    match value {
        Datum::Tensor(tensor) => list(&tensor.data),
        Datum::Parts(parts) => list(parts),
        other => other.int().unwrap().to_string(),
    }
}

fn converted(value: &str, from: &str, to: &str) -> Option<String> {
    convert(&read(value, from), &ty(from), &ty(to), None).ok().as_ref().map(integers)
}

fn comparison(residues: Residues) -> Comparison {
    Comparison { residues, absolute_tolerance: 0.0, float_peak: 1.0, is_by_own_size: false, slack: &[] }
}

/// `None` if the two cannot be compared.
fn agree(residues: Residues, right: Leaf, found: Leaf) -> Option<bool> {
    comparison(residues).first_difference(&[right], &[found]).ok().map(|difference| difference.is_none())
}

#[test]
fn a_librarys_types_hold_either_messages_or_its_state() {
    for (text, expected) in [
        (HANDLE, [true, false]),
        (&bit(), [true, false]),
        ("!lattigo.ckks.evaluator", [false, true]),
        ("!openfhe.digit_decomp", [false, false]),
        ("i8", [false, false]),
    ] {
        assert_eq!([is_ciphertext(&ty(text)), is_context(&ty(text))], expected, "{text}");
    }
}

#[test]
fn integers_become_bits_lowest_first_or_whole_messages_or_slots() {
    let bits = |count| format!("tensor<{count}x{}>", bit());
    assert_eq!(converted("[1, -2]", "tensor<2xi3>", &bits(6)).unwrap(), "[1 0 0 0 1 1]");
    assert_eq!(converted("[1, -2]", "tensor<2xi3>", &bits(2)).unwrap(), "[1 6]");
    let slots = converted("[1, 2, 3, 4, 5, 6]", "tensor<6xi8>", &format!("tensor<2x{HANDLE}>"));
    assert_eq!(slots.unwrap(), "[[1 2 3] [4 5 6]]");
}

#[test]
fn bits_join_into_the_integers_of_the_source() {
    let bits = Vec::from_iter([1, 0, 0, 0, 1, 1].map(|value| int(value, &bit())));
    let joined = decrypt_bits(bits, &[int(0, "i3"), int(0, "i3")]);
    assert_eq!(Vec::from_iter(joined.iter().map(|leaf| integers(&leaf.0))), ["1", "-2"]);
    assert_eq!(decrypt_bits(vec![int(1, "i1"), int(0, "i1")], &[int(0, "i2")]).len(), 2);
}

#[test]
fn a_report_shows_bits_and_scattered_elements_as_the_values_of_the_source() {
    let typed = |text, of: &str| (read(text, "tensor<2x3xi8>"), ty(&format!("tensor<2x3x{of}>")));
    let right = [(read("[0, 0]", "tensor<2xi3>"), ty("tensor<2xi3>"))];
    let shown = |of: &str| spell(&as_in_source(&[typed("[[1, 0, 0], [0, 1, 1]]", of)], &right));
    assert_eq!(shown(&bit()), "[[1, -2]]");
    assert_eq!(shown("i8"), "[[[1, 0, 0], [0, 1, 1]]]");
    assert_eq!(spell(&as_in_source(&[int(1, "i3"), int(2, "i3")], &right)), "[[1, 2]]");
}

#[test]
fn an_integer_keeps_its_width_or_becomes_a_residue() {
    assert_eq!(converted("-1", "i8", RESIDUE).unwrap(), "16");
    assert_eq!(converted("-1", "i8", "si8").unwrap(), "-1");
    assert_eq!([converted("1", "i8", "i16"), converted("1", "i8", "f32")], [None, None]);
    assert!(convert(&read("[0.5]", "tensor<1xf32>"), &ty("tensor<1xf32>"), &ty("f32"), None).is_ok());
    let natural = residue_modulus(&ty("i8"), &ty("i16"), Some(&None)).unwrap();
    assert_eq!(natural.reduce(&Int::NEG_ONE), Int::from(127));
}

#[test]
fn only_a_port_of_64_bits_may_have_become_a_residue_unseen() {
    let is_refused = |value, of| {
        let kept = convert(&read(value, of), &ty(of), &ty(of), Some(&Some(Int::from(17))));
        matches!(kept, Err(Stop::OutOfDomain(_)))
    };
    assert!(is_refused("17", "i64") && is_refused("-1", "i64"));
    assert!(!is_refused("16", "i64") && !is_refused("17", "i32") && !is_refused("17", "index"));
}

#[test]
fn a_polynomial_takes_the_form_of_its_port() {
    let polynomial = |form: &str| {
        format!(
            "!polynomial.polynomial<ring = <coefficientType = {RESIDUE}, polynomialModulus = <1 + x**2>>{form}>"
        )
    };
    let (coefficients, evaluations) = (polynomial(""), polynomial(", form = eval"));
    let moved = |value, from: &str, to: &str| {
        json::write(&in_form_of(&read(value, from), &ty(from), &ty(to)).unwrap(), &ty(from)).to_string()
    };
    assert_eq!(moved("[3, 0]", &coefficients, &evaluations), "[3,3]");
    assert_eq!(moved("[3, 3]", &evaluations, &coefficients), "[3,0]");
    assert_eq!(moved("3", "i8", &evaluations), "3");
}

#[test]
fn an_integer_in_slots_of_floats_must_round_to_the_right_one() {
    let in_slot = |found| agree(None, int(3, "i8"), float(found, HANDLE));
    assert_eq!([2.6, 3.4, 3.5, -3.0].map(in_slot), [true, true, false, false].map(Some));
    assert_eq!(agree(None, int(3, "i8"), float(3.0, "f32")), None);
}

#[test]
fn integers_agree_by_their_bits_or_their_residues() {
    let (slots, chosen) = (plaintext(RESIDUE, "full_crt_packing"), Some(Int::from(257)));
    for (residues, right, found, expected) in [
        (None, int(255, "ui8"), int(-1, "ui8"), true),
        (None, int(255, "i16"), int(-1, "i8"), false),
        (None, int(3, "i8"), int(3, "i16"), true),
        (None, int(-1, "i1"), int(1, HANDLE), true),
        (None, int(-1, "i1"), int(0, HANDLE), false),
        (None, int(-1, "i1"), int(1, "i8"), false),
        (None, int(-1, "i8"), int(16, &slots), true),
        (None, int(-1, "i8"), int(15, &slots), false),
        (Some(&chosen), int(-1, "i8"), int(255, "i64"), true),
        (Some(&chosen), int(-1, "i8"), int(254, "i64"), false),
        // 256 is the residue of -1, cut to eight bits.
        (Some(&chosen), int(-1, "i8"), int(0, "i8"), true),
        (Some(&chosen), int(-1, "i8"), int(0, "i64"), false),
    ] {
        let row = format!("{right:?} {found:?}");
        assert_eq!(agree(residues, right, found), Some(expected), "{row}");
    }
}

#[test]
fn each_scalar_counts_by_the_modulus_of_its_own_type() {
    let found = [int(16, &plaintext(RESIDUE, "full_crt_packing")), int(16, "i8")];
    let right = [int(-1, "i8"), int(-1, "i8")];
    assert!(comparison(None).first_difference(&right, &found).unwrap().is_some());
}

#[test]
fn poison_allows_anything_and_floats_that_are_not_finite_only_themselves() {
    assert_eq!(agree(None, (Datum::Poison("ub.poison".into()), ty("i8")), int(1, "i8")), Some(true));
    for value in [f64::INFINITY, f64::NAN] {
        assert_eq!(agree(None, float(value, "f32"), float(value, "f32")), Some(true));
        assert_eq!(agree(None, float(value, "f32"), float(1.0, "f32")), Some(false));
    }
}
