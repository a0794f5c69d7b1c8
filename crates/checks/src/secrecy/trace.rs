//! What an onlooker sees of one run, and where two runs first differ.

use heir_fuzz_interp::{Datum, Watcher};
use heir_fuzz_ir::{Block, Module, Op, Value};

/// What is looked at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum View {
    /// Branches, trips and tensor indices.
    Control,
    /// Values of plain types outside all generics, and those that become plaintexts.
    PublicValues,
}

/// Tells one op of a module from another.
pub(super) type OpId = *const Op;

#[derive(Clone, Debug)]
pub(super) enum Seen {
    /// How often the op entered a region, and which one last. `end` is the first event behind the op, if it ends.
    Path {
        entries: usize,
        region: usize,
        end: usize,
    },
    /// Operands that choose an address or a block.
    Choice(Vec<Datum>),
    Value(Value, Datum),
}

#[derive(Clone, Debug)]
pub(super) struct Event {
    pub op: OpId,
    pub seen: Seen,
}

pub(super) struct Trace<'m> {
    module: &'m Module,
    view: View,
    pub events: Vec<Event>,
    /// The running ops that have regions, as indices of their events.
    open: Vec<usize>,
    generics: usize,
}

impl<'m> Trace<'m> {
    pub fn new(module: &'m Module, view: View) -> Self {
        Self { module, view, events: Vec::new(), open: Vec::new(), generics: 0 }
    }

    fn push(&mut self, op: &Op, seen: Seen) {
        self.events.push(Event { op, seen });
    }

    /// The place of the op among those that are open.
    fn depth_of(&self, op: &Op) -> Option<usize> {
        self.open.iter().rposition(|index| std::ptr::eq(self.events[*index].op, op))
    }

    /// Ends the open ops from this depth on. Nothing else tells of the end of a terminator that has regions.
    fn close_from(&mut self, depth: usize) {
        let count = self.events.len();
        for index in self.open.drain(depth..) {
            if let Seen::Path { end, .. } = &mut self.events[index].seen {
                *end = count;
            }
        }
    }
}

/// The operands of an op that choose an address or a block.
pub(super) fn choosers<'a, T>(op: &Op, operands: &'a [T]) -> Option<&'a [T]> {
    match op.name.as_str() {
        "tensor.extract" => operands.get(1..),
        "tensor.insert" => operands.get(2..),
        "cf.cond_br" | "cf.switch" => operands.get(..1),
        _ => None,
    }
}

impl Watcher for Trace<'_> {
    fn enter(&mut self, owner: &Op, entered: usize, _block: &Block, _arguments: &[Datum]) {
        let Some(depth) = self.depth_of(owner) else { return };
        self.close_from(depth + 1);
        if let Seen::Path { entries, region, .. } = &mut self.events[self.open[depth]].seen {
            (*entries, *region) = (*entries + 1, entered);
        }
    }

    fn before(&mut self, op: &Op, operands: &[Datum]) {
        if !op.regions.is_empty() {
            self.generics += usize::from(op.name == "secret.generic");
            self.open.push(self.events.len());
            self.push(op, Seen::Path { entries: 0, region: 0, end: usize::MAX });
        } else if self.view == View::Control || op.dialect() == "cf" {
            if let Some(choice) = choosers(op, operands) {
                self.push(op, Seen::Choice(choice.to_vec()));
            }
        } else if let ("mgmt.init", [value], [datum]) = (op.name.as_str(), &op.operands[..], operands) {
            self.push(op, Seen::Value(*value, datum.clone()));
        }
    }

    fn after(&mut self, op: &Op, results: &[Datum]) {
        if !op.regions.is_empty() {
            self.generics -= usize::from(op.name == "secret.generic");
            self.depth_of(op).into_iter().for_each(|depth| self.close_from(depth));
        }
        if self.view == View::PublicValues && self.generics == 0 {
            for (value, datum) in op.results.iter().zip(results) {
                let ty = self.module.ty(*value);
                // Memory shows when it is read.
                if !ty.element().is_secret() && !ty.is_memref() {
                    self.push(op, Seen::Value(*value, datum.clone()));
                }
            }
        }
    }
}

fn is_same(first: &Datum, second: &Datum) -> bool {
    match (first, second) {
        // What is undefined in one run may be anything.
        (Datum::Poison(_), _) | (_, Datum::Poison(_)) => true,
        (Datum::Tensor(first), Datum::Tensor(second)) => {
            first.shape == second.shape && are_same(&first.data, &second.data)
        }
        (Datum::Int(_) | Datum::Float(_) | Datum::Parts(_), _) => first.is_identical(second),
        _ => true,
    }
}

fn are_same(first: &[Datum], second: &[Datum]) -> bool {
    first.iter().zip(second).all(|(first, second)| is_same(first, second))
}

/// The first two events of one op that differ. Generics hide their paths from [`View::PublicValues`].
pub(super) fn first_difference<'e>(
    view: View,
    first: &'e [Event],
    second: &'e [Event],
) -> Option<[&'e Event; 2]> {
    let (mut i, mut j) = (0, 0);
    loop {
        let (left, right) = first.get(i).zip(second.get(j)).filter(|(left, right)| left.op == right.op)?;
        (i, j) = match (&left.seen, &right.seen) {
            (
                Seen::Path { entries: a, region: r, end },
                Seen::Path { entries: b, region: s, end: other_end },
            ) if (a, r) != (b, s) => {
                if view == View::Control {
                    return Some([left, right]);
                }
                (*end, *other_end)
            }
            (Seen::Choice(a), Seen::Choice(b)) if !are_same(a, b) => return Some([left, right]),
            (Seen::Value(_, a), Seen::Value(_, b)) if !is_same(a, b) => return Some([left, right]),
            _ => (i + 1, j + 1),
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_region(name: &str) -> Op {
        Op { regions: vec![vec![Block::new(Vec::new(), Vec::new())]], ..Op::new(name, []) }
    }

    fn paths(trace: &Trace) -> Vec<(usize, usize)> {
        let path = |event: &Event| match event.seen {
            Seen::Path { entries, end, .. } => (entries, end),
            _ => panic!("{event:?}"),
        };
        trace.events.iter().map(path).collect()
    }

    #[test]
    fn a_terminator_with_a_region_hides_neither_the_trips_nor_the_end_of_its_loop() {
        let (module, ops) =
            (heir_fuzz_ir::parse("").unwrap(), ["scf.parallel", "scf.reduce"].map(with_region));
        let mut trace = Trace::new(&module, View::Control);
        trace.before(&ops[0], &[]);
        for _ in 0..2 {
            trace.enter(&ops[0], 0, &ops[0].regions[0][0], &[]);
            trace.before(&ops[1], &[]);
            trace.enter(&ops[1], 0, &ops[1].regions[0][0], &[]);
        }
        trace.after(&ops[0], &[]);
        assert_eq!(paths(&trace), [(2, 3), (1, 2), (1, 3)]);
    }

    #[test]
    fn runs_that_stop_inside_different_branches_have_nothing_more_to_compare() {
        let (module, op) = (heir_fuzz_ir::parse("").unwrap(), with_region("scf.if"));
        let [first, second] = [0, 1].map(|region| {
            let mut trace = Trace::new(&module, View::PublicValues);
            trace.before(&op, &[]);
            trace.enter(&op, region, &op.regions[0][0], &[]);
            trace.events
        });
        assert!(first_difference(View::PublicValues, &first, &second).is_none());
        assert!(first_difference(View::Control, &first, &second).is_some());
    }
}
