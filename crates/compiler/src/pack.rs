//! The text of programs that are modules of one file, and of their outputs.

use crate::batch::error_line;
use rustc_hash::FxHashMap;
use std::fmt::Write;

pub(crate) const SNAPSHOT: &str =
    "snapshot-op-locations{filename=- print-op-generic=true print-local-scope=true}";
/// Fails, as it cannot write a folder. That spares the compiler printing the whole pack again.
pub(crate) const STOP: &str = "snapshot-op-locations{filename=.}";
const MODULE: &str = "\"builtin.module\"()";
const HEADER: &str = "\"builtin.module\"() <{sym_name = \"p";

/// A module in generic form with no properties, whose aliases differ from those of all others in its pack.
pub struct Packable {
    pub aliases: String,
    pub body: String,
}

/// The text of one pack.
pub(crate) struct Pack {
    pub text: String,
    /// Where each program starts.
    first_lines: Vec<usize>,
}

impl Pack {
    /// Each member is an index, a program, and the text before it, within one line. `closing` follows the last.
    pub fn new<'a>(
        members: impl Iterator<Item = (usize, &'a Packable, &'a str)> + Clone,
        closing: &str,
    ) -> Self {
        let mut text: String = members.clone().map(|member| member.1.aliases.as_str()).collect();
        let (mut body, mut signatures) = (String::from("module {\n"), FxHashMap::default());
        let (mut first_lines, mut line_number) = (Vec::new(), 2);
        for (index, program, opening) in members {
            first_lines.push(line_number);
            _ = write!(body, "{opening}{HEADER}{index}\"}}>");
            for line in program.body.trim_start_matches(MODULE).lines().map(str::trim_ascii_start) {
                // Parsing is half of the compiler's work, and mostly types. So each signature is written once.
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
        Self { text: text + &body + closing + "}\n", first_lines }
    }

    /// The places in the pack of the programs that the compiler complains of, each with the complaint.
    pub fn blamed<'a>(&self, diagnostics: &'a str) -> impl Iterator<Item = (usize, &'a str)> {
        let place = |line| self.first_lines.partition_point(|first| *first <= line).checked_sub(1);
        diagnostics.lines().filter_map(move |line| Some((place(error_line(line)?)?, line)))
    }
}

/// The line that ends an op, as what comes before its signature and that signature.
fn split_signature(line: &str) -> Option<(&str, &str)> {
    let colon = line.strip_suffix(')')?.bytes().rposition(|c| c == b':')?;
    line[colon..].starts_with(": (").then(|| (&line[..colon], &line[colon + 2..]))
}

/// The index and the output of each program that was printed to its end.
pub(crate) fn outputs_in(stdout: &str) -> impl Iterator<Item = (usize, String)> {
    stdout.split(HEADER).skip(1).filter_map(|section| {
        let (index, rest) = section.split_once("\"}>").filter(|parts| parts.1.ends_with("() -> ()"))?;
        Some((index.parse().ok()?, [MODULE, rest].concat()))
    })
}
