//! Mutates and splices programs on the IR, keeping types and dominance intact.

use crate::bias::Feature;
use crate::builder::{Builder, Frame, Opening};
use crate::capabilities::Capabilities;
use crate::dice::Dice;
use crate::generator::{Generated, Generator};
use crate::profile::{Groups, Numbers, Profile, Secrets, groups};
use crate::rows;
use arbitrary::Unstructured;
use heir_fuzz_case::{Pass, Pipeline};
use heir_fuzz_ir::{Attr, Module, Op, Type, Value};
use rustc_hash::FxHashMap;

/// The name under which mutants are counted.
pub const MUTATION: &str = "mutation";
const MAX_ELEMENTS: usize = 4096;
const ATTEMPTS: usize = 12;

/// Ops that take and give the same types.
const SIBLINGS: [&[&str]; 6] = [
    &["arith.addi", "arith.subi", "arith.muli"],
    &["arith.addf", "arith.subf", "arith.mulf"],
    &["arith.andi", "arith.ori", "arith.xori"],
    &["arith.extsi", "arith.extui"],
    &["mod_arith.add", "mod_arith.sub", "mod_arith.mul"],
    &["polynomial.add", "polynomial.sub", "polynomial.mul"],
];

const SIGNS: [[&str; 2]; 2] = [["arith.addi", "arith.subi"], ["arith.addf", "arith.subf"]];

/// Whether any other value of this type would leave the op valid, and a loop finite.
fn is_free_operand(op: &Op, index: usize, ty: &Type) -> bool {
    let shape = ty.cleartext().shape().unwrap_or_default();
    let is_small = shape.iter().all(|size| *size > 0) && ty.cleartext().element_count() <= MAX_ELEMENTS;
    let steers = (op.name == "scf.for" && index < 3) || op.name == "scf.condition";
    is_small && !steers && !ty.element().is_index() && !ty.cleartext().is_memref() && op.dialect() != "linalg"
}

/// For each op, whether it must stay: a linalg body is fixed, and a changed `scf.while` may never end.
fn frozen(module: &Module) -> Vec<bool> {
    let mut frozen = module.bodies_to_keep();
    for (position, op) in module.ops().iter().enumerate().filter(|(_, op)| op.name == "scf.while") {
        let mut size = 0;
        op.walk(&mut |_| size += 1);
        frozen[position..position + size].fill(true);
    }
    frozen
}

struct Mutator<'a, 'd> {
    dice: &'a mut Dice<'d>,
    capabilities: &'a Capabilities,
    module: Module,
    features: Vec<Feature>,
}

impl Mutator<'_, '_> {
    fn edit(&mut self, donor: Option<&Module>) -> Option<()> {
        let position = self.dice.below(self.module.ops().len());
        let op = self.module.ops().get(position).map(|op| Op { regions: Vec::new(), ..(*op).clone() })?;
        (!frozen(&self.module)[position]).then_some(())?;
        if let Some(siblings) = SIBLINGS.iter().find(|names| names.contains(&op.name.as_str()))
            && self.dice.chance(0.25)
        {
            let name = self.dice.pick(siblings);
            return self.module.edit_at(position, |block, index| {
                block.ops[index].name = name.into();
                block.ops[index].properties.0.clear();
            });
        }
        let slot = self.dice.below(op.operands.len());
        let old = *op.operands.get(slot)?;
        let ty = Some(self.module.ty(old).clone()).filter(|ty| is_free_operand(&op, slot, ty))?;
        let (ops, new) = self.grow(position, old, &ty, donor)?;
        self.module.edit_at(position, |block, index| {
            block.ops[index].operands[slot] = new;
            block.ops.splice(index..index, ops);
        })
    }

    /// Turns an addition into a subtraction, or the reverse.
    fn flip_sign(&mut self) -> Option<()> {
        let position = self.dice.below(self.module.ops().len());
        let name = self.module.ops().get(position)?.name.clone();
        let pair =
            SIGNS.iter().find(|pair| pair.contains(&name.as_str()) && !frozen(&self.module)[position])?;
        let other = pair[usize::from(name == pair[0])];
        self.module.edit_at(position, |block, index| block.ops[index].name = other.into())
    }

