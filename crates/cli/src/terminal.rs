//! What the user sees: results on stdout, progress and notes on stderr.

use crate::Exit;
use console::{Term, style};
use heir_fuzz_campaign::{Observer, Progress};
use heir_fuzz_oracle::Verdict;
use heir_fuzz_triage::{Finding, Record, Status};
use indicatif::{ProgressBar, ProgressStyle};
use std::io::Write;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const SECONDS_BETWEEN_LINES: u64 = 10;

/// Prints a line. A closed pipe, as after `| head`, is no error.
pub fn say(line: impl std::fmt::Display) {
    drop(writeln!(std::io::stdout(), "{line}"));
}

pub fn note(message: &str) {
    drop(writeln!(std::io::stderr(), "{message}"));
}

pub fn complain(error: &anyhow::Error) -> Exit {
    note(&format!("{} {error:#}", style("error:").for_stderr().red().bold()));
    Exit::Trouble
}

pub fn painted(verdict: Verdict) -> console::StyledObject<Verdict> {
    match verdict {
        Verdict::Ok => style(verdict).green(),
        _ if verdict.is_finding() => style(verdict).red(),
        _ => style(verdict).yellow(),
    }
}

pub fn counts(progress: &Progress) -> String {
    let cases: u64 = progress.verdicts.values().sum();
    let rate = cases as f64 / progress.elapsed.as_secs_f64().max(1e-3);
    let count = |verdict: &Verdict| {
        progress
            .verdicts
            .get(verdict.name())
            .filter(|count| **count > 0)
            .map(|count| format!("{count} {verdict}"))
    };
    let verdicts: Vec<String> = Verdict::ALL.iter().rev().filter_map(count).collect();
    let (seconds, findings, blocks) = (progress.elapsed.as_secs(), progress.findings, progress.blocks);
    format!(
        "{seconds}s: {findings} findings, {cases} cases ({rate:.0}/s), {blocks} blocks | {}",
        verdicts.join(", ")
    )
}

pub fn findings_table(records: &[Record]) {
    let mut findings: Vec<&Finding> = records.iter().map(|record| &record.finding).collect();
    findings.sort_by_key(|finding| (finding.verdict, &finding.id));
    let width = findings.iter().map(|finding| finding.id.len()).max().unwrap_or(0);
    let room = Term::stdout()
        .size_checked()
        .map_or(usize::MAX, |size| (size.1 as usize).saturating_sub(width + 27).max(40));
    if !findings.is_empty() {
        say(style(format!("{:12}  {:width$}  {:>3} {:>6} title", "verdict", "id", "ops", "hits")).bold());
    }
    for finding in findings {
        let status = if finding.status == Status::Open {
            String::new()
        } else {
            format!("[{}] ", finding.status.name())
        };
        let title = format!("{status}{}", finding.title);
        let title = console::truncate_str(&title, room, "...");
        say(format!(
            "{:12}  {:width$}  {:>3} {:>6} {title}",
            painted(finding.verdict),
            finding.id,
            finding.ops,
            finding.hits
        ));
    }
}

/// One line that is redrawn on a terminal, and a plain line now and then in a log.
pub struct Screen {
    bar: Option<ProgressBar>,
    lines: AtomicU64,
}

impl Screen {
    pub fn new() -> Self {
        let is_live = Term::stderr().is_term() && std::env::var_os("CI").is_none();
        let style = ProgressStyle::with_template("{wide_msg}").expect("a valid template");
        Self { bar: is_live.then(|| ProgressBar::no_length().with_style(style)), lines: AtomicU64::new(0) }
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}

impl Observer for Screen {
    fn notice(&self, message: &str) {
        match &self.bar {
            Some(bar) => bar.suspend(|| note(message)),
            None => note(message),
        }
    }

    fn progress(&self, progress: &Progress) {
        let due = progress.elapsed.as_secs() / SECONDS_BETWEEN_LINES;
        match &self.bar {
            Some(bar) => bar.set_message(counts(progress)),
            None if self.lines.fetch_max(due, Relaxed) < due => note(&counts(progress)),
            None => {}
        }
    }
}
