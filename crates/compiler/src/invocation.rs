//! Runs heir-opt once.

use crate::compiler::Compiler;
use crate::sanitizers;
use crate::wrapper::ensure_tool_ran;
use heir_fuzz_case::Pipeline;
use heir_fuzz_coverage::Tracer;
use heir_fuzz_process::{Batch, Command, Error, Finished, Reaped, Tracing};
use std::io;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::Duration;

pub(crate) const GENERIC: &str = "--mlir-print-op-generic";
pub(crate) const QUIET: [&str; 2] = ["--mlir-disable-threading", "--mlir-print-op-on-diagnostic=false"];
/// The first line of the report of the pass that marks where each program of a batch begins.
pub(crate) const MARKER: &str = "Operations encountered:\n";
pub(crate) const DUMP_FOLDER: &str = "--mlir-print-ir-tree-dir=";
const YOSYS_PASSES: [&str; 2] = ["mlir-to-cggi", "yosys-optimizer"];
/// A parked compiler has a fixed number of flags, so this one is repeated to make it up.
const FILLER: &str = QUIET[0];
const FLAG_SLOTS: usize = 24;

/// Further folders that the compiler may write to, such as that for the counts of a coverage build.
static WRITABLE: LazyLock<Vec<PathBuf>> =
    LazyLock::new(|| std::env::var_os("HEIR_FUZZ_WRITABLE").iter().flat_map(std::env::split_paths).collect());

pub fn runs_yosys(pipeline: &Pipeline) -> bool {
    pipeline.passes.iter().any(|pass| YOSYS_PASSES.contains(&pass.name.as_str()))
}

/// Up to 2026.8.1, HEIR hands Yosys a file from `tmpnam`, which ignores `TMPDIR`. That folder is open only to passes
/// whose options name no path.
fn writable_for(args: &[String]) -> Vec<PathBuf> {
    let names_yosys = args.iter().any(|arg| YOSYS_PASSES.iter().any(|pass| arg.contains(pass)));
    let names_path = args.iter().any(|arg| arg.contains('/') && !arg.starts_with(DUMP_FOLDER));
    WRITABLE.iter().cloned().chain((names_yosys && !names_path).then(|| "/tmp".into())).collect()
}

pub(crate) struct Invocation<'a> {
    pub args: Vec<String>,
    pub input: &'a [u8],
    /// In a batch: the number of programs, and the CPU time that may pass without a sign of progress.
    pub batch: Option<(usize, Duration)>,
    pub tracer: Option<&'a Tracer>,
    pub randomize: bool,
    /// In place of the usual limit.
    pub output_bytes: Option<u64>,
}

impl<'a> Invocation<'a> {
    pub fn new(args: impl IntoIterator<Item: Into<String>>, input: &'a [u8]) -> Self {
        let args = args.into_iter().map(Into::into).collect();
        Self { args, input, batch: None, tracer: None, randomize: false, output_bytes: None }
    }
}

struct Blocks<'a>(&'a Tracer);

impl Tracing for Blocks<'_> {
    fn executable(&self) -> PathBuf {
        self.0.command().get_program().into()
    }

    fn follow(&self, pid: u32, on_hit: &mut dyn FnMut(u32)) -> io::Result<Reaped> {
        let (exit, cpu) = self.0.follow_timed(pid, on_hit)?;
        Ok(Reaped::new(exit.status, cpu, exit.peak_memory_kib))
    }
}

impl Compiler {
    /// Fails where the run says nothing about the compiler that was opened: it was replaced, or its wrapper broke.
    pub(crate) fn execute(&self, invocation: Invocation) -> Result<Finished, Error> {
        let finished = self.run(invocation);
        if !matches!(finished, Err(Error::Interrupted)) {
            self.identity.ensure_unchanged()?;
        }
        let finished = finished?;
        ensure_tool_ran(&self.identity, &finished, || self.starts())?;
        Ok(finished)
    }

    pub(crate) fn starts(&self) -> Result<bool, Error> {
        match self.run(Invocation::new(["--version", QUIET[0]], b"")) {
            Err(Error::Setup(_)) => Ok(false),
            other => Ok(other?.status.success()),
        }
    }

    pub(crate) fn run(&self, invocation: Invocation) -> Result<Finished, Error> {
        let Invocation { mut args, input, batch, tracer, randomize, output_bytes } = invocation;
        let mut command = self.own_command(batch.is_some()).confined(writable_for(&args)).stdin(input);
        if self.probed.may_park && args.len() <= FLAG_SLOTS && args.iter().any(|arg| arg == FILLER) {
            args.resize(FLAG_SLOTS, FILLER.into());
            command = command.forked(self.hash());
        }
        if self.release.is_some() || batch.is_some() {
            command = command.env("LLVM_DISABLE_SYMBOLIZATION", "1");
        }
        if let Some((programs, patience)) = batch {
            command = command.batch(Batch::new(programs, patience, MARKER));
        }
        let blocks = tracer.map(Blocks);
        if let Some(blocks) = &blocks {
            command = command.traced(blocks);
        }
        if let Some(bytes) = output_bytes {
            command = command.output_limit(bytes);
        }
        if randomize {
            command = command.random_addresses();
        }
        command.args(args).run()
    }

    fn own_command(&self, is_batch: bool) -> Command<'_> {
        let mut command = self.command(&self.path);
        command = self.variables.iter().fold(command, |command, (name, value)| command.env(name, value));
        if !self.probed.tolerates_memory_limit {
            let variables = sanitizers::variables(self.limits, is_batch).into_iter();
            command = variables
                .fold(command.without_memory_limit(), |command, (name, value)| command.env(name, value));
        }
        command
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_yosys_may_write_where_tmpnam_does_and_only_beside_no_path() {
        let may_write = |flags: &str| {
            writable_for(&Vec::from_iter(flags.split(' ').map(String::from))).len() > WRITABLE.len()
        };
        assert!(may_write("--cse --yosys-optimizer=mode=Boolean"));
        assert!(may_write("--mlir-to-cggi --mlir-print-ir-tree-dir=/a"));
        assert!(!may_write("--cse"));
        assert!(!may_write("--yosys-optimizer --snapshot-op-locations=filename=/tmp/a"));
    }
}
