//! Chains layers into a model.

use super::net::{Ending, Net, Style, Tensor};
use super::weights::metadata;
use crate::builder::{Builder, Opening};
use crate::profile::Numbers;
use heir_fuzz_ir::{FloatKind, Module, Type};

/// Larger tensors take long to compile, and reach no other code.
const MAX_ROOM: i64 = 96;
const USUAL_ROOM: i64 = 32;
/// Few layers compile quickly, and one that HEIR refuses hides no fault in the others.
const DEPTHS: &[usize] = &[1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 5];
const RARE_ATTRIBUTE_SHARE: f32 = 0.4;

type Layer = fn(&mut Net, &Tensor) -> Tensor;

/// A model for ciphertexts with this many slots, or 0 if that is not known.
pub(super) fn model(b: &mut Builder, style: Style, slots: i64) -> Module {
    b.features.clear();
    let numbers = b.profile.numbers;
    let element = match numbers {
        Numbers::Floats if b.switch("double precision", 0.08) => Type::float(FloatKind::F64),
        Numbers::Floats => Type::float(FloatKind::F32),
        _ => Type::int(b.dice.pick(&[16, 32, 16, 64])),
    };
    let (size, room) = sizes(b, if slots == 0 { USUAL_ROOM } else { slots });
    let mut resources = Vec::new();
    b.least_share = if style.is_one_layer { RARE_ATTRIBUTE_SHARE } else { 0.0 };
    let body = b.block(Opening::Function, &[], "func.return", |b, _| {
        let mut net = Net { b, style, element, room, resources: Vec::new() };
        let results = net.layers(size);
        resources = net.resources;
        results.iter().map(|tensor| tensor.value).collect()
    });
    b.least_share = 0.0;
    b.module.metadata = metadata(&resources);
    b.finish(body)
}

/// The elements of the input, and the most that a layer should give.
fn sizes(b: &mut Builder, slots: i64) -> (i64, i64) {
    let slots = slots.clamp(4, MAX_ROOM);
    let (small, below) = (b.dice.between(2, slots / 2), b.dice.between(slots / 2, slots - 1));
    let above = b.dice.pick(&[2 * slots, slots + slots / 2, slots + 1]);
    b.choose(&[
        ("input far below the slot count", 5.0, (small, slots)),
        ("input just below the slot count", 2.0, (below, slots)),
        ("input at the slot count", 2.0, (slots, slots)),
        ("input above the slot count", if above <= MAX_ROOM { 1.0 } else { 0.0 }, (above, above)),
    ])
}

fn when(condition: bool, weight: f32) -> f32 {
    if condition { weight } else { 0.0 }
}

