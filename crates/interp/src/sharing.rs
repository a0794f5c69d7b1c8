//! Memory that must not be written, and tensors that may share a buffer with a memref.
//!
//! `bufferization` leaves open whether a tensor and a memref are one buffer. A plain run copies, and a run with
//! jitter may share, so that the caller learns which results depend on it.

use crate::program::Step;
use crate::races::Writes;
use crate::{Datum, Machine, Run, View, undefined};
use heir_fuzz_ir::Value;
use std::rc::Rc;

#[derive(Default)]
pub(crate) struct Sharing {
    /// Each with the reason.
    read_only: Vec<(View, &'static str)>,
    /// Tensors that are the contents of a memref.
    links: Vec<(Value, View)>,
    /// The results of the ops that claimed to be the only way to a buffer.
    restricted: Vec<(Value, View)>,
    /// One for each enclosing parallel loop.
    pub parallel_loops: Vec<Writes>,
}

impl View {
    pub(crate) fn shares_buffer(&self, other: &View) -> bool {
        Rc::ptr_eq(&self.buffer, &other.buffer)
    }

    pub(crate) fn is_same(&self, other: &View) -> bool {
        self.shares_buffer(other)
            && (self.offset, &self.shape, &self.strides) == (other.offset, &other.shape, &other.strides)
    }
}

impl Datum {
    /// The position of the first of `values` that is this very memref.
    pub fn alias_among(&self, values: &[Datum]) -> Option<usize> {
        let view = self.view().ok()?;
        values.iter().position(|other| other.view().is_ok_and(|other| view.is_same(other)))
    }

    /// Copies that share no memory with `values`, and alias each other as those do.
    pub fn detached_together(values: &[Datum]) -> Vec<Datum> {
        let mut copies: Vec<Datum> = Vec::with_capacity(values.len());
        for (index, value) in values.iter().enumerate() {
            let alias =
                matches!(value, Datum::Memory(_)).then(|| value.alias_among(&values[..index])).flatten();
            copies.push(alias.map_or_else(|| value.detached(), |first| copies[first].clone()));
        }
        copies
    }
}

impl Machine<'_> {
    pub(crate) fn forbid_writes(&mut self, view: &View, why: &'static str) {
        // Nothing can write a buffer that only this list holds.
        self.sharing
            .read_only
            .retain(|(old, _)| Rc::strong_count(&old.buffer) > 1 && !old.shares_buffer(view));
        self.sharing.read_only.push((view.clone(), why));
    }

    /// From now on, writes to the memref show in the tensor.
    pub(crate) fn link(&mut self, tensor: Value, view: &View) {
        self.sharing.links.retain(|link| link.0 != tensor);
        self.sharing.links.push((tensor, view.clone()));
    }

    pub(crate) fn linked(&self, tensor: Value) -> Option<View> {
        self.sharing.links.iter().find(|link| link.0 == tensor).map(|link| link.1.clone())
    }

    pub(crate) fn restrict(&mut self, step: &Step, view: &View) -> Run<()> {
        let Some(&tensor) = step.op.results.first() else { return Ok(()) };
        self.sharing.restricted.retain(|claim| claim.0 != tensor);
        if self.sharing.restricted.iter().any(|claim| claim.1.shares_buffer(view)) {
            return undefined("two tensors restrict the same buffer");
        }
        self.sharing.restricted.push((tensor, view.clone()));
        Ok(())
    }

    pub(crate) fn write(&mut self, view: &View, index: &[i64], value: Datum) -> Run<()> {
        if let Some((_, why)) = self.sharing.read_only.iter().find(|entry| entry.0.shares_buffer(view)) {
            return undefined(*why);
        }
        if view.store(index, value).is_none() {
            return undefined("a store out of bounds or to freed memory");
        }
        if self.is_source() {
            self.sharing.parallel_loops.iter_mut().try_for_each(|writes| writes.record(view, index))?;
        }
        let mut copied = 0;
        for (tensor, linked) in self.sharing.links.iter().filter(|link| link.1.shares_buffer(view)) {
            if let Datum::Tensor(contents) = &mut self.values[tensor.index()] {
                *contents = Rc::new(linked.snapshot());
                copied += contents.data.len();
            }
        }
        self.spend(copied)
    }
}
