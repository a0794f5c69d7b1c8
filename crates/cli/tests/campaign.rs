//! Campaigns on the real compiler: what they store, and how they stop, resume and combine.

mod common;
use common::{Desk, repository, wait_until};
use std::process::{Child, Command, Stdio};

/// Quick, and with a few bugs.
const SMALL: &str = "--no-coverage --jobs 1 --family affine --passes '--full-loop-unroll --canonicalize'";

/// The files that a seed decides, by name.
fn contents(desk: &Desk, folder: &str) -> Vec<(String, String)> {
    let files = desk.names(&format!("{folder}/findings")).into_iter().flat_map(|id| {
        ["finding.json", "repro.mlir", "report.md"].map(|file| format!("findings/{id}/{file}"))
    });
    files
        .chain(["summary.json".into()])
        .map(|name| (name.clone(), desk.read(&format!("{folder}/{name}"))))
        .collect()
}

fn start(desk: &Desk, line: &str) -> Child {
    desk.command(line).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
}

#[test]
fn a_default_campaign_finds_bugs_that_replay() {
    let desk = Desk::new();
    desk.run(
        "run --out out --cases 250 --seed 1 --jobs 1 --no-coverage --family polynomial --fail-on-findings",
    )
    .exits(1);
    let (summary, ids) = (desk.json("out/summary.json"), desk.names("out/findings"));
    let counted: u64 =
        summary["verdicts"].as_object().unwrap().values().map(|count| count.as_u64().unwrap()).sum();
    assert_eq!([&summary["format"], &summary["cases"], &summary["findings"]], [1, 250, ids.len()]);
    assert_eq!(counted, 250);
    for verdict in ["crash", "verifier", "wrong-result"] {
        assert!(ids.iter().any(|id| id.starts_with(verdict)), "{ids:?}");
    }
    for id in &ids {
        let (finding, repro) =
            (desk.json(&format!("out/findings/{id}/finding.json")), format!("out/findings/{id}/repro.mlir"));
        assert_eq!(
            desk.run(&format!("check --json {repro}")).exits(1).verdicts(),
            [finding["verdict"].as_str().unwrap()]
        );
        match finding["verdict"].as_str().unwrap() {
            "crash" => assert_eq!(desk.replay(&repro).code, -1),
            "verifier" => assert_eq!(desk.replay(&repro).code, 1),
            _ => assert_eq!(finding["class"].is_string(), finding["verdict"] == "wrong-result"),
        }
    }
}

#[test]
fn a_seed_gives_the_same_campaign_and_a_resumed_one_goes_on() {
    let desk = Desk::new();
    for out in ["a", "b"] {
        desk.run(&format!("run --out {out} --cases 1500 --seed 5 {SMALL}")).exits(0);
    }
    assert!(!desk.names("a/findings").is_empty());
    assert_eq!(contents(&desk, "a"), contents(&desk, "b"));
    desk.run(&format!("run --out a --cases 100 {SMALL}")).exits(0);
    let ledger = desk.json(&format!("a/ledgers/{}", desk.names("a/ledgers").concat()));
    assert_eq!([&desk.json("a/summary.json")["cases"], &ledger["drawn"], &ledger["seed"]], [1600, 1600, 5]);
}

#[test]
fn known_bugs_are_kept_and_do_not_shut_the_gate() {
    let desk = Desk::new();
    desk.write("none/readme", "");
    desk.run(&format!("run --out first --cases 1500 --seed 5 --known none {SMALL}")).exits(1);
    desk.run("keep first --corpus corpus").exits(0);
    // Without their ids, the cases must be recognised by what they do.
    for name in desk.names("corpus").iter().map(|name| format!("corpus/{name}")) {
        desk.write(&name, desk.read(&name).replace("// id:", "// was:"));
    }
    for known in ["first", "corpus"] {
        desk.run(&format!("run --out after-{known} --cases 1500 --seed 5 --known {known} {SMALL}")).exits(0);
        let ids = desk.names(&format!("after-{known}/findings"));
        assert_eq!(ids, desk.names("first/findings"));
        assert!(
            ids.iter().all(
                |id| desk.json(&format!("after-{known}/findings/{id}/finding.json"))["status"] == "known"
            )
        );
    }
}

#[test]
fn a_new_build_marks_findings_fixed_and_back() {
    let desk = Desk::new();
    desk.take("bugs/fold-mul-ignores-ideal", "fold.mlir");
    desk.run("triage fold.mlir --out out").exits(0);
    let status = || {
        desk.json(&format!("out/findings/{}/finding.json", desk.names("out/findings").concat()))["status"]
            .clone()
    };
    desk.run(&format!("run --out out --cases 0 --release 2026.4.1 --fail-on-findings {SMALL}")).exits(0);
    assert_eq!(status(), "fixed");
    desk.run(&format!("run --out out --cases 0 --fail-on-findings {SMALL}")).exits(1);
    assert_eq!(status(), "back");
}

