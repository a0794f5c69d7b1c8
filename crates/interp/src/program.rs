//! A module with the meaning of each op looked up once.

use crate::liveness::{Liveness, Scope};
use crate::words::WordOp;
use crate::{Datum, Machine, Required, Run, census, dialects};
use heir_fuzz_ir::{Attr, Block, Module, Op, Type};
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
    /// Whether the terminator leaves the region.
    pub leaves: bool,
}

impl<'p> Body<'p> {
    fn new(block: &'p Block, module: &'p Module, liveness: &mut Liveness, scope: Scope) -> Self {
        let mut steps: Vec<Step> =
            block.ops.iter().rev().map(|op| Step::new(op, module, liveness, scope)).collect();
        steps.reverse();
        let leaves = |op: &Op| op.successors.is_empty() && op.is_terminator() && op.dialect() != "llvm";
        Self { block, steps, leaves: block.ops.last().is_some_and(leaves) }
    }
}

pub(crate) struct Step<'p> {
    pub op: &'p Op,
    pub module: &'p Module,
    pub rule: Option<Rule>,
    pub regions: Vec<Vec<Body<'p>>>,
    /// Bit i is set if nothing reads operand i later, so that it may be updated in place.
    pub movable: u64,
    pub words: Option<WordOp>,
    /// Extra steps for each one, where the arithmetic is slow.
    pub surcharge: usize,
    segment_sizes: &'p [i64],
    prepared: OnceCell<Box<dyn Any>>,
}

fn surcharge(ty: &Type) -> usize {
    let element = ty.cleartext().element();
    let number = element.ring().map_or(element, |ring| &ring.coefficient);
    match number.width() {
        _ if number.is_rns() => 3 * number.limbs().len(),
        Some(width) if width > i128::BITS => width as usize / 64,
        _ => usize::from(number.modulus().is_some()),
    }
}

impl<'p> Step<'p> {
    fn new(op: &'p Op, module: &'p Module, liveness: &mut Liveness, scope: Scope) -> Self {
        let regions = liveness.regions(op, scope, |liveness, region, scope| {
            region.iter().map(|block| Body::new(block, module, liveness, scope)).collect()
        });
        Self {
            op,
            module,
            rule: dialects::rule(op),
            regions,
            movable: liveness.last_reads(op, scope),
            words: WordOp::of(op, module),
            surcharge: op.results.first().map_or(0, |result| surcharge(module.ty(*result))),
            segment_sizes: op.attr("operandSegmentSizes").and_then(Attr::as_ints).unwrap_or_default(),
            prepared: OnceCell::new(),
        }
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
        let mut rest = operands;
        for size in self.segment_sizes.get(..index).required()? {
            rest = rest.get(*size as usize..).required()?;
        }
        rest.get(..*self.segment_sizes.get(index).required()? as usize).required()
    }
}

/// A module that is ready to be run many times.
pub struct Program<'p> {
    pub module: &'p Module,
    pub(crate) symbols: FxHashMap<&'p str, Step<'p>>,
    /// The table of the last run, reused so that a run costs no more in a module with many functions.
    pub(crate) spare_values: Cell<Vec<Datum>>,
    constant_elements: Cell<usize>,
}

impl<'p> Program<'p> {
    pub fn new(module: &'p Module) -> Self {
        let mut liveness = Liveness::new(module.types.len());
        let globals =
            module.root.blocks().flat_map(|block| &block.ops).filter(|op| op.name == "memref.global");
        let symbols =
            module.functions().into_iter().rev().chain(globals).filter_map(|op| {
                Some((op.symbol()?, Step::new(op, module, &mut liveness, Scope::default())))
            });
        Self {
            module,
            symbols: symbols.collect(),
            spare_values: Cell::default(),
            constant_elements: Cell::default(),
        }
    }

    /// Counts a constant, which stays in memory for later runs.
    pub(crate) fn keep(&self, constant: Datum) -> Run<Datum> {
        self.constant_elements.update(|count| count + census::elements(&constant));
        census::admit_held(self.constant_elements.get()).map(|()| constant)
    }
}
