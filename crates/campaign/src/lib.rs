//! The two loops: fuzzing with its scheduling, and corpus replay.

mod backends;
mod crosscheck;
mod draw;
mod execute;
mod findings;
mod frontier;
mod guidance;
mod inputs;
mod known;
mod likeness;
mod marks;
mod namesakes;
mod observer;
mod options;
mod publish;
mod regress;
mod run;
mod state;
mod tasks;
mod usage;
mod user_triage;
mod watch;
mod worker;

pub use crosscheck::{Crosschecked, crosscheck};
pub use draw::{Aim, Selection, Source, Stream, StreamKind};
pub use guidance::Reach;
pub use inputs::*;
pub use known::known_bugs;
pub use marks::CRASHES_ONLY;
pub use observer::{Observer, Progress};
pub use options::{Concluded, Finished, Options, Settings};
pub use publish::*;
pub use regress::*;
pub use run::{run, run_with};
pub use usage::{Usage, usage};
pub use user_triage::triage_inputs;

/// Deeply nested programs are walked recursively, so every thread that handles one needs this much stack.
pub const STACK_BYTES: usize = 512 << 20;

fn is_interruption(error: &anyhow::Error) -> bool {
    matches!(error.downcast_ref(), Some(heir_fuzz_compiler::Error::Interrupted))
}
