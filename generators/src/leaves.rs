//! Values that cost no op of the budget: reused ones, arguments and constants.

use crate::bias::Feature;
use crate::builder::{Builder, Opening};
use crate::profile::Secrets;
use crate::rows::{memory, polynomial};
use heir_fuzz_ir::{Attr, Int, Number, Op, Type, TypeKind, Value};
use heir_fuzz_ring::bits;

/// A constant tensor of ring values is spelt out element by element, up to this size.
const MAX_SPELT_ELEMENTS: usize = 4;

impl Builder<'_, '_> {
    pub fn leaf(&mut self, ty: &Type) -> Value {
        let unused = self.visible(|other, facts| other == ty && !facts.used);
        let known = if unused.is_empty() { self.visible(|other, _| other == ty) } else { unused.clone() };
        let features = ["argument", "constant"].map(|name| Feature::on(name, ty));
        let may_open = self.frames.iter().any(|frame| frame.opening != Opening::Closed);
        let weights = [
            if unused.is_empty() { 1.5 * known.len().min(3) as f32 } else { 30.0 },
            if may_open && (!self.constants_only || self.in_generic()) {
                3.0 * self.weight(features[0])
            } else {
                0.0
            },
            self.weight(features[1]) * if ty.is_secret() { 0.3 } else { 1.2 },
        ];
        let made = match self.dice.weighted(&weights) {
            Some(0) => Some(self.dice.pick(&known)),
            Some(2) => self.constant(ty),
            _ => None,
        };
        let value = made.or_else(|| known.first().copied().filter(|_| !may_open));
        let value = value.unwrap_or_else(|| self.argument(ty));
        self.facts(value).used = true;
        value
    }

    /// A new argument of the enclosing generic or function.
    pub fn argument(&mut self, ty: &Type) -> Value {
        let value = self.module.new_value(ty);
        let ambient =
            self.in_generic() && !self.constants_only && self.quirk("ambient value in a generic", 0.3);
        let opens = |opening| opening == Opening::Function || (opening == Opening::Generic && !ambient);
        let Some(index) = self.frames.iter().rposition(|frame| opens(frame.opening)) else {
            self.stuck = true;
            return value;
        };
        self.note(Feature::on("argument", ty));
        let is_first = self.frames[index].block.args.is_empty();
        self.facts(value).secret = match self.profile.secrets {
            Secrets::Marked => is_first || !self.quirk("public argument", 0.5),
            _ => ty.is_secret() || self.frames[index].opening == Opening::Generic,
        };
        self.frames[index].block.args.push(value);
        self.frames[index].visible.push(value);
        value
    }

    pub fn constant(&mut self, ty: &Type) -> Option<Value> {
        if self.weight(Feature::on("constant", ty)) == 0.0
            || ty.shape().is_some_and(|shape| shape.iter().any(|size| *size < 0))
        {
            return None;
        }
        let value = match ty.element().kind() {
            _ if ty.is_memref() => memory::filled_buffer(self, ty, true),
            TypeKind::Secret(inner) if !inner.is_memref() => {
                let cleartext = self.constant(inner)?;
                self.op("secret.conceal", [cleartext], ty)
            }
            TypeKind::Index if ty.is_index() => {
                let value = self.dice.between(0, 4);
                self.index(value)
            }
            TypeKind::Int { prefix: "i", .. } | TypeKind::Index | TypeKind::Float(_) => {
                let literal = self.literal(ty, ty.element());
                self.emit(Op::new("arith.constant", []).with("value", literal), ty)
            }
            TypeKind::ModArith { width, .. } if ty.shape().is_none_or(|shape| shape.len() == 1) => {
                let literal = self.literal(&ty.with_element(&Type::int(*width)), ty.element());
                self.emit(Op::new("mod_arith.constant", []).with("value", literal), ty)
            }
            _ if ty.is_tensor() && (1..=MAX_SPELT_ELEMENTS).contains(&ty.element_count()) => {
                let elements: Option<Vec<Value>> =
                    (0..ty.element_count()).map(|_| self.constant(ty.element())).collect();
                self.op("tensor.from_elements", elements?, ty)
            }
            _ if ty.is_tensor() => return None,
            TypeKind::Rns(limbs) if self.quirk("rns.constant", 0.25) => {
                let residues =
                    limbs.iter().map(|limb| Attr::Residue(self.integer(limb), limb.clone())).collect();
                self.emit(Op::new("rns.constant", []).with("value", Attr::Residues(residues)), ty)
            }
            TypeKind::Rns(limbs) => {
                let residues: Option<Vec<Value>> = limbs.iter().map(|limb| self.constant(limb)).collect();
                self.op("rns.pack", residues?, ty)
            }
            TypeKind::Polynomial { .. } => polynomial::constant(self, ty)?,
            _ => return None,
        };
        self.note(Feature::on("constant", ty));
        Some(value)
    }

    /// An attribute of type `ty`, whose numbers suit `like`.
    pub fn literal(&mut self, ty: &Type, like: &Type) -> Attr {
        if ty.shape().is_none() {
            return Attr::Number(self.number(like), ty.clone());
        }
        let count = if self.quirk("splat constant", 0.4) { 1 } else { ty.element_count() };
        let is_mask = self.quirk("constant of zeros and ones", 0.2);
        let number = |_| match is_mask {
            true => Number::of(self.dice.below(2), like),
            false => self.number(like),
        };
        Attr::dense(ty, (0..count).map(number).collect())
    }

    pub fn number(&mut self, ty: &Type) -> Number {
        match ty.float_kind() {
            Some(_) => {
                Number::Float(self.dice.pick(&[1.0, 2.0, 0.0, -1.0, 0.5, 3.0, -0.25, 1.5, -2.0, 0.75]))
            }
            None => Number::Int(self.integer(ty)),
        }
    }

    /// A signed integer of the type, or a canonical residue.
    pub fn integer(&mut self, ty: &Type) -> Int {
        let width = ty.width().unwrap_or(64);
        let range = ty.modulus().cloned().unwrap_or_else(|| bits::power_of_two(width)).max(Int::ONE);
        let value = if self.quirk("constant at a boundary", 0.25) {
            &range / Int::from(2) + Int::from(self.dice.between(-1, 1))
        } else if self.quirk("large constant", if ty.modulus().is_some() { 0.5 } else { 0.15 }) {
            bits::below(&range, || self.dice.word())
        } else {
            self.dice.pick(&[1, 2, 0, -1, 3, 1, 0, -1, 5, -2, 7, 4]).into()
        };
        if ty.modulus().is_some() { (value % &range + &range) % range } else { bits::signed(&value, width) }
    }

    /// This number as a scalar, or in every element of a tensor.
    pub fn splat(&mut self, number: impl Into<Int>, ty: &Type) -> Value {
        let number = Number::of(number, ty.element());
        let literal =
            if ty.is_tensor() { Attr::dense(ty, vec![number]) } else { Attr::Number(number, ty.clone()) };
        self.emit(Op::new("arith.constant", []).with("value", literal), ty)
    }
}
