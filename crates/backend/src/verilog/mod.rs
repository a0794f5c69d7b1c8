//! Simulates emitted Verilog with Icarus Verilog.

mod bench;

use crate::driving::{binary_calls, first_line, for_all, pattern};
use crate::{Call, Engine, Execution, Fidelity, Host, Job, Missing, Progress, write_file};
use heir_fuzz_compiler::Error;
use heir_fuzz_finding::Attachment;
use regex::Regex;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// HEIR has Yosys read its Verilog as SystemVerilog.
const STANDARD: &str = "-g2012";

const LAXER_TOOLS: &str =
    "Icarus Verilog holds the code to IEEE 1800-2012. Yosys is laxer, and may accept it.";

static ERROR: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m)^case\.v:\d+: (?:error: (.*)|(syntax error))$"));
/// Signs that Icarus gave up on code that may be fine. HEIR writes for Yosys, which takes a part select whose
/// bounds are not constant.
static BEYOND_ICARUS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?mi)^.*(sorry|internal error|assert|buffer overflow|select expressions must be constant).*$")
});

pub(crate) struct Verilog;

struct Icarus {
    compiler: PathBuf,
    simulator: PathBuf,
}

impl Icarus {
    fn find(host: &Host) -> Result<Self, Missing> {
        match (host.find("IVERILOG", &["iverilog"]), host.find("VVP", &["vvp"])) {
            (Some(compiler), Some(simulator)) => Ok(Self { compiler, simulator }),
            _ => Err(Missing::new("Icarus Verilog", "install it with \"apt install iverilog\"")),
        }
    }

    /// What keeps these files from compiling, if anything does.
    fn compile(&self, host: &Host, folder: &Path, files: &[&str]) -> Result<Option<Progress>, Error> {
        let command = host.command(&self.compiler).args([STANDARD, "-o", "simulation"]).args(files);
        let done = command.folder(folder).run()?;
        Ok((!done.succeeded()).then(|| refusal(&format!("{}{}", done.stderr, done.stdout), &done.ending())))
    }

    fn execute(&self, host: &Host, job: &Job) -> Result<Execution, Error> {
        let scratch = host.scratch()?;
        let folder = scratch.path();
        write_file(folder, "case.v", &job.artifact.text)?;
        let emit = job.artifact.command_to_write("case.v");
        let why_not_run = match bench::write(job) {
            Err(why) => why,
            Ok((entry, bench)) => {
                write_file(folder, "bench.v", &bench)?;
                if self.compile(host, folder, &["case.v", "bench.v"])?.is_none() {
                    let done =
                        host.command(&self.simulator).args(["-n", "simulation"]).folder(folder).run()?;
                    let mut calls = binary_calls(&done.stdout, entry);
                    if calls.len() < job.calls.len() {
                        // A circuit cannot crash, so this is the simulator's trouble.
                        calls.push(Call::Skipped(format!("Icarus Verilog ended with {}", done.ending())));
                    }
                    let mut execution = Execution::from(Progress::Ran(calls));
                    execution.notes.push(bench::NOTE.into());
                    execution.attachments.push(Attachment::new("bench.v", bench));
                    let build = format!("iverilog {STANDARD} -o simulation case.v bench.v");
                    execution.commands = vec![emit, build, "vvp -n simulation".into()];
                    return Ok(execution);
                }
                "the test bench does not fit the emitted module".into()
            }
        };
        let progress = self.compile(host, folder, &["case.v"])?.unwrap_or(Progress::Built(why_not_run));
        let mut execution = Execution::from(progress);
        if matches!(execution.progress, Progress::Broken(_)) {
            execution.notes.push(LAXER_TOOLS.into());
        }
        execution.commands = vec![emit, format!("iverilog {STANDARD} -o simulation case.v")];
        Ok(execution)
    }
}

/// Only an error that names a line of the emitted code is that code's fault.
fn refusal(log: &str, ending: &str) -> Progress {
    if let Some(sign) = BEYOND_ICARUS.find(log) {
        return Progress::NotBuilt(format!("Icarus Verilog cannot take the code: {}", sign.as_str()));
    }
    match ERROR.captures(log).and_then(|groups| groups.get(1).or(groups.get(2))) {
        Some(error) => Progress::Broken(error.as_str().into()),
        None => Progress::NotBuilt(format!("Icarus Verilog ended with {ending}: {}", first_line(log))),
    }
}

impl Engine for Verilog {
    fn name(&self) -> &'static str {
        "verilog"
    }

    fn emitters(&self) -> &'static [&'static str] {
        &["emit-verilog"]
    }

    fn missing(&self, host: &Host) -> Option<Missing> {
        Icarus::find(host).err()
    }

    fn run(&self, host: &Host, jobs: &[Job], _: Fidelity) -> Result<Vec<Execution>, Error> {
        match Icarus::find(host) {
            Ok(icarus) => jobs.iter().map(|job| icarus.execute(host, job)).collect(),
            Err(missing) => Ok(for_all(jobs, Progress::Missing(missing))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_error_in_the_emitted_code_is_its_fault() {
        let error = |log| match refusal(log, "exit status 1") {
            Progress::Broken(error) => Some(error),
            _ => None,
        };
        let warned =
            "case.v:3: warning: Part select is out of range.\ncase.v:7: error: Wrong number of ports.\n";
        assert_eq!(error(warned).as_deref(), Some("Wrong number of ports."));
        assert_eq!(error("case.v:1: syntax error\nI give up.").as_deref(), Some("syntax error"));
        for log in [
            "case.v:2: sorry: this is not supported yet.\ncase.v:2: error: Unable to elaborate.",
            "case.v:2: error: A wire is not allowed here.\ncase.v:2: error: Part select expressions must be constant.",
            "bench.v:4: error: Unknown module type: f",
            "No top level modules, and no -s option.",
        ] {
            assert_eq!(error(log), None, "{log}");
        }
    }
}
