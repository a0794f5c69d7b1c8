//! `reduce` against C-Vise and mlir-reduce, on large generated programs that crash or fail to verify.
//! Argument: the cap on a peer's run, in seconds.

mod support;
use anyhow::{Context, Result, bail};
use heir_fuzz_case::Case;
use heir_fuzz_compiler::{Compiler, Outcome};
use heir_fuzz_generators::{BYTES_PER_CASE, Bias, Unstructured};
use heir_fuzz_oracle::{Effort, Oracle, Subject, Symptom};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use support::{argument, heir_fuzz, measure, quiet, source};

const PROGRAMS: usize = 10;
const MIN_OPS: usize = 100;

/// mlir-reduce knows none of HEIR's types, and so refuses some programs outright. Those would say nothing of it.
fn is_upstream_readable(oracle: &Oracle, subject: &Subject) -> Result<bool> {
    let tool = which::which("mlir-opt-22").context("install Debian's cvise and mlir-22-tools")?;
    let read = oracle.compiler.run_tool(&tool, &["--allow-unregistered-dialect"], &subject.case.program)?;
    Ok(matches!(read, Outcome::Compiled(_)))
}

/// The peers give up at once unless their test passes on the whole program.
fn is_steady(compiler: &Compiler, case: &Case, sign: &str) -> Result<bool> {
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("cvise.mlir"), case.to_string())?;
    write_test(&folder.path().join("zero.sh"), compiler, case, sign, 0)?;
    Ok((0..5)
        .all(|_| quiet("sh", folder.path()).arg("zero.sh").status().is_ok_and(|status| status.success())))
}

/// Failing programs with different symptoms, each with the text that a script can know its failure by.
fn failing_programs(oracle: &Oracle) -> Result<Vec<(Subject, String)>> {
    let (source, mut rng) = (source(&oracle.compiler, &Default::default())?, fastrand::Rng::with_seed(1));
    let (mut bytes, mut found) = (vec![0; 4 * BYTES_PER_CASE], Vec::<(Subject, String)>::new());
    while found.len() < PROGRAMS {
        rng.fill(&mut bytes);
        let drawn =
            source.generator().generate_sized(&mut Unstructured::new(&bytes), &Bias::default(), Some(90));
        if drawn.crashes_only || !(MIN_OPS..2 * MIN_OPS).contains(&drawn.module.op_count()) {
            continue;
        }
        let subject = Subject::new(drawn.module, drawn.pipeline);
        let outcome = oracle.compiler.compile_single(&subject.case, Default::default())?.outcome;
        let sign = match oracle.judge(&subject, &outcome, Effort::NONE)?.symptoms() {
            [Symptom::Crash(crash)] if crash.message.is_none() => {
                crash.frames.first().map(|frame| frame.trim_start_matches("0x").into())
            }
            [Symptom::Verifier(message)] => message
                .split(|c: char| c.is_ascii_digit() || c == '\'')
                .max_by_key(|part| part.len())
                .map(String::from),
            _ => None,
        };
        let sign = sign.filter(|sign: &String| found.iter().all(|other| other.1 != *sign));
        if let Some(sign) = sign
            && is_upstream_readable(oracle, &subject)?
            && is_steady(&oracle.compiler, &subject.case, &sign)?
        {
            found.push((subject, sign));
        }
    }
    Ok(found)
}

fn ops_in(compiler: &Compiler, file: &Path) -> Option<usize> {
    let Outcome::Compiled(text) = compiler.reprint(&std::fs::read(file).ok()?, true, false).ok()? else {
        return None;
    };
    heir_fuzz_ir::parse(&text).ok().map(|module| module.op_count())
}

/// A script that exits with `status` if its file is valid and fails as the case does.
fn write_test(path: &Path, compiler: &Compiler, case: &Case, sign: &str, status: u8) -> Result<()> {
    let (binary, sign) = (compiler.path().display(), shlex::try_quote(sign)?);
    let fails = format!(
        "'{binary}' \"$file\" >/dev/null 2>&1 && timeout 5 '{binary}' {} \"$file\" 2>&1 | grep -qF -- {sign}",
        case.pipeline
    );
    std::fs::write(
        path,
        format!("#!/bin/sh\nfile=${{1:-cvise.mlir}}\n{fails} && exit {status}\nexit {}\n", 1 - status),
    )?;
    Ok(std::fs::set_permissions(path, std::fs::Permissions::from_mode(0o755))?)
}

