//! Variants with fewer ops and functions.

use super::edit::{edited, with_op};
use super::literals::simple_constant;
use super::ports::{add_argument, is_called, is_marked, push_argument};
use heir_fuzz_ir::{Attr, Module, Op, Type, TypeKind, Value};
use rustc_hash::{FxHashMap, FxHashSet};

/// Of the values in scope, only the first few are tried as replacements.
const REPLACEMENTS: usize = 2;
const FEW_OPERANDS: usize = 4;

fn replace(module: &mut Module, old: Value, new: Value) -> Option<()> {
    module.root.replace_uses(old, new);
    Some(())
}

fn is_referenced(module: &Module, name: &str) -> bool {
    let names = |attr: &Attr| matches!(attr, Attr::Symbol(_)) && attr.as_str() == Some(name);
    module.root.any(&|op| op.properties.0.iter().chain(&op.attributes.0).any(|entry| names(&entry.1)))
}

/// Without each function or global that nothing refers to, and with each alone.
pub(super) fn without_functions(module: &Module) -> Vec<Module> {
    let top = module.root.block(0).map_or(&[][..], |block| &block.ops);
    let is_loose = |op: &Op| op.symbol().is_some_and(|name| !is_referenced(module, name));
    let keeping = |keep: &dyn Fn(usize, &Op) -> bool| {
        edited(module, |copy| {
            let kept = top.iter().enumerate().filter(|(index, op)| keep(*index, op));
            copy.root.regions[0][0].ops = kept.map(|(_, op)| op.clone()).collect();
            // A helper that has lost its caller must be public to be judged.
            if !copy.functions().iter().any(|function| function.is_public()) {
                copy.root.regions[0][0]
                    .ops
                    .iter_mut()
                    .rfind(|op| op.is_function())?
                    .properties
                    .remove("sym_visibility");
            }
            Some(())
        })
    };
    let each = (0..top.len()).filter(|_| top.len() > 1).flat_map(|chosen| {
        let without = is_loose(&top[chosen]).then(|| keeping(&|index, _| index != chosen)).flatten();
        [
            without,
            keeping(&|index, _| index == chosen),
            keeping(&|index, op| index == chosen || !is_loose(op)),
        ]
    });
    each.flatten().collect()
}

/// Whether a sum may take the place of the op. One that takes a path of its own would bring in the bugs of that path: a sum
/// of single bits, or one that an emitter prints where it printed an op of another kind.
fn may_become_sum(op: &Op, ty: &Type, is_printed: bool) -> bool {
    ty.element().width() != Some(1) && !op.is_constant() && (!is_printed || op.dialect() == "arith")
}

