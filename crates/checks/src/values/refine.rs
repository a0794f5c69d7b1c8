//! Whether one call of the output refines the same call of the source.

use super::buffers::{gathered, laid_out};
use super::compare::{Comparison, Difference, as_in_source, scalars_of};
use super::convert::{Leaf, convert, in_form_of, regroup, unrelated};
use super::side::{Observed, Side, Typed, leaves, spell, spell_arguments};
use super::source::{Leeway, ValueOracle, undefined};
use heir_fuzz_finding::{Class, Mismatch};
use heir_fuzz_interp::{DEFAULT_FUEL, Datum, Garbage, Machine, POISON_DECIDES, Run, Stop};
use heir_fuzz_ir::{Name, Type};

/// The output diverges if it takes this many times the source's steps, and [`DIVERGENCE_FLOOR`] more.
const DIVERGENCE_FACTOR: u64 = 500;
const DIVERGENCE_FLOOR: u64 = 2_000_000;
const GARBAGE: [Garbage; 4] = [Garbage::Random(1), Garbage::Ones, Garbage::Zeros, Garbage::Random(2)];

/// A function before and after compilation.
pub(super) struct Pair<'m> {
    pub oracle: &'m ValueOracle<'m>,
    pub source: Side<'m>,
    pub target: Side<'m>,
    /// The signature at the point where polynomials took their final form, if the output does not show it.
    pub forms: Option<(&'m [Type], &'m [Type])>,
    /// Whether the output has client helpers, and so works on whole ciphertexts.
    pub is_packed: bool,
    /// See [`Arguments::promised_steps`](super::Arguments).
    pub promised_steps: u64,
}

/// What the output does in place of what the source does.
struct Fault {
    class: Class,
    op: Option<Name>,
    actual: String,
}

/// One call of the source.
struct Call<'c> {
    vector: &'c [Datum],
    expected: &'c Observed,
    /// The values of `expected`, in the forms that the output gives them.
    right: &'c [Typed],
}

