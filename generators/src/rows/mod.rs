//! The table of ops: one row says which types an op can make, and builds it.

pub(crate) mod arith;
mod control;
mod float;
mod idioms;
mod linalg;
mod loops;
pub(crate) mod memory;
mod modular;
pub(crate) mod polynomial;
mod secret;
mod tensor;

use crate::builder::Builder;
use crate::profile::Groups;
use heir_fuzz_ir::{Type, Value};

type Build = fn(&mut Builder, &Type) -> Option<Value>;

pub(crate) struct Row {
    pub name: &'static str,
    /// A case must have all of these.
    pub groups: Groups,
    pub weight: f32,
    /// Never switched off, as its group is nothing without it.
    pub essential: bool,
    pub fits: fn(&Type) -> bool,
    /// Gives `None` if the op cannot be made here after all.
    pub build: Build,
}

const fn row(name: &'static str, groups: Groups, weight: f32, fits: fn(&Type) -> bool, build: Build) -> Row {
    Row { name, groups, weight, essential: false, fits, build }
}

impl Row {
    const fn essential(self) -> Self {
        Self { essential: true, ..self }
    }
}

pub(crate) fn all() -> impl Iterator<Item = &'static Row> {
    [
        arith::ROWS,
        float::ROWS,
        tensor::ROWS,
        idioms::ROWS,
        linalg::ROWS,
        loops::ROWS,
        control::ROWS,
        memory::ROWS,
        secret::ROWS,
        modular::ROWS,
        polynomial::ROWS,
    ]
    .into_iter()
    .flatten()
}

/// A scalar or tensor, and not a memref, whose elements pass the test.
fn of(ty: &Type, test: impl Fn(&Type) -> bool) -> bool {
    !ty.is_memref() && test(ty.element())
}

fn integers(ty: &Type) -> bool {
    of(ty, |element| element.is_int() || element.is_index())
}

fn floats(ty: &Type) -> bool {
    of(ty, |element| element.float_kind().is_some())
}

fn numbers(ty: &Type) -> bool {
    integers(ty) || floats(ty)
}

fn values(ty: &Type) -> bool {
    !ty.cleartext().is_memref()
}

fn scalars(ty: &Type) -> bool {
    ty.shape().is_none() && !ty.is_secret()
}

fn ranked(ty: &Type) -> bool {
    ty.is_tensor() && ty.shape().is_some_and(|shape| !shape.is_empty())
}

fn vectors(ty: &Type) -> bool {
    numbers(ty) && ty.shape().is_some_and(|shape| shape.len() == 1)
}

impl Builder<'_, '_> {
    /// An op whose operands all have the type of its result.
    fn uniform(&mut self, name: &str, arity: usize, ty: &Type) -> Option<Value> {
        let mut operands: Vec<Value> = (0..arity).map(|_| self.value(ty)).collect();
        self.dice.shuffle(&mut operands);
        Some(self.op(name, operands, ty))
    }

    /// An op with one operand, of type `from`.
    fn convert(&mut self, name: &str, from: &Type, to: &Type) -> Option<Value> {
        let operand = self.value(from);
        Some(self.op(name, [operand], to))
    }

    fn ranked_shape(&mut self) -> Vec<i64> {
        Some(self.shape()).filter(|shape| !shape.is_empty()).unwrap_or_else(|| vec![self.new_size()])
    }
}
