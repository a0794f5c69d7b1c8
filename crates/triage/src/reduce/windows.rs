//! Variants of a lone convolution or pool. Its shapes, strides and dilations only change together.

use super::edit::{edited, with_op};
use super::ports::push_argument;
use heir_fuzz_ir::views::Sliding;
use heir_fuzz_ir::{Attr, Module, Number, Op, Type};

/// Far below where their products overflow.
const MOST_OF_ANY: i64 = 1 << 16;

/// `None` for dynamic or absurd sizes.
fn fixed_windows(op: &Op, module: &Module) -> Option<Sliding> {
    let windows = Sliding::of(op, module)?;
    let numbers = windows.axes.iter().flat_map(|axis| [axis.size, axis.places, axis.stride, axis.dilation]);
    let mut numbers = numbers
        .chain([windows.batch, windows.channels])
        .chain(windows.filters)
        .chain(lengths(module, op)?.iter().copied());
    numbers.all(|number| (1..=MOST_OF_ANY).contains(&number)).then(|| windows.clone())
}

fn lengths<'m>(module: &'m Module, op: &Op) -> Option<&'m [i64]> {
    module.ty(*op.operands.first()?).cleartext().shape()?.get(2..)
}

/// Each with one number smaller, or with no strides or no dilations.
fn simpler(whole: &Sliding) -> Vec<Sliding> {
    let mut all = Vec::new();
    let mut shrink = |number: i64, set: &dyn Fn(&mut Sliding, i64)| {
        for smaller in [1, number / 2, number - 1].into_iter().filter(|smaller| (1..number).contains(smaller))
        {
            let mut copy = whole.clone();
            set(&mut copy, smaller);
            if !all.contains(&copy) {
                all.push(copy);
            }
        }
    };
    shrink(whole.batch, &|copy, to| copy.batch = to);
    shrink(whole.channels, &|copy, to| copy.channels = to);
    shrink(whole.filters.unwrap_or(1), &|copy, to| copy.filters = Some(to));
    for (index, axis) in whole.axes.iter().enumerate() {
        shrink(axis.size, &|copy, to| copy.axes[index].size = to);
        shrink(axis.places, &|copy, to| copy.axes[index].places = to);
        // HEIR wants these to be the same on all axes.
        shrink(axis.stride, &|copy, to| copy.axes.iter_mut().for_each(|axis| axis.stride = to));
        shrink(axis.dilation, &|copy, to| copy.axes.iter_mut().for_each(|axis| axis.dilation = to));
    }
    all
}

/// The same windows at as many places as an input of these lengths has room for.
fn filling(windows: &Sliding, lengths: &[i64]) -> Sliding {
    let mut copy = windows.clone();
    for (axis, length) in copy.axes.iter_mut().zip(lengths) {
        axis.places = ((length - (axis.size - 1) * axis.dilation - 1) / axis.stride + 1).max(1);
    }
    copy
}

/// The function with only this op, on these windows. Each operand stays a constant, a secret or a plain argument.
fn with_windows(module: &Module, op: &Op, function: usize, windows: &Sliding) -> Option<Module> {
    let secrets = Vec::from_iter(module.ops()[function].marked_arguments());
    let (mut op, mut ops) = (op.clone(), Vec::new());
    windows.write_to(&mut op);
    let mut shapes = windows.shapes();
    // The input keeps what it can of its lengths, which may be the powers of two that a kernel needs.
    for ((length, old), axis) in shapes[0][2..].iter_mut().zip(lengths(module, &op)?).zip(&windows.axes) {
        *length = *old.clamp(length, &(*length + axis.stride - 1));
    }
    edited(module, |copy| {
        with_op(copy, function, |function| {
            function.properties.remove("arg_attrs");
            function.blocks_mut().for_each(|body| body.args.clear());
        })?;
        for (operand, shape) in op.operands.iter_mut().zip(shapes) {
            let ty = Type::tensor(&shape, module.ty(*operand).element());
            *operand = if module.constant(*operand).is_some() {
                let counting =
                    (1..=ty.element_count()).map(|count| Number::of(count, ty.element())).collect();
                let constant = Op::new("arith.constant", []).with("value", Attr::dense(&ty, counting));
                ops.push(Op { results: vec![copy.new_value(&ty)], ..constant });
                ops.last()?.results[0]
            } else {
                push_argument(copy, function, &ty, secrets.contains(operand))?
            };
        }
        op.results = vec![copy.new_value(&copy.ty(*op.operands.last()?).clone())];
        let returned = Op::new("func.return", op.results.clone());
        ops.extend([op, returned]);
        with_op(copy, function, |function| function.regions[0][0].ops = ops)
    })
}

