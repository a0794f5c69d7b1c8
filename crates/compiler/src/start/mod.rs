//! Starts one compiler process in the cheapest way that gives the same process.

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod fork;
mod spawn;

use crate::process::Invocation;
use crate::streams::Streams;
use crate::{Compiler, QUIET};
use spawn::{Launch, Rlimits};
use std::io;
use std::path::Path;
use std::rc::Rc;

const MAX_OUTPUT_BYTES: u64 = 1 << 29;
/// Names the scratch folder in the same way for every process.
const OWN_FOLDER: &str = "/proc/self/cwd";
/// A parked compiler has a fixed number of flags, so this one is repeated to make it up.
const FILLER: &str = QUIET[0];
const FLAG_SLOTS: usize = 24;

impl Compiler {
    /// The id of a process that works in `scratch` and leads a process group, and its streams.
    pub(crate) fn start(&self, scratch: &Path, invocation: &Invocation) -> io::Result<(u32, Rc<Streams>)> {
        let args = &invocation.args;
        let may_park =
            self.probed.may_park() && args.len() <= FLAG_SLOTS && args.iter().any(|arg| arg == FILLER);
        let mut launch = self.launch(scratch, invocation);
        launch.variables.push(("TMPDIR", if may_park { OWN_FOLDER.into() } else { scratch.into() }));
        if may_park {
            // Also where the fork fails, so that both ways give the same run.
            launch.args.resize(FLAG_SLOTS, FILLER.into());
            #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
            if let Some(forked) = fork::fork(&self.hash, &launch, invocation.input) {
                return Ok(forked);
            }
        }
        let streams = Streams::new()?;
        streams.reset(invocation.input)?;
        Ok((launch.spawn(&streams)?, streams.into()))
    }

    fn launch<'a>(&'a self, scratch: &'a Path, invocation: &Invocation) -> Launch<'a> {
        let mut variables = Vec::new();
        if self.release.is_some() || invocation.batch.is_some() {
            variables.push(("LLVM_DISABLE_SYMBOLIZATION", "1".into()));
        }
        let beside = [("HEIR_ABC_BINARY", "abc_bin"), ("HEIR_YOSYS_SCRIPTS_DIR", "techmaps")]
            .map(|(variable, name)| (variable, self.path.with_file_name(name)));
        variables.extend(beside.into_iter().filter(|entry| entry.1.exists()));
        // A backstop only, for when the watching thread is gone.
        let cpu = 2 * self.limits.cpu.as_secs() + 30 + invocation.batch.map_or(0, |batch| batch.0 as u64);
        // Sanitizers reserve terabytes, so such a binary runs without the memory limit.
        let memory =
            if self.probed.tolerates_memory_limit() { self.limits.memory_bytes } else { libc::RLIM_INFINITY };
        Launch {
            program: &self.path,
            traced_copy: invocation.tracer.map(|tracer| tracer.command().get_program().into()),
            args: invocation.args.clone(),
            variables,
            folder: scratch,
            limits: Rlimits { cpu_seconds: cpu, memory_bytes: memory, file_bytes: MAX_OUTPUT_BYTES },
            randomize: invocation.randomize,
        }
    }
}
