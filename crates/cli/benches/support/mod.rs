//! What the benchmarks share. Each prints ratios between things that it ran itself, one after the other.
#![allow(dead_code, reason = "each benchmark uses its own part")]

use anyhow::{Result, ensure};
use heir_fuzz_campaign::{Observer, Selection, Source, usage};
use heir_fuzz_compiler::Compiler;
use heir_fuzz_store::{Folder, Ledger};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

/// The release on which HEIR's own tests were measured for their blocks.
pub const RELEASE: &str = "2026.8.1";

pub fn ledger(campaign: &Path) -> Result<Ledger> {
    Ok(Folder::open(campaign)?.ledgers()?.remove(0))
}

/// The number after `--` on the command line.
pub fn argument(default: u64) -> u64 {
    std::env::args().find_map(|word| word.parse().ok()).unwrap_or(default)
}

pub struct Cost {
    pub seconds: f64,
    /// Of child processes and theirs.
    pub cpu_seconds: f64,
}

pub fn measure(work: impl FnOnce() -> Result<()>) -> Result<Cost> {
    let (started, before) = (Instant::now(), usage().compiler_cpu_seconds);
    work()?;
    Ok(Cost { seconds: started.elapsed().as_secs_f64(), cpu_seconds: usage().compiler_cpu_seconds - before })
}

/// A command that prints nothing and works in `folder`.
pub fn quiet(program: impl AsRef<std::ffi::OsStr>, folder: &Path) -> Command {
    let mut command = Command::new(program);
    command
        .current_dir(folder)
        .env("LLVM_DISABLE_SYMBOLIZATION", "1")
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    command
}

pub fn heir_fuzz(folder: &Path, line: &str) -> Result<Cost> {
    let mut command = quiet(env!("CARGO_BIN_EXE_heir-fuzz"), folder);
    command.args(shlex::split(line).unwrap_or_default());
    measure(|| {
        ensure!(command.status()?.success(), "`heir-fuzz {line}` failed");
        Ok(())
    })
}

pub fn source(compiler: &Compiler, selection: &Selection) -> Result<Source> {
    struct Silent;
    impl Observer for Silent {
        fn notice(&self, _: &str) {}
    }
    Source::new(&[compiler], selection, &Silent)
}
