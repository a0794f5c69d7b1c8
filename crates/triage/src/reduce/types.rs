//! Variants with smaller shapes, degrees, moduli and widths, changed everywhere at once.

use super::rns;
use heir_fuzz_finding::unusual_features;
use heir_fuzz_ir::{Attr, FloatKind, Int, Module, Number, Op, Polynomial, Ring, Type, TypeKind};
use heir_fuzz_ring::{Modulus, bits, roots};
use std::collections::{BTreeSet, HashSet};

type Change<'a> = &'a dyn Fn(&Type) -> Option<Type>;

pub(super) fn variants(module: &Module) -> Vec<Module> {
    let mut parts: Vec<Type> = module.used_types().into_iter().flat_map(Type::parts).collect();
    parts.sort_by(|a, b| a.text().cmp(b.text()));
    parts.dedup();
    let mut all = Vec::new();
    for old in &parts {
        all.extend(
            simpler_types(old).iter().map(|new| retyped(module, &|ty| (ty == old).then(|| new.clone()))),
        );
    }
    let degrees = parts.iter().filter_map(|ty| Some(ty.ring()?.degree()? as i64));
    let sizes: BTreeSet<i64> =
        parts.iter().filter_map(Type::shape).flatten().copied().chain(degrees).collect();
    for &old in sizes.iter().filter(|size| **size > 1) {
        let smaller = BTreeSet::from([1, 2, 3, 4, old / 2]).into_iter().filter(|new| *new < old);
        all.extend(smaller.map(|new| retyped(module, &|ty| resized(ty, old, new))));
    }
    // Indices and offsets can keep an odd size from shrinking, but not from growing to a plain one.
    let odd = Vec::from_iter(sizes.into_iter().filter(|size| *size > 0 && size.count_ones() > 1));
    let rounded = |module: &Module, old: i64| {
        retyped(module, &|ty| resized(ty, old, old.unsigned_abs().next_power_of_two().try_into().ok()?))
    };
    all.extend(odd.iter().map(|old| rounded(module, *old)));
    if odd.len() > 1 {
        all.push(odd.iter().fold(module.clone(), |module, old| rounded(&module, *old)));
    }
    all.push(retyped(module, &|ty| ty.is_tensor().then(|| ty.element().clone())));
    all.push(retyped(module, &|ty| {
        ty.ring().filter(|_| ty.is_eval_form()).map(|ring| Type::polynomial(ring.clone(), false))
    }));
    all.push(retyped(module, &|ty| ty.is_rns().then(|| ty.limbs()[0].clone())));
    all.push(retyped(module, &|ty| Some(Type::polynomial(negacyclic(ty.ring()?)?, ty.is_eval_form()))));
    // Elsewhere an index is the usual type, as for the bounds of a loop.
    if module.ops().iter().all(|op| ["arith", "builtin", "func"].contains(&op.dialect())) {
        all.push(retyped(module, &|ty| ty.is_index().then(|| Type::int(16))));
    }
    if unusual_features(module).contains("storage past 64 bits") {
        all.push(retyped(module, &narrowed));
    }
    all
}

fn negacyclic(ring: &Ring) -> Option<Ring> {
    let degree = ring.degree().filter(|degree| *degree > 0)?;
    Some(Ring { coefficient: ring.coefficient.clone(), ideal: Some(vec![(0, Int::ONE), (degree, Int::ONE)]) })
}

fn narrowed(ty: &Type) -> Option<Type> {
    ty.width().filter(|width| *width > 64)?;
    let Some(q) = ty.modulus() else { return Some(Type::int(32)) };
    let small = if bits::length(q) < 32 {
        q.clone()
    } else {
        roots::prime_at_most(&(q % Int::from(1009) + Int::from(17)), 2)?
    };
    Some(Type::mod_arith(small, 32))
}

fn simpler_types(ty: &Type) -> Vec<Type> {
    match ty.kind() {
        TypeKind::Int { width: 1, .. } => vec![Type::int(16)],
        TypeKind::Int { .. } => vec![Type::int(16), Type::int(32)],
        TypeKind::Float(_) => vec![Type::float(FloatKind::F32)],
        TypeKind::ModArith { modulus, width } => {
            let mut simpler =
                vec![Type::mod_arith(17, 32), Type::mod_arith(17, *width), Type::mod_arith(7, *width)];
            simpler.extend([Type::mod_arith(modulus.clone(), 32), Type::mod_arith(97, *width)]);
            simpler
        }
        TypeKind::Rns(limbs) if limbs.len() > 1 => {
            vec![Type::rns(limbs[..limbs.len() - 1].to_vec()), Type::rns(limbs[1..].to_vec())]
        }
        TypeKind::Polynomial { ring, .. } => vec![ring.coefficient.clone()],
        TypeKind::Tensor { shape, element, .. } if shape.len() > 1 => {
            vec![Type::tensor(&shape[1..], element)]
        }
        _ => Vec::new(),
    }
}

fn resized(ty: &Type, old: i64, new: i64) -> Option<Type> {
    let mut kind = ty.kind().clone();
    match &mut kind {
        TypeKind::Tensor { shape, .. } | TypeKind::MemRef { shape, .. } => {
            shape.iter_mut().filter(|size| **size == old).for_each(|size| *size = new);
        }
        TypeKind::Polynomial { ring: Ring { ideal: Some(terms), .. }, .. }
            if terms.last()?.0 == old as usize =>
        {
            let leading = terms.pop()?.1;
            terms.retain(|term| term.0 < new as usize);
            terms.push((new as usize, leading));
        }
        _ => return None,
    }
    Some(kind.into())
}

pub(super) fn fitted(number: &Number, ty: &Type) -> Number {
    match (number, ty.width()) {
        (Number::Int(value), Some(width)) => Number::Int(bits::signed(value, width)),
        _ => number.clone(),
    }
}

