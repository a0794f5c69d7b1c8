//! Shrinks a case on the IR.

mod assessed;
mod cause;
mod cleartext;
mod edit;
mod goal;
mod literals;
mod ports;
mod reducer;
mod regions;
mod rns;
mod search;
mod structure;
mod types;
mod variant;
mod windows;

pub(crate) use assessed::is_clean_up;
pub(crate) use cleartext::cleartext_part;
pub(crate) use goal::{is_defined, is_slow, passes_on_baseline};
pub(crate) use ports::keeping_result;
pub use reducer::Reducer;
pub use variant::Scope;
