//! Markdown, HTML, JUnit and lit tests. Programs and compiler output stay text in all of them.

#[cfg(test)]
mod examples;
mod html;
mod job_summary;
mod junit;
mod lit;
mod markdown;
mod overview;
mod text;
mod wording;

pub use html::{page, page_with};
pub use job_summary::{job_summary, job_summary_of};
pub use junit::{TestResult, junit};
pub use lit::{is_silent, lit_test};
pub use markdown::{report, report_with};
pub use overview::{Overview, Row};
pub use text::counted;
pub use wording::kind;
