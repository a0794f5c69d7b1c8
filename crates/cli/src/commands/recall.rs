//! `recall`.

use crate::Exit;
use crate::target::Target;
use crate::terminal::say;
use anyhow::Result;
use heir_fuzz_campaign::known_bugs;
use heir_fuzz_causes::Causes;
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
    /// Count only the bugs that this later binary or release no longer has
    #[arg(long, value_name = "OTHER")]
    fixed_in: Option<String>,
    #[command(flatten)]
    target: Target,
}

pub fn run(args: Args) -> Result<Exit> {
    let (folder, bugs) = (Folder::open(&args.campaign)?, known_bugs(&args.bugs)?);
    let (records, mut causes) = (folder.records()?, Causes::default());
    for record in &records {
        causes.add(record, &folder.detail(&record.finding)?);
    }
    let (triager, mut live, mut found, mut same_causes) = (Triager::new(args.target.open()?), 0, 0, 0);
    let later = args.fixed_in.map(|name| args.target.settings.named(&name).map(Triager::new)).transpose()?;
    // A case remembers what one compiler made of it, so the later one gets copies of its own.
    for (bug, copy) in bugs.iter().zip(known_bugs(&args.bugs)?) {
        let is_fixed = |later| copy.symptoms(later).map(|symptoms| symptoms.is_some_and(<[_]>::is_empty));
        if bug.symptoms(&triager)?.is_none_or(<[_]>::is_empty)
            || !later.as_ref().map_or(Ok(true), is_fixed)?
        {
            continue;
        }
        let mut matches = Vec::new();
        for record in &records {
            matches.extend(bug.covers(&triager, &record.finding)?.then_some(&record.finding.id));
        }
        (live, found) = (live + 1, found + usize::from(!matches.is_empty()));
        if let Some(id) = matches.first() {
            say(format!("found  {} as {id}", bug.name));
            continue;
        }
        records.iter().try_for_each(|record| bug.finding_like(&triager, &record.finding).map(drop))?;
        let same_cause = bug.stored_finding().and_then(|(record, detail)| causes.known_as(record, detail));
        same_causes += usize::from(same_cause.is_some());
        let remark = same_cause.map(|id| format!(", but {id} has its cause")).unwrap_or_default();
        say(format!("missed {}{remark}", bug.name));
    }
    let fixed =
        later.map(|later| format!(" and {} has fixed", later.oracle.compiler.name())).unwrap_or_default();
    if same_causes > 0 {
        say(format!("{same_causes} of those that were missed have the cause of a finding"));
    }
    say(format!(
        "{found} of the {live} bugs that {} has{fixed} were found again",
        triager.oracle.compiler.name()
    ));
    Ok(Exit::Done)
}
