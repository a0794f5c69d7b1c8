//! Two trips of a parallel loop must not write the same element: MLIR gives a data race no meaning.

use crate::{Datum, Run, View, undefined};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::rc::Rc;

type Buffer = RefCell<Vec<Datum>>;
/// The address of a buffer, and a position in it.
type Element = (*const Buffer, Option<usize>);

/// What the trips of one running parallel loop have written.
#[derive(Default)]
pub(crate) struct Writes {
    pub trip: usize,
    /// The trip that wrote each element. The buffer is held so that no later one gets its address.
    writers: FxHashMap<Element, (usize, Rc<Buffer>)>,
}

impl Writes {
    pub fn record(&mut self, view: &View, index: &[i64]) -> Run<()> {
        let element = (Rc::as_ptr(&view.buffer), view.position(index));
        match self.writers.insert(element, (self.trip, view.buffer.clone())) {
            Some((trip, _)) if trip != self.trip => {
                undefined("two trips of a parallel loop write one element")
            }
            _ => Ok(()),
        }
    }
}
