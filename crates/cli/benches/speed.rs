//! Programs judged per CPU second, against plain heir-opt at one process each. Argument: seconds a run.

mod support;
use anyhow::Result;
use heir_fuzz_case::{Case, Pipeline};
use heir_fuzz_compiler::Compiler;
use heir_fuzz_store::mlir_files;
use std::path::Path;
use support::{argument, heir_fuzz, ledger, measure, quiet};

const PLAIN_PROGRAMS: usize = 600;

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
    // Half before the run and half after it, as the speed of a shared machine drifts.
    let (early, late) = files.split_at(PLAIN_PROGRAMS / 2);
    let before = measure(|| Ok(early.iter().try_for_each(compile)?))?;
    let cost = heir_fuzz(folder, &format!("run --out {family} --time {seconds} --no-coverage {selection}"))?;
    let after = measure(|| Ok(late.iter().try_for_each(compile)?))?;
    let plain = PLAIN_PROGRAMS as f64 / (before.cpu_seconds + after.cpu_seconds);
    let ledger = ledger(&folder.join(family))?;
    let (rate, size) = (ledger.cases() as f64 / cost.cpu_seconds, ledger.ops as f64 / ledger.cases() as f64);
    println!(
        "{family} {passes}: {:.1} times plain heir-opt ({rate:.0} against {plain:.0} a CPU second; {size:.1} ops a program)",
        rate / plain
    );
    let share = |seconds: f64| 100.0 * seconds / cost.cpu_seconds;
    println!(
        "  the harness takes {:.0}% of the CPU time, and triage {:.0}%",
        share(ledger.harness_cpu_seconds),
        share(ledger.triage_seconds)
    );
    let case =
        |file| Ok(Case { pipeline: Pipeline::parse(passes)?, program: std::fs::read_to_string(file)? });
    let cases: Vec<Case> = files.iter().map(case).collect::<Result<_>>()?;
    let split = measure(|| Ok(compiler.compile_batch(&cases, Default::default()).map(drop)?))?;
    println!(
        "  compiling alone, in split files: {:.1} times",
        PLAIN_PROGRAMS as f64 / split.cpu_seconds / plain
    );
    Ok(())
}

fn main() -> Result<()> {
    let (folder, seconds) = (tempfile::tempdir()?, argument(60));
    against_plain(folder.path(), "secret", "--canonicalize", seconds)?;
    against_plain(folder.path(), "polynomial", "--polynomial-to-mod-arith --mod-arith-to-arith", seconds)
}
