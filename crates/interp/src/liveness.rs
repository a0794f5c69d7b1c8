//! Finds the last read of each value, where it can be moved and so updated in place.

use heir_fuzz_ir::{Block, Op, Region, Value};

/// Blocks share a scope if one runs at most once for each run of the other.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Scope(u32);

impl Scope {
    /// Of blocks that branch to each other, whose order is not that of the text.
    const UNORDERED: Self = Self(0);
}

/// Is shown a program backwards: the regions of an op, and then its operands.
pub(crate) struct Liveness {
    scopes: Vec<Scope>,
    is_read_later: Vec<bool>,
    /// The values for which that is set, in the order in which it was.
    read_later: Vec<Value>,
    scope_count: u32,
}

/// Whether the op runs at most one of its regions, and that once.
fn runs_once(op: &Op) -> bool {
    matches!(
        op.name.as_str(),
        "secret.generic" | "scf.if" | "affine.if" | "scf.execute_region" | "scf.index_switch"
    )
}

impl Liveness {
    pub fn new(values: usize) -> Self {
        Self {
            scopes: vec![Scope::UNORDERED; values],
            is_read_later: vec![false; values],
            read_later: Vec::new(),
            scope_count: 0,
        }
    }

    /// Calls `visit` for each region of an op in `outer`, with the scope of the region.
    pub fn regions<'p, T>(
        &mut self,
        op: &'p Op,
        outer: Scope,
        mut visit: impl FnMut(&mut Self, &'p Region, Scope) -> T,
    ) -> Vec<T> {
        let (start, mut read_in_branches) = (self.read_later.len(), Vec::new());
        let mut visited = Vec::with_capacity(op.regions.len());
        for region in &op.regions {
            self.scope_count += 1;
            let scope = match region.len() {
                1 if runs_once(op) => outer,
                1 => Scope(self.scope_count),
                _ => Scope::UNORDERED,
            };
            region.iter().for_each(|block| self.define(block, scope));
            visited.push(visit(self, region, scope));
            if op.regions.len() > 1 && runs_once(op) {
                for value in self.read_later.drain(start..) {
                    self.is_read_later[value.index()] = false;
                    read_in_branches.push(value);
                }
            }
        }
        read_in_branches.into_iter().for_each(|value| _ = self.read(value));
        visited
    }

    /// Bit i is set if operand i is the last read of its value.
    pub fn last_reads(&mut self, op: &Op, scope: Scope) -> u64 {
        let mut bits = 0;
        for (i, value) in op.operands.iter().enumerate().rev() {
            let is_last =
                self.read(*value) && scope != Scope::UNORDERED && self.scopes[value.index()] == scope;
            bits |= if is_last && i < 64 { 1 << i } else { 0 };
        }
        bits
    }

    fn define(&mut self, block: &Block, scope: Scope) {
        for value in block.args.iter().chain(block.ops.iter().flat_map(|op| &op.results)) {
            self.scopes[value.index()] = scope;
        }
    }

    /// Whether nothing later reads the value.
    fn read(&mut self, value: Value) -> bool {
        let is_last = !std::mem::replace(&mut self.is_read_later[value.index()], true);
        self.read_later.extend(is_last.then_some(value));
        is_last
    }
}
