//! Groups findings by cause, and ranks them by impact. Reads only what is stored, and runs nothing.

mod clue;
#[cfg(test)]
mod examples;
mod flow;
mod group;
mod misprint;
mod outline;
mod rank;
mod stack;
mod standard;
mod title;

pub use group::{Cause, Causes, Link};
pub use misprint::needs_misprinted_op;
pub use rank::{Impact, Rank, rank};
pub use title::{culprit, title};
