//! One job, with its driver.

use super::code::Code;
use super::driver::Driver;
use super::library::Library;
use super::toolchain::{FLAGS, IO, REAL};
use super::wire;
use crate::{Call, Execution, Job, Progress};
use heir_fuzz_compiler::Error;
use heir_fuzz_finding::Attachment;
use heir_fuzz_process::Command;

pub(super) struct Program<'a> {
    pub job: Job<'a>,
    pub code: Code<'a>,
    /// Or why the code is only built.
    pub driver: Result<Driver, String>,
}

impl<'a> Program<'a> {
    pub fn new(job: Job<'a>) -> Self {
        let code = Code::read(&job.artifact.text);
        let driver = job.entry.ok_or_else(|| "there is nothing to call".to_owned());
        let driver = driver.and_then(|entry| Driver::write(&code, entry, job.repeats));
        Self { job, code, driver }
    }

    fn driver_body(&self) -> &str {
        self.driver.as_ref().map_or("", |driver| &driver.body)
    }

    /// The program, with this form of its `code`, as part `number` of a file, with a function `driveNUMBER` for the runner.
    pub fn part_of_batch(&self, number: usize, code: &str) -> String {
        let (hooks, driver) = (self.code.debug_hooks(), self.driver_body());
        format!(
            "namespace program{number} {{\nnamespace emitted {{\n#line 1 \"emitted{number}.h\"\n{code}\n{hooks}}}\n\
             #line 1 \"driver{number}.cpp\"\nextern \"C\" void drive{number}() {{\n{driver}\n}}\n}}\n"
        )
    }

    /// The text of `driver.cpp`. The namespace keeps a function that is called `main` out of the way.
    pub fn main_file(&self) -> String {
        let (hooks, driver) = (self.code.debug_hooks(), self.driver_body());
        format!(
            "#include \"real.h\"\n\nnamespace emitted {{\n#include \"emitted.h\"\n{hooks}}}\n\nint main() {{\n{driver}\n}}\n"
        )
    }

    /// Makes the calls, by a command that starts the built driver.
    pub fn run(&self, command: Command) -> Result<Progress, Error> {
        let (driver, entry) = match (&self.driver, self.job.entry) {
            (Ok(driver), Some(entry)) => (driver, entry),
            (driver, _) => return Ok(Progress::Built(driver.as_ref().err().cloned().unwrap_or_default())),
        };
        let input = wire::input(self.job.calls);
        let finished = command.env("OMP_NUM_THREADS", "1").stdin(input.as_bytes()).run()?;
        let calls = wire::calls(&finished, entry);
        Ok(match calls[..] {
            [Call::Returned { .. }] if driver.is_blind => {
                Progress::Built("it ran, but the source has no cleartext interface to judge values by".into())
            }
            _ => Progress::Ran(calls),
        })
    }

    /// `conditions` says how the code was run.
    pub fn execution(&self, progress: Progress, library: &Library, conditions: &str) -> Execution {
        let has_run = matches!(progress, Progress::Ran(_));
        let mut execution = Execution::from(progress);
        execution.has_real_keys = has_run && self.driver.as_ref().is_ok_and(|driver| driver.has_keys);
        let (verb, library_name) = (if has_run { "Run" } else { "Compiled" }, library.description());
        execution.notes = vec![format!(
            "{verb} with {library_name}, {conditions}. In the commands, `$OPENFHE` is that folder."
        )];
        let files = [("driver.cpp", self.main_file()), ("real.h", REAL.into()), ("io.h", IO.into())];
        execution.attachments = files.map(|(name, text)| Attachment::new(name, text)).into();
        execution.commands = vec![
            self.job.artifact.command_to_write("emitted.cpp"),
            "grep -v '^#include' emitted.cpp > emitted.h".into(),
            format!("g++ {} driver.cpp {} -o driver", FLAGS.join(" "), library.flags_for_shell()),
        ];
        if has_run {
            execution.attachments.push(Attachment::new("arguments.txt", wire::input(self.job.calls)));
            execution.commands.push("./driver < arguments.txt".into());
        }
        execution
    }
}