#[test]
fn a_crash_is_matched_anew_in_a_build_with_other_addresses() {
    let desk = Desk::new();
    desk.take("bugs/to-tensor-block-argument", "crash.mlir");
    desk.run("triage crash.mlir --out out --release 2026.8.1").exits(0);
    desk.run("triage crash.mlir --out fresh").exits(0);
    let stored = desk.names("out/findings");
    desk.run("triage crash.mlir --out out").exits(0);
    assert_eq!(desk.names("out/findings"), stored);
    assert_ne!(desk.names("fresh/findings"), stored);
}

#[test]
#[cfg(target_os = "linux")]
fn a_write_that_fails_midway_tears_nothing() {
    let desk = Desk::new();
    desk.run(&format!("run --out out --cases 1500 --seed 5 {SMALL}")).exits(0);
    let (stored, page) = (contents(&desk, "out"), desk.read("out/index.html"));
    // A limit on the size of files fails a write as a full disk does, and needs no privilege.
    desk.script("limited", &format!("trap '' XFSZ; ulimit -f 8; exec '{}' report out", common::BINARY));
    common::Ran::of(Command::new(desk.path("limited")).current_dir(desk.path("")))
        .refuses(&["index.html", "free space"]);
    assert_eq!((contents(&desk, "out"), desk.read("out/index.html")), (stored, page));
}

#[test]
fn against_reports_only_what_one_compiler_gets_wrong() {
    let desk = Desk::new();
    desk.script("faulty", r#"case "$*" in *--help*|*print-ir*) ;; *-cse*|*run-repro*) "$REAL" "$@" | sed 's/arith.subi/arith.addi/'; exit;; esac; exec "$REAL" "$@""#);
    let run = |out: &str, first: &str| {
        desk.run(&format!("run --out {out} {first} --against 2026.11.1 --cases 60 --seed 1 --no-coverage --jobs 1 --family affine --passes '--cse --full-loop-unroll'"))
    };
    run("same", "").exits(0);
    assert_eq!(desk.names("same/findings"), Vec::<String>::new());
    run("apart", "--heir-opt ./faulty").exits(1);
    for id in desk.names("apart/findings") {
        assert_eq!(desk.json(&format!("apart/findings/{id}/finding.json"))["absent_in"], "2026.11.1");
        desk.run(&format!("check apart/findings/{id}/repro.mlir")).exits(0);
    }
}

#[test]
fn shards_are_disjoint_and_merge_in_any_order_any_number_of_times() {
    let desk = Desk::new();
    for shard in 0..3 {
        desk.run(&format!("run --out s{shard} --shard {shard}/3 --cases 300 --seed 5 {SMALL}")).exits(0);
        desk.run(&format!("gen --out cases --shard {shard}/3 --count 10")).exits(0);
    }
    assert_eq!(desk.names("cases").len(), 30);
    for line in ["merge s0 s1 s2 --out x", "merge s2 s1 --out y", "merge s1 s0 y --out y", "merge x --out y"]
    {
        desk.run(line).exits(0);
    }
    assert_eq!(contents(&desk, "x"), contents(&desk, "y"));
    assert_eq!(desk.json("x/summary.json")["cases"], 900);
    assert!(
        (0..3)
            .flat_map(|shard| desk.names(&format!("s{shard}/findings")))
            .all(|id| desk.names("x/findings").contains(&id))
    );
}

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn coverage_fills_the_queue_and_is_rebuilt_from_it() {
    let desk = Desk::new();
    let run = |cases: u32| {
        desk.run(&format!("run --out out --cases {cases} --seed 1 --jobs 1 --family affine --passes=--cse"))
            .exits(0);
        desk.json("out/summary.json")["blocks"].as_u64().unwrap()
    };
    let blocks = run(30);
    assert!(blocks > 20_000 && !desk.names("out/queue").is_empty());
    assert_eq!(run(0), blocks);
    std::fs::remove_dir_all(desk.path("out/coverage")).unwrap();
    assert!(run(0).abs_diff(blocks) < blocks / 100);
}

#[test]
fn a_compiler_that_cannot_be_traced_is_guided_by_pairs() {
    let desk = Desk::new();
    desk.script("wrapper", "exec \"$REAL\" \"$@\"");
    let said = desk
        .run("run --out out --cases 40 --family affine --passes=--cse --heir-opt ./wrapper")
        .exits(0)
        .stderr;
    assert_eq!(said.matches("no block coverage").count(), 1);
    assert!(!desk.names("out/queue").is_empty());
}

#[test]
fn seeds_are_mutated_into_valid_programs() {
    let desk = Desk::new();
    desk.take("clean/storage-i33", "seeds/a.mlir");
    desk.run("gen --out cases --count 100 --family affine --seeds seeds").exits(0);
    let mut mutants: Vec<String> = desk
        .names("cases")
        .iter()
        .map(|name| desk.read(&format!("cases/{name}")))
        .filter(|text| text.contains("mod_arith"))
        .collect();
    mutants.sort();
    mutants.dedup();
    assert!(mutants.len() > 20, "{}", mutants.len());
    mutants.iter().enumerate().for_each(|(index, text)| desk.write(&format!("mutants/{index}.mlir"), text));
    assert!(!desk.run("check --json mutants").verdicts().contains(&"invalid".into()));
}

#[test]
fn sigterm_saves_everything_and_a_second_run_is_refused_meanwhile() {
    let desk = Desk::new();
    let mut child = start(&desk, &format!("run --out out --time 10m --seed 5 {SMALL}"));
    wait_until(|| !desk.names("out/findings").is_empty());
    desk.run("run --out out").refuses(&["in use"]);
    desk.run("run --out out --shard 0/2").refuses(&["in use"]);
    Command::new("kill").arg(child.id().to_string()).status().unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(0));
    let summary = desk.json("out/summary.json");
    assert!(summary["cases"].as_u64() > Some(0) && summary["findings"] == desk.names("out/findings").len());
}

