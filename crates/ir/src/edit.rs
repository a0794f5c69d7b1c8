//! Edits that generators, mutators and the reducer share.

use crate::{Attr, Block, Module, Op, Type, Value};
use rustc_hash::FxHashMap;

impl Op {
    pub fn replace_uses(&mut self, old: Value, new: Value) {
        self.walk_mut(&mut |op| op.operands.iter_mut().filter(|v| **v == old).for_each(|v| *v = new));
    }

    /// Whether running the op matters even when nothing uses its results.
    fn has_effects(&self, types: &[Type]) -> bool {
        self.any(&|op| {
            let on_memory = op.operands.iter().any(|value| types[value.index()].is_memref());
            let only_reads = matches!(op.mnemonic(), "load" | "subview" | "dim" | "cast" | "generic");
            let silent = op.results.is_empty() && op.regions.is_empty();
            !op.is_terminator() && (silent || (on_memory && !only_reads)) || op.attr("sym_name").is_some()
        })
    }
}

impl Module {
    /// How often each value is an operand.
    pub fn use_counts(&self) -> Vec<u32> {
        let mut counts = vec![0; self.types.len()];
        self.root.walk(&mut |op| op.operands.iter().for_each(|value| counts[value.index()] += 1));
        counts
    }

    /// For each of [`Module::ops`], whether it is in the body of a named linalg op. The name fixes that body.
    pub fn fixed_bodies(&self) -> Vec<bool> {
        self.inside(&is_named_linalg_op)
    }

    /// Like [`Module::fixed_bodies`], with the one op by which a `linalg.generic` reduces. With other operands its
    /// result would depend on the order of the elements, which linalg leaves open.
    pub fn bodies_to_keep(&self) -> Vec<bool> {
        self.inside(&|op| is_named_linalg_op(op) || is_plain_reduction(op))
    }

    fn inside(&self, is_owner: &dyn Fn(&Op) -> bool) -> Vec<bool> {
        fn mark(op: &Op, is_inside: bool, is_owner: &dyn Fn(&Op) -> bool, marks: &mut Vec<bool>) {
            let is_inside = is_inside || is_owner(op);
            for inner in op.blocks().flat_map(|block| &block.ops) {
                marks.push(is_inside);
                mark(inner, is_inside, is_owner, marks);
            }
        }
        let mut marks = Vec::new();
        mark(&self.root, false, is_owner, &mut marks);
        marks
    }

    /// Removes ops that have no effect and whose results nothing uses.
    pub fn remove_dead_ops(&mut self) {
        fn sweep(block: &mut Block, uses: &mut [u32], types: &[Type]) {
            let mut kept = Vec::with_capacity(block.ops.len());
            for mut op in std::mem::take(&mut block.ops).into_iter().rev() {
                let unused = op.results.iter().all(|value| uses[value.index()] == 0);
                if unused && !op.is_terminator() && !op.has_effects(types) {
                    op.walk(&mut |op| op.operands.iter().for_each(|value| uses[value.index()] -= 1));
                } else {
                    op.blocks_mut().for_each(|block| sweep(block, uses, types));
                    kept.push(op);
                }
            }
            kept.reverse();
            block.ops = kept;
        }
        let mut uses = self.use_counts();
        self.root.blocks_mut().for_each(|block| sweep(block, &mut uses, &self.types));
    }

    /// Makes the type of each function agree with its block arguments and its `func.return`.
    pub fn refresh_signatures(&mut self) {
        let types = |values: &[Value]| values.iter().map(|value| self.types[value.index()].clone()).collect();
        self.root.walk_mut(&mut |op| {
            let returns = |block: &&Block| block.ops.last().is_some_and(|last| last.name == "func.return");
            let exit = op.blocks().find(returns);
            if let (true, Some(entry), Some(exit)) = (op.is_function(), op.block(0), exit) {
                let signature = Type::function(types(&entry.args), types(exit.yielded()));
                op.properties.set("function_type", Attr::Type(signature));
            }
        });
    }

    /// A copy of `op` that defines fresh values, which are added to `renamed`. `types` belong to the module
    /// that `op` comes from.
    pub fn import(&mut self, op: &Op, types: &[Type], renamed: &mut FxHashMap<Value, Value>) -> Op {
        let mut copy = op.clone();
        copy.walk_mut(&mut |op| {
            op.operands.iter_mut().for_each(|value| *value = renamed.get(value).copied().unwrap_or(*value));
            for value in
                op.results.iter_mut().chain(op.regions.iter_mut().flatten().flat_map(|b| &mut b.args))
            {
                let fresh = self.new_value(&types[value.index()]);
                renamed.insert(*value, fresh);
                *value = fresh;
            }
        });
        copy
    }

    /// Calls `edit` with the block that holds the op at `position` in [`Module::ops`], and the op's index in it.
    pub fn edit_at<T>(&mut self, position: usize, edit: impl FnOnce(&mut Block, usize) -> T) -> Option<T> {
        fn find<'a>(op: &'a mut Op, skip: &mut usize) -> Option<(&'a mut Block, usize)> {
            for block in op.blocks_mut() {
                for index in 0..block.ops.len() {
                    if *skip == 0 {
                        return Some((block, index));
                    }
                    let mut size = 0;
                    block.ops[index].walk(&mut |_| size += 1);
                    if *skip < size {
                        *skip -= 1;
                        return find(&mut block.ops[index], skip);
                    }
                    *skip -= size;
                }
            }
            None
        }
        find(&mut self.root, &mut { position }).map(|(block, index)| edit(block, index))
    }

    /// The values that the op at `position` may use, outermost first, and the position of its function.
    pub fn scope_at(&self, position: usize) -> (Vec<Value>, Option<usize>) {
        type Scope = (Vec<Value>, Option<usize>);
        fn find(op: &Op, target: usize, next: &mut usize, scope: &mut Scope) -> bool {
            for block in op.blocks() {
                let outer = scope.0.len();
                scope.0.extend(&block.args);
                for inner in &block.ops {
                    if *next == target {
                        return true;
                    }
                    scope.1 = if inner.is_function() { Some(*next) } else { scope.1 };
                    *next += 1;
                    if find(inner, target, next, scope) {
                        return true;
                    }
                    scope.0.extend(&inner.results);
                }
                scope.0.truncate(outer);
            }
            false
        }
        let mut scope = Scope::default();
        find(&self.root, position, &mut 0, &mut scope);
        scope
    }
}

fn is_named_linalg_op(op: &Op) -> bool {
    op.dialect() == "linalg" && !matches!(op.mnemonic(), "generic" | "map")
}

fn is_plain_reduction(op: &Op) -> bool {
    op.name == "linalg.generic"
        && op.block(0).is_some_and(|body| body.ops.len() == 2)
        && op.attr("iterator_types").is_some_and(|types| types.to_string().contains("reduction"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_op_by_which_a_generic_reduces_is_kept() {
        let kept = |iterator: &str, more: &str| {
            let text = format!(
                r#""linalg.generic"() <{{iterator_types = [#linalg.iterator_type<{iterator}>]}}> ({{
                ^bb0(%a: i8, %b: i8): {more} %r = "arith.addi"(%a, %b) : (i8, i8) -> i8
                "linalg.yield"(%r) : (i8) -> () }}) : () -> ()"#
            );
            crate::parse(&text).unwrap().bodies_to_keep()
        };
        assert_eq!(kept("reduction", ""), [false, true, true]);
        assert_eq!(kept("parallel", ""), [false; 3]);
        assert_eq!(kept("reduction", r#""a.b"() : () -> ()"#), [false; 4]);
    }
}
