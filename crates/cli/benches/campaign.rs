//! What a long campaign on 2026.8.1 reaches and costs. Argument: its minutes, at least 10.

mod support;
use anyhow::{Context, Result, ensure};
use heir_fuzz_campaign::usage;
use heir_fuzz_case::Case;
use heir_fuzz_compiler::{BatchOptions, BlockId, Compiler, Release, Tracer};
use heir_fuzz_store::{Folder, Ledger};
use std::path::Path;
use std::time::{Duration, Instant};
use support::{RELEASE, argument, ledger, quiet, source};

const BATCHES: u64 = 40;
const BATCH: u64 = 96;

/// A campaign at one moment.
struct Moment {
    ledger: Ledger,
    coverage: Vec<u8>,
    peak_megabytes: f64,
}

impl Moment {
    fn of(campaign: &Path, pid: u32) -> Result<Self> {
        let status = std::fs::read_to_string(format!("/proc/{pid}/status"))?;
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next());
        let peak_megabytes = peak.context("the campaign has ended")?.parse::<f64>()? * 1024.0 / 1e6;
        let ledger = ledger(campaign)?;
        Ok(Self {
            coverage: Folder::open(campaign)?.coverage(&ledger.compiler_sha256)?,
            ledger,
            peak_megabytes,
        })
    }

    fn cpu_seconds(&self) -> f64 {
        self.ledger.harness_cpu_seconds + self.ledger.compiler_cpu_seconds
    }
}

/// The CPU time that tracing adds to a case once these blocks are reached. Each batch runs both ways in turn.
fn tracing_seconds(reached: &[u8]) -> Result<f64> {
    let compiler = Compiler::from_release(Release::named(RELEASE)?, || ())?;
    let (tracer, source) = (Tracer::new(compiler.path())?, source(&compiler, &Default::default())?);
    let is_reached = |block: &BlockId| reached[*block as usize / 8] >> (block % 8) & 1 == 1;
    tracer.retire(&Vec::from_iter((0..tracer.block_count() as BlockId).filter(is_reached)))?;
    let cpu_seconds = || usage().harness_cpu_seconds + usage().compiler_cpu_seconds;
    let mut added = 0.0;
    for batch in 0..BATCHES {
        let drawn =
            (batch * BATCH..(batch + 1) * BATCH).map(|index| source.draw(2, index, &Default::default()));
        let cases: Vec<Case> =
            drawn.map(|case| Case { pipeline: case.pipeline, program: case.module.text() }).collect();
        for (tracing, sign) in [(None, -1.0), (Some(&tracer), 1.0)] {
            let options =
                BatchOptions { tracer: tracing, patience: Duration::from_millis(400), ..Default::default() };
            let before = cpu_seconds();
            let results = compiler.compile_batch(&cases, options)?;
            added += sign * (cpu_seconds() - before);
            results.iter().try_for_each(|result| tracer.retire(&result.new_blocks))?;
        }
    }
    Ok(added / (BATCHES * BATCH) as f64)
}

fn main() -> Result<()> {
    let (folder, minutes) = (tempfile::tempdir()?, argument(30));
    ensure!(minutes >= 10, "the campaign must last at least 10 minutes");
    let mut command = quiet(env!("CARGO_BIN_EXE_heir-fuzz"), folder.path());
    let time = format!("{}s", 60 * minutes + 5);
    command.args([
        "run",
        "--out",
        "campaign",
        "--seed",
        "1",
        "--jobs",
        "2",
        "--release",
        RELEASE,
        "--time",
        &time,
    ]);
    let (mut child, started) = (command.spawn()?, Instant::now());
    let [first, third, tenth, last] = [1, 3, 10, minutes].map(|minute| {
        std::thread::sleep(Duration::from_secs(60 * minute).saturating_sub(started.elapsed()));
        Moment::of(&folder.path().join("campaign"), child.id())
    });
    ensure!(child.wait()?.success(), "the campaign failed");
    let (first, third, tenth, last) = (first?, third?, tenth?, last?);

    let blocks: u32 = tenth.coverage.iter().map(|byte| byte.count_ones()).sum();
    println!("blocks after 10 minutes: {blocks}");
    println!(
        "peak memory: {:.0} MB after 3 minutes, {:.0} MB after {minutes}",
        third.peak_megabytes, last.peak_megabytes
    );
    let tracing = tracing_seconds(&first.coverage)?;
    for (end, minute) in [(&tenth, 10), (&last, minutes)] {
        let percent = |seconds: f64| 100.0 * seconds / (end.cpu_seconds() - first.cpu_seconds());
        println!(
            "to minute {minute}: the harness takes {:.0}% of the CPU time; after the first minute, storing new \
             cases takes {:.1}% and tracing {:.1}%",
            100.0 * end.ledger.harness_cpu_seconds / end.cpu_seconds(),
            percent(end.ledger.coverage_seconds - first.ledger.coverage_seconds),
            percent(tracing * (end.ledger.cases() - first.ledger.cases()) as f64),
        );
    }
    Ok(())
}
