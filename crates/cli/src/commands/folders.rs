//! `merge` and `report`, which work on campaign folders and need no compiler.

use crate::Exit;
use crate::terminal::say;
use anyhow::Result;
use heir_fuzz_campaign::{StoredFindings, publish};
use heir_fuzz_report::{TestResult, job_summary_of, junit, report_with};
use heir_fuzz_store::{Folder, Shard, write_atomically};
use heir_fuzz_triage::{Record, Status};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct MergeArgs {
    #[arg(required = true, value_name = "DIR")]
    campaigns: Vec<PathBuf>,
    /// The campaign to add them to, made if need be
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

#[derive(clap::Args)]
pub struct ReportArgs {
    #[arg(value_name = "DIR")]
    campaign: PathBuf,
    /// Also write JUnit XML, in which each finding that is neither known nor fixed fails
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Also write a summary in Markdown
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
}

pub fn merge(args: MergeArgs) -> Result<Exit> {
    let sources: Vec<Folder> =
        args.campaigns.iter().map(|path| Folder::open(path)).collect::<Result<_, _>>()?;
    let (target, _lock) = Folder::lock(&args.out, Shard::default())?;
    heir_fuzz_store::merge_with(&sources, &target, report_with)?;
    let summary = publish(&target)?.summary;
    say(format!("{} findings from {} cases are in {}", summary.findings, summary.cases, args.out.display()));
    Ok(Exit::Done)
}

fn test_of(folder: &Folder, record: &Record) -> Result<(String, TestResult)> {
    let result = match record.finding.status {
        Status::Fixed => TestResult::Passed,
        Status::Known => TestResult::Skipped(format!("known: {}", record.finding.title)),
        _ => TestResult::Failed {
            message: record.finding.title.clone(),
            details: report_with(record, &folder.detail(&record.finding)?),
        },
    };
    Ok((record.finding.id.clone(), result))
}

pub fn report(args: ReportArgs) -> Result<Exit> {
    let folder = Folder::open(&args.campaign)?;
    let published = publish(&folder)?;
    if let Some(path) = args.junit {
        let tests = published.records.iter().map(|record| test_of(&folder, record));
        write_atomically(&path, junit("findings", tests.collect::<Result<Vec<_>>>()?))?;
    }
    if let Some(path) = args.markdown {
        write_atomically(
            &path,
            job_summary_of(&published.summary, &StoredFindings::read(&folder)?.overview()),
        )?;
    }
    say(args.campaign.join("index.html").display());
    Ok(Exit::Done)
}
