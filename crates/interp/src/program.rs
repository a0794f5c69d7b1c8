//! A module with the meaning of each op looked up once.

use crate::{Datum, Machine, Required, Run, dialects};
use heir_fuzz_ir::{Attr, Block, Module, Op, Type, Value};
use rustc_hash::FxHashMap;
use std::any::Any;
use std::cell::{Cell, OnceCell};

/// How an op computes its results from its operands.
#[derive(Clone, Copy)]
pub(crate) enum Rule {
    /// One element from the same element of each operand. Tensors and poison are handled for it.
    Element(for<'p> fn(&mut Machine<'p>, &'p Step<'p>, &[Datum]) -> Run<Datum>),
    /// One result, from operands that it may take apart.
    Whole(for<'p> fn(&mut Machine<'p>, &'p Step<'p>, &mut [Datum]) -> Run<Datum>),
    /// Any number of results.
    Many(for<'p> fn(&mut Machine<'p>, &'p Step<'p>, Vec<Datum>) -> Run<Vec<Datum>>),
    /// One result that is the same at each visit.
    Constant(fn(&Step) -> Run<Datum>),
}

pub(crate) const IDENTITY: Rule = Rule::Many(|_, _, operands| Ok(operands));

pub(crate) struct Body<'p> {
    pub block: &'p Block,
    /// The last one is the terminator.
    pub steps: Vec<Step<'p>>,
}

pub(crate) struct Step<'p> {
    pub op: &'p Op,
    pub module: &'p Module,
    pub rule: Option<Rule>,
    pub regions: Vec<Vec<Body<'p>>>,
    /// Bit i is set if operand i has no other reader, so that it may be updated in place.
    pub movable: u64,
    prepared: OnceCell<Box<dyn Any>>,
}

impl<'p> Step<'p> {
    fn new(op: &'p Op, module: &'p Module, uses: &[u32], movable: u64) -> Self {
        let body = |block: &'p Block| {
            let defined = block.args.iter().chain(block.ops.iter().flat_map(|op| &op.results));
            let read_once =
                |value: &&Value| uses[value.index()] == 1 && module.ty(**value).cleartext().is_tensor();
            let local: rustc_hash::FxHashSet<&Value> = defined.filter(read_once).collect();
            let movable = |op: &Op| {
                op.operands
                    .iter()
                    .take(64)
                    .enumerate()
                    .map(|(i, value)| u64::from(local.contains(value)) << i)
                    .sum()
            };
            Body {
                block,
                steps: block.ops.iter().map(|op| Step::new(op, module, uses, movable(op))).collect(),
            }
        };
        let regions = op.regions.iter().map(|region| region.iter().map(body).collect()).collect();
        Self { op, module, rule: dialects::rule(op), regions, movable, prepared: OnceCell::new() }
    }

    /// Work that depends on the op alone, done at the first visit. An op prepares one type of thing.
    pub fn prepared<T: 'static>(&self, prepare: impl FnOnce() -> Run<T>) -> Run<&T> {
        if self.prepared.get().is_none() {
            drop(self.prepared.set(Box::new(prepare()?)));
        }
        self.prepared.get().and_then(|any| any.downcast_ref()).required()
    }

    pub fn attr(&self, name: &str) -> Run<&'p Attr> {
        self.op.attr(name).required()
    }

    pub fn int_attr(&self, name: &str) -> Run<i64> {
        self.attr(name)?.as_i64().required()
    }

    pub fn ints_attr(&self, name: &str) -> Run<&'p [i64]> {
        self.attr(name)?.as_ints().required()
    }

    pub fn operand_type(&self, index: usize) -> Run<&'p Type> {
        Ok(self.module.ty(*self.op.operands.get(index).required()?).cleartext())
    }

    pub fn result_type(&self) -> Run<&'p Type> {
        Ok(self.module.ty(*self.op.results.first().required()?).cleartext())
    }

    /// The element type of the first operand.
    pub fn input(&self) -> Run<&'p Type> {
        self.operand_type(0).map(Type::element)
    }

    /// The element type of the first result.
    pub fn output(&self) -> Run<&'p Type> {
        self.result_type().map(Type::element)
    }

    pub fn poison(&self) -> Datum {
        Datum::Poison(self.op.name.clone())
    }

    /// Operand group `index` of `operands`, by `operandSegmentSizes`.
    pub fn segment<'d>(&self, operands: &'d [Datum], index: usize) -> Run<&'d [Datum]> {
        let start: usize = (0..index).map(|earlier| self.op.segment(earlier).map_or(0, <[Value]>::len)).sum();
        operands.get(start..start + self.op.segment(index).required()?.len()).required()
    }
}

/// A module that is ready to be run many times.
pub struct Program<'p> {
    pub module: &'p Module,
    pub(crate) symbols: FxHashMap<&'p str, Step<'p>>,
    /// The table of the last run, reused so that a run costs no more in a module with many functions.
    pub(crate) spare_values: Cell<Vec<Datum>>,
}

impl<'p> Program<'p> {
    pub fn new(module: &'p Module) -> Self {
        let uses = module.use_counts();
        let globals =
            module.root.blocks().flat_map(|block| &block.ops).filter(|op| op.name == "memref.global");
        let symbols = module
            .functions()
            .into_iter()
            .rev()
            .chain(globals)
            .filter_map(|op| Some((op.symbol()?, Step::new(op, module, &uses, 0))));
        Self { module, symbols: symbols.collect(), spare_values: Cell::default() }
    }
}
