//! The generic-form printer.

use crate::{Block, Module, Op, Type, TypeKind, Value};
use rustc_hash::FxHashMap;
use std::fmt::{self, Write};

/// A printed module, split so that several can share a file.
pub struct Printed {
    pub aliases: String,
    pub body: String,
}

impl Module {
    /// Prints with type aliases named `!{alias_prefix}N`. Values are numbered in order of appearance, so equal
    /// programs print alike.
    pub fn print(&self, alias_prefix: &str) -> Printed {
        let mut printer = Printer {
            module: self,
            alias_prefix,
            alias_numbers: FxHashMap::default(),
            numbers: vec![None; self.types.len()],
            next: 0,
            out: Printed { aliases: String::new(), body: String::with_capacity(4096) },
        };
        printer.op(&self.root, 0).expect("writing to a string cannot fail");
        printer.out
    }

    /// The whole file.
    pub fn text(&self) -> String {
        let Printed { aliases, body } = self.print("t");
        (if aliases.is_empty() { body } else { aliases + &body }) + &self.metadata
    }
}

impl fmt::Display for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text())
    }
}

struct Printer<'a> {
    module: &'a Module,
    alias_prefix: &'a str,
    alias_numbers: FxHashMap<&'a Type, usize>,
    numbers: Vec<Option<u32>>,
    next: u32,
    out: Printed,
}

impl<'a> Printer<'a> {
    fn put(&mut self, text: &str) {
        self.out.body.push_str(text);
    }

    fn indent(&mut self, depth: usize) {
        // Capped, so that the size of the text stays linear in the depth.
        self.out.body.extend(std::iter::repeat_n(' ', 2 * depth.min(32)));
    }

    fn value(&mut self, value: Value) -> fmt::Result {
        let number = *self.numbers[value.index()].get_or_insert_with(|| {
            self.next += 1;
            self.next - 1
        });
        self.out.body.push('%');
        self.out.body.write_str(itoa::Buffer::new().format(number))
    }

    fn ty(&mut self, value: Value) -> fmt::Result {
        let ty = self.module.ty(value);
        let element = ty.cleartext().element().kind();
        if matches!(element, TypeKind::Int { .. } | TypeKind::Index | TypeKind::Float(_)) {
            return self.out.body.write_str(ty.text());
        }
        let (prefix, fresh) = (self.alias_prefix, self.alias_numbers.len());
        let number = *self.alias_numbers.entry(ty).or_insert(fresh);
        if number == fresh {
            writeln!(self.out.aliases, "!{prefix}{number} = {ty}")?;
        }
        write!(self.out.body, "!{prefix}{number}")
    }

    fn list(&mut self, values: &[Value], item: fn(&mut Self, Value) -> fmt::Result) -> fmt::Result {
        for (i, &value) in values.iter().enumerate() {
            self.put(if i > 0 { ", " } else { "" });
            item(self, value)?;
        }
        Ok(())
    }

    fn op(&mut self, op: &Op, depth: usize) -> fmt::Result {
        self.indent(depth);
        self.list(&op.results, Self::value)?;
        self.put(if op.results.is_empty() { "\"" } else { " = \"" });
        self.put(&op.name);
        self.put("\"(");
        self.list(&op.operands, Self::value)?;
        self.put(")");
        if !op.successors.is_empty() {
            write!(self.out.body, "[^{}]", op.successors.join(", ^"))?;
        }
        if !op.properties.0.is_empty() {
            write!(self.out.body, " <{}>", op.properties)?;
        }
        for (i, region) in op.regions.iter().enumerate() {
            self.put(if i == 0 { " ({\n" } else { ", {\n" });
            region.iter().try_for_each(|block| self.block(block, depth))?;
            self.indent(depth);
            self.put(if i + 1 == op.regions.len() { "})" } else { "}" });
        }
        if !op.attributes.0.is_empty() {
            write!(self.out.body, " {}", op.attributes)?;
        }
        self.put(" : (");
        self.list(&op.operands, Self::ty)?;
        self.put(") -> (");
        self.list(&op.results, Self::ty)?;
        self.put(")\n");
        Ok(())
    }

    fn block(&mut self, block: &Block, depth: usize) -> fmt::Result {
        if block.label.is_some() || !block.args.is_empty() || block.ops.is_empty() {
            self.indent(depth);
            write!(self.out.body, "^{}(", block.label.as_deref().unwrap_or("bb0"))?;
            self.list(&block.args, |printer, value| {
                printer.value(value)?;
                printer.put(": ");
                printer.ty(value)
            })?;
            self.put("):\n");
        }
        block.ops.iter().try_for_each(|op| self.op(op, depth + 1))
    }
}
