//! Guided runs against unguided ones on 2026.8.1, over three seeds. Argument: seconds a run.

mod support;
use anyhow::{Context, Result};
use support::{RELEASE, argument, heir_fuzz, ledger};

fn main() -> Result<()> {
    let seconds = argument(180);
    println!("| Seed | Guided: blocks | findings | Unguided: blocks | findings |\n|---|---|---|---|---|");
    for seed in 1..=3 {
        print!("| {seed} |");
        for flag in ["", "--unguided"] {
            let folder = tempfile::tempdir()?;
            heir_fuzz(
                folder.path(),
                &format!("run --out run --release {RELEASE} --seed {seed} --time {seconds} {flag}"),
            )?;
            let end =
                ledger(&folder.path().join("run"))?.timeline.pop().context("the run has no timeline")?;
            print!(" {} | {} |", end.blocks, end.findings);
        }
        println!();
    }
    Ok(())
}
