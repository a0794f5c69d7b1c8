//! Variants whose functions have fewer arguments and results.

use super::edit::{edited, with_op};
use heir_fuzz_ir::{Attr, Attrs, Module, Op, Type, Value};

const MARK: &str = "secret.secret";

fn calls(op: &Op, name: Option<&str>) -> bool {
    op.name == "func.call" && op.attr("callee").and_then(Attr::as_str) == name
}

pub(super) fn is_called(module: &Module, function: &Op) -> bool {
    module.root.any(&|op| calls(op, function.symbol()))
}

pub(super) fn is_marked(function: &Op) -> bool {
    function.marked_arguments().next().is_some()
}

/// A new argument of a function that nothing calls. It can be secret only beside other marked ones.
pub(super) fn add_argument(module: &mut Module, function: usize, ty: &Type, secret: bool) -> Option<Value> {
    let op = module.ops()[function];
    (!is_called(module, op) && (!secret || is_marked(op))).then_some(())?;
    push_argument(module, function, ty, secret)
}

pub(super) fn push_argument(module: &mut Module, function: usize, ty: &Type, secret: bool) -> Option<Value> {
    let value = module.new_value(ty);
    with_op(module, function, |function| {
        let args = &mut function.regions.first_mut()?.first_mut()?.args;
        args.push(value);
        let earlier = args.len() - 1;
        let mut marks = function.attr("arg_attrs").and_then(Attr::as_array).unwrap_or_default().to_vec();
        if secret || !marks.is_empty() {
            marks.resize(earlier, Attr::Dict(Attrs::default()));
            marks.push(Attr::Dict(Attrs(secret.then(|| (MARK.into(), Attr::Unit)).into_iter().collect())));
            function.properties.set("arg_attrs", Attr::Array(marks));
        }
        Some(value)
    })?
}

/// Keeps the items whose flags are set.
pub(super) fn keep<T>(items: &mut Vec<T>, flags: &[bool]) {
    let mut flags = flags.iter();
    items.retain(|_| flags.next().copied().unwrap_or(true));
}

fn keep_attrs(function: &mut Op, ports: &str, flags: &[bool]) {
    if let Some(Attr::Array(entries)) = function.properties.get_mut(ports) {
        keep(entries, flags);
        if entries.iter().all(|entry| entry.as_dict().is_some_and(|entry| entry.0.is_empty())) {
            function.properties.remove(ports);
        }
    }
}

/// The program in which a function that nothing calls has only this one of its results.
pub(crate) fn keeping_result(module: &Module, name: &str, index: usize) -> Option<Module> {
    let ops = module.ops();
    let position = ops.iter().position(|op| op.is_function() && op.symbol() == Some(name))?;
    let [body] = &ops[position].regions.first()?[..] else { return None };
    let count = body.yielded().len();
    (count > 1 && index < count && !is_called(module, ops[position])).then_some(())?;
    let flags = Vec::from_iter((0..count).map(|other| other == index));
    edited(module, |copy| {
        with_op(copy, position, |function| {
            keep_attrs(function, "res_attrs", &flags);
            function.regions[0][0].ops.last_mut().map(|exit| keep(&mut exit.operands, &flags))
        })??;
        copy.remove_dead_ops();
        copy.refresh_signatures();
        Some(())
    })
}

pub(super) fn variants(module: &Module) -> Vec<Module> {
    let (uses, mut all) = (module.use_counts(), Vec::new());
    for (position, function) in module.ops().into_iter().enumerate().filter(|(_, op)| op.is_function()) {
        let Some([body]) = function.regions.first().map(Vec::as_slice) else { continue };
        let on_calls = |copy: &mut Module, edit: &dyn Fn(&mut Op)| {
            copy.root.walk_mut(&mut |op| {
                if calls(op, function.symbol()) {
                    edit(op)
                }
            });
        };
        let used: Vec<bool> = body.args.iter().map(|arg| uses[arg.index()] > 0).collect();
        let all_but =
            |count: usize, dropped: usize| (0..count).map(|index| index != dropped).collect::<Vec<_>>();
        let unused: Vec<usize> = (0..used.len()).filter(|index| !used[*index]).collect();
        // All at once, then in ever smaller runs, as a bug may need one of them.
        let lengths =
            std::iter::successors(Some(unused.len()), |length| (*length > 1).then(|| length.div_ceil(2)));
        for dropped in lengths.flat_map(|length| unused.chunks(length.max(1)).take(8)) {
            let flags: Vec<bool> =
                (0..used.len()).map(|index| dropped.binary_search(&index).is_err()).collect();
            all.extend(edited(module, |copy| {
                on_calls(copy, &|call| keep(&mut call.operands, &flags));
                with_op(copy, position, |function| {
                    keep(&mut function.regions[0][0].args, &flags);
                    keep_attrs(function, "arg_attrs", &flags);
                })
            }));
        }
        for index in 0..body.yielded().len() {
            let is_needed = |op: &Op| {
                calls(op, function.symbol())
                    && op.results.get(index).is_some_and(|value| uses[value.index()] > 0)
            };
            let flags = all_but(body.yielded().len(), index);
            all.extend(edited(module, |copy| {
                (!module.root.any(&is_needed)).then_some(())?;
                on_calls(copy, &|call| keep(&mut call.results, &flags));
                with_op(copy, position, |function| {
                    keep_attrs(function, "res_attrs", &flags);
                    function.regions[0][0].ops.last_mut().map(|exit| keep(&mut exit.operands, &flags))
                })?
            }));
        }
        all.extend(edited(module, |copy| {
            with_op(copy, position, |function| function.properties.remove("arg_attrs"))
        }));
    }
    all
}