/// Kills a campaign at random moments, and checks the folder after each.
fn survives_kills(kills: usize, options: &str, longest_millis: u64) {
    let (desk, mut rng) = (Desk::new(), fastrand::Rng::with_seed(9));
    std::fs::create_dir(desk.path("tmp")).unwrap();
    let (mut stored, mut cases) = (Vec::new(), 0);
    for _ in 0..kills {
        let mut child = desk
            .command(&format!("run --out out --time 10m {options}"))
            .env("TMPDIR", desk.path("tmp"))
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        wait_until(|| !desk.names("out/findings").is_empty());
        std::thread::sleep(std::time::Duration::from_millis(rng.u64(..longest_millis)));
        stored.extend(desk.names("out/findings"));
        child.kill().unwrap();
        assert_eq!(child.wait().unwrap().code(), None, "the run ended by itself");
        let works_here = |entry: std::fs::DirEntry| {
            std::fs::read_link(entry.path().join("cwd")).is_ok_and(|cwd| cwd.starts_with(desk.path("tmp")))
        };
        wait_until(|| !std::fs::read_dir("/proc").into_iter().flatten().flatten().any(works_here));
        let folder = heir_fuzz_store::Folder::open(&desk.path("out")).unwrap();
        let records = folder.records().unwrap();
        assert!(stored.iter().all(|id| records.iter().any(|record| record.finding.id == *id)));
        for record in &records {
            assert!(
                record.repro.ends_with('\n')
                    && desk.read(&format!("out/findings/{}/report.md", record.finding.id)).ends_with(").\n")
            );
        }
        assert!(
            desk.names("out/queue")
                .iter()
                .all(|name| heir_fuzz_ir::parse(&desk.read(&format!("out/queue/{name}"))).is_ok())
        );
        assert!(desk.read("out/index.html").ends_with("</html>"));
        let counted = heir_fuzz_store::Ledger::total(&folder.ledgers().unwrap()).cases();
        assert!(counted >= std::mem::replace(&mut cases, counted));
    }
}

#[test]
fn kill_9_loses_nothing() {
    survives_kills(6, "--no-coverage --family polynomial", 1500);
}

#[test]
#[ignore = "takes three minutes"]
fn fifty_kills_lose_nothing() {
    survives_kills(50, "", 7000);
}

#[test]
fn a_format_1_campaign_opens_whole_and_a_newer_one_is_refused() {
    let desk = Desk::new();
    let fixture = repository().join("crates/cli/tests/fixtures/format-1");
    Command::new("cp").arg("-r").arg(fixture).arg(desk.path("old")).status().unwrap();
    let (before, queue) = (desk.json("old/summary.json"), desk.names("old/queue"));
    desk.run("merge old --out merged").exits(0);
    assert_eq!((desk.json("merged/summary.json"), desk.names("merged/queue")), (before.clone(), queue));
    desk.run(&format!("run --out old --cases 10 {SMALL}")).exits(0);
    assert_eq!(desk.json("old/summary.json")["cases"], before["cases"].as_u64().unwrap() + 10);
    assert!(desk.names("merged/findings").iter().all(|id| desk.read("old/index.html").contains(id)));
    desk.write("old/summary.json", r#"{"format": 2}"#);
    for line in ["run --out old", "report old", "merge old --out merged"] {
        desk.run(line).refuses(&["format 2", "upgrade"]);
    }
}
