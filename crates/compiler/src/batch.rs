//! Compiles many programs in one process, each with its own passes, through `--split-input-file`.

use crate::invocation::{GENERIC, Invocation, MARKER, QUIET, runs_yosys};
use crate::outcome::{death, outcome_of_opt, printed_ir, recovered_crash};
use crate::{BlockId, Compiler, Error, Outcome, Tracer};
use heir_fuzz_case::{Case, Pipeline, SPLIT_MARKER};
use heir_fuzz_process::Finished;
use std::fmt::Write;
use std::time::Duration;

/// MLIR rescans the whole file for each part that it reports on, so larger batches cost more per program.
const MAX_BATCH: usize = 128;

/// This pass runs first in each program. Its report on stderr shows that the input was valid, marks where the
/// program's diagnostics and coverage begin, and is the sign of progress that tells a hang from a long batch.
const MARKER_PASS: &str = "print-op-stats";

#[derive(Clone, Copy)]
pub struct BatchOptions<'a> {
    /// CPU time after which one program counts as [`Outcome::Exhausted`].
    pub patience: Duration,
    pub tracer: Option<&'a Tracer>,
    pub verify_each: bool,
    /// Whether to print the generic form, and not the custom one.
    pub generic: bool,
    /// Whether to give up the remaining cases once one has killed the process.
    pub stop_at_death: bool,
}

impl Default for BatchOptions<'_> {
    fn default() -> Self {
        Self {
            patience: Duration::from_secs(2),
            tracer: None,
            verify_each: true,
            generic: true,
            stop_at_death: false,
        }
    }
}

/// The patience for a variant of a case that took this long. One that takes much longer has another bug.
pub fn patience_after(parent: Duration) -> Duration {
    Duration::from_millis(300) + 4 * parent
}

#[derive(Clone, Debug)]
pub struct Compiled {
    pub outcome: Outcome,
    /// Blocks that this program was the first in its process to reach.
    pub new_blocks: Vec<BlockId>,
}

/// Yosys runs once per process, and its pipeline works only as a flag.
pub(crate) fn is_batchable(pipeline: &Pipeline) -> bool {
    !pipeline.allow_unregistered && !runs_yosys(pipeline)
}

fn needs_own_process(case: &Case) -> bool {
    // A batch would obey a reproducer's own block.
    !is_batchable(&case.pipeline)
        || case.program.contains(SPLIT_MARKER)
        || case.program.contains("mlir_reproducer")
}

impl Compiler {
    /// One result for each case, in order. After a crash, the batch resumes behind the culprit.
    pub fn compile_batch(&self, cases: &[Case], options: BatchOptions) -> Result<Vec<Compiled>, Error> {
        self.in_lanes(cases, |cases| self.compile_in_turn(cases, options))
    }

    fn compile_in_turn(&self, cases: &[Case], options: BatchOptions) -> Result<Vec<Compiled>, Error> {
        let mut results = Vec::with_capacity(cases.len());
        let mut size = MAX_BATCH;
        while let rest @ [first, ..] = &cases[results.len()..] {
            let count = rest.iter().take(size).take_while(|case| !needs_own_process(case)).count();
            let finished = if count > 1 { self.compile_split(&rest[..count], options)? } else { Vec::new() };
            // Text behind a crash is written for nothing, so frequent crashes shrink the batch.
            size = if finished.len() < count { (4 * finished.len()).clamp(16, MAX_BATCH) } else { MAX_BATCH };
            if finished.is_empty() {
                results.push(self.compile_single(first, options)?);
            }
            results.extend(finished);
            let died = |last: &Compiled| matches!(last.outcome, Outcome::Crashed(_) | Outcome::Exhausted(_));
            if options.stop_at_death && results.last().is_some_and(died) {
                break;
            }
        }
        Ok(results)
    }

    /// Compiles one case that may be invalid, in a process of its own.
    pub fn compile_single(&self, case: &Case, options: BatchOptions) -> Result<Compiled, Error> {
        let mut marked = case.pipeline.clone();
        marked.passes.insert(0, heir_fuzz_case::Pass::new(MARKER_PASS, ""));
        let verify = (!options.verify_each).then_some("--verify-each=false");
        let flags =
            QUIET.into_iter().chain(options.generic.then_some(GENERIC)).chain(verify).map(String::from);
        let invocation = Invocation::new(marked.args().into_iter().chain(flags), case.program.as_bytes());
        let finished = self.execute(Invocation {
            batch: Some((
                1,
                if needs_own_process(case) {
                    options.patience.max(self.limits.cpu)
                } else {
                    options.patience
                },
            )),
            tracer: options.tracer,
            ..invocation
        })?;
        let new_blocks = finished.hits.iter().map(|hit| hit.0).collect();
        let input_verified = finished.stderr.contains(MARKER);
        let outcome = match outcome_of_opt(finished) {
            Outcome::Crashed(crash) => Outcome::Crashed(crash.after_verifying(input_verified)),
            Outcome::Failed(log) => match log.split_once(MARKER) {
                Some((_, log)) => Outcome::Failed(without_statistics(log)),
                None => Outcome::Invalid(log),
            },
            other => other,
        };
        Ok(Compiled { outcome, new_blocks })
    }

