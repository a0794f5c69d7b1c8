//! Walks over the indices of a shape.

use crate::{Run, element_count};

/// Every index of a shape, in row-major order. It lends each index, which an iterator cannot do.
pub(crate) struct Indices<'a> {
    shape: &'a [i64],
    index: Vec<i64>,
    given: usize,
    pub count: usize,
}

impl<'a> Indices<'a> {
    pub fn of(shape: &'a [i64]) -> Run<Self> {
        Ok(Self { shape, index: vec![0; shape.len()], given: 0, count: element_count(shape)? })
    }

    /// For loops that store nothing for each index, and so are bound by the steps alone.
    pub fn of_loops(extents: &'a [i64]) -> Self {
        let count = extents.iter().fold(1usize, |count, extent| count.saturating_mul(*extent as usize));
        Self { shape: extents, index: vec![0; extents.len()], given: 0, count }
    }

    pub fn advance(&mut self) -> Option<&[i64]> {
        if self.given == self.count {
            return None;
        }
        for (coordinate, size) in self.index.iter_mut().zip(self.shape).rev().filter(|_| self.given > 0) {
            *coordinate += 1;
            if *coordinate < *size {
                break;
            }
            *coordinate = 0;
        }
        self.given += 1;
        Some(&self.index)
    }

    pub fn try_map<T>(mut self, mut item: impl FnMut(&[i64]) -> Run<T>) -> Run<Vec<T>> {
        let mut items = Vec::with_capacity(self.count);
        while let Some(index) = self.advance() {
            items.push(item(index)?);
        }
        Ok(items)
    }
}
