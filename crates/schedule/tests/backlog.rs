use heir_fuzz_case::Pipeline;
use heir_fuzz_finding::{Class, Crash, Defect, Mismatch, StepName, Symptom, Trigger};
use heir_fuzz_ir::Module;
use heir_fuzz_schedule::{Backlog, Failure};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

type Named = Failure<&'static str>;

fn program(ops: &[&str]) -> Module {
    let body =
        String::from_iter(ops.iter().enumerate().map(|(n, op)| format!("%{n} = \"{op}\"() : () -> i8\n")));
    heir_fuzz_ir::parse(&format!("\"builtin.module\"() ({{\n{body}}}) : () -> ()")).unwrap()
}

fn failure(name: &'static str, defect: impl Into<Defect>, passes: &str, ops: &[&str]) -> Named {
    Failure::new(name, &defect.into(), &Pipeline::parse(passes).unwrap(), &program(ops), 0)
}

fn broken(message: &str) -> Symptom {
    Symptom::Verifier(message.into())
}

fn wrong() -> Symptom {
    let [function, arguments, expected, actual] = Default::default();
    Symptom::Wrong(Mismatch { class: Class::Differs, op: None, function, arguments, expected, actual })
}

fn stack(frames: &[&str]) -> Crash {
    let mut crash = Crash::read("SIGSEGV", "");
    crash.frames = frames.iter().map(|frame| frame.to_string()).collect();
    crash
}

fn backlog(failures: impl IntoIterator<Item = Named>) -> Backlog<&'static str> {
    let mut backlog = Backlog::default();
    failures.into_iter().for_each(|failure| assert_eq!(backlog.offer(failure), Err(())));
    backlog
}

