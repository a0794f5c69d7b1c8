//! One side of a comparison: a function that is ready to be called, and what a call of it shows.

use super::convert::Leaf;
use super::entry::Entry;
use heir_fuzz_interp::{Datum, Garbage, Machine, Program, Run, json};
use heir_fuzz_ir::Type;

/// A value with its type.
pub(super) type Typed = (Datum, Type);

pub(super) struct Observed {
    /// The results, then the memref arguments.
    pub values: Vec<Typed>,
    pub float_peak: f64,
    pub computed_on_poison: bool,
    pub masked_unspecified: bool,
    /// Whether the program might as well have rounded or chosen otherwise.
    pub had_choice: bool,
    pub steps: u64,
}

pub(super) struct Side<'m> {
    pub program: &'m Program<'m>,
    pub entry: Entry<'m>,
    /// Whether fresh tensors and memory hold zeros.
    pub is_zeroed: bool,
}

impl<'m> Side<'m> {
    pub fn new(program: &'m Program<'m>, entry: Entry<'m>) -> Self {
        Self { program, entry, is_zeroed: false }
    }

    /// The positions of the memref arguments, whose contents count as results.
    pub fn buffers(&self) -> Vec<usize> {
        let inputs = &self.entry.inputs;
        (0..inputs.len()).filter(|&index| inputs[index].cleartext().is_memref()).collect()
    }

    /// Adds the steps of the call to `spent`, however it ends.
    pub fn observe(
        &self,
        machine: &mut Machine,
        arguments: Vec<Datum>,
        buffers: &[usize],
        spent: &mut u64,
    ) -> Run<Observed> {
        if self.is_zeroed {
            machine.fill_with(Garbage::Zeros);
        }
        let results = self.entry.call(machine, &arguments);
        *spent += machine.spent_fuel();
        let buffers = buffers
            .iter()
            .filter_map(|&index| Some((arguments.get(index)?.clone(), self.entry.inputs[index].clone())));
        Ok(Observed {
            values: results?.into_iter().zip(self.entry.results.iter().cloned()).chain(buffers).collect(),
            float_peak: machine.float_peak(),
            computed_on_poison: machine.computed_on_poison(),
            masked_unspecified: machine.masked_unspecified(),
            had_choice: machine.had_choice(),
            steps: machine.spent_fuel(),
        })
    }
}

pub(super) fn leaves(values: &[Typed]) -> Vec<Leaf> {
    values.iter().flat_map(|(value, ty)| value.leaves(ty)).collect()
}

/// JSON as a report shows it.
pub(super) fn spaced(values: impl IntoIterator<Item = serde_json::Value>) -> String {
    serde_json::Value::from_iter(values).to_string().replace(',', ", ")
}

pub(super) fn spell(values: &[Typed]) -> String {
    spaced(values.iter().map(|(value, ty)| json::write(value, ty)))
}

pub(super) fn spell_arguments(vector: &[Datum], types: &[Type]) -> String {
    spaced(json::write_arguments(vector, types))
}
