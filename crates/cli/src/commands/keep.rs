//! `keep`.

use crate::Exit;
use crate::target::Settings;
use crate::terminal::say;
use anyhow::{Context, Result};
use heir_fuzz_case::LitFile;
use heir_fuzz_compiler::{RELEASES, Release};
use heir_fuzz_oracle::Oracle;
use heir_fuzz_store::{CorpusFile, Folder, UNRELEASED, write_atomically};
use heir_fuzz_triage::{Portable, Record, judge_on};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The folders of findings, or of whole campaigns
    #[arg(required = true, value_name = "FINDING")]
    findings: Vec<PathBuf>,
    /// The folder to add them to
    #[arg(long, value_name = "DIR", default_value = "corpus/found")]
    corpus: PathBuf,
    /// Also record which releases show each finding; installs them all
    #[arg(long)]
    bisect: bool,
    #[command(flatten)]
    settings: Settings,
}

/// For each release that can take the reproducer, whether it fails.
fn history(record: &Record, oracles: &[Oracle]) -> Result<Vec<(&'static str, bool)>> {
    let case = LitFile::new(&record.repro)
        .first_case()
        .with_context(|| format!("the reproducer of {} has no RUN line", record.finding.id))?;
    let (portable, mut history) = (Portable::new(case, [])?, Vec::new());
    for (release, oracle) in RELEASES.iter().zip(oracles) {
        history.extend(
            judge_on(oracle, &portable)?
                .ok()
                .map(|(_, judgement)| (release.version, judgement.verdict().is_finding())),
        );
    }
    Ok(history)
}

pub fn run(args: Args) -> Result<Exit> {
    let mut records = Vec::new();
    for path in &args.findings {
        records.extend(if Folder::is_campaign(path) {
            Folder::open(path)?.records()?
        } else {
            vec![Folder::read_record(path)?]
        });
    }
    let oracles: Vec<Oracle> = RELEASES
        .iter()
        .filter(|_| args.bisect)
        .map(|release| args.settings.release(release))
        .collect::<Result<_>>()?;
    for record in &records {
        let name = std::path::Path::new(&record.finding.id).file_name().context("the finding has no id")?;
        let path = args.corpus.join(name).with_extension("mlir");
        if path.exists() {
            say(format!("{} is there already", path.display()));
            continue;
        }
        let release = Release::named(&record.finding.compiler).map_or(UNRELEASED, |release| release.version);
        write_atomically(&path, CorpusFile::text_for(record, release, &history(record, &oracles)?))?;
        say(format!("added {}", path.display()));
    }
    Ok(Exit::Done)
}
