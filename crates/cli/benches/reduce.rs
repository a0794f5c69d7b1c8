//! `reduce` against C-Vise and mlir-reduce, on large generated programs that crash or fail to verify.
//! Argument: the cap on a peer's run, as a multiple of the time that `reduce` took.

mod support;
use anyhow::{Context, Result};
use heir_fuzz_case::Case;
use heir_fuzz_compiler::{Compiler, Outcome};
use heir_fuzz_generators::{BYTES_PER_CASE, Bias, Unstructured};
use heir_fuzz_oracle::{Effort, Oracle, Subject, Symptom};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use support::{argument, heir_fuzz, measure, quiet, source};

const PROGRAMS: usize = 10;
const MIN_OPS: usize = 100;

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
        found.extend(sign.map(|sign| (subject, sign)));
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

fn main() -> Result<()> {
    let (oracle, cap_factor) = (Oracle::new(Compiler::pinned()?), argument(20) as f64);
    println!("| Ops | `reduce` | C-Vise | mlir-reduce |\n|---|---|---|---|");
    for (subject, sign) in failing_programs(&oracle)? {
        let (folder, compiler, case) = (tempfile::tempdir()?, &oracle.compiler, &subject.case);
        let at = |name: &str| folder.path().join(name);
        ["case.mlir", "cvise.mlir"].iter().try_for_each(|name| std::fs::write(at(name), case.to_string()))?;
        write_test(&at("zero.sh"), compiler, case, &sign, 0)?;
        write_test(&at("one.sh"), compiler, case, &sign, 1)?;
        let own = heir_fuzz(folder.path(), "reduce case.mlir -o small.mlir")?.seconds;
        let before = subject.module.as_ref().map_or(0, |module| module.op_count());
        let peer = |args: &[&str], output: &str| {
            let mut command = quiet("timeout", folder.path());
            command
                .args(["-k", "2", &format!("{:.1}", cap_factor * own)])
                .args(args)
                .env("TMPDIR", folder.path());
            let mut code = None;
            let seconds = measure(|| {
                command.status().map(|status| code = status.code()).context("cannot run timeout")
            })?
            .seconds;
            let ending = match code {
                Some(0) => "",
                _ if seconds >= cap_factor * own - 0.1 => ", capped",
                None => ", crashed",
                Some(127) => {
                    anyhow::bail!("{} is missing; install Debian's cvise and mlir-22-tools", args[0])
                }
                Some(_) => ", failed",
            };
            Ok(format!(
                "{} ops, {:.1}x{ending}",
                ops_in(compiler, &at(output)).unwrap_or(before),
                seconds / own
            ))
        };
        let cvise = peer(&["cvise", "--not-c", "--tidy", "./zero.sh", "cvise.mlir"], "cvise.mlir")?;
        let tree = format!("-reduction-tree=traversal-mode=0 test={}", at("one.sh").display());
        let mlir_reduce = peer(
            &["mlir-reduce-22", "--allow-unregistered-dialect", "case.mlir", &tree, "-o", "tree.mlir"],
            "tree.mlir",
        )?;
        println!(
            "| {before} | {} ops, {own:.2} s | {cvise} | {mlir_reduce} |",
            ops_in(compiler, &at("small.mlir")).context("no result")?
        );
    }
    Ok(())
}
