//! Integers that `--arith-to-cggi-quart` has cut into bytes, lowest first. Each lies in a ciphertext of twice its width,
//! where it may keep a carry.

use crate::values::convert::{from_digits, is_single_message};
use heir_fuzz_interp::{Datum, Run, Tensor};
use heir_fuzz_ir::Type;
use heir_fuzz_ir::views::Plaintext;
use heir_fuzz_ring::bits;

const LIMB: u32 = 8;

/// The width of `whole`, if `parts` holds its limbs.
pub(super) fn width_in(parts: &Type, whole: &Type) -> Option<u32> {
    let width = whole.width().filter(|_| whole.is_int())?;
    let room = Plaintext::of(parts.element())?.ring.coefficient.width()?;
    let fits = parts.shape()? == [i64::from(width.div_ceil(LIMB))] && room == 2 * LIMB;
    (fits && is_single_message(parts.element())).then_some(width)
}

pub(super) fn split(value: &Datum, width: u32) -> Run<Datum> {
    let value = bits::unsigned(value.int()?, width);
    let limb = |index: u32| bits::unsigned(&(&value >> (index * LIMB) as usize), LIMB).into();
    let data = Vec::from_iter((0..width.div_ceil(LIMB)).map(limb));
    Ok(Tensor { shape: vec![data.len() as i64], data }.into())
}

pub(super) fn join(limbs: &[Datum], width: u32) -> Datum {
    from_digits(limbs.iter(), LIMB, width)
}

#[cfg(test)]
mod tests {
    use super::*;
    use heir_fuzz_ir::Int;

    fn numbers(values: &[i64]) -> Vec<Datum> {
        values.iter().map(|value| Int::from(*value).into()).collect()
    }

    #[test]
    fn the_lowest_byte_comes_first_and_carries_count() {
        let Datum::Tensor(limbs) = split(&Int::from(-255).into(), 12).unwrap() else { panic!("no tensor") };
        assert_eq!(
            Vec::from_iter(limbs.data.iter().map(|limb| limb.int().unwrap().to_string())),
            ["1", "15"]
        );
        let joined = |limbs, width| join(&numbers(limbs), width).int().unwrap().to_string();
        assert_eq!(
            [joined(&[1, 15], 12), joined(&[256, 1], 16), joined(&[0, 256], 16)],
            ["-255", "512", "0"]
        );
    }
}
