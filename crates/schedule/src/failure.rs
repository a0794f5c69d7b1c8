//! A case that failed, with what can be told of it without running anything.

use heir_fuzz_case::{Pass, Pipeline};
use heir_fuzz_finding::{Defect, StepName, Symptom, Trigger, UNKNOWN_PASS};
use heir_fuzz_ir::Module;
use rustc_hash::FxBuildHasher;
use std::collections::BTreeSet;
use std::hash::BuildHasher;

/// The outermost frames of a hang: those of the driver, and the first few of the pass.
const TRUNK_FRAMES: usize = 20;
/// Any pass may run its patterns.
pub(crate) const COMMON_PASS: &str = "canonicalize";

/// `Case` is what the caller needs to triage it.
#[non_exhaustive]
pub struct Failure<Case> {
    pub case: Case,
    /// The index of the compiler that failed.
    pub side: usize,
    /// Its passes may lack what they need, so it goes behind all others.
    pub crashes_only: bool,
    /// Cases like this one that are not yet counted for any finding.
    pub hits: u64,
    /// The pending files that hold it, or cases like it.
    pub files: Vec<String>,
    /// Failures with one signature are very likely one bug.
    pub(crate) signature: u64,
    pub(crate) contents: Trigger,
    /// Two patterns of one pass can leave invalid IR with one signature.
    pub(crate) is_invalid_ir: bool,
    /// Grows with the work that triage will take, and falls with what it may be worth.
    pub(crate) cost: usize,
}

impl<Case> Failure<Case> {
    pub fn new(case: Case, defect: &Defect, pipeline: &Pipeline, module: &Module, side: usize) -> Self {
        let mut contents = match defect.symptom {
            Symptom::Wrong(_) if !defect.is_bare_symptom() => {
                Trigger::exactly(&defect.key(), pipeline, module)
            }
            _ => Trigger::of(&defect.key(), pipeline, module),
        };
        // In a whole pipeline, a trigger may be of either kind.
        let is_slow = |pass: &Pass| heir_fuzz_passes::is_slow(&pass.name);
        let is_wrong_ir = defect.is_bare_symptom() && matches!(defect.symptom, Symptom::Wrong(_));
        if is_wrong_ir && pipeline.passes.iter().any(is_slow) {
            let exact = Trigger::exactly("", pipeline, module);
            contents.passes.extend(exact.passes);
            contents.parts.extend(exact.parts);
        }
        // Each symptom has its own best sign of being the same bug again.
        let signature = match &defect.symptom {
            Symptom::Wrong(_) => FxBuildHasher.hash_one((side, &contents)),
            Symptom::Crash(crash) if defect.is_bare_symptom() => {
                FxBuildHasher.hash_one((side, &contents.symptom, BTreeSet::from_iter(&crash.frames)))
            }
            Symptom::Hang(stack) if defect.is_bare_symptom() => {
                let trunk = Vec::from_iter(stack.frames.iter().rev().take(TRUNK_FRAMES));
                FxBuildHasher.hash_one((side, &contents.passes, trunk))
            }
            _ => FxBuildHasher.hash_one((side, &contents.symptom, &contents.passes)),
        };
        if is_wrong_ir {
            contents = contents.with_arithmetic(module).with_values(module);
        }
        // The printer follows every pass.
        if defect.is_bare_symptom() && !matches!(defect.symptom, Symptom::Wrong(_) | Symptom::Hang(_)) {
            contents.passes.extend([COMMON_PASS, UNKNOWN_PASS].map(String::from));
        }
        let passes = pipeline.passes.iter().map(|pass| if is_slow(pass) { 4 } else { 1 });
        let cost = 2 * module.op_count().isqrt() + passes.sum::<usize>() + handicap(defect);
        let is_invalid_ir = defect.is_invalid_ir();
        Self {
            case,
            side,
            crashes_only: false,
            hits: 1,
            files: Vec::new(),
            signature,
            contents,
            is_invalid_ir,
            cost,
        }
    }

    /// Small cases go first, as they are quick and have room for one bug only.
    pub(crate) fn rank(&self) -> (bool, usize) {
        (self.crashes_only, self.cost)
    }

    /// Failures of one kind have the same symptom under the same passes.
    pub(crate) fn kind(&self) -> u64 {
        FxBuildHasher.hash_one((&self.contents.symptom, &self.contents.passes))
    }
}

/// Wrong results matter most, then what only a check or a back end shows. A hang takes the longest, and
/// emitted code the next longest.
fn handicap(defect: &Defect) -> usize {
    match (&defect.symptom, defect.step) {
        (Symptom::Hang(_), StepName::HeirOpt) => 10,
        (_, StepName::Build | StepName::Run) => 4,
        (Symptom::Wrong(_), _) => 0,
        _ if !defect.is_bare_symptom() => 0,
        (Symptom::Crash(_), _) => 3,
        _ => 6,
    }
}
