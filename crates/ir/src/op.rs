//! Operations, and the module that owns them.

use crate::{Attr, Attrs, Name, Type, TypeKind};

/// An SSA value: an index into its module's table of types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(pub u32);

impl Value {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    /// Kept only where a branch may name it.
    pub label: Option<Name>,
    pub args: Vec<Value>,
    pub ops: Vec<Op>,
}

impl Block {
    pub fn new(args: Vec<Value>, ops: Vec<Op>) -> Self {
        Self { label: None, args, ops }
    }

    /// The operands of the terminator.
    pub fn yielded(&self) -> &[Value] {
        self.ops.last().map_or(&[], |op| &op.operands)
    }
}

pub type Region = Vec<Block>;

#[derive(Clone, Debug, Default)]
pub struct Op {
    pub name: Name,
    pub operands: Vec<Value>,
    pub results: Vec<Value>,
    pub successors: Vec<Name>,
    /// Inherent attributes, written `<{...}>`.
    pub properties: Attrs,
    /// Discardable attributes, written `{...}`.
    pub attributes: Attrs,
    pub regions: Vec<Region>,
}

impl Op {
    pub fn new(name: &str, operands: impl Into<Vec<Value>>) -> Self {
        Self { name: name.into(), operands: operands.into(), ..Self::default() }
    }

    pub fn with(mut self, property: &str, value: Attr) -> Self {
        self.properties.set(property, value);
        self
    }

    pub fn tagged(mut self, attribute: &str, value: Attr) -> Self {
        self.attributes.set(attribute, value);
        self
    }

    pub fn with_block(mut self, block: Block) -> Self {
        self.regions.push(vec![block]);
        self
    }

    pub fn with_segments(self, sizes: &[usize]) -> Self {
        self.with("operandSegmentSizes", Attr::Ints(32, sizes.iter().map(|&size| size as i64).collect()))
    }

    pub fn dialect(&self) -> &str {
        self.dot().map_or(&self.name, |dot| &self.name[..dot])
    }

    fn dot(&self) -> Option<usize> {
        self.name.bytes().position(|c| c == b'.')
    }

    /// The name without its dialect.
    pub fn mnemonic(&self) -> &str {
        self.dot().map_or(&self.name, |dot| &self.name[dot + 1..])
    }

    pub fn attr(&self, name: &str) -> Option<&Attr> {
        self.properties.get(name).or_else(|| self.attributes.get(name))
    }

    /// Operand group `index`, by `operandSegmentSizes`.
    pub fn segment(&self, index: usize) -> Option<&[Value]> {
        let sizes = self.attr("operandSegmentSizes")?.as_ints()?;
        let start =
            sizes.get(..index)?.iter().try_fold(0usize, |sum, &size| sum.checked_add(size as usize))?;
        self.operands.get(start..)?.get(..*sizes.get(index)? as usize)
    }

