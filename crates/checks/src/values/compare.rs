//! Whether the scalars of the output refine those of the source.

use super::convert::{
    Leaf, Residues, from_digits, is_ciphertext, is_single_message, number, residue_modulus, unrelated,
};
use super::side::{Typed, leaves};
use heir_fuzz_interp::{Datum, Run, plaintext_modulus};
use heir_fuzz_ir::{FloatKind, Int, Name, Type};
use heir_fuzz_ring::{Modulus, bits};

pub(crate) enum Difference {
    Value,
    Poison(Name),
}

#[derive(Clone, Copy)]
pub(crate) struct Comparison<'a> {
    pub residues: Residues<'a>,
    pub absolute_tolerance: f64,
    /// The largest float in the run of the source. Rounding errors scale with it, not with the result.
    pub float_peak: f64,
    /// Whether a float is held to its own size instead. The slack must then show what cancels in it.
    pub is_by_own_size: bool,
    /// For each scalar, how far rounding and approximation alone can move it; may be empty.
    pub slack: &'a [f64],
}

fn relative_tolerance(kind: FloatKind) -> f64 {
    match kind {
        FloatKind::BF16 => 1e-1,
        FloatKind::F16 => 2e-2,
        FloatKind::F32 => 1e-5,
        FloatKind::F64 => 1e-9,
    }
}

/// Joins the bits of boolean ciphertexts into the integers that `expected` has.
pub(crate) fn decrypt_bits(actual: Vec<Leaf>, expected: &[Leaf]) -> Vec<Leaf> {
    let Some((_, ty)) =
        expected.first().filter(|_| actual.first().is_some_and(|leaf| is_single_message(&leaf.1)))
    else {
        return actual;
    };
    let width = ty.width().unwrap_or(64);
    let join = |pieces: &[Leaf]| (from_digits(pieces.iter().map(|piece| &piece.0), 1, width), ty.clone());
    actual.chunks((actual.len() / expected.len()).max(1)).map(join).collect()
}

/// The values of the output for a report. Where it has taken those of the source apart, into bits or into a result for
/// each element, they are put together again.
pub(crate) fn as_in_source(found: &[Typed], right: &[Typed]) -> Vec<Typed> {
    let parts = leaves(found);
    let is_apart = found.len() != right.len() || parts.iter().any(|part| is_single_message(&part.1));
    let scalars = scalars_of(found, right);
    let fits = scalars.len() == leaves(right).len();
    let mut scalars = scalars.into_iter();
    let rebuild = |(_, ty): &Typed| {
        Ok((Datum::build(ty, &mut |_| scalars.next().map_or_else(unrelated, |leaf| Ok(leaf.0)))?, ty.clone()))
    };
    let rebuilt = (is_apart && fits).then(|| right.iter().map(rebuild).collect::<Run<_>>().ok());
    rebuilt.flatten().unwrap_or_else(|| found.to_vec())
}

/// The scalars of the output, to be held against those of the source.
pub(crate) fn scalars_of(found: &[Typed], right: &[Typed]) -> Vec<Leaf> {
    if found.len() != right.len() {
        return leaves(found);
    }
    let scalars =
        |(found, right): (&Typed, &Typed)| decrypt_bits(found.0.leaves(&found.1), &right.0.leaves(&right.1));
    found.iter().zip(right).flat_map(scalars).collect()
}

impl Comparison<'_> {
    /// A differing value counts before poison.
    pub fn first_difference(&self, expected: &[Leaf], actual: &[Leaf]) -> Run<Option<Difference>> {
        // The modulus is parsed from the text of a type, and neighbours have one type.
        let (mut poison, mut plaintext): (_, Option<(&Type, Option<Modulus>)>) = (None, None);
        for (index, (right, found)) in expected.iter().zip(actual).enumerate() {
            let slack = self.slack.get(index).copied().unwrap_or(0.0);
            plaintext.take_if(|known| *known.0 != found.1);
            let modulus = plaintext.get_or_insert_with(|| (&found.1, plaintext_modulus(&found.1))).1.as_ref();
            match (&right.0, &found.0) {
                (Datum::Poison(_), _) => {}
                (_, Datum::Poison(op)) => poison = poison.or(Some(Difference::Poison(op.clone()))),
                _ if slack.is_infinite() || self.agree(right, found, modulus, slack)? => {}
                _ => return Ok(Some(Difference::Value)),
            }
        }
        Ok(poison)
    }

    fn agree(
        &self,
        (right, from): &Leaf,
        (found, to): &Leaf,
        plaintext: Option<&Modulus>,
        slack: f64,
    ) -> Run<bool> {
        Ok(match (right, found, from.float_kind()) {
            (Datum::Int(right), Datum::Int(found), _) => {
                self.integers_agree(right, from, found, to, plaintext)
            }
            (Datum::Int(right), Datum::Float(found), _) if is_ciphertext(to) => {
                (number(right, from).to_f64().value() - found).abs() < 0.5
            }
            (Datum::Float(right), Datum::Float(found), Some(kind)) => {
                let tolerance = self.absolute_tolerance + self.rounding(*right, kind, slack);
                right == found || (right.is_nan() && found.is_nan()) || (right - found).abs() <= tolerance
            }
            _ => return unrelated(),
        })
    }

    fn rounding(&self, right: f64, kind: FloatKind, slack: f64) -> f64 {
        let (share, peak) = (relative_tolerance(kind), self.float_peak.max(1.0));
        if self.is_by_own_size && right.is_finite() {
            // The slack comes of errors of a few units in the last place, and the share allows many more.
            share * (right.abs() + slack / (4.0 * kind.epsilon())) + kind.min_normal() * peak
        } else {
            share * peak + slack
        }
    }

    fn integers_agree(
        &self,
        right: &Int,
        from: &Type,
        found: &Int,
        to: &Type,
        plaintext: Option<&Modulus>,
    ) -> bool {
        let Some(modulus) = plaintext.cloned().or_else(|| residue_modulus(from, to, self.residues)) else {
            // A constant of an unsigned type is held as it is written.
            let is_same_bits = |width| from == to && bits::signed(right, width) == bits::signed(found, width);
            return right == found
                || from.width().is_some_and(is_same_bits)
                || (is_ciphertext(to) && number(right, from) == *found);
        };
        let residue = modulus.reduce(&number(right, from));
        // Integers are signless, so a residue may stand for either reading. The plaintext backend decodes the
        // standard residue, cut to the original width.
        residue == modulus.reduce(found)
            || (self.residues.is_some()
                && [right, &bits::unsigned(right, from.width().unwrap_or(64))]
                    .iter()
                    .any(|reading| modulus.reduce(reading) == modulus.reduce(found)))
            || (from == to && (right == found || bits::signed(&residue, to.width().unwrap_or(64)) == *found))
    }
}
