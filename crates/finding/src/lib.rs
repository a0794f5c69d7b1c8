//! What a judgement comes to and what is stored of it: verdicts, defects, findings and their ids.

mod crash;
mod defect;
mod detail;
mod diff;
mod id;
mod message;
mod parts;
mod record;
mod shape;
mod symptom;
mod trigger;
mod verdict;
mod windows;

pub use crash::Crash;
pub use defect::{Attachment, Defect, StepName};
pub use detail::{BadAccess, Detail, Frame, FrameOwner};
pub use diff::unified_diff;
pub use id::{UNKNOWN_PASS, id_v1, pass_family};
pub use message::{normalize, op_family};
pub use record::{FORMAT, Finding, Record, Status};
pub use shape::{MEMORY_ACCESS, main_ops, shape, unusual_features};
pub use symptom::{Judgement, Symptom};
pub use trigger::Trigger;
pub use verdict::{Class, Mismatch, Verdict};
pub use windows::{WINDOW_FEATURES, window_features};
