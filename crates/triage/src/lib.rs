//! From a failing case to one small, explained finding: reduce, blame, bucket, bisect.

mod annotations;
mod bisect;
mod blame;
mod describe;
mod finding;
mod investigate;
mod isolate;
mod known;
mod reduce;
mod reordering;
mod replay;
mod shape;

pub use annotations::is_annotated;
pub use bisect::{Portable, judge_on};
pub use blame::{Blame, UNKNOWN_PASS, blame};
pub use describe::unified_diff;
pub use finding::{FORMAT, Finding, Record, Status, pass_family};
pub use investigate::{Triaged, Triager};
pub use known::Known;
pub use reduce::{Reducer, Scope};
pub use shape::Trigger;
