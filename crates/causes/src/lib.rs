//! Groups findings by cause, and ranks them by impact. Reads only what is stored, and runs nothing.

mod clue;
#[cfg(test)]
mod examples;
mod faces;
mod flow;
mod group;
mod outline;
mod rank;
mod stack;
mod standard;
mod title;

pub use faces::likely_face;
pub use group::{Cause, Causes, Link};
pub use rank::{Impact, Rank, rank};
pub use title::{culprit, family_of, title};