impl Net<'_, '_, '_> {
    fn layers(&mut self, size: i64) -> Vec<Tensor> {
        let shape = self.input_shape(size);
        let mut tensors = vec![self.input(&shape)];
        for depth in 0..if self.style.is_one_layer { 1 } else { self.b.dice.pick(DEPTHS) } {
            let next = self.layer(&tensors[depth]);
            tensors.push(next);
        }
        let last = tensors[tensors.len() - 1].clone();
        match self.style.ending {
            Ending::Softmax if last.rank() > 0 => tensors.push(self.softmax(&last)),
            Ending::CalledRelu => tensors.push(self.called_relu(&last)),
            _ => {}
        }
        let count =
            if tensors.len() > 2 && self.b.switch("hidden layer as a second result", 0.06) { 2 } else { 1 };
        tensors.into_iter().rev().take(count).collect()
    }

    /// A shape of about `size` elements.
    fn input_shape(&mut self, size: i64) -> Vec<i64> {
        let exported = self.style.exported;
        let channels = self.b.dice.pick(&[1, 2, 1, 2, 3, 4]).min(size / 4).max(1);
        let (rows, plane) = (self.b.dice.pick(&[2, 3, 4, 2]).min(size / 2).max(1), size / channels);
        let side = plane.isqrt().max(2);
        let width = if self.b.dice.chance(0.5) { (plane / side).max(2) } else { side };
        self.b.choose(&[
            ("vector", if exported { 1.0 } else { 4.0 }, vec![size]),
            ("batch of one vector", when(exported, 3.5), vec![1, size]),
            ("matrix", 1.5, vec![rows, size / rows]),
            ("signal", 2.0, vec![1, channels, plane]),
            ("image", 3.0, vec![1, channels, side, width]),
            ("batch of matrices", 0.4, vec![2, rows, (size / rows / 2).max(1)]),
        ])
    }

    fn layer(&mut self, x: &Tensor) -> Tensor {
        let (Style { exported, approximates, .. }, real, rank) = (self.style, self.is_real(), x.rank());
        let has_channels = rank >= 3 && x.shape[0] == 1;
        let is_row = rank == 1 || (rank == 2 && x.shape[0] == 1 && exported);
        let may_double = 2 * x.count() <= self.room;
        let ways: [(&str, f32, Layer); 24] = [
            ("dense layer", when(is_row, 9.0), |net, x| net.dense(x, false)),
            (
                "dense layer on a batch",
                when(!is_row && !has_channels && (2..=3).contains(&rank), 2.0),
                |net, x| net.dense(x, false),
            ),
            ("weights times a matrix", when(rank == 2 && x.shape[0] > 1, 1.5), |net, x| net.mix_rows(x)),
            (
                "product of secret matrices",
                when(!is_row && !has_channels && (2..=3).contains(&rank), 2.0),
                |net, x| net.secret_product(x),
            ),
            ("dot product", when(rank == 1, 0.7), |net, x| net.dot(x)),
            ("convolution", when(has_channels, 9.0), |net, x| net.convolution(x, false)),
            ("filter", when((1..=2).contains(&rank), 1.2), |net, x| net.filter(x)),
            ("pooling", when(has_channels && exported, 3.5), |net, x| net.pooling(x)),
            ("flattened into a dense layer", when(has_channels, 2.0), |net, x| net.classifier(x)),
            ("residual block", when(rank > 0, 1.5), |net, x| net.residual(x)),
            ("gain or offset", 2.5, |net, x| net.gain_or_offset(x)),
            ("quantised gain", when(exported && real && rank > 0, 0.3), |net, x| net.quantised_gain(x)),
            ("batch norm", when(exported && real && rank > 1, 1.2), |net, x| net.batch_norm(x)),
            ("polynomial activation", 1.5, |net, x| net.polynomial(x)),
            ("activation", when(approximates && real, 2.5), |net, x| net.activation(x)),
            ("relu in a function", when(approximates && real && exported, 0.4), |net, x| net.called_relu(x)),
            ("soft norm", when(approximates && real, 0.25), |net, x| net.soft_norm(x)),
            ("reduction", when(rank > 0, 1.8), |net, x| net.reduction(x)),
            ("merged axes", when(rank > 1, 0.7), |net, x| net.merge_axes(x)),
            ("split axis", when((1..4).contains(&rank), 0.7), |net, x| net.split_axis(x)),
            ("transpose", when(rank > 1, 0.7), |net, x| net.transpose(x)),
            ("slice", when(x.count() > 1, 0.5), |net, x| net.slice(x)),
            ("broadcast", when(rank < 4 && may_double, 0.4), |net, x| net.repeat(x)),
            ("longer axis", when(rank > 0 && may_double, 0.4), |net, x| net.lengthen(x)),
        ];
        self.b.choose(&ways)(self, x)
    }

    fn classifier(&mut self, x: &Tensor) -> Tensor {
        let flat = self.flatten(x);
        self.dense(&flat, false)
    }

    fn lengthen(&mut self, x: &Tensor) -> Tensor {
        if self.b.switch("concatenation", 0.3) { self.concat(x) } else { self.pad(x) }
    }

    /// The tensor plus a layer of it that keeps its shape, or plus a second input.
    fn residual(&mut self, x: &Tensor) -> Tensor {
        let has_channels = x.rank() >= 3 && x.shape[0] == 1;
        let ways: [(&str, f32, Layer); 4] = [
            ("skipped convolution", when(has_channels && 2 * x.count() <= self.room, 5.0), |net, x| {
                net.convolution(x, true)
            }),
            ("skipped dense layer", when(x.rank() <= 2, 5.0), |net, x| net.dense(x, true)),
            ("skipped activation", 1.0, |net, x| net.polynomial(x)),
            ("second input", 1.0, |net, x| net.input(&x.shape)),
        ];
        let branch = self.b.choose(&ways)(self, x);
        let mut operands = [branch.value, x.value];
        self.b.dice.shuffle(&mut operands);
        let verb = self.b.dice.pick(&["add", "add", "add", "sub", "mul"]);
        let value = self.combined(verb, operands[0], operands[1], &x.shape);
        Tensor { value, shape: x.shape.clone(), reach: x.reach + branch.reach }
    }
}
