//! What a run is asked to do, and what it tells of itself.

use crate::draw::{Aim, Selection};
use crate::observer::Progress;
use crate::publish::Published;
use heir_fuzz_checks::Checks;
use heir_fuzz_store::{Shard, Stats};
use heir_fuzz_triage::Known;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

pub struct Options {
    pub out: PathBuf,
    pub time: Option<Duration>,
    pub cases: Option<u64>,
    /// By default that of the folder, or a random one.
    pub seed: Option<u64>,
    pub jobs: usize,
    pub shard: Shard,
    pub selection: Selection,
    pub known: Vec<Known>,
    pub coverage: bool,
    /// Whether new causes and new code steer the cases.
    pub guided: bool,
}

pub struct Finished {
    pub published: Published,
    pub seed: u64,
    pub progress: Progress,
    /// The findings of the compiler under test that this run added or saw come back, and that are not known.
    pub fresh: BTreeSet<String>,
    pub pending: usize,
}

/// Further options, for [`run_with`](crate::run_with).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Settings {
    pub aim: Aim,
    /// These checks on every case. Without them, the usual ones run, and the others on a sample.
    pub checks: Option<Checks>,
    /// Whether the run stops drawing in time to triage every failure.
    pub is_gate: bool,
    /// Whether the clock starts only once the back ends are installed and built. Otherwise that goes on beside the workers.
    pub sets_up_first: bool,
}

#[non_exhaustive]
pub struct Concluded {
    pub finished: Finished,
    /// Those of this run alone.
    pub stats: Stats,
    /// Stored findings that were replayed on this compiler.
    pub replayed: usize,
    /// Cases that were lost to a fault of heir-fuzz itself.
    pub harness_faults: usize,
}
