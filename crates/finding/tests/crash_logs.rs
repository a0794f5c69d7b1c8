//! The logs are those of `logs/faults.cpp`, dying in each way.

use heir_fuzz_finding::Crash;

fn read(name: &str) -> Crash {
    let path = format!("{}/tests/logs/{name}.log", env!("CARGO_MANIFEST_DIR"));
    Crash::read("SIGSEGV", &std::fs::read_to_string(path).unwrap())
}

#[test]
fn an_assertion_is_known_by_its_file_and_text_alone() {
    let (glibc, absl) = (read("assert"), read("check"));
    assert_eq!(
        glibc.summary(),
        r#"faults.cpp: Assertion `fault != "assert" && "operand must be secret"' failed"#
    );
    assert_eq!(absl.summary(), r#"faults.cpp: Check failed: fault != "check" level 2 is too low"#);
    assert!(glibc.top_frames().is_empty() && absl.top_frames().is_empty());
}

#[test]
fn symbolised_frames_are_names_without_places_or_handlers() {
    for name in ["segv", "heap"] {
        assert_eq!(read(name).top_frames(), ["lowering::width(int*)", "lowering::rewrite(int*)"], "{name}");
    }
}

#[test]
fn sanitizers_and_exceptions_give_the_message() {
    assert_eq!(read("heap").summary(), "AddressSanitizer: heap-use-after-free");
    assert!(read("overflow").summary().starts_with("runtime error: signed integer overflow"));
    assert!(read("throw").summary().contains("std::out_of_range"));
}

#[test]
fn a_stack_overflow_is_known_by_its_cycle() {
    let crash = read("recurse");
    assert_eq!((crash.summary(), crash.top_frames()), ("stack overflow", vec!["lowering::descend(int)"]));
}

/// As LLVM prints a stack of a stripped binary: two frames of its handler, the signal frame, and then so many more.
fn stripped(start: &str, depth: usize) -> Crash {
    let frame =
        |n: usize| format!("{n}  {} 0x{:016x}\n", if n == 2 { "libc.so.6" } else { "heir-opt " }, 0xa0 + n);
    let frames = String::from_iter((0..depth + 3).map(frame));
    Crash::read("SIGABRT", &format!("{start}PLEASE submit a bug report\nStack dump:\n{frames}"))
}

#[test]
fn a_stripped_stack_counts_from_below_the_handler_and_deeper_under_a_message() {
    assert_eq!(stripped("", 9).top_frames(), ["0xa3", "0xa4"]);
    assert_eq!(
        stripped("LLVM ERROR: no\n", 9).top_frames(),
        ["0xa3", "0xa4", "0xa5", "0xa6", "0xa7", "0xa8"]
    );
}

#[test]
fn the_log_starts_at_the_line_of_the_message_and_has_no_boilerplate() {
    let crash = stripped("a warning\nLLVM ERROR: no\n", 0);
    assert!(crash.log.starts_with("LLVM ERROR: no\nStack dump:\n0 "), "{}", crash.log);
    assert!(!crash.input_verified && crash.after_verifying(true).input_verified);
}

#[test]
fn a_diagnostic_is_no_crash() {
    assert!(Crash::is_reported_in("LLVM ERROR: no"));
    assert!(!Crash::is_reported_in("a.mlir:1:1: error: no"));
}