pub(super) fn variants(module: &Module, position: usize, is_emitted: bool) -> Vec<Module> {
    let (op, (scope, function)) = (module.ops()[position], module.scope_at(position));
    let Some(function) = function.filter(|_| !op.is_function()) else { return Vec::new() };
    let (uses, mut all) = (module.use_counts(), Vec::new());
    let constants: Vec<Value> =
        module.ops().iter().filter(|op| op.is_constant()).flat_map(|op| op.results.clone()).collect();
    let used: Vec<Value> = op.results.iter().copied().filter(|value| uses[value.index()] > 0).collect();
    if used.is_empty() && !op.is_terminator() {
        all.extend(edited(module, |copy| {
            copy.edit_at(position, |block, index| drop(block.ops.remove(index)))
        }));
    }
    if op.results.is_empty() && !op.is_terminator() {
        all.extend((0..2).filter_map(|slot| edited(module, |copy| sum_for_effect(copy, position, slot))));
    }
    let same_type = |value: Value, among: &[Value]| -> Vec<Value> {
        among
            .iter()
            .copied()
            .filter(|other| *other != value && module.ty(*other) == module.ty(value))
            .collect()
    };
    for &old in &used {
        let mut stand_ins = same_type(old, &op.operands);
        stand_ins.extend(same_type(old, &scope).into_iter().take(REPLACEMENTS));
        all.extend(stand_ins.into_iter().filter_map(|new| edited(module, |copy| replace(copy, old, new))));
        for secret in [true, false] {
            all.extend(edited(module, |copy| {
                let new = add_argument(copy, function, module.ty(old), secret)?;
                replace(copy, old, new)
            }));
        }
        all.extend(edited(module, |copy| {
            let is_printed = is_emitted && !is_marked(module.ops()[function]);
            let name = sum_of(module.ty(old))
                .filter(|name| op.name != *name && may_become_sum(op, module.ty(old), is_printed))?;
            let given = same_type(old, &op.operands).first().copied();
            let term = given.or_else(|| {
                add_argument(copy, function, module.ty(old), is_marked(module.ops()[function]))
            })?;
            let sum = Op { results: vec![copy.new_value(module.ty(old))], ..Op::new(name, [term, term]) };
            copy.root.replace_uses(old, sum.results[0]);
            copy.edit_at(position, |block, index| block.ops.insert(index, sum))
        }));
        // A constant polynomial in the place of a computed one tends to bring in a folder's bug.
        let is_foldable = op.operands.iter().all(|value| constants.contains(value));
        let numbers: &[i64] = match module.ty(old) {
            ty if ty.ring().is_some() && !is_foldable => &[],
            ty if ty.is_int() && is_foldable => &[1, -2],
            _ => &[1],
        };
        for &number in numbers {
            all.extend(edited(module, |copy| {
                let constant = simple_constant(copy, module.ty(old), number).filter(|_| !op.is_constant())?;
                copy.root.replace_uses(old, constant.results[0]);
                copy.edit_at(position, |block, index| block.ops.insert(index, constant))
            }));
        }
    }
    // One use of a value at a time: this frees arguments and carried values.
    for (slot, &old) in op.operands.iter().enumerate().filter(|_| op.operands.len() <= FEW_OPERANDS) {
        let others = same_type(old, &scope);
        for new in others.first().into_iter().chain(others.last()) {
            all.extend(edited(module, |copy| with_op(copy, position, |op| op.operands[slot] = *new)));
        }
    }
    // A long list, such as the elements of a tensor, loses one distinct value at a time.
    if op.operands.len() > FEW_OPERANDS {
        let mut seen = FxHashSet::default();
        for &old in op.operands.iter().filter(|value| seen.insert(**value)).take(2 * FEW_OPERANDS) {
            let Some(&new) = same_type(old, &op.operands).first() else { continue };
            let swap = |op: &mut Op| op.operands.iter_mut().filter(|it| **it == old).for_each(|it| *it = new);
            all.extend(edited(module, |copy| with_op(copy, position, swap)));
        }
    }
    if !op.results.is_empty() && !is_called(module, module.ops()[function]) {
        all.extend(returning(module, position, function));
        all.extend(alone(module, op, function));
    }
    all
}

/// The op that adds values of this type.
fn sum_of(ty: &Type) -> Option<&'static str> {
    match ty.element().kind() {
        _ if ty.is_memref() => None,
        TypeKind::Int { .. } => Some("arith.addi"),
        TypeKind::Float(_) => Some("arith.addf"),
        TypeKind::ModArith { .. } | TypeKind::Rns(_) => Some("mod_arith.add"),
        TypeKind::Polynomial { .. } => Some("polynomial.add"),
        _ => None,
    }
}

/// For bugs that need some op in a block: drops one that has only an effect, and doubles a yielded value.
pub(super) fn sum_for_effect(module: &mut Module, position: usize, slot: usize) -> Option<()> {
    // `scf.reduce` has no result either, but it is the op that yields.
    let yielded = module.edit_at(position, |block, index| {
        block.yielded().get(slot).copied().filter(|_| index + 1 < block.ops.len())
    })??;
    let ty = module.ty(yielded).clone();
    let sum = Op { results: vec![module.new_value(&ty)], ..Op::new(sum_of(&ty)?, [yielded, yielded]) };
    module.edit_at(position, |block, index| {
        block.ops.remove(index);
        let end = block.ops.len() - 1;
        block.ops[end].operands[slot] = sum.results[0];
        block.ops.insert(end, sum);
    })
}

