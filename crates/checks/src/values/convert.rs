//! Carries a source value over to the type that the passes gave it.

use super::arguments::concrete;
use heir_fuzz_interp::{Datum, Run, Stop, element_count, to_coefficients, to_evaluations};
use heir_fuzz_ir::views::{Ciphertext, Encoding, Plaintext};
use heir_fuzz_ir::{Int, Type};
use heir_fuzz_ring::{Modulus, bits};

pub(crate) type Leaf = (Datum, Type);
/// See `Contract::residues`.
pub(crate) type Residues<'a> = Option<&'a Option<Int>>;

pub(crate) fn unrelated<T>() -> Run<T> {
    Err(Stop::Unsupported("a correspondence between the signatures before and after".into()))
}

/// Whether it is a ciphertext or a plaintext of OpenFHE or Lattigo.
pub(crate) fn is_handle(ty: &Type) -> bool {
    matches!(
        ty.text(),
        "!openfhe.ciphertext" | "!openfhe.plaintext" | "!lattigo.rlwe.ciphertext" | "!lattigo.rlwe.plaintext"
    )
}

/// Whether it is a key, or one of the objects through which a library does its work.
pub(crate) fn is_context(ty: &Type) -> bool {
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| ty.text().starts_with(prefix));
    starts(&["!openfhe.", "!lattigo.", "!lwe.lwe_public_key", "!lwe.lwe_secret_key"])
        && !is_handle(ty)
        && !starts(&["!openfhe.digit_decomp", "!lattigo.ckks.linear_transformation"])
}

/// Plaintexts count, as the interpreter holds them alike.
pub(crate) fn is_ciphertext(ty: &Type) -> bool {
    Ciphertext::is(ty) || Plaintext::is(ty) || is_handle(ty)
}

/// Whether a ciphertext type holds one bit or integer, and not slots.
pub(crate) fn is_single_message(ty: &Type) -> bool {
    Plaintext::of(ty).is_some_and(|message| message.encoding == Encoding::ConstantCoefficient)
}

pub(crate) fn holds_slots(ty: &Type) -> bool {
    let is_slotted = |message: Plaintext| {
        matches!(message.encoding, Encoding::InverseCanonical | Encoding::FullCrtPacking)
    };
    is_handle(ty) || Plaintext::of(ty).is_some_and(is_slotted)
}

/// The number that an integer stands for: signed, but a boolean is 0 or 1.
pub(crate) fn number(value: &Int, ty: &Type) -> Int {
    if ty.width() == Some(1) { -value } else { value.clone() }
}

/// The modulus under which an integer of type `from` is kept in type `to`, if it became a residue.
pub(crate) fn residue_modulus(from: &Type, to: &Type, residues: Residues) -> Option<Modulus> {
    let natural = || bits::power_of_two(from.width().unwrap_or(1) - 1);
    let lowered = residues.filter(|_| from.is_int()).map(|modulus| modulus.clone().unwrap_or_else(natural));
    Modulus::new(to.modulus().cloned().or(lowered)?)
}

/// A polynomial, or a tensor of them, in the form that `like` has.
pub(crate) fn in_form_of(value: &Datum, ty: &Type, like: &Type) -> Run<Datum> {
    match (ty.element().is_eval_form(), like.element().ring().map(|_| like.element().is_eval_form())) {
        (false, Some(true)) if ty.element().ring().is_some() => to_evaluations(value, ty),
        (true, Some(false)) => to_coefficients(value, ty),
        _ => Ok(value.clone()),
    }
}

/// Residues of a chosen modulus are stored in 64 bits. So a port of that width may or may not have become one, and
/// only a canonical residue means the same either way.
fn is_ambiguous(value: &Datum, ty: &Type, residues: Residues) -> bool {
    let element = ty.cleartext().element();
    let Some(Some(modulus)) = residues.filter(|_| element.is_int() && element.width() == Some(64)) else {
        return false;
    };
    value
        .leaves(ty)
        .iter()
        .any(|(leaf, _)| matches!(leaf, Datum::Int(value) if *value < Int::ZERO || value >= modulus))
}

pub(crate) fn convert(value: &Datum, from: &Type, to: &Type, residues: Residues) -> Run<Datum> {
    if from.cleartext() == to.cleartext() {
        if is_ambiguous(value, from, residues) {
            return Err(Stop::OutOfDomain(
                "an argument that may have become a residue is not below its modulus",
            ));
        }
        return Ok(value.detached());
    }
    Ok(regroup(value.leaves(from), std::slice::from_ref(to), residues)?.remove(0))
}

/// Builds values of these types from exactly these scalars.
pub(crate) fn regroup(leaves: Vec<Leaf>, types: &[Type], residues: Residues) -> Run<Vec<Datum>> {
    let leaves = match types {
        [ty] if is_ciphertext(ty.element()) => encrypt(leaves, ty)?,
        _ => leaves,
    };
    let mut leaves = leaves.into_iter();
    let mut next = |to: &Type| match leaves.next().map_or_else(unrelated, Ok)? {
        (leaf, from) if from == *to => Ok(leaf),
        (Datum::Int(value), from) if to.width().is_some() => Ok(match residue_modulus(&from, to, residues) {
            Some(modulus) => modulus.reduce(&number(&value, &from)).into(),
            None if from.width() == to.width() => value.into(),
            None => return unrelated(),
        }),
        _ => unrelated(),
    };
    let values = types.iter().map(|ty| Datum::build(&concrete(ty), &mut next)).collect::<Run<_>>()?;
    if leaves.next().is_none() { Ok(values) } else { unrelated() }
}

/// The integer of this width whose digits lie `step` bits apart, lowest first. A digit that is poison makes it so.
pub(crate) fn from_digits<'a>(
    digits: impl DoubleEndedIterator<Item = &'a Datum>,
    step: u32,
    width: u32,
) -> Datum {
    let add =
        |high: Int, digit: &'a Datum| digit.int().map(|low| (high << step as usize) + low).map_err(|_| digit);
    digits.rev().try_fold(Int::ZERO, add).map_or_else(Datum::clone, |sum| bits::signed(&sum, width).into())
}

/// One leaf for each ciphertext of `ty`: a run of slots, a whole integer, or a bit, lowest first.
fn encrypt(leaves: Vec<Leaf>, ty: &Type) -> Run<Vec<Leaf>> {
    let count = element_count(ty.shape().unwrap_or_default())?.max(1);
    let mut messages = Vec::new();
    if is_single_message(ty.element()) {
        let pieces = count / leaves.len().max(1);
        for (leaf, leaf_type) in &leaves {
            let value = bits::unsigned(leaf.int()?, leaf_type.width().unwrap_or(64));
            messages.extend(
                (0..pieces).map(|bit| {
                    Datum::Int(if pieces == 1 { value.clone() } else { (&value >> bit) & Int::ONE })
                }),
            );
        }
    } else {
        let slot = |(leaf, ty): &Leaf| {
            if let Datum::Int(value) = leaf { number(value, ty).into() } else { leaf.clone() }
        };
        messages.extend(
            leaves
                .chunks((leaves.len() / count).max(1))
                .map(|slots| Datum::Parts(slots.iter().map(slot).collect())),
        );
    }
    Ok(messages.into_iter().map(|message| (message, ty.element().clone())).collect())
}
