//! Random programs, pass sequences and mutations, all drawn from fuzzer bytes. No I/O.

mod bias;
mod builder;
mod capabilities;
mod choices;
mod circuits;
mod dice;
mod emitted;
mod focus;
mod follow;
mod generator;
mod grow;
mod indices;
mod kinds;
mod leaves;
mod models;
mod mutate;
mod palette;
mod plan;
mod probe;
mod profile;
mod program;
mod recipe;
mod recipes;
mod rings;
mod route;
mod rows;
mod rules;
mod sequence;
mod stray;
mod types;

pub use arbitrary::Unstructured;
pub use bias::{Bias, Feature, Yield};
pub use capabilities::{Capabilities, Speller};
pub use generator::{BYTES_PER_CASE, Generated, Generator, RecipeInfo};
pub use kinds::{Backend, Family, Tag};
pub use mutate::MUTATION;
pub use route::Route;

#[deprecated(note = "renamed to `Capabilities`")]
pub type Dialect = Capabilities;
