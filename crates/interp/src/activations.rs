//! What can be said of a program's approximated functions before it runs.

use heir_fuzz_ir::{Attr, Block, Module, Op, Value};
use rustc_hash::{FxHashMap, FxHashSet};

/// How soon a value is a constant.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Folded {
    Never,
    /// Once the `linalg` ops around it or before it are taken apart.
    WithLayers,
    AtOnce,
}

pub(crate) struct Activations {
    folded: Vec<Folded>,
    /// The results of the `exp` and the division in each `1 / (1 + exp(-x))`.
    in_sigmoid: FxHashSet<Value>,
    /// The results of the comparison and the select in each `select(a > c, a, c)` and the like, with whether the
    /// larger is chosen.
    in_extremum: FxHashMap<Value, bool>,
    /// The values whose only use is an assertion, and which so reach no result.
    asserted: FxHashSet<Value>,
    /// The values that are used only to divide by.
    divisors: FxHashSet<Value>,
    /// A softmax is approximated as a whole, by a method that states no bound.
    pub has_softmax: bool,
}

impl Activations {
    pub fn of(module: &Module) -> Self {
        let (count, ops) = (module.types.len(), module.ops());
        let mut survey = Survey { folded: vec![Folded::Never; count], definitions: vec![None; count] };
        survey.note(&module.root);
        let mut uses = vec![0usize; count];
        ops.iter().flat_map(|op| &op.operands).for_each(|value| uses[value.index()] += 1);
        let (mut in_sigmoid, mut in_extremum) = (FxHashSet::default(), FxHashMap::default());
        for op in &ops {
            if let Some(exp) = survey.exp_of_sigmoid(op) {
                in_sigmoid.extend(op.results.iter().chain(&exp.results));
            }
            if let Some(is_maximum) = survey.extremum(op).filter(|_| uses[op.operands[0].index()] == 1) {
                in_extremum
                    .extend(op.results.iter().chain(&op.operands[..1]).map(|value| (*value, is_maximum)));
            }
        }
        let conditions = ops.iter().filter(|op| op.name == "cf.assert").flat_map(|op| &op.operands);
        let asserted = conditions.copied().filter(|value| uses[value.index()] == 1).collect();
        let mut divisions = FxHashMap::<Value, usize>::default();
        for divisor in ops.iter().filter(|op| op.name == "arith.divf").filter_map(|op| op.operands.get(1)) {
            *divisions.entry(*divisor).or_default() += 1;
        }
        divisions.retain(|value, count| uses[value.index()] == *count);
        let divisors = divisions.into_keys().collect();
        let has = |name: &str, first: usize| {
            ops.iter().any(|op| {
                op.name == name && op.operands.iter().skip(first).all(|value| survey.varies(*value))
            })
        };
        let has_softmax = has("math.exp", 0) && has("arith.maximumf", 0) && has("arith.divf", 1);
        Self { folded: survey.folded, in_sigmoid, in_extremum, asserted, divisors, has_softmax }
    }

    pub fn is_folded(&self, value: Value, with_layers: bool) -> bool {
        self.folded[value.index()] >= if with_layers { Folded::WithLayers } else { Folded::AtOnce }
    }

    pub fn is_in_sigmoid(&self, op: &Op) -> bool {
        op.results.first().is_some_and(|result| self.in_sigmoid.contains(result))
    }

    pub fn is_only_asserted(&self, op: &Op) -> bool {
        op.results.first().is_some_and(|result| self.asserted.contains(result))
    }

    pub fn is_only_divisor(&self, op: &Op) -> bool {
        op.results.first().is_some_and(|result| self.divisors.contains(result))
    }

    /// For a comparison or select that is part of a maximum or minimum, whether it is a maximum.
    pub fn extremum(&self, op: &Op) -> Option<bool> {
        self.in_extremum.get(op.results.first()?).copied()
    }
}

/// What is known of each value.
struct Survey<'p> {
    folded: Vec<Folded>,
    definitions: Vec<Option<&'p Op>>,
}

impl<'p> Survey<'p> {
    fn note(&mut self, op: &'p Op) {
        let least = |folded: &[Folded], values: &[Value]| {
            values.iter().map(|value| folded[value.index()]).min().unwrap_or(Folded::AtOnce)
        };
        let mut level = least(&self.folded, &op.operands);
        let layer: Option<&Block> = op.block(0).filter(|_| op.dialect() == "linalg");
        if let Some(body) = layer {
            level = level.min(Folded::WithLayers);
            let inputs = op.operands.len().saturating_sub(body.yielded().len());
            for (argument, operand) in body.args.iter().zip(&op.operands).take(inputs) {
                self.folded[argument.index()] = self.folded[operand.index()].min(Folded::WithLayers);
            }
        }
        op.blocks().flat_map(|block| &block.ops).for_each(|inner| self.note(inner));
        // MLIR does not fold the contents of a `dense_resource`.
        let is_resource = matches!(op.attr("value"), Some(Attr::Opaque(_)));
        let folds =
            op.regions.is_empty() && matches!(op.dialect(), "arith" | "math" | "tensor") && !is_resource;
        for result in &op.results {
            self.definitions[result.index()] = Some(op);
            self.folded[result.index()] = match layer {
                Some(body) => level.min(least(&self.folded, body.yielded())),
                None if folds => level,
                None => Folded::Never,
            };
        }
    }

    fn made_by(&self, value: &Value, name: &str) -> Option<&'p Op> {
        self.definitions[value.index()].filter(|op| op.name == name)
    }

    fn exp_of_sigmoid(&self, division: &Op) -> Option<&'p Op> {
        let sum =
            self.made_by(division.operands.get(1).filter(|_| division.name == "arith.divf")?, "arith.addf")?;
        let exp = sum.operands.iter().find_map(|term| self.made_by(term, "math.exp"))?;
        self.made_by(exp.operands.first()?, "arith.negf").map(|_| exp)
    }

    /// For a select that chooses between a float and the constant that it was compared with, whether it takes the larger.
    fn extremum(&self, select: &Op) -> Option<bool> {
        let [condition, yes, no] = select.operands[..] else { return None };
        let comparison = self.made_by(&condition, "arith.cmpf").filter(|_| select.name == "arith.select")?;
        let asks_for_larger = match comparison.attr("predicate")?.as_i64()? {
            2 | 3 | 9 | 10 => true,
            4 | 5 | 11 | 12 => false,
            _ => return None,
        };
        let keeps_order = comparison.operands == [yes, no];
        let is_extremum =
            (keeps_order || comparison.operands == [no, yes]) && !(self.varies(yes) && self.varies(no));
        is_extremum.then_some(asks_for_larger == keeps_order)
    }

    fn varies(&self, value: Value) -> bool {
        self.folded[value.index()] == Folded::Never
    }
}
