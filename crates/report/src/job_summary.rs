//! A campaign in a few lines and a table, as CI shows it.

use crate::overview::{Overview, Row};
use crate::text::{counted, prose};
use heir_fuzz_finding::{Detail, Record};
use heir_fuzz_store::Summary;

/// [`job_summary_of`] for findings without details or marks.
pub fn job_summary(summary: &Summary, records: &[Record]) -> String {
    let details = Vec::from_iter(records.iter().map(|record| Detail::implied_by(&record.finding)));
    job_summary_of(summary, &Overview::new(records.iter().zip(&details), Default::default()))
}

/// Findings that need attention come first, and then the worst causes.
pub fn job_summary_of(summary: &Summary, overview: &Overview) -> String {
    let mut rows = overview.rows();
    rows.sort_by_key(|row| !row.needs_attention());
    let line = |row: &Row| {
        let finding = row.finding();
        let cause = if row.is_lead() {
            row.cause.rank.impact.to_string()
        } else {
            format!("as {}", row.cause.lead())
        };
        let cells = [finding.verdict.to_string(), row.standing(), row.title(), finding.hits.to_string()];
        let cells = cells.into_iter().chain([finding.id.clone(), cause]).map(|cell| prose(&cell));
        format!("| {} |\n", Vec::from_iter(cells).join(" | "))
    };
    format!(
        "# heir-fuzz on {}\n\n{}, {} of {}, {}.\n\n\
         | Verdict | Status | Title | Hits | Id | Impact |\n|---|---|---|---|---|---|\n{}",
        prose(&summary.compiler),
        counted(summary.cases, "case"),
        counted(summary.findings, "finding"),
        counted(overview.causes().len(), "cause"),
        counted(summary.blocks, "block"),
        String::from_iter(rows.iter().map(line)),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::examples::finding;
    use heir_fuzz_finding::Status;

    #[test]
    fn open_findings_come_first_and_the_worst_of_those() {
        let mut records = [("a", "wrong-result"), ("b", "reparse"), ("c", "crash")]
            .map(|(id, verdict)| finding(id, verdict).0);
        records[0].finding.status = Status::Known;
        let text = job_summary(&Summary::default(), &records);
        let ends = text.lines().skip(6).map(|line| line.split(" | ").skip(4).collect::<Vec<_>>().join(" "));
        assert_eq!(Vec::from_iter(ends), ["c high |", "b medium |", "a high |"]);
        assert!(text.contains("of 3 causes"), "{text}");
    }
}
