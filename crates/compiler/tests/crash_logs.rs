//! The logs are those of `logs/faults.cpp`, dying in each way.

use heir_fuzz_compiler::Crash;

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
