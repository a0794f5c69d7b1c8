//! The contents of `tensor.empty` and of fresh memory: some value, but nobody knows which.
//!
//! They travel as poison that bears the name of their op, but unlike poison they can be masked away. A caller that
//! finds one in a result can run again with [`Garbage`] in their place, to see whether they matter.

use crate::program::Step;
use crate::{Datum, Machine, Run, Tensor, element_count};
use heir_fuzz_ir::views::{Encoding, Plaintext};
use heir_fuzz_ir::{Int, Type, TypeKind};
use heir_fuzz_ring::bits;

/// What fresh tensors and memory hold in one run.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Garbage {
    Zeros,
    /// All bits set in an integer, and -1 in a float.
    Ones,
    /// From this seed. Floats are finite, and neither large nor small.
    Random(u64),
}

impl Garbage {
    /// `None` for a type whose values are unknown, such as a ciphertext with slots.
    fn scalar(&mut self, ty: &Type) -> Option<Datum> {
        let word = match self {
            Self::Zeros => 0,
            Self::Ones => -1,
            Self::Random(state) => {
                *state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
                state.rotate_left(32) as i64
            }
        };
        Some(match ty.kind() {
            TypeKind::Float(_) if matches!(self, Self::Random(_)) => {
                Datum::Float(f64::from(word as u8 / 4 + 3))
            }
            TypeKind::Float(_) => Datum::Float(word as f64),
            TypeKind::ModArith { modulus, .. } if *modulus > Int::ZERO => {
                (Int::from(word as u64) % modulus).into()
            }
            _ => {
                match Plaintext::of(ty).filter(|message| message.encoding == Encoding::ConstantCoefficient) {
                    Some(message) => bits::unsigned(&word.into(), message.ring.coefficient.width()?).into(),
                    None => bits::signed(&word.into(), ty.width()?).into(),
                }
            }
        })
    }
}

impl Datum {
    /// Whether this is the content of a fresh tensor or of fresh memory, or computed from that.
    pub fn is_unspecified(&self) -> bool {
        matches!(self, Self::Poison(op) if matches!(
            op.as_str(),
            "tensor.empty" | "bufferization.alloc_tensor" | "memref.alloc" | "memref.alloca" | "memref.get_global"
        ))
    }
}

/// The result of the op, if this one operand decides it.
fn absorbs(step: &Step, operand: &Datum) -> bool {
    match (step.op.name.as_str(), operand) {
        ("arith.muli" | "arith.andi" | "arith.minui", Datum::Int(value)) => *value == Int::ZERO,
        ("arith.ori" | "arith.maxui", Datum::Int(value)) => *value == Int::NEG_ONE,
        ("arith.mulf", Datum::Float(value)) => *value == 0.0,
        _ => false,
    }
}

/// Whether the op gives a finite value that is not poison, whatever its unspecified operands hold.
fn is_total(step: &Step, operands: &[Datum]) -> bool {
    let is_plain = matches!(
        step.op.name.strip_prefix("arith.").unwrap_or_default(),
        "addi"
            | "subi"
            | "muli"
            | "andi"
            | "ori"
            | "xori"
            | "maxsi"
            | "minsi"
            | "maxui"
            | "minui"
            | "cmpi"
            | "extsi"
            | "extui"
            | "trunci"
            | "index_cast"
            | "addf"
            | "subf"
            | "mulf"
            | "negf"
            | "extf"
    );
    let is_finite = |operand: &Datum| !matches!(operand, Datum::Float(value) if !value.is_finite());
    is_plain && step.flags.is_empty() && operands.iter().all(is_finite)
}

impl Machine<'_> {
    /// Gives definite contents to the fresh tensors and memory of this run.
    pub fn fill_with(&mut self, garbage: Garbage) {
        self.garbage = Some(garbage);
    }

    /// Whether the run made a tensor or memory with unspecified contents.
    pub fn made_unspecified(&self) -> bool {
        self.made_unspecified
    }

    /// Whether an op of the source gave a definite value from an unspecified one, as a product with zero does.
    pub fn masked_unspecified(&self) -> bool {
        self.masked_unspecified
    }

    /// The contents of the result of `step`, which nothing has written yet.
    pub(crate) fn fresh(&mut self, step: &Step, shape: &[i64]) -> Run<Tensor> {
        let count = element_count(shape)?;
        self.spend(count)?;
        self.made_unspecified = true;
        let Some(garbage) = &mut self.garbage else { return Datum::filled(shape, step.poison()) };
        let element = step.output()?;
        let mut leaf = |ty: &Type| Ok(garbage.scalar(ty).unwrap_or_else(|| step.poison()));
        let data = (0..count).map(|_| Datum::build(element, &mut leaf)).collect::<Run<_>>()?;
        Ok(Tensor { shape: shape.to_vec(), data })
    }

    /// The result of an op on scalars, of which `first` is the first that is poison or unspecified.
    pub(crate) fn spread_through(&mut self, step: Option<&Step>, operands: &[Datum], first: &Datum) -> Datum {
        let first = self.spread(first);
        // Garbage settles what compiled code does. A source must be right for any garbage, so it gets less.
        let Some(step) = step.filter(|_| self.is_source()) else { return first };
        let is_poison = |operand: &&Datum| matches!(operand, Datum::Poison(_)) && !operand.is_unspecified();
        if let Some(poison) = operands.iter().find(is_poison) {
            return poison.clone();
        }
        match operands.iter().find(|operand| absorbs(step, operand)) {
            Some(deciding) => {
                self.masked_unspecified = true;
                match deciding {
                    // The other factor has a say in the sign.
                    Datum::Float(zero) if self.chooses_other() => Datum::Float(-zero),
                    _ => deciding.clone(),
                }
            }
            None if is_total(step, operands) => first,
            None => step.poison(),
        }
    }
}
