//! Tests that need more than the compiler. `.ci/run` installs the tools and runs these too.

mod common;
use common::{Desk, Ran, repository};
use std::process::Command;

#[test]
#[ignore = "needs Debian's mlir-22-tools and libmlir-22"]
fn the_interpreter_agrees_with_machine_code() {
    let said = Desk::new().run("crosscheck --count 40 --seed 1").exits(0).stdout;
    assert!(said.contains("40 programs agree"), "{said}");
}

#[test]
#[ignore = "needs Debian's mlir-22-tools and libmlir-22"]
fn a_report_says_when_machine_code_confirms_it() {
    let desk = Desk::new();
    desk.take("bugs/mod-switch-midpoint", "a.mlir");
    desk.run("triage a.mlir --out out").exits(0);
    assert!(
        desk.read(&format!("out/findings/{}/report.md", desk.names("out/findings").concat()))
            .contains("running it with mlir-runner-22")
    );
}

#[test]
#[ignore = "needs Debian's mlir-22-tools"]
fn upstream_mlir_opt_can_be_fuzzed() {
    let desk = Desk::new();
    desk.run("run --out out --heir-opt mlir-opt-22 --family affine --cases 300 --seed 1 --no-coverage")
        .exits(0);
    let verdicts = &desk.json("out/summary.json")["verdicts"];
    assert!(verdicts["ok"].as_u64() >= Some(250), "{verdicts}");
    assert!(verdicts["invalid"].as_u64() <= Some(3), "{verdicts}");
}

#[test]
#[ignore = "needs Debian's slurm-wlm, and root"]
fn a_slurm_array_survives_a_killed_shard() {
    let desk = Desk::new();
    let slurm = repository().join("deploy/slurm");
    // Each shard is a job of its own; the second is killed once it has stored something.
    desk.script("steps", &format!(
        "set -e
        merge=$('{}/submit' --shards 3 --out campaign --merged merged -- --time 20s --no-coverage --family polynomial --seed 1)
        until grep -qs '\"ok\"' campaign/ledgers/1-1-of-3-*; do sleep 0.2; done
        pkill -9 -f 'heir-fuzz run .*--shard 1/3'
        while [ -n \"$(squeue --noheader --jobs \"$merge\" 2>/dev/null)\" ]; do sleep 0.5; done",
        slurm.display()
    ));
    let mut one_node = Command::new(slurm.join("with-one-node"));
    Ran::of(
        one_node
            .args(["timeout", "200", "./steps"])
            .env("HEIR_FUZZ", common::BINARY)
            .current_dir(desk.path("")),
    )
    .exits(0);
    let ledgers: Vec<_> = desk
        .names("merged/ledgers")
        .iter()
        .map(|name| desk.json(&format!("merged/ledgers/{name}")))
        .collect();
    // A run ends a little early if no failure waits.
    let finished: Vec<bool> = ledgers.iter().map(|ledger| ledger["seconds"].as_f64() >= Some(19.0)).collect();
    assert_eq!(finished, [true, false, true]);
    let cases: u64 = ledgers
        .iter()
        .flat_map(|ledger| ledger["verdicts"].as_object().unwrap().values())
        .map(|count| count.as_u64().unwrap())
        .sum();
    assert_eq!(desk.json("merged/summary.json")["cases"], cases);
    assert!(
        !desk.names("merged/findings").is_empty()
            && desk.names("merged/findings") == desk.names("campaign/findings")
    );
}