    /// The passes in textual form, behind the one that prints the marker.
    pub(crate) fn marked(&self, pipeline: &Pipeline) -> Result<String, Error> {
        pipeline
            .opt_passes()
            .iter()
            .try_fold(MARKER_PASS.to_owned(), |text, pass| Ok(text + "," + &self.textual(pass)?))
    }

    /// Results for the cases up to and including the first that kills the process.
    fn compile_split(&self, cases: &[Case], options: BatchOptions) -> Result<Vec<Compiled>, Error> {
        let (mut input, mut first_lines, mut line) = (String::new(), Vec::new(), 1);
        for case in cases {
            let start = input.len();
            let separator = if start > 0 { SPLIT_MARKER } else { "" };
            let passes = format!("builtin.module({})", self.marked(&case.pipeline)?);
            _ = writeln!(
                input,
                "{separator}\n{}\n{}",
                case.program,
                reproducer(&passes, options.verify_each)
            );
            first_lines.push(line);
            line += input.as_bytes()[start..].iter().filter(|&&c| c == b'\n').count();
        }
        let flags = QUIET
            .into_iter()
            .chain(options.generic.then_some(GENERIC))
            .chain(["--split-input-file", "--run-reproducer"]);
        let invocation = Invocation::new(flags, input.as_bytes());
        let finished = self.execute(Invocation {
            batch: Some((cases.len(), options.patience)),
            tracer: options.tracer,
            ..invocation
        })?;
        Ok(self.read_split(&finished, &first_lines))
    }

    /// Nothing, if stdout and stderr do not tell the same story.
    fn read_split(&self, finished: &Finished, first_lines: &[usize]) -> Vec<Compiled> {
        let outputs: Vec<&str> = finished.stdout.split(SPLIT_MARKER).collect();
        let logs = program_logs(&finished.stderr, first_lines);
        let log_of = |index: usize| {
            let end = logs.get(index + 1).map_or(finished.stderr.len(), |next| next.0);
            logs.get(index).map_or("", |log| &finished.stderr[log.0..end])
        };
        let last = outputs.len() - 1;
        let mut death = death(finished, log_of(last.min(logs.len().saturating_sub(1))));
        let complete = if death.is_some() {
            logs.len() == last || logs.len() == last + 1
        } else {
            logs.len() == first_lines.len()
        };
        if !complete
            || outputs.len() > first_lines.len()
            || (death.is_none() && outputs.len() < first_lines.len())
        {
            return Vec::new();
        }
        let outcomes = outputs.iter().enumerate().map(|(index, output)| {
            match death.take_if(|_| index == last).or_else(|| recovered_crash(log_of(index))) {
                Some(Outcome::Crashed(crash)) => {
                    Outcome::Crashed(crash.after_verifying(logs.get(index).is_some_and(|log| log.1)))
                }
                Some(death) => death,
                None if !output.trim().is_empty() => Outcome::Compiled(printed_ir(output).into()),
                None if logs[index].1 => Outcome::Failed(without_statistics(&log_of(index)[MARKER.len()..])),
                None => Outcome::Invalid(log_of(index).into()),
            }
        });
        let mut results: Vec<Compiled> =
            outcomes.map(|outcome| Compiled { outcome, new_blocks: Vec::new() }).collect();
        for &(block, written) in &finished.hits {
            let program = logs.partition_point(|log| log.0 < written).saturating_sub(1);
            results[program.min(last)].new_blocks.push(block);
        }
        results
    }
}

/// The line that tells `--run-reproducer` what to run on the text before it.
pub(crate) fn reproducer(pipeline: &str, verify_each: bool) -> String {
    let pipeline = pipeline.replace('\\', "\\5C").replace('"', "\\22");
    let settings = format!("pipeline: \"{pipeline}\", disable_threading: true, verify_each: {verify_each}");
    format!("{{-# external_resources: {{ mlir_reproducer: {{ {settings} }} }} #-}}")
}

/// For each program that was begun: where its part of stderr starts, and whether it was valid.
fn program_logs(stderr: &str, first_lines: &[usize]) -> Vec<(usize, bool)> {
    let (mut logs, mut offset) = (Vec::new(), 0);
    for line in stderr.split_inclusive('\n') {
        // An invalid program prints no marker, but its error has a line number.
        if line.ends_with(MARKER) {
            logs.push((offset + line.len() - MARKER.len(), true));
        } else if error_line(line)
            .is_some_and(|number| first_lines.partition_point(|&first| first <= number) > logs.len())
        {
            logs.push((offset, false));
        }
        offset += line.len();
    }
    logs
}

/// The line of the input that a line of stderr reports an error in.
pub(crate) fn error_line(line: &str) -> Option<usize> {
    line.strip_prefix("<stdin>:").filter(|rest| rest.contains("error: "))?.split(':').next()?.parse().ok()
}

pub(crate) fn without_statistics(log: &str) -> String {
    log.split_inclusive('\n').skip(1).skip_while(|line| line.contains(" , ")).collect()
}
