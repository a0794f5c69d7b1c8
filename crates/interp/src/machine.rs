//! Runs blocks and calls, and maps element rules over tensors.

use crate::program::{Body, Rule, Step};
use crate::{Datum, Domain, Jitter, Program, Required, Run, Stop, Tensor, unsupported};
use rustc_hash::FxHashMap;

/// Steps that one run may take; an op costs one, and one more for each element that it makes.
pub const DEFAULT_FUEL: u64 = 20_000_000;
const MAX_DEPTH: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// Preconditions and loop promises bind the program: breaking one is undefined.
    Source,
    /// The program is a compiler's work: modular values count by their residue, and promises are spent.
    Output,
}

#[derive(Clone, Debug)]
pub struct Rules {
    pub role: Role,
    pub fuel: u64,
    pub intt_takes_inverse_root: bool,
    pub domain: Domain,
    pub jitter: Option<Jitter>,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            role: Role::Source,
            fuel: DEFAULT_FUEL,
            intt_takes_inverse_root: true,
            domain: Domain::default(),
            jitter: None,
        }
    }
}

/// The state of one run. Globals and spent fuel carry over between its calls.
pub struct Machine<'p> {
    pub(crate) program: &'p Program<'p>,
    pub(crate) rules: Rules,
    pub(crate) globals: FxHashMap<&'p str, Datum>,
    /// The current point of each enclosing linalg op.
    pub(crate) linalg_points: Vec<Vec<i64>>,
    values: Vec<Datum>,
    active: Vec<&'p str>,
    depth: usize,
    spent: u64,
    pub(crate) float_peak: f64,
}

impl<'p> Machine<'p> {
    pub fn new(program: &'p Program<'p>, rules: Rules) -> Self {
        let mut values = program.spare_values.take();
        values.resize(program.module.types.len(), Datum::Unit);
        let (globals, linalg_points, active) = Default::default();
        Self { program, rules, globals, linalg_points, values, active, depth: 0, spent: 0, float_peak: 0.0 }
    }

    pub fn spent_fuel(&self) -> u64 {
        self.spent
    }

    /// The largest finite magnitude of any float that was computed.
    pub fn float_peak(&self) -> f64 {
        self.float_peak
    }

    pub(crate) fn is_source(&self) -> bool {
        self.rules.role == Role::Source
    }

    pub(crate) fn spend(&mut self, steps: usize) -> Run<()> {
        self.spent = self.spent.saturating_add(steps as u64);
        if self.spent > self.rules.fuel { Err(Stop::OutOfFuel) } else { Ok(()) }
    }

    pub fn call(&mut self, name: &str, arguments: Vec<Datum>) -> Run<Vec<Datum>> {
        let has_body = |found: &(_, &Step)| found.1.op.block(0).is_some();
        let Some((name, function)) = self.program.symbols.get_key_value(name).filter(has_body) else {
            return unsupported("calls to functions without a body");
        };
        for (argument, ty) in arguments.iter().zip(function.op.signature().required()?.0) {
            self.rules.domain.admit(argument, ty.cleartext().element())?;
        }
        let caller = if self.active.contains(name) {
            self.spend(self.values.len()).map(|()| Some(self.values.clone()))?
        } else {
            None
        };
        self.active.push(name);
        let results = self.region(function, 0, arguments);
        self.active.pop();
        if let Some(values) = caller {
            self.values = values;
        }
        results
    }

    /// Runs a region of `step`, and gives the operands of the terminator that leaves it.
    pub(crate) fn region(
        &mut self,
        step: &'p Step<'p>,
        index: usize,
        arguments: Vec<Datum>,
    ) -> Run<Vec<Datum>> {
        if self.depth >= MAX_DEPTH {
            return Err(Stop::Limit(format!("calls and regions nest past the limit of {MAX_DEPTH} levels")));
        }
        self.depth += 1;
        let yielded = self.blocks(step.regions.get(index).required()?, arguments);
        self.depth -= 1;
        yielded
    }

    /// Runs a region that yields one value.
    pub(crate) fn region_value(&mut self, step: &'p Step<'p>, arguments: Vec<Datum>) -> Run<Datum> {
        self.region(step, 0, arguments)?.pop().required()
    }

