#![cfg(all(target_os = "linux", target_arch = "x86_64"))]
#![allow(clippy::zombie_processes, reason = "`follow` reaps the child")]

use heir_fuzz_coverage::Tracer;
use std::process::Command;

const PROGRAM: &str =
    "int main(int n, char **v) { if (n == 2) return 7; if (n == 3) *(volatile int *)0 = 1; return 0; }";

#[test]
fn only_new_blocks_are_reported_and_behaviour_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let (source, binary) = (folder.path().join("a.c"), folder.path().join("a"));
    std::fs::write(&source, PROGRAM).unwrap();
    for linking in [["-no-pie", "-fno-pie"], ["-pie", "-fpie"]] {
        assert!(
            Command::new("cc")
                .arg("-s")
                .args(linking)
                .arg(&source)
                .arg("-o")
                .arg(&binary)
                .status()
                .unwrap()
                .success()
        );
        let tracer = Tracer::new(&binary).unwrap();
        let run = |args: &[&str]| {
            let mut hits = Vec::new();
            let exit = tracer
                .follow(tracer.command().args(args).spawn().unwrap().id(), |block| hits.push(block))
                .unwrap();
            tracer.retire(&hits).unwrap();
            (exit.status.code(), hits.len())
        };
        assert!(matches!(run(&[]), (Some(0), 4..)));
        assert_eq!(run(&[]), (Some(0), 0));
        assert_eq!(run(&["x"]), (Some(7), 1));
        assert_eq!(run(&["x", "y"]), (None, 1));
    }
}

#[test]
fn a_script_is_refused_with_the_reason() {
    let script = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&script, "#!/bin/sh\nexit 0\n").unwrap();
    assert!(Tracer::new(script.path()).err().unwrap().to_string().contains("not an ELF file"));
}
