//! Programs judged per CPU second, against plain heir-opt at one process each. Argument: seconds a run.

mod support;
use anyhow::{Result, ensure};
use heir_fuzz_compiler::Compiler;
use heir_fuzz_store::mlir_files;
use std::path::Path;
use std::time::{Duration, Instant};
use support::{argument, heir_fuzz, ledger, measure, quiet};

const PLAIN_PROGRAMS: usize = 400;

fn against_plain(folder: &Path, family: &str, passes: &str, seconds: u64) -> Result<()> {
    let (selection, compiler) =
        (format!("--seed 1 --family {family} --passes '{passes}'"), Compiler::pinned()?);
    heir_fuzz(folder, &format!("gen --out {family}-cases --count {PLAIN_PROGRAMS} {selection}"))?;
    let files = mlir_files(&folder.join(format!("{family}-cases")))?;
    let mut command = quiet(env!("CARGO_BIN_EXE_heir-fuzz"), folder);
    let line = format!("run --out {family} --time {seconds} --no-coverage {selection}");
    let (mut run, started) = (command.args(shlex::split(&line).unwrap_or_default()).spawn()?, Instant::now());
    // Spread over the run, as the speed of a shared machine drifts. The run's CPU time counts only once it is reaped.
    let compile = |(index, file)| {
        let due = Duration::from_secs(seconds) * index / PLAIN_PROGRAMS as u32;
        std::thread::sleep(due.saturating_sub(started.elapsed()));
        let mut command = quiet(compiler.path(), folder);
        command.args(passes.split(' ')).arg("--mlir-disable-threading").arg(file).status().map(drop)
    };
    let plain = PLAIN_PROGRAMS as f64 / measure(|| Ok((0..).zip(&files).try_for_each(compile)?))?.cpu_seconds;
    let cost = measure(|| {
        ensure!(run.wait()?.success(), "`heir-fuzz {line}` failed");
        Ok(())
    })?;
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
    Ok(())
}

fn main() -> Result<()> {
    let (folder, seconds) = (tempfile::tempdir()?, argument(60));
    against_plain(folder.path(), "secret", "--canonicalize", seconds)?;
    against_plain(folder.path(), "polynomial", "--polynomial-to-mod-arith --mod-arith-to-arith", seconds)
}