/// A constant with as many of its numbers as the new type holds.
fn refitted(numbers: &[Number], ty: &Type, each: impl Fn(&Number) -> Number) -> Option<Attr> {
    let Some(shape) = ty.shape() else { return Some(Attr::Number(each(numbers.first()?), ty.clone())) };
    let count = if numbers.len() == 1 {
        1
    } else {
        shape.iter().product::<i64>().clamp(0, 4 * numbers.len() as i64) as usize
    };
    Some(Attr::dense(ty, numbers.iter().cycle().take(count).map(each).collect()))
}

fn numbers(attr: &Attr) -> Option<(&[Number], &Type)> {
    match attr {
        Attr::Number(number, ty) => Some((std::slice::from_ref(number), ty)),
        Attr::Dense(dense) => Some((&dense.elements, &dense.ty)),
        _ => None,
    }
}

fn retype_attr(attr: &mut Attr, change: Change) {
    match attr {
        Attr::Type(ty) | Attr::Residue(_, ty) => *ty = ty.map(&change),
        Attr::RnsPolynomial(dense, ty) => {
            rns::refitted(dense, ty, &ty.map(&change)).into_iter().for_each(|literal| *attr = literal)
        }
        Attr::Residues(items) => items.iter_mut().for_each(|item| retype_attr(item, change)),
        Attr::Root(value, _) => retype_attr(value, change),
        Attr::Polynomial(literal) => {
            let (ty, degree) = (literal.ty.map(&change), |ty: &Type| ty.ring().and_then(Ring::degree));
            let mut terms = literal.terms.clone();
            // Terms that only the smaller ring would have to reduce could bring in another bug.
            terms.retain(|term| {
                degree(&ty).is_none_or(|new| term.0 < new || Some(term.0) >= degree(&literal.ty))
            });
            *literal = Polynomial { ty, terms, kind: literal.kind }.into();
        }
        _ => {}
    }
}

/// A root for transforms of this polynomial type.
fn root_for(ty: &Type, inverted: bool) -> Option<Attr> {
    let (ring, order) = (ty.ring()?, 2 * ty.ring()?.degree()? as u64);
    let residue = |limb: &Type| {
        let q = Modulus::new(limb.modulus()?.clone())?;
        let root = roots::any_root(&q, order)?;
        Some(Attr::Residue(if inverted { q.inverse(&root)? } else { root }, limb.clone()))
    };
    let mut residues: Vec<Attr> = ring.coefficient.limbs().iter().map(residue).collect::<Option<_>>()?;
    let value = if ring.coefficient.is_rns() { Attr::Residues(residues) } else { residues.pop()? };
    Some(Attr::Root(value.into(), Attr::int(order, &Type::int(32)).into()))
}

/// Slices and reshapes repeat a shape in an attribute.
fn retype_sizes(op: &mut Op, change: Change) {
    for name in ["static_sizes", "static_output_shape"] {
        if let Some(Attr::Ints(_, sizes)) = op.properties.get_mut(name)
            && let Some(changed) = change(&Type::tensor(sizes, &Type::index()))
            && let Some(shape) = changed.shape().filter(|shape| shape.len() == sizes.len())
        {
            *sizes = shape.to_vec();
        }
    }
}

fn retype_op(op: &mut Op, before: &Module, types: &[Type], change: Change) {
    op.properties.0.iter_mut().for_each(|entry| retype_attr(&mut entry.1, change));
    retype_sizes(op, change);
    let result = op.results.first().map(|value| (before.ty(*value), &types[value.index()]));
    if let Some((_, new)) = result.filter(|(old, new)| old != new && op.name == "tensor.from_elements") {
        let mut seen = HashSet::new();
        op.operands.retain(|value| seen.insert(*value));
        op.operands = op.operands.iter().cycle().take(new.element_count()).copied().collect();
    }
    if let Some((_, new)) = result.filter(|(old, new)| old != new && op.attr("root").is_some()) {
        root_for(new.element(), op.mnemonic() == "intt")
            .into_iter()
            .for_each(|root| op.properties.set("root", root));
    }
    let name = if op.name == "memref.global" { "initial_value" } else { "value" };
    let Some((values, stored)) = op.properties.get(name).and_then(numbers) else { return };
    let literal = match result.and_then(|(old, new)| Some((old, new, new.element().modulus()?))) {
        Some((old, new, q)) if old != new && *q > Int::ZERO => {
            let residue = |number: &Number| match number {
                Number::Int(value) if *value >= Int::ZERO => Number::Int(value % q),
                other => other.clone(),
            };
            refitted(values, &new.with_element(&Type::int(new.element().width().unwrap_or(64))), residue)
        }
        Some(_) => None,
        None => Some(stored.map(&change))
            .and_then(|ty| refitted(values, &ty, |number| fitted(number, ty.element()))),
    };
    literal.into_iter().for_each(|literal| op.properties.set(name, literal));
}

fn retyped(module: &Module, change: Change) -> Module {
    let mut copy = module.clone();
    let mut changed = rustc_hash::FxHashMap::default();
    copy.types
        .iter_mut()
        .for_each(|ty| *ty = changed.entry(ty.clone()).or_insert_with(|| ty.map(&change)).clone());
    copy.root.walk_mut(&mut |op| retype_op(op, module, &copy.types, change));
    copy
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_plain_arithmetic_loses_its_indices() {
        let loses_them = |op: &str| {
            let module = heir_fuzz_ir::parse(&format!(r#"%0 = "{op}"() : () -> index"#)).unwrap();
            super::variants(&module).iter().any(|variant| variant.to_string().contains("i16"))
        };
        assert!(loses_them("arith.divsi") && !loses_them("scf.for"));
    }
}
