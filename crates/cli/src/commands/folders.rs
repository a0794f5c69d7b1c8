//! `merge` and `report`, which work on campaign folders and need no compiler.

use crate::Exit;
use crate::terminal::say;
use anyhow::Result;
use heir_fuzz_campaign::publish;
use heir_fuzz_report::{TestResult, job_summary, junit};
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
    heir_fuzz_store::merge(&sources, &target, heir_fuzz_report::report)?;
    let summary = publish(&target)?.summary;
    say(format!("{} findings from {} cases are in {}", summary.findings, summary.cases, args.out.display()));
    Ok(Exit::Done)
}

fn test_of(record: &Record) -> (String, TestResult) {
    let result = match record.finding.status {
        Status::Fixed => TestResult::Passed,
        Status::Known => TestResult::Skipped(format!("known: {}", record.finding.title)),
        _ => TestResult::Failed {
            message: record.finding.title.clone(),
            details: heir_fuzz_report::report(record),
        },
    };
    (record.finding.id.clone(), result)
}

pub fn report(args: ReportArgs) -> Result<Exit> {
    let published = publish(&Folder::open(&args.campaign)?)?;
    if let Some(path) = args.junit {
        write_atomically(&path, junit("findings", published.records.iter().map(test_of)))?;
    }
    if let Some(path) = args.markdown {
        write_atomically(&path, job_summary(&published.summary, &published.records))?;
    }
    say(args.campaign.join("index.html").display());
    Ok(Exit::Done)
}
