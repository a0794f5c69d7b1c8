//! Rewrites the files of a campaign that follow from the others: hit counts, summary and page.

use crate::guidance::count_bits;
use anyhow::Result;
use heir_fuzz_store::{Folder, Ledger, Summary};
use heir_fuzz_triage::Record;

pub struct Published {
    pub summary: Summary,
    pub records: Vec<Record>,
}

pub(crate) fn publish_summary(folder: &Folder, findings: usize) -> Result<(Summary, Ledger)> {
    let total = Ledger::total(&folder.ledgers()?);
    let blocks = if total.compiler_sha256.is_empty() {
        0
    } else {
        count_bits(&folder.coverage(&total.compiler_sha256)?)
    };
    let summary = Summary::new(&total, blocks, findings);
    folder.write_summary(&summary)?;
    Ok((summary, total))
}

pub fn publish(folder: &Folder) -> Result<Published> {
    let mut records = folder.records()?;
    let (summary, total) = publish_summary(folder, records.len())?;
    for finding in records.iter_mut().map(|record| &mut record.finding) {
        let hits = total.hits.get(&finding.id).copied().unwrap_or(0).max(1);
        if std::mem::replace(&mut finding.hits, hits) != hits {
            folder.write_finding(finding)?;
        }
    }
    folder.write("index.html", heir_fuzz_report::page(&summary, &total, &records))?;
    Ok(Published { summary, records })
}