    fn blocks(&mut self, blocks: &'p [Body<'p>], mut arguments: Vec<Datum>) -> Run<Vec<Datum>> {
        let Some(mut body) = blocks.first() else { return Ok(Vec::new()) };
        loop {
            self.spend(1)?;
            let (last, steps) =
                body.steps.split_last().filter(|_| arguments.len() == body.block.args.len()).required()?;
            for (value, argument) in body.block.args.iter().zip(arguments.drain(..)) {
                self.values[value.index()] = argument;
            }
            for step in steps {
                self.read_operands(step, &mut arguments);
                self.step(step, &mut arguments).map_err(|stop| name_the_op(stop, step))?;
            }
            self.read_operands(last, &mut arguments);
            let target = match last.op.name.as_str() {
                "cf.br" => 0,
                "cf.cond_br" => {
                    let target = usize::from(!arguments.first().required()?.is_true()?);
                    arguments = last.segment(&arguments, target + 1)?.to_vec();
                    target
                }
                _ if last.op.successors.is_empty()
                    && last.op.is_terminator()
                    && last.op.dialect() != "llvm" =>
                {
                    return Ok(arguments);
                }
                other => return unsupported(other),
            };
            let label = last.op.successors.get(target);
            body = blocks.iter().find(|body| body.block.label.as_ref() == label).required()?;
        }
    }

    fn read_operands(&mut self, step: &Step, operands: &mut Vec<Datum>) {
        operands.clear();
        operands.extend(step.op.operands.iter().enumerate().map(|(i, value)| {
            let slot = &mut self.values[value.index()];
            if i < 64 && step.movable >> i & 1 == 1 { std::mem::take(slot) } else { slot.clone() }
        }));
    }

    fn step(&mut self, step: &'p Step<'p>, operands: &mut Vec<Datum>) -> Run<()> {
        self.spend(1)?;
        let result = match step.rule.ok_or_else(|| Stop::Unsupported(step.op.name.to_string()))? {
            Rule::Element(rule) => {
                self.map_elements(operands, &mut |machine, items| rule(machine, step, items))?
            }
            Rule::Whole(rule) => rule(self, step, operands)?,
            Rule::Constant(rule) => {
                let constant = step.prepared(|| rule(step))?;
                self.rules.domain.admit(constant, step.output()?)?;
                constant.clone()
            }
            Rule::Many(rule) => {
                let results = Some(rule(self, step, std::mem::take(operands))?)
                    .filter(|all| all.len() == step.op.results.len());
                for (value, result) in step.op.results.iter().zip(results.required()?) {
                    self.values[value.index()] = result;
                }
                return Ok(());
            }
        };
        self.values[step.op.results.first().required()?.index()] = result;
        Ok(())
    }

    /// Applies `rule` at each position of the tensor operands; other operands are the same throughout.
    pub(crate) fn map_elements(
        &mut self,
        operands: &[Datum],
        rule: &mut impl FnMut(&mut Self, &[Datum]) -> Run<Datum>,
    ) -> Run<Datum> {
        let Some(first) = operands
            .iter()
            .find_map(|operand| if let Datum::Tensor(tensor) = operand { Some(tensor) } else { None })
        else {
            return match operands.iter().find(|operand| matches!(operand, Datum::Poison(_))) {
                Some(poison) => Ok(poison.clone()),
                None => rule(self, operands),
            };
        };
        self.spend(first.data.len())?;
        let mut items = operands.to_vec();
        let mut data = Vec::with_capacity(first.data.len());
        for position in 0..first.data.len() {
            for (item, operand) in items.iter_mut().zip(operands) {
                match operand {
                    Datum::Tensor(tensor) if tensor.shape == first.shape => {
                        *item = tensor.data.get(position).required()?.clone()
                    }
                    Datum::Tensor(_) => return crate::undefined("the shapes of its operands differ"),
                    _ => {}
                }
            }
            data.push(self.map_elements(&items, rule)?);
        }
        Ok(Tensor { shape: first.shape.clone(), data }.into())
    }
}

impl Drop for Machine<'_> {
    fn drop(&mut self) {
        self.program.spare_values.set(std::mem::take(&mut self.values));
    }
}

fn name_the_op(stop: Stop, step: &Step) -> Stop {
    match stop {
        Stop::Undefined { op, why } if op.is_empty() => Stop::Undefined { op: step.op.name.clone(), why },
        Stop::Unsupported(what) if what.is_empty() => {
            Stop::Unsupported(format!("this form of {}", step.op.name))
        }
        other => other,
    }
}