/// Whether a window has room for more places than its output takes. That verifies, but no front end writes it.
pub(super) fn has_spare_places(module: &Module) -> bool {
    module.root.any(&|op| {
        let Some(windows) = fixed_windows(op, module) else { return false };
        lengths(module, op).is_some_and(|lengths| filling(&windows, lengths) != windows)
    })
}

pub(super) fn variants(module: &Module, position: usize) -> Option<Vec<Module>> {
    let op = module.ops()[position];
    let whole = fixed_windows(op, module)?;
    let function = module.scope_at(position).1.filter(|_| module.functions().len() == 1)?;
    let body = module.ops()[function].block(0)?;
    let is_alone =
        body.ops.iter().all(|other| other.is_constant() || other.is_terminator() || other.name == op.name);
    (is_alone && op.results.len() == 1 && body.yielded() == op.results).then_some(())?;
    let lengths = lengths(module, op)?;
    let all = simpler(&whole).into_iter().flat_map(|windows| [filling(&windows, lengths), windows]);
    Some(all.filter_map(|windows| with_windows(module, op, function, &windows)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use heir_fuzz_finding::window_features;

    const CONVOLUTION: &str = r#""func.func"() <{sym_name = "f", arg_attrs = [{}, {secret.secret}],
            function_type = (tensor<1x1x2xi8>, tensor<1x2x5xi8>) -> tensor<1x1x2xi8>}> ({
        ^bb0(%z: tensor<1x1x2xi8>, %x: tensor<1x2x5xi8>):
          %w = "arith.constant"() <{value = dense<1> : tensor<1x2x2xi8>}> : () -> tensor<1x2x2xi8>
          %r = "linalg.conv_1d_ncw_fcw"(%x, %w, %z) <{dilations = dense<2> : vector<1xi64>, strides = dense<2> : vector<1xi64>}>
            : (tensor<1x2x5xi8>, tensor<1x2x2xi8>, tensor<1x1x2xi8>) -> tensor<1x1x2xi8>
          "func.return"(%r) : (tensor<1x1x2xi8>) -> ()
        }) : () -> ()"#;

    #[test]
    fn each_feature_can_go_alone_and_the_operands_keep_their_roles() {
        let module = heir_fuzz_ir::parse(CONVOLUTION).unwrap();
        let all = variants(&module, 2).unwrap();
        for feature in ["a dilation", "a stride", "several input channels"] {
            let mut others = window_features(&module);
            assert!(others.remove(feature) && all.iter().any(|variant| window_features(variant) == others));
        }
        for variant in &all {
            let (function, op) = (variant.ops()[0], variant.ops()[2]);
            let shapes = Vec::from_iter(op.operands.iter().map(|value| variant.ty(*value).shape().unwrap()));
            let [least, filters, output] = Sliding::of(op, variant).unwrap().shapes();
            assert!(
                shapes[0] >= &least[..] && shapes[1..] == [filters, output] && !has_spare_places(variant)
            );
            assert_eq!(Vec::from_iter(function.marked_arguments()), op.operands[..1]);
            assert!(variant.constant(op.operands[1]).is_some());
        }
    }

    #[test]
    fn an_input_may_be_longer_than_needed_by_less_than_a_stride() {
        let spares =
            |shape| has_spare_places(&heir_fuzz_ir::parse(&CONVOLUTION.replace("1x2x5", shape)).unwrap());
        assert_eq!(["1x2x5", "1x2x6", "1x2x7"].map(spares), [false, false, true]);
    }
}