/// How a peer's run ended.
struct Peer {
    ops: usize,
    seconds: f64,
    ending: &'static str,
}

/// One program, in a folder of its own.
struct Contest<'a> {
    compiler: &'a Compiler,
    folder: &'a Path,
    ops: usize,
    cap_seconds: f64,
}

impl Contest<'_> {
    /// Runs a command that reduces `file` in place, again and again until it stops gaining.
    fn peer(&self, args: &[&str], file: &str) -> Result<Peer> {
        let mut peer = Peer { ops: self.ops, seconds: 0.0, ending: "" };
        loop {
            let (mut command, mut code) = (quiet("timeout", self.folder), None);
            let left = format!("{:.2}", (self.cap_seconds - peer.seconds).max(0.01));
            command.args(["-k", "2", &left]).args(args).env("TMPDIR", self.folder);
            peer.seconds += measure(|| Ok(command.status().map(|status| code = status.code())?))?.seconds;
            peer.ending = match code {
                Some(0) => "",
                Some(127) => bail!("a peer is missing; install Debian's cvise and mlir-22-tools"),
                _ if peer.seconds >= self.cap_seconds - 0.01 => ", capped",
                None | Some(129..) => ", crashed",
                Some(_) => ", failed",
            };
            let before = peer.ops;
            peer.ops = before.min(ops_in(self.compiler, &self.folder.join(file)).unwrap_or(before));
            if peer.ops == before || !peer.ending.is_empty() {
                return Ok(Peer { seconds: peer.seconds.min(self.cap_seconds), ..peer });
            }
        }
    }
}

fn main() -> Result<()> {
    let (oracle, cap_seconds) = (Oracle::new(Compiler::pinned()?), argument(25) as f64);
    println!("| Ops | `reduce` | C-Vise | mlir-reduce |\n|---|---|---|---|");
    let mut totals = [0.0; 3];
    for (subject, sign) in failing_programs(&oracle)? {
        let (folder, compiler, case) = (tempfile::tempdir()?, &oracle.compiler, &subject.case);
        let at = |name: &str| folder.path().join(name);
        for name in ["case.mlir", "cvise.mlir", "tree.mlir"] {
            std::fs::write(at(name), case.to_string())?;
        }
        write_test(&at("zero.sh"), compiler, case, &sign, 0)?;
        write_test(&at("one.sh"), compiler, case, &sign, 1)?;
        let own = heir_fuzz(folder.path(), "reduce case.mlir -o small.mlir")?.seconds;
        let ops = subject.module.as_ref().map_or(0, |module| module.op_count());
        let contest = Contest { compiler, folder: folder.path(), ops, cap_seconds };
        let tree = "mlir-reduce-22 --allow-unregistered-dialect tree.mlir -o next.mlir \
            \"-reduction-tree=traversal-mode=0 test=$PWD/one.sh\" && mv next.mlir tree.mlir";
        let peers = [
            contest.peer(&["cvise", "--not-c", "--tidy", "./zero.sh", "cvise.mlir"], "cvise.mlir")?,
            contest.peer(&["sh", "-c", tree], "tree.mlir")?,
        ];
        print!("| {ops} | {} ops, {own:.2} s |", ops_in(compiler, &at("small.mlir")).context("no result")?);
        totals[0] += own;
        for (peer, total) in peers.iter().zip(&mut totals[1..]) {
            print!(" {} ops, {:.1}x{} |", peer.ops, peer.seconds / own, peer.ending);
            *total += peer.seconds;
        }
        println!();
    }
    let [own, cvise, mlir_reduce] = totals;
    println!("| All | {own:.1} s | {:.1}x | {:.1}x |", cvise / own, mlir_reduce / own);
    Ok(())
}
