//! Markdown, HTML and JUnit. Programs and compiler output stay text in all of them.

mod html;
mod junit;
mod markdown;
mod plot;

pub use html::page;
pub use junit::{TestResult, junit};
pub use markdown::{job_summary, report};
