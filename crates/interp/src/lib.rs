//! The reference interpreter: what a program means, whatever HEIR does with it. See docs/semantics.md.

mod activations;
mod approximation;
mod census;
mod datum;
mod dialects;
mod domain;
mod elements;
mod flags;
mod guard;
mod indices;
pub mod json;
mod layout;
mod liveness;
mod machine;
mod program;
mod races;
mod sharing;
mod unspecified;
mod watcher;
mod words;

pub use approximation::default_interval;
pub use census::admit_held;
pub use datum::{Datum, MAX_ELEMENTS, POISON_DECIDES, Tensor, View, element_count};
pub use dialects::{plaintext_modulus, to_coefficients, to_evaluations};
pub use domain::{Domain, Jitter};
pub use layout::Layout;
pub use machine::{DEFAULT_FUEL, Machine, Role, Rules};
pub use program::Program;
pub use unspecified::Garbage;
pub use watcher::Watcher;

use heir_fuzz_ir::Name;

/// Why a run gave no results.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Stop {
    /// The program has no meaning on these arguments. `op` is the op at fault: for poison, the one that made it.
    #[error("{op}: {why}")]
    Undefined { op: Name, why: String },
    /// The run left the [`Domain`] on which the passes promise to keep its meaning.
    #[error("outside the domain of the passes: {0}")]
    OutOfDomain(&'static str),
    #[error("the interpreter lacks {0}")]
    Unsupported(String),
    #[error("the program is still running at the limit on steps")]
    OutOfFuel,
    #[error("{0}")]
    Limit(String),
}

pub type Run<T> = Result<T, Stop>;

/// The machine fills in the name of the op.
pub(crate) fn undefined<T>(why: impl Into<String>) -> Run<T> {
    Err(Stop::Undefined { op: Name::default(), why: why.into() })
}

pub(crate) fn unsupported<T>(what: impl Into<String>) -> Run<T> {
    Err(Stop::Unsupported(what.into()))
}

/// For parts of an op that a verified program always has.
pub(crate) trait Required<T> {
    fn required(self) -> Run<T>;
}

impl<T> Required<T> for Option<T> {
    fn required(self) -> Run<T> {
        self.ok_or_else(|| Stop::Unsupported(String::new()))
    }
}
