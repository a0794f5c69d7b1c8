//! Builds many programs as one file against the thin header, and runs each in a process of its own.

use super::code::Code;
use super::diagnostics::{Fault, faults};
use super::program::Program;
use super::toolchain::Toolchain;
use crate::{Call, Execution, Fidelity, Host, Progress, write_file};
use heir_fuzz_compiler::Error;
use std::path::{Path, PathBuf};

/// More in one file save little, and a bad one makes the compiler read the rest again.
const MAX_PROGRAMS: usize = 24;

/// What the thin header made of one program.
#[derive(Clone)]
pub(super) enum Built {
    In(PathBuf),
    /// With the error, if the compiler named one.
    Refused(Option<Fault>),
}

pub(super) struct Batch<'a> {
    pub host: &'a Host<'a>,
    pub toolchain: &'a Toolchain,
    pub folder: &'a Path,
    pub programs: &'a [Program<'a>],
}

impl Batch<'_> {
    pub fn build(&self) -> Result<Vec<Built>, Error> {
        let mut built = vec![Built::Refused(None); self.programs.len()];
        let (sound, unsound): (Vec<usize>, Vec<usize>) =
            (0..self.programs.len()).partition(|&number| self.programs[number].code.is_self_contained());
        let mut groups = Vec::from_iter(sound.chunks(MAX_PROGRAMS).chain(unsound.chunks(1)).map(Vec::from));
        while let Some(mut group) = groups.pop() {
            let faults = match self.compile(&group)? {
                Ok(library) => {
                    group.iter().for_each(|&number| built[number] = Built::In(library.clone()));
                    continue;
                }
                Err(faults) => faults,
            };
            if faults.is_empty() && group.len() > 1 {
                groups.extend(group.chunks(group.len().div_ceil(2)).map(Vec::from));
            } else if !faults.is_empty() {
                for fault in faults {
                    let number = fault.program;
                    group.retain(|other| *other != number);
                    built[number] = Built::Refused(Some(fault));
                }
                groups.extend((!group.is_empty()).then_some(group));
            }
        }
        Ok(built)
    }

    fn compile(&self, group: &[usize]) -> Result<Result<PathBuf, Vec<Fault>>, Error> {
        let library = format!("batch{}.so", group[0]);
        let build = |header, codes: Vec<String>| {
            let part = |(&number, code): (&usize, String)| self.programs[number].part_of_batch(number, &code);
            let parts = String::from_iter(group.iter().zip(codes).map(part));
            write_file(self.folder, "batch.cpp", &format!("namespace lbcrypto = thin;\n{parts}"))?;
            self.toolchain.thin_command(self.host, self.folder, header, "batch.cpp", &library).run()
        };
        let codes = || group.iter().map(|&number| &self.programs[number].code);
        // An error may come of what that header lacks, so only success counts.
        if let Some(lean) = codes().map(Code::lean).collect()
            && build("lean.h", lean)?.succeeded()
        {
            return Ok(Ok(self.folder.join(library)));
        }
        let finished = build("thin.h", codes().map(Code::without_includes).collect())?;
        if finished.succeeded() {
            return Ok(Ok(self.folder.join(library)));
        }
        Ok(Err(faults(&finished.stderr).into_iter().filter(|fault| group.contains(&fault.program)).collect()))
    }

    pub fn run(&self, number: usize, library: &Path, fidelity: Fidelity) -> Result<Execution, Error> {
        let program = &self.programs[number];
        let run_at = |ring: Option<usize>| {
            let command = self.host.command(&self.toolchain.runner()).arg(library);
            program.run(command.arg(format!("drive{number}")).arg(ring.unwrap_or(0).to_string()))
        };
        let small_ring = program.code.small_ring();
        let mut ring = small_ring.filter(|_| fidelity == Fidelity::Search);
        let mut progress = run_at(ring)?;
        // Honest work on a large ring can be over the limits. An endless loop is so on a small one too.
        if ring.is_none() && is_exhausted(&progress) && program.driver.as_ref().is_ok_and(|it| it.has_keys) {
            ring = small_ring;
            progress = match ring {
                Some(_) => run_at(ring)?,
                None => Progress::Built("it is over the limits on its ring; try a higher --cpu-limit".into()),
            };
        }
        let conditions = match ring {
            Some(ring) => format!("through a thin header and on a ring of dimension {ring}"),
            None => "through a thin header and with HEIR's own parameters".into(),
        };
        Ok(program.execution(progress, &self.toolchain.library, &conditions))
    }
}

fn is_exhausted(progress: &Progress) -> bool {
    matches!(progress, Progress::Ran(calls) if matches!(calls.last(), Some(Call::Exhausted(_))))
}
