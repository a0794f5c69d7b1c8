//! A run gives the same, whether it is forked from a parked compiler or started anew.
#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

use heir_fuzz_case::{Case, Pipeline};
use heir_fuzz_compiler::{Compiler, Outcome};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use std::path::Path;

fn case(passes: &str) -> Case {
    let program = "func.func @f(%a: tensor<2xi8>) -> tensor<2xi8> {
        %0 = arith.addi %a, %a : tensor<2xi8>
        return %0 : tensor<2xi8>
    }";
    Case { pipeline: Pipeline::parse(passes).unwrap(), program: program.into() }
}

fn text(outcome: Outcome) -> String {
    let Outcome::Compiled(text) = outcome else { panic!("{outcome:?}") };
    text
}

fn children() -> Vec<i32> {
    let list = std::fs::read_to_string("/proc/thread-self/children").unwrap();
    list.split_whitespace().map(|pid| pid.parse().unwrap()).collect()
}

#[test]
fn flags_of_any_number_and_length_arrive() {
    let compiler = Compiler::pinned().unwrap();
    let scalarize = "--convert-elementwise-to-affine=convert-dialects=arith";
    let many = format!("{} {scalarize}", ["--cse"; 30].join(" "));
    let long = format!("{scalarize}{}", ",tensor".repeat(100));
    for passes in [scalarize, &many, &long] {
        let ours = text(compiler.compile_with(&case(passes), &[]).unwrap());
        assert!(ours.contains("affine.for"), "{ours}");
        assert_eq!(ours, text(compiler.replay(&case(passes)).unwrap()));
    }
}

#[test]
fn a_parked_compiler_that_is_killed_is_replaced() {
    let compiler = Compiler::pinned().unwrap();
    let first = text(compiler.compile(&case("--cse")).unwrap());
    let killed = children();
    assert!(!killed.is_empty());
    killed.iter().for_each(|pid| kill(Pid::from_raw(*pid), Signal::SIGKILL).unwrap());
    for _ in 0..40 {
        assert_eq!(text(compiler.compile(&case("--cse")).unwrap()), first);
    }
    assert!(children().iter().any(|pid| !killed.contains(pid)));
}

#[test]
fn a_parked_compiler_ends_with_its_thread() {
    let work = || {
        Compiler::pinned().unwrap().compile(&case("--cse")).unwrap();
        children()
    };
    let parked = std::thread::spawn(work).join().unwrap();
    assert!(!parked.is_empty());
    assert!(parked.iter().all(|pid| !Path::new(&format!("/proc/{pid}")).exists()));
}