impl Pair<'_> {
    fn forms(&self) -> (&[Type], &[Type]) {
        self.forms.unwrap_or((&self.target.entry.inputs, &self.target.entry.results))
    }

    /// The source's arguments as the output takes them.
    pub fn target_arguments(&self, vector: &[Datum]) -> Run<Vec<Datum>> {
        let (from, to, forms) = (&self.source.entry.inputs, &self.target.entry.inputs, self.forms().0);
        let residues = self.oracle.contract.residues.as_ref();
        let alias_of = |index: usize| vector[index].alias_among(&vector[..index]);
        if !self.keeps_buffers() && (0..vector.len()).any(|index| alias_of(index).is_some()) {
            return Err(Stop::OutOfDomain("two arguments are one buffer, and the output takes them apart"));
        }
        if from.len() != to.len() || from.len() != forms.len() {
            let leaves = vector.iter().zip(from).flat_map(|(value, ty)| value.leaves(ty));
            return regroup(leaves.collect(), to, residues);
        }
        let mut arguments: Vec<Datum> = Vec::with_capacity(from.len());
        for (i, value) in vector.iter().enumerate().take(from.len()) {
            arguments.push(match (alias_of(i), laid_out(value, &from[i], &to[i])?) {
                (Some(first), _) => arguments[first].clone(),
                (None, Some(memory)) => memory,
                (None, None) => {
                    convert(&in_form_of(value, &from[i], &forms[i])?, &from[i], &to[i], residues)?
                }
            });
        }
        Ok(arguments)
    }

    /// Where the output takes the source's memref arguments. They move if a tensor before them became scalars.
    fn target_buffers(&self) -> Run<Vec<usize>> {
        let buffers = self.source.buffers();
        if buffers.is_empty() || self.source.entry.inputs.len() == self.target.entry.inputs.len() {
            return Ok(buffers);
        }
        Some(self.target.buffers()).filter(|moved| moved.len() == buffers.len()).map_or_else(unrelated, Ok)
    }

    /// Whether the output takes each memref argument as a memref, and those of one type as one type again.
    pub fn keeps_buffers(&self) -> bool {
        let (from, to) = (&self.source.entry.inputs, &self.target.entry.inputs);
        let is_kept = |index: usize| {
            let first = from.iter().position(|ty| *ty == from[index]).unwrap_or(index);
            !from[index].cleartext().is_memref()
                || (to[index].cleartext().is_memref() && to[index] == to[first])
        };
        !self.is_packed && from.len() == to.len() && (0..from.len()).all(is_kept)
    }

    pub fn compare(&self, vector: &[Datum], spent: &mut u64) -> Run<Option<Mismatch>> {
        let expected = self.oracle.run_source(&self.source, vector, spent)?;
        let in_form = |(index, (value, ty)): (usize, &Typed)| {
            Ok((in_form_of(value, ty, self.forms().1.get(index).unwrap_or(ty))?, ty.clone()))
        };
        let right: Vec<Typed> = expected.values.iter().enumerate().map(in_form).collect::<Run<_>>()?;
        Ok(self.lasting_fault(&Call { vector, expected: &expected, right: &right }, spent)?.map(|fault| {
            Mismatch {
                class: fault.class,
                op: fault.op.map(String::from),
                function: self.source.entry.name.into(),
                arguments: spell_arguments(vector, &self.source.entry.inputs),
                expected: spell(&right),
                actual: fault.actual,
            }
        }))
    }

    /// The fault of a call, unless it is only that floats overflow in an order that the passes are free to choose, or
    /// that an unspecified value is in play which no result depends on.
    fn lasting_fault(&self, call: &Call, spent: &mut u64) -> Run<Option<Fault>> {
        let mut machine = self.machine(call);
        let fault = self.fault(&mut machine, call, spent)?;
        if fault.is_some() && machine.left_finite_floats() && self.oracle.contract.domain.max_float.is_some()
        {
            let mut unbounded = self.machine(call);
            unbounded.lift_float_range();
            if matches!(self.fault(&mut unbounded, call, spent), Ok(None)) {
                return Ok(None);
            }
        }
        if !machine.made_unspecified() || fault.as_ref().is_none_or(|fault| fault.class != Class::Poison) {
            return Ok(fault);
        }
        drop(machine);
        for garbage in GARBAGE {
            let mut machine = self.machine(call);
            machine.fill_with(garbage);
            let is_wrong = self.fault(&mut machine, call, spent)?.is_some();
            // A source that masks unspecified floats counts on them to stay finite.
            if is_wrong && !(call.expected.masked_unspecified && machine.left_finite_floats()) {
                return Ok(fault);
            }
        }
        Ok(None)
    }

    /// The steps after which a call of the output counts as endless.
    fn patience(&self, call: &Call) -> u64 {
        let steps = call.expected.steps + self.promised_steps;
        steps.saturating_mul(DIVERGENCE_FACTOR).saturating_add(DIVERGENCE_FLOOR)
    }

    fn machine(&self, call: &Call) -> Machine<'_> {
        let least = if self.is_packed { self.oracle.effort.fuel.saturating_mul(5) } else { 0 };
        let rules = self.oracle.output_rules(self.patience(call).max(least).min(DEFAULT_FUEL));
        let mut machine = Machine::new(self.target.program, rules);
        // Passes that may reassociate may also say so in flags.
        if self.oracle.contract.domain.max_float.is_none() {
            machine.hold_to_flags_of(self.source.program);
        }
        machine
    }

    fn fault(&self, machine: &mut Machine, call: &Call, spent: &mut u64) -> Run<Option<Fault>> {
        // Work on whole ciphertexts is in no proportion to the source's, so running out proves nothing there.
        let may_diverge = !self.is_packed && self.patience(call) <= DEFAULT_FUEL;
        let fault = |class, op, actual| Ok(Some(Fault { class, op, actual }));
        match self.target.observe(
            machine,
            self.target_arguments(call.vector)?,
            &self.target_buffers()?,
            spent,
        ) {
            Ok(found) => {
                let found = in_source_layouts(found.values, call.right)?;
                let actual = || spell(&as_in_source(&found, call.right));
                match self.difference(call, &found, spent)? {
                    None => Ok(None),
                    Some(Difference::Value) => fault(Class::Differs, None, actual()),
                    Some(Difference::Poison(op)) => fault(Class::Poison, Some(op), actual()),
                }
            }
            // Arithmetic may be lowered to code that branches on its operands.
            Err(Stop::Undefined { why, .. }) if call.expected.computed_on_poison && why == POISON_DECIDES => {
                undefined("it computes on poison or uninitialised values")
            }
            Err(Stop::Undefined { op, why }) => {
                let actual = format!("undefined ({op}: {why})");
                fault(Class::Poison, Some(op), actual)
            }
            Err(Stop::OutOfFuel) if may_diverge => {
                fault(Class::Diverges, None, format!("still running after {} steps", self.patience(call)))
            }
            Err(stop) => Err(stop),
        }
    }

    fn difference(&self, call: &Call, found: &[Typed], spent: &mut u64) -> Run<Option<Difference>> {
        let right = call.right;
        let is_identical = |(found, right): (&Typed, &Typed)| {
            found.1.cleartext() == right.1.cleartext() && found.0.is_identical(&right.0)
        };
        if found.len() == right.len() && found.iter().zip(right).all(is_identical) {
            return Ok(None);
        }
        let (right_leaves, found_leaves) = (leaves(right), scalars_of(found, right));
        if found_leaves.len() != right_leaves.len() {
            let same_types = found.iter().map(|found| &found.1).eq(right.iter().map(|right| &right.1));
            return if same_types { Ok(Some(Difference::Value)) } else { unrelated() };
        }
        self.scalar_difference(call, &right_leaves, &found_leaves, spent)
    }

    fn scalar_difference(
        &self,
        call: &Call,
        right: &[Leaf],
        found: &[Leaf],
        spent: &mut u64,
    ) -> Run<Option<Difference>> {
        let contract = self.oracle.contract;
        let by_peak = Comparison {
            residues: contract.residues.as_ref(),
            absolute_tolerance: contract.absolute_tolerance,
            float_peak: call.expected.float_peak,
            is_by_own_size: false,
            slack: &[],
        };
        let mut with_slack = |comparison: Comparison, leeway| {
            let difference =
                |slack: &[f64]| Comparison { slack, ..comparison }.first_difference(right, found);
            // No slack excuses poison.
            let is_settled = |slack: &[f64]| !matches!(difference(slack), Ok(Some(Difference::Value)));
            if is_settled(&[]) {
                return difference(&[]);
            }
            difference(&self.oracle.slack(
                (&self.source, call.vector),
                call.expected,
                leeway,
                spent,
                is_settled,
            )?)
        };
        if by_peak.first_difference(right, found)?.is_some() {
            return with_slack(by_peak, Leeway::Results);
        }
        if !right.iter().any(|leaf| matches!(leaf.0, Datum::Float(_))) {
            return Ok(None);
        }
        // A small result is within a share of the peak however wrong it is. Where the source cannot show what
        // cancels in it, the peak stands.
        Ok(with_slack(Comparison { is_by_own_size: true, ..by_peak }, Leeway::Operands).unwrap_or(None))
    }
}

/// Values of the output, with each memref whose layout was made plain as the source sees it.
fn in_source_layouts(mut found: Vec<Typed>, right: &[Typed]) -> Run<Vec<Typed>> {
    for (found, (_, from)) in
        found.iter_mut().zip(right).filter(|(_, right)| right.1.cleartext().has_layout())
    {
        if let Some(value) = gathered(&found.0, from, &found.1)? {
            *found = (value, from.clone());
        }
    }
    Ok(found)
}
