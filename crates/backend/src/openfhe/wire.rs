//! The text that goes into a driver and comes out of it. See `cpp/io.h`.

use crate::{Call, Entry, Port, Values};
use heir_fuzz_finding::Crash;
use heir_fuzz_interp::Datum;
use heir_fuzz_ir::Int;
use heir_fuzz_process::Finished;
use heir_fuzz_ring::bits;
use regex::Regex;
use std::sync::LazyLock;

/// The message of an exception, without the place in OpenFHE's source.
static WHAT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"what\(\): +(?:\S+:(?:l\.)?\d+[: ])?(.*)").expect("a valid pattern"));

/// The folder of a header that threw. It is the user's own, and a report is for others.
static HEADER_FOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(what\(\): +)/[^:\n]*/").expect("a valid pattern"));

/// OpenFHE says this of a CKKS plaintext that is not zero, but rounds to it. That is the doing of the arguments.
const BELOW_RANGE: &str = "Scaling factor too small";

pub(super) fn input(calls: &[Values]) -> String {
    let word = |scalar: &Datum| match scalar {
        Datum::Float(value) => format!("{value:e}"),
        Datum::Int(value) => value.to_string(),
        _ => "0".into(),
    };
    let line = |call: &Values| Vec::from_iter(call.iter().flatten().map(word)).join(" ");
    std::iter::once(calls.len().to_string()).chain(calls.iter().map(line)).map(|line| line + "\n").collect()
}

fn scalar(word: &str, port: &Port) -> Datum {
    let element = port.ty.element();
    let read = match element.float_kind() {
        Some(_) => word.parse().ok().map(Datum::Float),
        None => {
            word.parse::<Int>().ok().map(|value| bits::signed(&value, element.width().unwrap_or(64)).into())
        }
    };
    read.unwrap_or_else(|| Datum::Poison("func.return".into()))
}

fn returned(stdout: &str, entry: &Entry) -> Vec<Call> {
    let (mut calls, mut shown) = (Vec::new(), Values::new());
    for line in stdout.lines() {
        let port = entry.results.iter().cycle().nth(shown.len());
        if let Some((words, port)) = line.strip_prefix("result:").zip(port) {
            shown.push(words.split_whitespace().map(|word| scalar(word, port)).collect());
        } else if line == "returned" {
            let again = (shown.len() > entry.results.len()).then(|| shown.split_off(entry.results.len()));
            calls.push(Call::Returned { results: std::mem::take(&mut shown), again });
        }
    }
    calls
}

fn death(ending: &str, log: &str) -> Crash {
    let log = &HEADER_FOLDER.replace_all(log, "$1");
    let mut crash = Crash::read(ending, log);
    crash.message = WHAT.captures(log).map(|found| found[1].trim().to_owned()).or(crash.message);
    crash
}

pub(super) fn calls(finished: &Finished, entry: &Entry) -> Vec<Call> {
    let mut calls = returned(&finished.stdout, entry);
    let log = &finished.stderr;
    calls.extend(match finished.signal() {
        _ if finished.exceeded.is_some() => Some(Call::Exhausted(Crash::read(&finished.ending(), log))),
        _ if log.contains("std::bad_alloc") => Some(Call::Exhausted(Crash::read("the memory limit", log))),
        Some(_) if log.contains(BELOW_RANGE) => {
            Some(Call::Skipped("a plaintext is too near zero for OpenFHE to encode".into()))
        }
        Some(_) => Some(Call::Died(death(&finished.ending(), log))),
        None if finished.succeeded() => None,
        // Emitted code never calls `exit`, so this is the loader or the driver.
        None => Some(Call::Skipped(format!("the driver failed: {}", log.lines().next().unwrap_or_default()))),
    });
    calls
}

#[cfg(test)]
mod tests {
    use super::*;
    use heir_fuzz_ir::{FloatKind, Type};

    #[test]
    fn results_are_read_at_the_width_of_their_type() {
        let ports = [Type::int(8), Type::float(FloatKind::F32)].map(|ty| Port::new(&ty, true));
        let entry = Entry::new("f", Vec::new(), ports.into());
        let stdout = "result: 255 3\nresult: -nan\nresult: 1 2\nresult: 0.5\nreturned\nresult: 7\n";
        let [Call::Returned { results, again: Some(again) }] = &returned(stdout, &entry)[..] else {
            panic!()
        };
        assert!(results[0][0].is_identical(&Datum::index(-1)) && results[0].len() == 2);
        assert!(matches!(results[1][0], Datum::Float(value) if value.is_nan()));
        assert!(again[1][0].is_identical(&Datum::Float(0.5)));
    }

    #[test]
    fn input_starts_with_the_number_of_calls() {
        let call = vec![vec![Datum::index(-3)], vec![Datum::Float(0.5), Datum::Float(f64::NEG_INFINITY)]];
        assert_eq!(input(&[call]), "1\n-3 5e-1 -inf\n");
    }

    #[test]
    fn an_exception_is_known_by_its_message() {
        let log = "terminate called after throwing an instance of 'lbcrypto::OpenFHEException'\n  \
            what():  external/src/pke/lib/base.cpp:l.451:EvalAutomorphism(): EvalKey for index [5] is not found.\n";
        assert_eq!(
            death("SIGABRT", log).summary(),
            "EvalAutomorphism(): EvalKey for index [5] is not found."
        );
        assert_eq!(death("SIGSEGV", "").summary(), "SIGSEGV");
    }

    #[test]
    fn the_folder_of_the_users_headers_is_left_out() {
        let crash =
            death("SIGABRT", "  what():  /home/a b/pke/context.h:l.282:TypeCheck(): Null Ciphertext\n");
        assert_eq!(crash.summary(), "TypeCheck(): Null Ciphertext");
        assert!(crash.log.contains("context.h:l.282") && !crash.log.contains("home"), "{}", crash.log);
    }
}
