//! `recall`.

use crate::Exit;
use crate::target::Target;
use crate::terminal::say;
use anyhow::Result;
use heir_fuzz_campaign::known_bugs;
use heir_fuzz_store::Folder;
use heir_fuzz_triage::Triager;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "CAMPAIGN")]
    campaign: PathBuf,
    /// The bugs to look for: a corpus or another campaign
    #[arg(value_name = "BUGS", default_value = "corpus/bugs")]
    bugs: PathBuf,
    #[command(flatten)]
    target: Target,
}

pub fn run(args: Args) -> Result<Exit> {
    let (records, bugs) = (Folder::open(&args.campaign)?.records()?, known_bugs(&args.bugs)?);
    let (triager, mut live, mut found) = (Triager::new(args.target.open()?), 0, 0);
    for bug in &bugs {
        if bug.symptoms(&triager)?.is_none_or(<[_]>::is_empty) {
            continue;
        }
        let mut matches = Vec::new();
        for record in &records {
            matches.extend(bug.covers(&triager, &record.finding)?.then_some(&record.finding.id));
        }
        (live, found) = (live + 1, found + usize::from(!matches.is_empty()));
        say(matches
            .first()
            .map_or(format!("missed {}", bug.name), |id| format!("found  {} as {id}", bug.name)));
    }
    say(format!("{found} of the {live} bugs that {} has were found again", triager.oracle.compiler.name()));
    Ok(Exit::Done)
}
