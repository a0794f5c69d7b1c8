//! What a reduced case needs, by which its repeats are told without any work.

use crate::shape::{counts, kind, unusual_features};
use crate::window_features;
use heir_fuzz_case::Pipeline;
use heir_fuzz_ir::{Module, Op};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

const ON_CONSTANTS: &str = " on constants";
const ITSELF: &str = " itself";

/// The ops that a folder may evaluate. A fault there says nothing of the same op on other values.
fn ops_on_constants(module: &Module) -> Vec<&Op> {
    let mut is_constant = vec![false; module.types.len()];
    let mut ops = module.ops();
    ops.retain(|op| {
        let takes_constants =
            !op.operands.is_empty() && op.operands.iter().all(|value| is_constant[value.index()]);
        let folds = takes_constants && op.regions.is_empty() && !op.results.is_empty();
        op.results.iter().for_each(|value| is_constant[value.index()] = folds || op.is_constant());
        folds
    });
    ops
}

/// The passes and the ops that a reduced case needed in order to go wrong.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Trigger {
    pub symptom: String,
    pub passes: BTreeSet<String>,
    pub parts: BTreeSet<String>,
}

impl Trigger {
    /// Everything that is in a case.
    pub fn of(symptom: &str, pipeline: &Pipeline, module: &Module) -> Self {
        let ops = module.ops().into_iter().filter(|op| counts(op) && op.name != "arith.constant");
        let plain = ops
            .map(|op| kind(&op.name))
            .chain(unusual_features(module))
            .chain(window_features(module))
            .map(String::from);
        let folded =
            ops_on_constants(module).into_iter().map(|op| format!("{}{ON_CONSTANTS}", kind(&op.name)));
        let parts = plain.chain(folded).collect();
        let passes = pipeline.passes.iter().map(|pass| crate::pass_family(&pass.name).into()).collect();
        Self { symptom: symptom.into(), passes, parts }
    }

    /// Adds the name of each op that [`Trigger::of`] counts as plain arithmetic. The reducer puts sums where any op would
    /// do, so they do not count.
    pub fn with_arithmetic(mut self, module: &Module) -> Self {
        let ops = module.ops().into_iter().zip(module.fixed_bodies()).filter(|(_, is_fixed)| !is_fixed);
        let is_told = |name: &&str| kind(name) == kind("arith.addi") && !name.starts_with("arith.add");
        let names = ops.map(|(op, _)| op.name.as_str()).filter(is_told);
        self.parts.extend(names.map(|name| format!("{name}{ITSELF}")));
        self
    }

    /// Adds constants and single bits, which mostly stay in a reduced case without being needed.
    pub fn with_values(mut self, module: &Module) -> Self {
        let has_bits = module.used_types().iter().any(|ty| ty.cleartext().element().width() == Some(1));
        let found = [("i1", has_bits), ("a constant", module.root.any(&Op::is_constant))];
        self.parts.extend(found.iter().filter(|it| it.1).map(|it| format!("{}{ITSELF}", it.0)));
        self
    }

    /// Its parts without what those two add.
    pub fn coarse_parts(&self) -> impl Iterator<Item = &String> {
        self.parts.iter().filter(|part| !part.ends_with(ITSELF))
    }

    /// Whether the case has all that this reduced one needed.
    pub fn explains(&self, case: &Self) -> bool {
        self.symptom == case.symptom
            && self.passes.is_subset(&case.passes)
            && self.parts.is_subset(&case.parts)
    }

    /// Whether both need the same passes and ops. Not every stored trigger tells which ops take constants,
    /// or names its arithmetic.
    pub fn is_like(&self, other: &Self) -> bool {
        let ops = |trigger: &Self| {
            Vec::from_iter(trigger.coarse_parts().filter(|part| !part.ends_with(ON_CONSTANTS)).cloned())
        };
        self.symptom == other.symptom && self.passes == other.passes && ops(self) == ops(other)
    }
}
