//! How one argument gets into a compiled function, and one result out of it.

use super::limbs;
use crate::values::convert::{convert, holds_slots, is_context, is_handle};
use heir_fuzz_interp::{Datum, Layout, Machine, Run, Stop, Tensor};
use heir_fuzz_ir::views::OriginalType;
use heir_fuzz_ir::{FloatKind, Op, Type};

enum Way<'m> {
    Direct,
    /// An encrypt, decrypt or packing helper.
    Helper(&'m Op),
    /// A layout, with the shape of the slots.
    Packed(Layout, Vec<i64>),
    /// The last axis of the client's tensor holds the slots of each ciphertext or plaintext.
    Slots,
    /// The bytes of an integer of this width.
    Limbs(u32),
}

pub(super) struct Port<'m> {
    way: Way<'m>,
    /// The type that the function has.
    inner: &'m Type,
    /// The type that a client deals in.
    pub outer: Type,
}

pub(super) fn unknown_interface<T>() -> Run<T> {
    Err(Stop::Unsupported("a way to call the function with its new signature".into()))
}

impl<'m> Port<'m> {
    pub fn direct(inner: &'m Type) -> Self {
        Self { way: Way::Direct, inner, outer: inner.clone() }
    }

    pub fn through_helper(inner: &'m Type, helper: &'m Op, outer: &Type) -> Self {
        Self { way: Way::Helper(helper), inner, outer: outer.clone() }
    }

    /// `slots` is the number of slots in a ciphertext, if the module tells it.
    pub fn packed(inner: &'m Type, original: OriginalType, slots: Option<i64>) -> Run<Self> {
        let shape = match (inner.cleartext().shape().unwrap_or_default(), holds_slots(inner.element()), slots)
        {
            (&[count], true, Some(slots)) => vec![count, slots],
            (_, true, _) => return Ok(Self::direct(inner)),
            (&[count, slots], false, _) => vec![count, slots],
            _ => return unknown_interface(),
        };
        let layout = Layout::new(&original.layout, original.ty.shape().unwrap_or_default(), &shape)?;
        Ok(Self { way: Way::Packed(layout, shape), inner, outer: original.ty })
    }

    /// Lets the client give or see so many slots, where it would otherwise meet a ciphertext or a plaintext. They
    /// are floats in every scheme, which is sound as the ops on slots are those of any ring.
    pub fn open(&mut self, slots: i64) {
        if matches!(self.way, Way::Direct) && holds_slots(self.inner.element()) {
            let shape = [self.inner.shape().unwrap_or_default(), &[slots]].concat();
            (self.way, self.outer) = (Way::Slots, Type::tensor(&shape, &Type::float(FloatKind::F32)));
        }
    }

    /// Lets the client deal in integers of type `whole`, if the function has their limbs.
    pub fn join_limbs(&mut self, whole: &Type) {
        if let Some(width) = limbs::width_in(self.inner, whole).filter(|_| self.is_direct()) {
            (self.way, self.outer) = (Way::Limbs(width), whole.clone());
        }
    }

    pub fn is_open(&self) -> bool {
        matches!(self.way, Way::Slots)
    }

    pub fn is_direct(&self) -> bool {
        matches!(self.way, Way::Direct)
    }

    pub fn enter(&self, machine: &mut Machine, argument: &Datum) -> Run<Datum> {
        let value = match &self.way {
            Way::Helper(helper) => return call_helper(machine, helper, Some(argument.clone())),
            Way::Direct => argument.clone(),
            Way::Limbs(width) => limbs::split(argument, *width)?,
            Way::Slots => convert(argument, &self.outer, self.inner, None)?,
            Way::Packed(layout, shape) => {
                let leaves: Vec<Datum> =
                    argument.leaves(&self.outer).into_iter().map(|leaf| leaf.0).collect();
                let packed = layout.pack(&leaves, Layout::blank(self.outer.element()))?;
                convert(&packed.into(), &Type::tensor(shape, self.outer.element()), self.inner, None)?
            }
        };
        Ok(if is_handle(self.inner.element()) { value.with_handles() } else { value })
    }

    pub fn leave(&self, machine: &mut Machine, result: Datum) -> Run<Datum> {
        let bare =
            |result: Datum| if is_handle(self.inner.element()) { result.without_handles() } else { result };
        match &self.way {
            Way::Helper(helper) => call_helper(machine, helper, Some(result)),
            Way::Direct => Ok(bare(result)),
            Way::Limbs(width) => Ok(limbs::join(&slots_of(&result, 1), *width)),
            Way::Slots => {
                let shape = self.outer.shape().unwrap_or_default().to_vec();
                let data = slots_of(&bare(result), shape.last().copied().unwrap_or(1));
                Ok(Tensor { shape, data }.into())
            }
            Way::Packed(layout, shape) => {
                let width = if holds_slots(self.inner.element()) { shape[1] } else { 1 };
                let blank = Layout::blank(self.outer.element());
                let mut data = layout.unpack_or(&slots_of(&bare(result), width), blank)?;
                if holds_slots(self.inner.element()) {
                    return machine.decode(
                        &Datum::Parts(data.data.into()),
                        self.inner.element(),
                        &self.outer,
                    );
                }
                if self.outer.shape().is_some() {
                    Ok(data.into())
                } else {
                    data.data.pop().map_or_else(unknown_interface, Ok)
                }
            }
        }
    }
}

/// So many slots of each item in the value. A shorter vector repeats, and so does a number or poison.
fn slots_of(value: &Datum, width: i64) -> Vec<Datum> {
    match value {
        Datum::Memory(view) => slots_of(&view.snapshot().into(), width),
        Datum::Tensor(tensor) => tensor.data.iter().flat_map(|item| slots_of(item, width)).collect(),
        Datum::Parts(slots) => slots.iter().cycle().take(width as usize).cloned().collect(),
        _ => vec![value.clone(); width as usize],
    }
}

/// The arguments of a function: these values, with a dummy for each context or key among them.
pub(super) fn with_contexts(function: &Op, values: impl IntoIterator<Item = Datum>) -> Run<Vec<Datum>> {
    let (mut values, inputs) = (values.into_iter(), function.signature().map_or(&[][..], |types| types.0));
    let argument =
        |ty| if is_context(ty) { Ok(Datum::Unit) } else { values.next().map_or_else(unknown_interface, Ok) };
    inputs.iter().map(argument).collect()
}

pub(super) fn call_helper(machine: &mut Machine, helper: &Op, value: Option<Datum>) -> Run<Datum> {
    let arguments = with_contexts(helper, value)?;
    machine.call(helper.symbol().unwrap_or_default(), arguments)?.pop().map_or_else(unknown_interface, Ok)
}
