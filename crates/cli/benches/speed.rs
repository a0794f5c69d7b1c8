//! Programs judged per CPU second, against plain heir-opt at one process each. Argument: seconds a run.

mod support;
use anyhow::{Result, ensure};
use heir_fuzz_compiler::Compiler;
use heir_fuzz_store::mlir_files;
use std::time::{Duration, Instant};
use support::{argument, heir_fuzz, ledger, measure, quiet};

const PLAIN_PROGRAMS: u32 = 400;
const RUNS: [(&str, &str); 2] =
    [("secret", "--canonicalize"), ("polynomial", "--polynomial-to-mod-arith --mod-arith-to-arith")];

fn against_plain(family: &str, passes: &str, seed: u64, seconds: u64) -> Result<()> {
    let (folder, compiler) = (tempfile::tempdir()?, Compiler::pinned()?);
    let (folder, selection) = (folder.path(), format!("--seed {seed} --family {family} --passes '{passes}'"));
    heir_fuzz(folder, &format!("gen --out cases --count {PLAIN_PROGRAMS} {selection}"))?;
    let files = mlir_files(&folder.join("cases"))?;
    let mut command = quiet(env!("CARGO_BIN_EXE_heir-fuzz"), folder);
    let line = format!("run --out run --time {seconds} --jobs 1 --no-coverage {selection}");
    let (mut run, started) = (command.args(shlex::split(&line).unwrap_or_default()).spawn()?, Instant::now());
    // Spread over the run, as the speed of a shared machine drifts. The run's CPU time counts only once it is reaped.
    let compile = |(index, file)| {
        let due = Duration::from_secs(seconds) * index / PLAIN_PROGRAMS;
        std::thread::sleep(due.saturating_sub(started.elapsed()));
        let mut command = quiet(compiler.path(), folder);
        command.args(passes.split(' ')).arg("--mlir-disable-threading").arg(file).status().map(drop)
    };
    let plain = measure(|| Ok((0..).zip(&files).try_for_each(compile)?))?;
    let cost = measure(|| {
        ensure!(run.wait()?.success(), "`heir-fuzz {line}` failed");
        Ok(())
    })?;
    let ledger = ledger(&folder.join("run"))?;
    let cases = ledger.cases() as f64;
    let ratio = (cases / cost.cpu_seconds) / (f64::from(PLAIN_PROGRAMS) / plain.cpu_seconds);
    let share = |seconds: f64| 100.0 * seconds / cost.cpu_seconds;
    println!(
        "| {family} | {seed} | {:.1} | {ratio:.1} | {:.0}% | {:.0}% |",
        ledger.ops as f64 / cases,
        share(ledger.harness_cpu_seconds),
        share(ledger.triage_seconds)
    );
    Ok(())
}

fn main() -> Result<()> {
    println!(
        "| Family | Seed | Ops a program | Times plain heir-opt | Harness | Triage |\n|---|---|---|---|---|---|"
    );
    for (family, passes) in RUNS {
        (1..=3).try_for_each(|seed| against_plain(family, passes, seed, argument(60)))?;
    }
    Ok(())
}