/// The names in the order in which they are triaged, if each leads to a finding of its own.
fn order(mut backlog: Backlog<&'static str>) -> Vec<&'static str> {
    let next = || {
        let failure = backlog.take(false)?;
        Some(backlog.settle(failure, Some("id"), true)[0].0.case)
    };
    std::iter::from_fn(next).collect()
}

#[test]
fn twins_wait_as_one_and_the_smaller_stands_for_both() {
    let mut large = failure("large", broken("x"), "--cse", &["a.b"; 9]);
    large.files.push("pending.mlir".into());
    let backlog = backlog([
        large,
        failure("small", broken("x"), "--cse", &["a.b"]),
        failure("last", broken("x"), "--cse", &["a.c"]),
    ]);
    let [only] = backlog.unexplained() else { panic!("they are twins") };
    assert_eq!((only.case, only.hits, &only.files[..]), ("small", 3, &["pending.mlir".to_owned()][..]));
}

#[test]
fn failures_that_may_be_two_bugs_wait_apart() {
    let emitted = || Defect::new("values", StepName::Run, "differs", wrong());
    let thrown = || Defect::new("run", StepName::Run, "throws", Symptom::Crash(stack(&[])));
    let pairs = [
        [(broken("x").into(), "--cse", "a.b"), (broken("y").into(), "--cse", "a.b")],
        [(broken("x").into(), "--cse", "a.b"), (broken("x").into(), "--inline", "a.b")],
        [(wrong().into(), "--cse", "a.b"), (wrong().into(), "--cse", "a.c")],
        [(emitted(), "--cse", "arith.divui"), (emitted(), "--cse", "arith.shrsi")],
        [(thrown(), "--emit-a", "a.b"), (thrown(), "--emit-b", "a.b")],
        [["f", "g", "h"], ["f", "g", "k"]]
            .map(|frames| (Symptom::Crash(stack(&frames)).into(), "--cse", "a.b")),
        [["f"], ["g"]].map(|frames| (Symptom::Hang(stack(&frames)).into(), "--cse", "a.b")),
    ];
    for (index, pair) in pairs.into_iter().enumerate() {
        let failures = pair.map(|(defect, passes, op): (Defect, _, _)| failure("", defect, passes, &[op]));
        assert_eq!(backlog(failures).unexplained().len(), 2, "pair {index}");
    }
}

#[test]
fn a_crash_with_one_stack_is_one_failure_under_any_passes() {
    let failures =
        ["--cse", "--inline"].map(|passes| failure("", Symptom::Crash(stack(&["f"])), passes, &["a.b"]));
    assert_eq!(backlog(failures).unexplained().len(), 1);
}

#[test]
fn wrong_results_and_small_cases_go_first() {
    let mut wild = failure("wild", broken("w"), "--cse", &[]);
    wild.crashes_only = true;
    let waiting = [
        wild,
        failure("hang", Symptom::Hang(stack(&[])), "--cse", &["a.b"]),
        failure("slow", broken("s"), "--mlir-to-bgv", &["a.b"]),
        failure("large", broken("l"), "--cse", &["a.b"; 4]),
        failure("verifier", broken("v"), "--cse", &["a.b"]),
        failure("crash", Symptom::Crash(stack(&[])), "--cse", &["a.b"]),
        failure("rule", Defect::new("scale", StepName::HeirOpt, "", broken("")), "--cse --inline", &["a.b"]),
        failure("wrong", wrong(), "--cse", &["a.b"]),
    ];
    assert_eq!(
        order(backlog(waiting)),
        ["wrong", "rule", "crash", "verifier", "large", "slow", "hang", "wild"]
    );
}

#[test]
fn more_of_the_same_goes_behind() {
    let pair = || {
        backlog([
            failure("cse", wrong(), "--cse", &["a.b"]),
            failure("inline", wrong(), "--inline --a", &["a.b"]),
        ])
    };
    let trigger = |op| Trigger::of(&wrong().key(), &Pipeline::parse("--cse").unwrap(), &program(&[op]));
    assert_eq!(order(pair()), ["cse", "inline"]);
    let mut familiar = pair();
    familiar.learn(0, "old", "cse", "", Some(&trigger("a.other")));
    assert_eq!(order(familiar), ["inline", "cse"]);
    let mut crowded = pair();
    (0..4).for_each(|n| crowded.learn(0, "old", "cse", &format!("wrong-result: {n}"), None));
    assert_eq!(order(crowded), ["inline", "cse"]);
    let mut fruitless = pair();
    fruitless.settle(failure("", wrong(), "--cse", &["a.other"]), None, false);
    assert_eq!(order(fruitless), ["inline", "cse"]);
}

#[test]
fn a_finding_explains_the_failures_that_have_all_it_needs() {
    let cases = [
        ("first", "--cse", &["a.b"][..]),
        ("more", "--inline --cse", &["a.b", "a.c"]),
        ("other", "--cse --a", &["a.c"]),
    ];
    let mut backlog = backlog(cases.map(|(name, passes, ops)| failure(name, wrong(), passes, ops)));
    let first = backlog.take(false).unwrap();
    backlog.learn(
        0,
        "bug",
        "cse",
        "",
        Some(&Trigger::of(&wrong().key(), &Pipeline::parse("--cse").unwrap(), &program(&["a.b"]))),
    );
    let settled = Vec::from_iter(
        backlog.settle(first, Some("bug"), true).into_iter().map(|(failure, id)| (failure.case, id.unwrap())),
    );
    assert_eq!(settled, [("first", "bug".to_owned()), ("more", "bug".to_owned())]);
    assert_eq!(backlog.offer(failure("later", wrong(), "--cse", &["a.b", "a.d"])), Ok(Some("bug".into())));
    assert_eq!(backlog.take(true).map(|sample| (sample.case, sample.hits)), Some(("later", 0)));
    let mut of_baseline = failure("", wrong(), "--cse", &["a.b", "a.e"]);
    of_baseline.side = 1;
    assert_eq!(backlog.offer(of_baseline), Err(()));
}

#[test]
fn a_finding_that_needs_a_constant_explains_no_program_without_one() {
    let (mut backlog, needed) = (Backlog::default(), program(&["arith.constant"]));
    let trigger = Trigger::of(&wrong().key(), &Pipeline::parse("--cse").unwrap(), &needed);
    backlog.learn(0, "bug", "cse", "", Some(&trigger.with_values(&needed)));
    let mut offer = |ops| backlog.offer(failure("", wrong(), "--cse", ops));
    assert_eq!(offer(&["arith.constant", "arith.muli"]), Ok(Some("bug".into())));
    assert_eq!(offer(&["arith.muli"]), Err(()));
}

#[test]
fn a_bug_of_the_canonicalizer_explains_its_symptom_under_any_pass_but_not_a_wrong_result() {
    let mut backlog = Backlog::default();
    for symptom in [broken("x"), wrong()] {
        backlog.learn(0, "bug", "canonicalize", &symptom.key(), None);
    }
    assert_eq!(backlog.offer(failure("", broken("x"), "--cse", &[])), Ok(Some("bug".into())));
    assert_eq!(backlog.offer(failure("", wrong(), "--cse", &[])), Err(()));
}

#[test]
fn a_wrong_result_with_a_part_that_no_sample_had_is_sampled_first() {
    let mut backlog = Backlog::default();
    let needed = Trigger::of(&wrong().key(), &Pipeline::parse("--cse").unwrap(), &program(&["a.b"]));
    backlog.learn(0, "bug", "cse", &wrong().key(), Some(&needed));
    for like in [
        failure("bare", wrong(), "--cse", &["a.b"]),
        failure("with c", wrong(), "--cse", &["a.b", "a.b", "a.b", "a.c"]),
        failure("c again", wrong(), "--cse --inline", &["a.b", "a.b", "a.b", "a.c"]),
        failure("with d", wrong(), "--cse --inline --sccp", &["a.b", "a.b", "a.b", "a.d"]),
    ] {
        assert_eq!(backlog.offer(like), Ok(Some("bug".into())));
    }
    let order = Vec::from_iter(std::iter::from_fn(|| backlog.take(true)).map(|sample| sample.case));
    assert_eq!(order, ["with c", "with d", "bare", "c again"]);
}

#[test]
fn repeats_are_sampled_ever_more_rarely() {
    let again = || failure("", broken("x"), "--cse", &[]);
    let mut backlog = backlog([again()]);
    let first = backlog.take(false).unwrap();
    backlog.settle(first, Some("bug"), true);
    let is_sampled = |_: &u64| {
        assert_eq!(backlog.offer(again()), Ok(Some("bug".into())));
        let count = backlog.sample_count();
        let taken = backlog.take(true).map(|sample| backlog.give_back(sample));
        assert_eq!(count, usize::from(taken.is_some()));
        taken.is_some()
    };
    assert_eq!(Vec::from_iter((1..40).filter(is_sampled)), [8, 16, 32]);
    assert!(backlog.unexplained().is_empty());
}

#[test]
fn two_workers_never_hold_twins_and_rather_not_one_symptom() {
    let x = |name, passes| failure(name, broken("x"), passes, &[]);
    let mut backlog = backlog([
        x("first", "--a"),
        x("alike", "--b --c"),
        failure("other", broken("y"), "--a --b --c", &[]),
    ]);
    let first = backlog.take(false).unwrap();
    assert_eq!(backlog.offer(x("twin", "--a")), Err(()));
    assert_eq!(
        [(); 3].map(|()| backlog.take(false).map(|failure| failure.case)),
        [Some("other"), Some("alike"), None]
    );
    backlog.give_back(first);
    assert_eq!(backlog.take(false).unwrap().hits, 2);
}

#[test]
fn a_flood_of_one_kind_drops_its_own_and_counts_them() {
    let rare = failure("rare", broken("x"), "--mlir-to-bgv", &["a.b"; 30]);
    let flood = (0..450).map(|n| failure("flood", wrong(), "--cse", &[&format!("a.op{n}")]));
    let backlog = backlog([rare].into_iter().chain(flood));
    assert!(backlog.unexplained().iter().any(|failure| failure.case == "rare"));
    assert_eq!((backlog.tally().waiting, backlog.tally().dropped), (400, 51));
}

proptest! {
    #![proptest_config(Config { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_failure_is_settled_or_waits_or_is_dropped(steps in prop::collection::vec((0..5, 0..6usize), 0..80)) {
        let (mut backlog, mut held, mut offered) = (Backlog::default(), Vec::new(), 0);
        for (action, which) in steps {
            let symptom = broken(["a", "b", "c"][which % 3]);
            match (action, held.pop()) {
                (0, Some(failure)) => backlog.give_back(failure),
                (1, Some(failure)) => {
                    backlog.learn(0, "bug", "cse", &symptom.key(), None);
                    backlog.settle(failure, (which > 1).then_some("bug"), which > 3);
                }
                (2, failure) => held.extend(failure.into_iter().chain(backlog.take(which == 0))),
                (_, still_held) => {
                    held.extend(still_held);
                    offered += 1;
                    _ = backlog.offer(failure("", symptom, ["--cse", "--cse --inline"][which % 2], &[]));
                }
            }
            let tally = backlog.tally();
            prop_assert_eq!([tally.offered, tally.settled + tally.waiting + tally.dropped], [offered; 2]);
        }
    }
}

