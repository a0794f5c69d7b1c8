//! The pass catalogue: what each pass needs, what it promises, and where it keeps a program's meaning.

mod catalogue;
mod contract;
mod need;

pub use catalogue::{CATALOGUE, Meaning, Row, is_slow, row};
pub use contract::Contract;
pub use need::{Need, unmet_needs};
