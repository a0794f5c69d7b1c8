//! Typed views of the types, attributes and ops whose parts the parser keeps as text.
//!
//! A view is `None` for anything else. It parses when it is made, so keep it where it is needed more than once.

mod layout;
mod lwe;
mod mgmt;
mod parameters;
mod record;
mod sliding;

pub use layout::{OriginalType, layout_relation};
pub use lwe::{Ciphertext, Encoding, Plaintext};
pub use mgmt::Mgmt;
pub use parameters::{Scheme, SchemeParameters};
pub use record::Record;
pub use sliding::{Axis, Sliding};

/// HEIR writes a scale that it does not track as -1.
fn known_scale(scale: i64) -> Option<i64> {
    (scale != -1).then_some(scale)
}