#[test]
fn invalid_ir_that_lacks_what_its_pattern_needs_is_triaged_a_few_times() {
    let with = |ops: &[&str]| failure("", broken("x"), "--cse", ops);
    let triage = |backlog: &mut Backlog<_>, id: &str, needed: &str| {
        let taken = backlog.take(false).unwrap();
        let needs = Trigger::of(&broken("x").key(), &Pipeline::parse("--cse").unwrap(), &program(&[needed]));
        backlog.learn(0, id, "cse", "", Some(&needs));
        backlog.settle(taken, Some(id), true);
    };
    let mut backlog = backlog([with(&["a.b"])]);
    triage(&mut backlog, "first", "a.b");
    for (id, op) in [("second", "a.c"), ("third", "a.d"), ("fourth", "a.e")] {
        assert_eq!(backlog.offer(with(&[op])), Err(()));
        triage(&mut backlog, id, op);
        assert_eq!(backlog.offer(with(&["a.z", op])), Ok(Some(id.into())));
        assert_eq!(backlog.offer(with(&["a.z", "a.b"])), Ok(Some("first".into())));
    }
    assert_eq!(backlog.offer(with(&["a.f"])), Ok(Some("fourth".into())));
}

#[test]
fn a_wrong_result_of_a_whole_pipeline_is_explained_by_its_very_ops_or_by_their_kinds() {
    let is_explained = |trigger: fn(&str, &Pipeline, &Module) -> Trigger, passes, op| {
        let (known, mut backlog) = (Pipeline::parse("--mlir-to-bgv").unwrap(), Backlog::default());
        backlog.learn(0, "id", "", "", Some(&trigger(&wrong().key(), &known, &program(&["arith.addi"]))));
        backlog.offer(failure("", wrong(), passes, &[op])).is_ok()
    };
    assert!(is_explained(Trigger::of, "--mlir-to-bfv", "arith.subi"));
    assert!(is_explained(Trigger::needed_by, "--mlir-to-bgv --cse", "arith.addi"));
    assert!(!is_explained(Trigger::needed_by, "--mlir-to-bgv", "arith.subi"));
    assert!(!is_explained(Trigger::needed_by, "--mlir-to-bfv", "arith.addi"));
}
