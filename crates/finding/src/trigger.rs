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

    /// Adds what [`Trigger::of`] takes for granted: which arithmetic there is, constants, and single bits. The reducer
    /// puts sums where any op would do, so they do not count.
    pub fn with_arithmetic(mut self, module: &Module) -> Self {
        let is_told = |op: &&Op| op.dialect() == "arith" && !op.mnemonic().starts_with("add");
        let ops = module.ops().into_iter().filter(is_told).map(|op| op.name.as_str());
        let has_bits = module.used_types().iter().any(|ty| ty.cleartext().element().width() == Some(1));
        self.parts.extend(ops.chain(has_bits.then_some("i1")).map(|name| format!("{name}{ITSELF}")));
        self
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
            let is_told = |part: &&String| !part.ends_with(ON_CONSTANTS) && !part.ends_with(ITSELF);
            Vec::from_iter(trigger.parts.iter().filter(is_told).cloned())
        };
        self.symptom == other.symptom && self.passes == other.passes && ops(self) == ops(other)
    }
}
