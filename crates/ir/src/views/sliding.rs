//! The `linalg` ops that slide a window over a batch of channels: convolutions and pools.

use crate::{Attr, Module, Op};

/// How the window moves along one axis.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Axis {
    /// Of the window.
    pub size: i64,
    /// Where the window stands, and so the length of the output.
    pub places: i64,
    pub stride: i64,
    pub dilation: i64,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sliding {
    pub batch: i64,
    pub channels: i64,
    /// The channels that a convolution gives. A pool keeps its own.
    pub filters: Option<i64>,
    pub axes: Vec<Axis>,
}

/// The strides or dilations, one for each axis.
fn per_axis(op: &Op, name: &str, axes: usize) -> Option<Vec<i64>> {
    let Some(attr) = op.attr(name) else { return Some(vec![1; axes]) };
    // A dense vector is text to the parser.
    let text = attr.to_string();
    let list = text.strip_prefix("dense<")?.split_once('>')?.0.trim_matches(['[', ']']);
    let numbers: Vec<i64> =
        list.split(',').map(|number| number.trim().parse().ok()).collect::<Option<_>>()?;
    if let [same] = numbers[..] { Some(vec![same; axes]) } else { (numbers.len() == axes).then_some(numbers) }
}

impl Sliding {
    pub fn of(op: &Op, module: &Module) -> Option<Self> {
        let is_convolution = match op.name.strip_prefix("linalg.")? {
            "conv_1d_ncw_fcw" | "conv_2d_nchw_fchw" => true,
            "pooling_ncw_sum" | "pooling_nchw_sum" | "pooling_ncw_max" | "pooling_nchw_max" => false,
            _ => return None,
        };
        let shape = |index: usize| module.ty(*op.operands.get(index)?).cleartext().shape();
        let ([_, channels, ..], [batch, filters, places @ ..]) = (shape(0)?, shape(2)?) else { return None };
        let sizes = shape(1)?
            .get(if is_convolution { 2 } else { 0 }..)
            .filter(|sizes| sizes.len() == places.len())?;
        let (strides, dilations) =
            (per_axis(op, "strides", places.len())?, per_axis(op, "dilations", places.len())?);
        let axis =
            |i: usize| Axis { size: sizes[i], places: places[i], stride: strides[i], dilation: dilations[i] };
        Some(Self {
            batch: *batch,
            channels: *channels,
            filters: is_convolution.then_some(*filters),
            axes: (0..places.len()).map(axis).collect(),
        })
    }

    /// Those of the smallest input, the window and the output. All sizes must be static.
    pub fn shapes(&self) -> [Vec<i64>; 3] {
        let shape = |first: &[i64], length: fn(&Axis) -> i64| {
            first.iter().copied().chain(self.axes.iter().map(length)).collect()
        };
        [
            shape(&[self.batch, self.channels], |axis| {
                (axis.places - 1) * axis.stride + (axis.size - 1) * axis.dilation + 1
            }),
            shape(&self.filters.map_or(Vec::new(), |filters| vec![filters, self.channels]), |axis| axis.size),
            shape(&[self.batch, self.filters.unwrap_or(self.channels)], |axis| axis.places),
        ]
    }

    /// Gives the op these strides and dilations.
    pub fn write_to(&self, op: &mut Op) {
        let vector = |part: fn(&Axis) -> i64| {
            let numbers = Vec::from_iter(self.axes.iter().map(|axis| part(axis).to_string()));
            Attr::Opaque(format!("dense<[{}]> : vector<{}xi64>", numbers.join(", "), numbers.len()).into())
        };
        op.properties.set("strides", vector(|axis| axis.stride));
        op.properties.set("dilations", vector(|axis| axis.dilation));
        op.attributes.remove("linalg.memoized_indexing_maps");
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Type;

    fn read(name: &str, shapes: &[Vec<i64>; 3], strides: &str) -> Option<(Sliding, Op, Module)> {
        let mut module = Module::default();
        let operands = shapes.each_ref().map(|shape| module.new_value(&Type::tensor(shape, &Type::int(8))));
        let op = Op::new(name, operands).with("strides", Attr::Opaque(strides.into()));
        Some((Sliding::of(&op, &module)?, op, module))
    }

    #[test]
    fn a_convolution_and_a_pool_give_back_their_shapes() {
        let convolution = [vec![1, 3, 6, 5], vec![4, 3, 2, 3], vec![1, 4, 3, 2]];
        let pool = [vec![1, 3, 6], vec![2], vec![1, 3, 3]];
        for (name, shapes) in [("linalg.conv_2d_nchw_fchw", &convolution), ("linalg.pooling_ncw_sum", &pool)]
        {
            assert_eq!(read(name, shapes, "dense<2> : vector<2xi64>").unwrap().0.shapes(), *shapes);
        }
        assert!(read("linalg.conv_2d_nchw_fchw", &convolution, "dense<[1, 2, 3]> : vector<3xi64>").is_none());
        assert!(read("linalg.matmul", &pool, "dense<2> : vector<1xi64>").is_none());
    }

    #[test]
    fn what_is_written_is_read_again() {
        let shapes = [vec![1, 1, 6, 6], vec![2, 2], vec![1, 1, 3, 3]];
        let (mut view, mut op, module) =
            read("linalg.pooling_nchw_sum", &shapes, "dense<2> : vector<2xi64>").unwrap();
        (view.axes[0].stride, view.axes[1].dilation) = (1, 3);
        view.write_to(&mut op);
        assert_eq!(Sliding::of(&op, &module), Some(view));
    }
}
