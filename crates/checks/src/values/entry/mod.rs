//! Calls a function on cleartext values, through the client helpers or layouts that HEIR put around it.

mod functions;
mod limbs;
mod port;
#[cfg(test)]
mod tests;

pub(crate) use functions::{Functions, functions_of, is_helper};

use super::convert::{is_context, is_handle, unrelated};
use heir_fuzz_interp::{Datum, Machine, Run};
use heir_fuzz_ir::views::OriginalType;
use heir_fuzz_ir::{Attr, Op, Type};
use port::{Port, call_helper, unknown_interface, with_contexts};

/// The slots that stand for a ciphertext of a source, unless its module asks for a number.
const SLOTS: i64 = 64;

pub(crate) struct Entry<'m> {
    pub name: &'m str,
    /// The types that a client deals in. Contexts and keys are not among them.
    pub inputs: Vec<Type>,
    pub results: Vec<Type>,
    function: &'m Op,
    input_ports: Vec<Port<'m>>,
    result_ports: Vec<Port<'m>>,
    /// Helpers that supply the trailing arguments.
    zeros: Vec<&'m Op>,
}

fn requested_slots(functions: &Functions) -> Option<i64> {
    functions.root.attr("scheme.requested_slot_count").and_then(Attr::as_i64).filter(|slots| *slots > 0)
}

/// The port that the attributes of an argument or result describe.
fn described<'m>(
    functions: &Functions,
    function: &Op,
    list: &str,
    position: usize,
    ty: &'m Type,
) -> Run<Port<'m>> {
    match function.port_attr(list, position, OriginalType::KEY).and_then(OriginalType::of) {
        Some(original) => Port::packed(ty, original, requested_slots(functions)),
        None => Ok(Port::direct(ty)),
    }
}

impl<'m> Entry<'m> {
    pub fn new(functions: &Functions<'m>, name: &str) -> Run<Self> {
        let function: &'m Op = functions.get(name).map_or_else(unrelated, Ok)?;
        let (Some(name), Some((inputs, results))) = (function.symbol(), function.signature()) else {
            return unknown_interface();
        };
        let helper = |role: &str, index: usize| {
            let helper = *functions.get(format!("{name}__{role}{index}").as_str())?;
            Some((helper, helper.signature()?))
        };
        let zeros = functions.zero_helpers(name);
        let own = inputs.iter().enumerate().take(inputs.len().saturating_sub(zeros.len()));
        let input_port = |(index, (position, ty)): (usize, (usize, &'m Type))| {
            let helper = helper("encrypt__arg", index).or_else(|| helper("packed_plaintext__arg", index));
            match helper
                .and_then(|(helper, types)| Some((helper, types.0.iter().find(|ty| !is_context(ty))?)))
            {
                Some((helper, outer)) => Ok(Port::through_helper(ty, helper, outer)),
                None => described(functions, function, "arg_attrs", position, ty),
            }
        };
        let result_port = |(index, ty): (usize, &'m Type)| match helper("decrypt__result", index) {
            Some((helper, (_, [outer, ..]))) => Ok(Port::through_helper(ty, helper, outer)),
            _ => described(functions, function, "res_attrs", index, ty),
        };
        let input_ports =
            own.filter(|(_, ty)| !is_context(ty)).enumerate().map(input_port).collect::<Run<_>>()?;
        let result_ports = results.iter().enumerate().map(result_port).collect::<Run<_>>()?;
        let (inputs, results) = Default::default();
        Ok(Self { name, inputs, results, function, input_ports, result_ports, zeros }.with_client_types())
    }

    /// A function of a source. Where it takes or gives bare ciphertexts, a client deals in their slots.
    pub fn of_source(functions: &Functions<'m>, name: &str) -> Run<Self> {
        let mut entry = Self::new(functions, name)?;
        let slots = requested_slots(functions).unwrap_or(SLOTS);
        entry.input_ports.iter_mut().chain(&mut entry.result_ports).for_each(|port| port.open(slots));
        Ok(entry.with_client_types())
    }

    /// What became of `source` in a compiled module.
    pub fn compiled(functions: &Functions<'m>, source: &Entry) -> Run<Self> {
        let mut entry = Self::new(functions, source.name)?;
        let is_buffer =
            |(before, after): (&Type, &Type)| before.cleartext().is_memref() && is_handle(after.element());
        // The function would update a copy.
        if source.inputs.iter().zip(&entry.inputs).any(is_buffer) {
            return unknown_interface();
        }
        let inputs = entry.input_ports.iter_mut().zip(&source.input_ports);
        for (port, before) in inputs.chain(entry.result_ports.iter_mut().zip(&source.result_ports)) {
            if let Some(&slots) = before.outer.shape().and_then(<[i64]>::last).filter(|_| before.is_open()) {
                port.open(slots);
            }
            port.join_limbs(&before.outer);
        }
        Ok(entry.with_client_types())
    }

    fn with_client_types(self) -> Self {
        let types = |ports: &[Port]| ports.iter().map(|port| port.outer.clone()).collect();
        Self { inputs: types(&self.input_ports), results: types(&self.result_ports), ..self }
    }

    /// Whether it works on whole vectors of slots, however little of them the client's values fill.
    pub fn is_packed(&self) -> bool {
        !self.input_ports.iter().chain(&self.result_ports).all(Port::is_direct)
    }

    /// The results. Memref arguments are updated in place.
    pub fn call(&self, machine: &mut Machine, arguments: &[Datum]) -> Run<Vec<Datum>> {
        let mut inner = Vec::new();
        for (port, argument) in self.input_ports.iter().zip(arguments) {
            inner.push(port.enter(machine, argument)?);
        }
        for helper in &self.zeros {
            inner.push(call_helper(machine, helper, None)?);
        }
        let results = machine.call(self.name, with_contexts(self.function, inner)?)?;
        results
            .into_iter()
            .zip(&self.result_ports)
            .map(|(result, port)| port.leave(machine, result))
            .collect()
    }
}