    /// The entry block of region `index`.
    pub fn block(&self, index: usize) -> Option<&Block> {
        self.regions.get(index)?.first()
    }

    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        self.regions.iter().flatten()
    }

    pub fn blocks_mut(&mut self) -> impl Iterator<Item = &mut Block> {
        self.regions.iter_mut().flatten()
    }

    /// Visits this op and every op inside it, parents first.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Op)) {
        visit(self);
        self.blocks().flat_map(|block| &block.ops).for_each(|op| op.walk(visit));
    }

    pub fn walk_mut(&mut self, visit: &mut impl FnMut(&mut Op)) {
        visit(self);
        self.blocks_mut().flat_map(|block| &mut block.ops).for_each(|op| op.walk_mut(visit));
    }

    /// Whether this op or one inside it passes the test.
    pub fn any(&self, test: &impl Fn(&Op) -> bool) -> bool {
        test(self) || self.blocks().flat_map(|block| &block.ops).any(|op| op.any(test))
    }

    pub fn is_terminator(&self) -> bool {
        matches!(self.mnemonic(), "yield" | "return" | "condition") || !self.successors.is_empty()
    }

    pub fn is_constant(&self) -> bool {
        self.mnemonic() == "constant"
    }

    pub fn is_function(&self) -> bool {
        self.name == "func.func"
    }

    pub fn symbol(&self) -> Option<&str> {
        self.attr("sym_name")?.as_str()
    }

    pub fn is_public(&self) -> bool {
        self.attr("sym_visibility").and_then(Attr::as_str).is_none_or(|visibility| visibility == "public")
    }

    /// The argument and result types of a function.
    pub fn signature(&self) -> Option<(&[Type], &[Type])> {
        match self.attr("function_type")?.as_type()?.kind() {
            TypeKind::Function { inputs, results } => Some((inputs, results)),
            _ => None,
        }
    }

    /// Attribute `name` of entry `index` in a function's `arg_attrs` or `res_attrs`.
    pub fn port_attr(&self, ports: &str, index: usize, name: &str) -> Option<&Attr> {
        self.attr(ports)?.as_array()?.get(index)?.as_dict()?.get(name)
    }

    /// The arguments of a function that are marked as secret.
    pub fn marked_arguments(&self) -> impl Iterator<Item = Value> {
        let arguments = self.block(0).into_iter().flat_map(|body| body.args.iter().copied().enumerate());
        arguments
            .filter(|(index, _)| self.port_attr("arg_attrs", *index, "secret.secret").is_some())
            .map(|(_, value)| value)
    }
}

/// A `builtin.module` with the types of all its values.
#[derive(Clone, Debug)]
pub struct Module {
    pub root: Op,
    pub types: Vec<Type>,
    /// The `{-# ... #-}` sections, as written.
    pub metadata: String,
}

impl Default for Module {
    fn default() -> Self {
        let root = Op::new("builtin.module", []).with_block(Block::default());
        Self { root, types: Vec::new(), metadata: String::new() }
    }
}

impl Module {
    pub fn new_value(&mut self, ty: &Type) -> Value {
        self.types.push(ty.clone());
        Value(self.types.len() as u32 - 1)
    }

    pub fn ty(&self, value: Value) -> &Type {
        &self.types[value.index()]
    }

    pub fn types_of(&self, values: &[Value]) -> Vec<Type> {
        values.iter().map(|&value| self.ty(value).clone()).collect()
    }

    /// Every op under the root, parents first.
    pub fn ops(&self) -> Vec<&Op> {
        let mut ops = Vec::new();
        self.root.walk(&mut |op| ops.push(op));
        ops.split_off(1)
    }

    /// Every function, those of nested modules included.
    pub fn functions(&self) -> Vec<&Op> {
        fn collect<'a>(op: &'a Op, found: &mut Vec<&'a Op>) {
            if op.is_function() {
                return found.push(op);
            }
            op.blocks().flat_map(|block| &block.ops).for_each(|op| collect(op, found));
        }
        let mut found = Vec::new();
        collect(&self.root, &mut found);
        found
    }

    pub fn function(&self, name: &str) -> Option<&Op> {
        self.functions().into_iter().find(|function| function.symbol() == Some(name))
    }

    /// The op that defines this value, if that is a constant.
    pub fn constant(&self, value: Value) -> Option<&Op> {
        self.ops().into_iter().find(|op| op.is_constant() && op.results == [value])
    }

    /// The number of ops, not counting modules, functions and terminators.
    pub fn op_count(&self) -> usize {
        let counts = |op: &&Op| !op.is_terminator() && !op.is_function() && op.name != "builtin.module";
        self.ops().into_iter().filter(counts).count()
    }

    /// The distinct types of the values in use.
    pub fn used_types(&self) -> Vec<&Type> {
        let mut seen = rustc_hash::FxHashSet::default();
        let mut types = Vec::new();
        self.root.walk(&mut |op| {
            let values = op.results.iter().chain(op.blocks().flat_map(|block| &block.args));
            types.extend(values.map(|&value| self.ty(value)).filter(|ty| seen.insert(*ty)));
        });
        types
    }
}
