//! Tells when a pass has kept every use of memory, and changed only their order.

use heir_fuzz_ir::{Module, Op, Value};

/// An op on memory, by what stays the same when values are renamed.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct MemoryUse<'a> {
    name: &'a str,
    depth: usize,
    /// For each operand, which argument of the function it is.
    arguments: Vec<Option<usize>>,
}

fn is_on_memory(op: &Op) -> bool {
    matches!(op.dialect(), "affine" | "memref")
        && matches!(op.mnemonic(), "load" | "store" | "copy" | "dealloc")
}

fn collect<'a>(op: &'a Op, depth: usize, arguments: &[Value], uses: &mut Vec<MemoryUse<'a>>) {
    if is_on_memory(op) {
        let position = |operand: &Value| arguments.iter().position(|argument| argument == operand);
        uses.push(MemoryUse { name: &op.name, depth, arguments: op.operands.iter().map(position).collect() });
    }
    for block in op.blocks() {
        let arguments = if op.is_function() { &block.args } else { arguments };
        block.ops.iter().for_each(|inner| collect(inner, depth + 1, arguments, uses));
    }
}

pub(crate) fn reorders_memory(before: &Module, after: &Module) -> bool {
    let [mut before, mut after] = [before, after].map(|module| {
        let mut uses = Vec::new();
        collect(&module.root, 0, &[], &mut uses);
        uses
    });
    let differs = before != after;
    before.sort();
    after.sort();
    differs && before == after
}
