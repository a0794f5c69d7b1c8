//! Runs one op.

use super::Machine;
use crate::program::{Rule, Step};
use crate::{Datum, Required, Run, Stop};

impl<'p> Machine<'p> {
    pub(super) fn read_operands(&mut self, step: &Step, operands: &mut Vec<Datum>) {
        operands.clear();
        for (i, value) in step.op.operands.iter().enumerate() {
            let slot = &mut self.values[value.index()];
            operands.push(if i < 64 && step.movable >> i & 1 == 1 {
                std::mem::take(slot)
            } else {
                slot.clone()
            });
        }
    }

    #[cold]
    pub(super) fn watched_step(&mut self, step: &'p Step<'p>, operands: &mut Vec<Datum>) -> Run<()> {
        self.read_operands(step, operands);
        if let Some(watcher) = &mut self.watcher {
            watcher.before(step.op, operands);
        }
        self.step(step, operands).map_err(|stop| name_the_op(stop, step))?;
        operands.clear();
        operands.extend(step.op.results.iter().map(|result| self.values[result.index()].clone()));
        if let Some(watcher) = &mut self.watcher {
            watcher.after(step.op, operands);
        }
        Ok(())
    }

    /// Runs the step on machine words, if it can be.
    pub(super) fn word_step(&mut self, step: &Step) -> Option<Run<()>> {
        let (op, operands) = (step.words.filter(|_| self.uses_words)?, &step.op.operands);
        let result =
            op.apply(&self.values[operands.first()?.index()], &self.values[operands.last()?.index()])?;
        let elements = if let Datum::Tensor(tensor) = &result {
            // A tensor that stayed in the table would be kept from its next update in place, or from being freed.
            for (_, value) in operands.iter().enumerate().filter(|(i, _)| step.movable >> i & 1 == 1) {
                self.values[value.index()] = Datum::Unit;
            }
            tensor.data.len()
        } else {
            0
        };
        self.values[step.op.results.first()?.index()] = result;
        Some(self.spend(1 + elements))
    }

    pub(super) fn step(&mut self, step: &'p Step<'p>, operands: &mut Vec<Datum>) -> Run<()> {
        self.spend(1)?;
        let result = match step.rule.ok_or_else(|| Stop::Unsupported(step.lack()))? {
            Rule::Element(rule) => {
                let before = self.spent - 1;
                let result = self.map_rule(step, rule, operands)?;
                self.spend((self.spent - before) as usize * step.surcharge)?;
                result
            }
            Rule::Whole(rule) => rule(self, step, operands)?,
            Rule::Constant(rule) => {
                let constant = step.prepared(|| self.program.keep(rule(step)?))?;
                // A scheme multiplies by the reciprocal of a divisor, and so never holds the divisor itself.
                if !self.activations().is_some_and(|known| known.is_only_divisor(step.op)) {
                    self.rules.domain.admit(constant, step.output()?)?;
                }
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
}

pub(super) fn name_the_op(stop: Stop, step: &Step) -> Stop {
    match stop {
        Stop::Undefined { op, why } if op.is_empty() => Stop::Undefined { op: step.op.name.clone(), why },
        Stop::Unsupported(what) if what.is_empty() => {
            Stop::Unsupported(format!("this form of {}", step.op.name))
        }
        other => other,
    }
}
