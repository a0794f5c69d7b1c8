//! Bounds the memory of a run, which the limit on steps is too high to do.

use crate::{Datum, Run, Stop};
use rustc_hash::FxHashSet;
use std::rc::Rc;

/// The most elements that a run may hold at once.
const MAX_HELD: usize = 1 << 24;
/// A step makes at most one element, so counting this often is enough.
pub(crate) const CENSUS_STEPS: u64 = 1 << 21;

/// The elements in a value, taking the first item of a container for all.
pub(crate) fn elements(datum: &Datum) -> usize {
    let of = |items: &[Datum]| items.len() * items.first().map_or(0, elements);
    match datum {
        Datum::Parts(parts) => of(parts),
        Datum::Tensor(tensor) => of(&tensor.data),
        Datum::Memory(view) => of(&view.buffer.borrow()),
        _ => 1,
    }
}

/// The elements in all these values. What several of them share counts once.
pub(crate) fn held<'d>(values: impl Iterator<Item = &'d Datum>) -> usize {
    let mut seen = FxHashSet::default();
    let is_new = |datum: &&Datum| match datum {
        Datum::Parts(parts) => seen.insert(parts.as_ptr().addr()),
        Datum::Tensor(tensor) => seen.insert(Rc::as_ptr(tensor).addr()),
        Datum::Memory(view) => seen.insert(Rc::as_ptr(&view.buffer).addr()),
        _ => true,
    };
    values.filter(is_new).map(elements).sum()
}

/// Fails if one run may not hold so many elements.
pub fn admit_held(elements: usize) -> Run<()> {
    if elements > MAX_HELD {
        return Err(Stop::Limit(format!(
            "the program holds more than the limit of {MAX_HELD} elements at once"
        )));
    }
    Ok(())
}
