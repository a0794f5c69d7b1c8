//! `#tensor_ext.layout`: a relation in ISL's notation, from the indices of one tensor to those of another.

mod condition;
mod reader;

use crate::{Datum, Run, Stop, Tensor, element_count, unsupported};
use condition::Span;
use heir_fuzz_ir::Attr;

/// Boxes of indices that the search through one layout may look at.
const MAX_BOXES: usize = 1 << 23;

/// Which positions of two tensors of given shapes a layout relates.
pub struct Layout {
    from: Vec<i64>,
    to: Vec<i64>,
    pairs: Vec<(usize, usize)>,
}

impl Layout {
    /// Reads the first relation in `attr`. A scalar has the empty shape.
    pub fn new(attr: &Attr, from: &[i64], to: &[i64]) -> Run<Self> {
        let text = attr.as_str().and_then(|text| text.split('"').nth(1)).unwrap_or_default();
        let Some(condition) = reader::read(text, from.len(), to.len()) else {
            return unsupported("this form of layout");
        };
        let mut pairs = Vec::new();
        if element_count(from)? > 0 && element_count(to)? > 0 {
            let whole: Vec<Span> = from.iter().chain(to).map(|size| (0, size - 1)).collect();
            let position = |point: &[Span], shape: &[i64]| {
                point.iter().zip(shape).fold(0, |at, (i, size)| at * size + i.0) as usize
            };
            // Which order of the axes rules out the most depends on the layout, so they take turns with a growing budget.
            let (sources, targets) = (0..from.len(), from.len()..whole.len());
            let orders: [Vec<usize>; 2] =
                [targets.clone().chain(sources.clone()).collect(), sources.chain(targets.rev()).collect()];
            let mut attempts = [MAX_BOXES >> 6, MAX_BOXES >> 3, MAX_BOXES]
                .into_iter()
                .flat_map(|boxes| orders.iter().map(move |order| (order, boxes)));
            let is_listed = attempts.any(|(order, mut boxes)| {
                pairs.clear();
                let mut add =
                    |point: &[Span]| pairs.push((position(point, from), position(&point[from.len()..], to)));
                condition.search(&mut whole.clone(), order, &mut boxes, &mut add).is_some()
            });
            if !is_listed {
                return Err(Stop::Limit(format!(
                    "a layout takes more than the limit of {MAX_BOXES} tests to list"
                )));
            }
        }
        pairs.sort_unstable();
        Ok(Self { from: from.to_vec(), to: to.to_vec(), pairs })
    }

    /// Copies each element to every position that it is related to; the rest hold `blank`.
    pub fn pack(&self, data: &[Datum], blank: Datum) -> Run<Tensor> {
        scatter(self.pairs.iter().copied(), data, Datum::filled(&self.to, blank)?)
    }

    /// Reads each element from the first position that it is related to.
    pub fn unpack(&self, packed: &[Datum]) -> Run<Tensor> {
        let unmapped = Datum::filled(&self.from, Datum::Poison("tensor_ext.unpack".into()))?;
        scatter(self.pairs.iter().rev().map(|pair| (pair.1, pair.0)), packed, unmapped)
    }
}

pub(crate) fn scatter(
    moves: impl Iterator<Item = (usize, usize)>,
    data: &[Datum],
    mut into: Tensor,
) -> Run<Tensor> {
    for (source, target) in moves {
        match (data.get(source), into.data.get_mut(target)) {
            (Some(item), Some(slot)) => *slot = item.clone(),
            _ => return crate::undefined("a mapping reaches outside its tensor"),
        }
    }
    Ok(into)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pairs(relation: &str, from: &[i64], to: &[i64]) -> Run<Vec<(usize, usize)>> {
        Layout::new(&Attr::Opaque(format!("#tensor_ext.layout<\"{relation}\">").into()), from, to)
            .map(|layout| layout.pairs)
    }

    #[test]
    fn diagonals_are_listed_without_trying_every_pair() {
        let diagonal = "{ [i, j] -> [ct, slot] : (i - j + ct) mod 64 = 0 and (-j + ct + slot) mod 128 = 0 }";
        let mut expected: Vec<_> =
            (0..64 * 256).map(|at| (at % 256 % 64 * 128 + (at / 256 + at % 256) % 128, at)).collect();
        expected.sort();
        assert_eq!(pairs(diagonal, &[64, 128], &[64, 256]), Ok(expected));
    }

    #[test]
    fn floors_and_alternatives_hold_exactly_where_they_should() {
        let relation = "{ [i] -> [ct, slot] : ct = 0 and (i = floor((slot - 1)/3) or -2i > slot - 1) }";
        assert_eq!(pairs(relation, &[2], &[2, 6]), Ok(vec![(0, 0), (0, 1), (0, 2), (0, 3), (1, 4), (1, 5)]));
    }
}