    /// Ops to put in front of `position`, and their result, which takes the place of `old`.
    fn grow(
        &mut self,
        position: usize,
        old: Value,
        ty: &Type,
        donor: Option<&Module>,
    ) -> Option<(Vec<Op>, Value)> {
        let mut scope = self.module.scope_at(position).0;
        // A buffer may be constant or freed, and an index may be any size.
        scope.retain(|value| {
            !self.module.ty(*value).cleartext().is_memref() && !self.module.ty(*value).is_index()
        });
        let element = ty.cleartext().element();
        let (numbers, focus) = match (element.ring(), element.limbs()[0].modulus()) {
            (Some(_), _) => (Numbers::Polynomials, Groups::POLYNOMIAL),
            (_, Some(_)) => (Numbers::Residues, Groups::MODULAR),
            _ => (Numbers::Mixed, Groups::BASIC),
        };
        let profile = Profile::new(
            Secrets::None,
            numbers,
            focus | if ty.is_secret() { Groups::SECRET } else { Groups::empty() },
            groups!(TENSORS | ROTATE | AFFINE),
        );
        let mut b = Builder::new(self.dice, self.capabilities, None, profile, rows::all());
        b.module = Module { types: self.module.types.clone(), ..Module::default() };
        b.palette.scalars = vec![element.clone()];
        b.palette.shapes = vec![
            ty.cleartext()
                .shape()
                .filter(|shape| shape.iter().product::<i64>() <= 64)
                .unwrap_or(&[4])
                .to_vec(),
        ];
        scope.iter().for_each(|value| b.facts(*value).used = *value != old);
        b.frames.push(Frame { visible: scope, ..Frame::new(Opening::Closed, Vec::new()) });
        b.budget = b.dice.pick(&[1, 0, 2, 4]);
        let grafted = donor.filter(|_| b.dice.chance(0.3)).and_then(|donor| graft(&mut b, donor, ty));
        let new = grafted.unwrap_or_else(|| b.computed(ty));
        (!b.stuck && new != old).then_some(())?;
        self.features.append(&mut b.features);
        self.module.types = b.module.types;
        Some((b.frames.pop()?.block.ops, new))
    }
}

/// Whether the attribute names a symbol or a resource, which another program does not have.
fn names_something(attribute: &Attr) -> bool {
    matches!(attribute, Attr::Symbol(_))
        || matches!(attribute, Attr::Opaque(text) if text.starts_with("dense_resource"))
}

/// Copies an op that gives this type from another program, and finds it operands here.
fn graft(b: &mut Builder, donor: &Module, ty: &Type) -> Option<Value> {
    let refers = |op: &Op| {
        op.properties.0.iter().any(|entry| names_something(&entry.1))
            || op.dialect() == "affine" && op.regions.is_empty() && !op.is_terminator()
    };
    let ops = donor.ops();
    let fitting: Vec<&Op> = ops
        .into_iter()
        .filter(|op| op.results.iter().any(|value| donor.ty(*value) == ty) && !op.any(&refers))
        .collect();
    let op = b.dice.pick_any(&fitting)?;
    let (mut defined, mut free) = (Vec::new(), Vec::new());
    op.walk(&mut |op| {
        defined.extend(op.results.iter().chain(op.blocks().flat_map(|block| &block.args)).copied())
    });
    op.walk(&mut |op| {
        free.extend(
            op.operands
                .iter()
                .enumerate()
                .filter(|operand| !defined.contains(operand.1))
                .map(|(i, value)| (*value, is_free_operand(op, i, donor.ty(*value)))),
        )
    });
    let mut renamed = FxHashMap::default();
    for (value, is_free) in free {
        let constant = donor.constant(value);
        match constant {
            _ if renamed.contains_key(&value) => {}
            Some(constant) => {
                let copy = b.module.import(constant, &donor.types, &mut renamed);
                b.frames[0].block.ops.push(copy);
            }
            None if is_free => drop(renamed.insert(value, b.leaf(donor.ty(value)))),
            None => return None,
        }
    }
    let copy = b.module.import(op, &donor.types, &mut renamed);
    let result = copy.results.iter().copied().find(|value| b.module.ty(*value) == ty);
    b.frames[0].block.ops.push(copy);
    result
}

impl Generator {
    /// A variant of a program and its passes, with parts of `donor`.
    ///
    /// A back end takes only some programs, so a variant loses its parent's emitter. Where the user named
    /// the emitter it stays, and only additions and subtractions change places.
    pub fn mutate(&self, bytes: &mut Unstructured, parent: &Generated, donor: Option<&Module>) -> Generated {
        let mut dice = Dice::taking(bytes);
        let mut mutator = Mutator {
            dice: &mut dice,
            capabilities: &self.capabilities,
            module: parent.module.clone(),
            features: Vec::new(),
        };
        let edits = mutator.dice.pick(&[1, 1, 2, 3]);
        let kept = self.fixed.as_ref().or(self.keeps_passes.then_some(&parent.pipeline));
        let is_emitted = kept.is_some_and(|passes| passes.emitter().is_some());
        let edit = |_| if is_emitted { mutator.flip_sign() } else { mutator.edit(donor) };
        (0..ATTEMPTS).filter_map(edit).take(edits).for_each(drop);
        let Mutator { mut module, features, .. } = mutator;
        module.remove_dead_ops();
        let pipeline = kept.cloned().unwrap_or_else(|| self.vary(&mut dice, &parent.pipeline, &module));
        Generated { module, pipeline, recipe: MUTATION, features, crashes_only: parent.crashes_only }
    }

    fn vary(&self, dice: &mut Dice, pipeline: &Pipeline, module: &Module) -> Pipeline {
        let mut passes = pipeline.opt_passes().to_vec();
        if passes.is_empty() || dice.chance(0.15) {
            let cleanup = Pass::new(dice.pick(&["canonicalize", "cse", "sccp", "canonicalize"]), "");
            passes.splice(0..0, self.capabilities.with_options(dice, &cleanup));
        } else if dice.chance(0.2) {
            let index = dice.below(passes.len());
            passes[index] =
                self.capabilities.with_options(dice, &passes[index]).unwrap_or_else(|| passes[index].clone());
        }
        self.capabilities.prepare(&pipeline.with_passes(passes), module)
    }
}
