//! What `run` must not let pass in silence.

mod common;
use common::Desk;
use heir_fuzz_campaign::known_bugs;
use heir_fuzz_compiler::Compiler;
use heir_fuzz_oracle::Oracle;
use heir_fuzz_triage::Triager;

const SMALL: &str = "--family affine --seed 1 --jobs 1 --no-coverage";

#[test]
fn a_gate_that_judged_no_case_is_shut() {
    let desk = Desk::new();
    desk.run(&format!("run --out out --fail-on-findings --time 1ms {SMALL}"))
        .refuses(&["no case was judged"]);
    desk.run(&format!("run --out out --time 1ms {SMALL}")).exits(0);
}

#[test]
fn a_gate_that_left_a_failure_untriaged_is_shut() {
    let desk = Desk::new();
    // The one case crashes, and the run is ended as soon as triage compiles it again.
    let crash = r#"[ -e "$0.crashed" ] && kill -TERM $PPID && sleep 5; touch "$0.crashed"; kill -SEGV $$"#;
    let when = r#"*dump-pass-pipeline*) ;; *--sccp*generic*)"#;
    desk.script("opt", &format!(r#"case "$*" in {when} {crash};; esac; exec "$REAL" "$@""#));
    let ran = desk.run("run --out out --heir-opt ./opt --passes=--sccp --fail-on-findings --cases 1 --family affine --jobs 1");
    ran.refuses(&["1 failures were not triaged"]);
    assert_eq!((desk.names("out/findings").len(), desk.names("out/pending").len()), (0, 1));
}

#[test]
fn a_pass_that_changes_nothing_is_named() {
    let desk = Desk::new();
    let warnings = |passes: &str| {
        let said = desk.run(&format!("run --out out --passes={passes} --cases 16 {SMALL}")).exits(0).stderr;
        said.matches(&format!("warning: {passes} changed nothing")).count()
    };
    assert_eq!([warnings("--lattigo-alloc-to-inplace"), warnings("--canonicalize")], [1, 0]);
}

#[test]
fn a_new_face_of_a_known_cause_passes_the_gate() {
    let desk = Desk::new();
    desk.run("run --out first --family polynomial --passes=--mod-arith-to-arith --cases 150 --seed 1 --jobs 1 --no-coverage").exits(0);
    let rows = desk.run("list first --json").exits(0).lines();
    let faces = Vec::from_iter(
        rows.iter().filter(|row| row["id"] != row["cause"]).map(|row| row["id"].as_str().unwrap()),
    );
    assert!(!faces.is_empty(), "{rows:?}");
    faces.iter().for_each(|id| std::fs::remove_dir_all(desk.path(&format!("first/findings/{id}"))).unwrap());
    desk.run("run --out again --known first --family polynomial --passes=--mod-arith-to-arith --cases 150 --seed 1 --jobs 1 --no-coverage").exits(0);
    assert!(
        faces.iter().all(|id| desk.json(&format!("again/findings/{id}/finding.json"))["status"] == "known")
    );
}

#[test]
fn a_bug_that_the_same_binary_showed_before_is_copied() {
    let desk = Desk::new();
    let run =
        "run --family polynomial --passes=--mod-arith-to-arith --cases 40 --seed 1 --jobs 1 --no-coverage";
    desk.run(&format!("{run} --out first")).exits(0);
    let ids = desk.names("first/findings");
    let repro = |folder| format!("{folder}/findings/{}/repro.mlir", ids[0]);
    desk.write(&repro("first"), desk.read(&repro("first")) + "// a remark\n");
    desk.run(&format!("{run} --out again --known first")).exits(0);
    assert_eq!(desk.names("again/findings"), ids);
    assert_eq!(desk.read(&repro("again")), desk.read(&repro("first")));
    assert_eq!(desk.json(&format!("again/findings/{}/finding.json", ids[0]))["status"], "known");

    // A timed run tells these by their look alone, and must store them all the same.
    desk.run(&format!("{run} --out timed --known first --time 10m"));
    let is_leftover = |id: &&String| id.starts_with("leftover") && ids.contains(id);
    let timed = desk.names("timed/findings");
    let id = timed.iter().find(is_leftover).unwrap();
    assert_eq!(desk.json(&format!("timed/findings/{id}/finding.json"))["status"], "known");
}

#[test]
fn a_known_fault_of_code_that_two_passes_share_excuses_only_its_own_wrong_values() {
    let desk = Desk::new();
    let triaged = |id: &str| {
        desk.take(&format!("found/{id}"), "case.mlir");
        desk.run(&format!("triage case.mlir --out {id}")).exits(0);
        known_bugs(&desk.path(id)).unwrap().remove(0)
    };
    let known = triaged("wrong-result-full-loop-unroll-e2defa61");
    let triager = Triager::new(Oracle::new(Compiler::pinned().unwrap()));
    let is_excused = |id| known.goes_wrong_like(&triager, &triaged(id).stored_finding().unwrap().0).unwrap();
    assert!(is_excused("wrong-result-unroll-and-forward-57a3f480"));
    assert!(!is_excused("wrong-result-unroll-and-forward-0d0ef41d"));
}
