//! The fast batch: programs as nested modules of one file, all under the same passes.
//!
//! One pass object serves every module, so this is sound only for passes that keep no state.

use crate::batch::error_line;
use crate::process::Invocation;
use crate::{Compiler, Error, QUIET};
use heir_fuzz_case::Pipeline;
use rustc_hash::FxHashMap;
use std::fmt::Write;
use std::time::Duration;

const SNAPSHOT: &str = "snapshot-op-locations{filename=- print-op-generic=true print-local-scope=true}";
/// Fails, as it cannot write a folder. That spares the compiler printing the whole pack again.
const STOP: &str = "snapshot-op-locations{filename=.}";
const MODULE: &str = "\"builtin.module\"()";
const HEADER: &str = "\"builtin.module\"() <{sym_name = \"p";
const SMALLEST_PACK: usize = 48;

/// A module in generic form with no properties, whose aliases differ from those of all others in its pack.
pub struct Packable {
    pub aliases: String,
    pub body: String,
}

/// The text of one pack.
struct Pack {
    text: String,
    /// Where each program starts.
    first_lines: Vec<usize>,
}

impl Pack {
    /// Parsing is half of the compiler's work, and mostly types. So each distinct signature is written once.
    fn new(programs: &[Packable], members: &[usize]) -> Self {
        let mut text: String = members.iter().map(|index| programs[*index].aliases.as_str()).collect();
        let (mut body, mut signatures) = (String::from("module {\n"), FxHashMap::default());
        let (mut first_lines, mut line_number) = (Vec::new(), 2);
        for &index in members {
            first_lines.push(line_number);
            _ = write!(body, "{HEADER}{index}\"}}>");
            for line in programs[index].body.trim_start_matches(MODULE).lines().map(str::trim_ascii_start) {
                match split_signature(line) {
                    Some((op, signature)) => {
                        let count = signatures.len();
                        let alias = signatures.entry(signature).or_insert_with(|| {
                            _ = writeln!(text, "!s{count} = {signature}");
                            format!(":!s{count}")
                        });
                        body.extend([op, alias, "\n"]);
                    }
                    None => body.extend([line, "\n"]),
                }
                line_number += 1;
            }
        }
        let alias_lines = text.bytes().filter(|c| *c == b'\n').count();
        first_lines.iter_mut().for_each(|line| *line += alias_lines);
        Self { text: text + &body + "}\n", first_lines }
    }

    /// The place in the pack of the first program that the compiler complains of.
    fn first_blamed(&self, diagnostics: &str) -> Option<usize> {
        let line = diagnostics.lines().find_map(error_line)?;
        self.first_lines.partition_point(|first| *first <= line).checked_sub(1)
    }
}

/// The line that ends an op, as what comes before its signature and that signature.
fn split_signature(line: &str) -> Option<(&str, &str)> {
    let colon = line.strip_suffix(')')?.bytes().rposition(|c| c == b':')?;
    line[colon..].starts_with(": (").then(|| (&line[..colon], &line[colon + 2..]))
}

impl Compiler {
    /// The output of each program that compiled. The others must be compiled apart to learn why they did not.
    pub fn compile_packed(
        &self,
        pipeline: &Pipeline,
        programs: &[Packable],
        patience: Duration,
    ) -> Result<Vec<Option<String>>, Error> {
        let mut passes = String::new();
        for pass in &pipeline.passes {
            passes += &(self.textual(pass)? + ",");
        }
        let flag = format!("--pass-pipeline=builtin.module(builtin.module({passes}{SNAPSHOT}),{STOP})");
        let mut outputs = vec![None; programs.len()];
        let (mut waiting, mut size) = (Vec::from_iter(0..programs.len()), programs.len());
        while !waiting.is_empty() {
            let members = &waiting[..size.min(waiting.len())];
            let pack = Pack::new(programs, members);
            // Nothing is printed until the whole pack is parsed.
            let batch = Some((members.len(), patience + Duration::from_millis(2 * members.len() as u64)));
            let args = QUIET.into_iter().chain([flag.as_str()]);
            let finished =
                self.execute(Invocation { batch, ..Invocation::new(args, pack.text.as_bytes()) })?;
            let mut done = 0;
            for (index, output) in finished.stdout.split(HEADER).skip(1).filter_map(read_section) {
                if let Ok(place) = members.binary_search(&index) {
                    (outputs[index], done) = (Some(output), place + 1);
                }
            }
            let has_died = finished.death(&finished.stderr, self.limits).is_some();
            let settled = match pack.first_blamed(&finished.stderr) {
                // The culprit is the next program, unless that one failed silently; then it dies again, one further on.
                _ if has_died => 0..members.len().min(done + 1),
                // One invalid program keeps the whole pack from running.
                Some(place) if done == 0 && size > SMALLEST_PACK => place..place + 1,
                _ => 0..members.len(),
            };
            // All that stands behind a failure was parsed for nothing, so failures shrink the pack.
            size = if settled.len() == members.len() { 2 * size } else { (size / 2).max(SMALLEST_PACK) };
            waiting.drain(settled);
        }
        Ok(outputs)
    }
}

/// The index of a program and its output, if that was printed to its end.
fn read_section(section: &str) -> Option<(usize, String)> {
    let (index, rest) = section.split_once("\"}>").filter(|parts| parts.1.ends_with("() -> ()"))?;
    Some((index.parse().ok()?, [MODULE, rest].concat()))
}