fn set_results(function: &mut Op, results: Vec<Value>) -> Option<()> {
    function.properties.remove("res_attrs");
    let [body] = &mut function.regions.first_mut()?[..] else { return None };
    body.ops.last_mut()?.operands = results;
    Some(())
}

/// The function ends after this op and returns its results; a generic around the op ends there too.
pub(super) fn returning(module: &Module, position: usize, function: usize) -> Option<Module> {
    let results = module.ops()[position].results.clone();
    let defines = |op: &Op| op.results == results;
    edited(module, |copy| {
        let secrets = results.iter().map(|value| copy.new_value(&Type::secret(module.ty(*value)))).collect();
        with_op(copy, function, |function| {
            let ops = &mut function.regions.first_mut()?.first_mut()?.ops;
            let holds =
                |op: &Op| op.name == "secret.generic" && op.blocks().any(|body| body.ops.iter().any(defines));
            let last = ops.iter().position(|op| defines(op) || holds(op))?;
            if !defines(&ops[last]) {
                ops[last].regions[0][0].ops.last_mut()?.operands = results.clone();
                ops[last].results = secrets;
            }
            ops.drain(last + 1..ops.len().max(last + 2) - 1);
            let results = ops[last].results.clone();
            set_results(function, results)
        })?
    })
}

/// The function holds only this op, with arguments for all that it uses but constants.
fn alone(module: &Module, op: &Op, function: usize) -> Option<Module> {
    let (mut inner, mut free) = (rustc_hash::FxHashSet::default(), Vec::new());
    op.walk(&mut |op| {
        inner.extend(op.results.iter().chain(op.blocks().flat_map(|block| &block.args)).copied())
    });
    op.walk(&mut |op| free.extend(op.operands.iter().copied().filter(|value| inner.insert(*value))));
    let (mut renamed, mut ops) = (FxHashMap::default(), Vec::new());
    let marked = is_marked(module.ops()[function]);
    edited(module, |copy| {
        with_op(copy, function, |function| {
            function.properties.remove("arg_attrs");
            function.blocks_mut().for_each(|body| body.args.clear());
        })?;
        for value in free {
            match module.constant(value) {
                Some(constant) => ops.push(copy.import(constant, &module.types, &mut renamed)),
                None => drop(renamed.insert(value, push_argument(copy, function, module.ty(value), marked)?)),
            }
        }
        ops.push(copy.import(op, &module.types, &mut renamed));
        let results = ops.last()?.results.clone();
        with_op(copy, function, |function| {
            set_results(function, results)?;
            let body = &mut function.regions[0][0].ops;
            body.splice(..body.len() - 1, ops);
            Some(())
        })?
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sum_stands_in_only_where_it_brings_no_path_of_its_own() {
        let becomes_sum = |op: &str, ty: &str, is_emitted| {
            let module = heir_fuzz_ir::parse(&format!(
                r#""func.func"() <{{sym_name = "f", function_type = (i8) -> {ty}}}> ({{
                ^bb0(%a: i8):
                  %0 = "{op}"(%a, %a) : (i8, i8) -> {ty}
                  "func.return"(%0) : ({ty}) -> ()
                }}) : () -> ()"#
            ))
            .unwrap();
            let position = module.ops().iter().position(|other| other.name == op).unwrap();
            variants(&module, position, is_emitted).iter().any(|variant| variant.to_string().contains("addi"))
        };
        assert!(becomes_sum("arith.muli", "i8", true));
        assert!(!becomes_sum("arith.cmpi", "i1", false));
        assert!(becomes_sum("tensor.from_elements", "tensor<2xi8>", false));
        assert!(!becomes_sum("tensor.from_elements", "tensor<2xi8>", true));
    }
}
