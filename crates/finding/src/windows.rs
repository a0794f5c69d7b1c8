//! What sets one convolution or pool apart from another. A kernel has code of its own for each.

use heir_fuzz_ir::views::Sliding;
use heir_fuzz_ir::{Module, Op};
use std::collections::BTreeSet;

pub const WINDOW_FEATURES: [&str; 5] =
    ["a dilation", "a stride", "several input channels", "several filters", "filters that are no constants"];

/// The reducer removes those that a bug does not need.
pub fn window_features(module: &Module) -> BTreeSet<&'static str> {
    let features = |op: &Op| {
        let Sliding { axes, channels, filters, .. } = Sliding::of(op, module)?;
        let has = [
            axes.iter().any(|axis| axis.dilation > 1 && axis.size > 1),
            axes.iter().any(|axis| axis.stride > 1),
            channels > 1,
            filters > Some(1),
            filters.is_some() && module.constant(op.operands[1]).is_none(),
        ];
        Some(WINDOW_FEATURES.into_iter().zip(has).filter_map(|(name, has)| has.then_some(name)))
    };
    module.ops().into_iter().filter_map(features).flatten().collect()
}
