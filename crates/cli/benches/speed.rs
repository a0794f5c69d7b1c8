//! Programs judged per CPU second, against plain heir-opt at one process each. Argument: seconds a run.

mod support;
use anyhow::Result;
use heir_fuzz_compiler::Compiler;
use heir_fuzz_store::{Folder, Ledger, mlir_files};
use std::path::Path;
use support::{argument, heir_fuzz, measure, quiet};

const PLAIN_PROGRAMS: usize = 300;

fn ledger(campaign: &Path) -> Result<Ledger> {
    Ok(Folder::open(campaign)?.ledgers()?.remove(0))
}

fn against_plain(folder: &Path, family: &str, passes: &str, seconds: u64) -> Result<()> {
    let (selection, compiler) =
        (format!("--seed 1 --family {family} --passes '{passes}'"), Compiler::pinned()?);
    heir_fuzz(folder, &format!("gen --out {family}-cases --count {PLAIN_PROGRAMS} {selection}"))?;
    let files = mlir_files(&folder.join(format!("{family}-cases")))?;
    let compile = |file| {
        quiet(compiler.path(), folder)
            .args(passes.split(' '))
            .arg("--mlir-disable-threading")
            .arg(file)
            .status()
            .map(drop)
    };
    let plain = PLAIN_PROGRAMS as f64 / measure(|| Ok(files.iter().try_for_each(compile)?))?.cpu_seconds;
    let cost = heir_fuzz(folder, &format!("run --out {family} --time {seconds} --no-coverage {selection}"))?;
    let ledger = ledger(&folder.join(family))?;
    let (rate, size) = (ledger.cases() as f64 / cost.cpu_seconds, ledger.ops as f64 / ledger.cases() as f64);
    println!(
        "{family} {passes}: {:.1} times plain heir-opt ({rate:.0} against {plain:.0} a CPU second; {size:.1} ops a program)",
        rate / plain
    );
    Ok(())
}

fn default_campaign(folder: &Path, seconds: u64) -> Result<()> {
    let run = || {
        heir_fuzz(folder, &format!("run --out default --seed 1 --time {seconds}"))
            .and_then(|_| ledger(&folder.join("default")))
    };
    let (first, second) = (run()?, run()?);
    let total = |ledger: &Ledger| ledger.harness_cpu_seconds + ledger.compiler_cpu_seconds;
    println!(
        "the harness takes {:.0}% of a default campaign's CPU",
        100.0 * second.harness_cpu_seconds / total(&second)
    );
    let confirming = (second.coverage_seconds - first.coverage_seconds) / (total(&second) - total(&first));
    println!("after the first run, confirming new blocks takes {:.0}% of it", 100.0 * confirming);
    Ok(())
}

fn main() -> Result<()> {
    let (folder, seconds) = (tempfile::tempdir()?, argument(60));
    against_plain(folder.path(), "secret", "--canonicalize", seconds)?;
    against_plain(folder.path(), "polynomial", "--polynomial-to-mod-arith --mod-arith-to-arith", seconds)?;
    default_campaign(folder.path(), seconds)
}
