//! Installs, probes and runs heir-opt. Says what happened, never whether it is a bug.

mod batch;
mod cache;
mod companions;
mod compiler;
mod dump_tree;
mod hash;
mod identity;
mod install;
mod invocation;
mod lanes;
mod locate;
mod outcome;
mod pack;
mod packed;
mod pip;
mod probe;
mod probed;
mod releases;
mod respell;
mod sanitizers;
mod single;
mod stages;
mod tree;
mod wrapper;

pub use batch::{BatchOptions, Compiled, patience_after};
pub use cache::cache_folder;
pub use compiler::Compiler;
pub use heir_fuzz_coverage::{BlockId, Tracer};
pub use heir_fuzz_finding::Crash;
pub use heir_fuzz_process::{Error, Limits};
pub use outcome::{Outcome, first_error, last_error};
pub use pack::Packable;
pub use probed::PassInfo;
pub use releases::{RELEASES, Release};
pub use respell::SLOT_OPTIONS;
pub use stages::{Stage, Trace};
