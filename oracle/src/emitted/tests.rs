//! The judging of runs, on executions that are written by hand or made by the interpreter.

use super::entries::entries;
use super::execution::{Judge, Judged};
use super::trial::Trial;
use heir_fuzz_backend::{Call, Missing, Progress, Values};
use heir_fuzz_case::Pipeline;
use heir_fuzz_checks::{Answer, Checks, Evidence, Probed};
use heir_fuzz_finding::{Crash, Judgement};
use heir_fuzz_interp::Datum;
use heir_fuzz_passes::Contract;

/// The trial of `name(x) = x + x`.
fn doubling(name: &str, ty: &str, flags: &str) -> Result<Trial, String> {
    doublings(1, name, ty, flags)
}

fn doublings(count: usize, name: &str, ty: &str, flags: &str) -> Result<Trial, String> {
    let op = if ty.starts_with('f') { "arith.addf" } else { "arith.addi" };
    let line = |i| format!("%x{} = \"{op}\"(%x{i}, %x{i}) : ({ty}, {ty}) -> {ty}\n", i + 1);
    trial_of(&String::from_iter((0..count).map(line)), count, name, ty, flags)
}

/// The trial of a function of `%x0` that returns `%x{count}`.
fn trial_of(body: &str, count: usize, name: &str, ty: &str, flags: &str) -> Result<Trial, String> {
    let text = format!(
        "\"builtin.module\"() ({{\n\"func.func\"() <{{function_type = ({ty}) -> {ty}, sym_name = \"{name}\"}}> ({{\n\
         ^bb0(%x0: {ty}):\n{body}\"func.return\"(%x{count}) : ({ty}) -> ()\n\
         }}) : () -> ()\n}}) : () -> ()"
    );
    let (source, pipeline) = (heir_fuzz_ir::parse(&text).unwrap(), Pipeline::parse(flags).unwrap());
    let (contract, probed, given) = (Contract::of(&pipeline), Probed::default(), [serde_json::json!([3])]);
    let mut evidence = Evidence::new(&pipeline, &contract, &source, &source, &probed);
    evidence.arguments = &given;
    Ok(Trial::new(&evidence, entries(&evidence)?.remove(0), 20))
}

fn one(value: Datum) -> Values {
    vec![vec![value]]
}

fn returns(value: Datum) -> Progress {
    Progress::Ran(vec![Call::Returned { results: one(value), again: None }])
}

fn judged(trial: &Trial, checks: &Checks, progress: Progress) -> Judged {
    Judge { engine: "test", checks, trial: Ok(trial) }.judge(&progress.into())
}

/// The key of the first defect, or else the verdict and reason of the last step that was reached.
fn outcome(trial: &Trial, progress: Progress) -> String {
    let mut judged = judged(trial, &Checks::all(), progress);
    let key = judged.defects().next().map(|defect| defect.key());
    let last = Judgement::from(judged.run.as_ref().unwrap_or(&judged.build));
    key.unwrap_or_else(|| format!("{} {}", last.verdict(), last.detail()).trim().into())
}

#[test]
fn each_ending_has_its_verdict_check_and_step() {
    let trial = doubling("f", "i16", "").unwrap();
    let twice = |again| {
        Progress::Ran(vec![Call::Returned { results: one(Datum::index(6)), again: Some(one(again)) }])
    };
    let ends = |call| Progress::Ran(vec![call]);
    for (progress, expected) in [
        (returns(Datum::index(6)), "ok"),
        (twice(Datum::index(6)), "ok"),
        (returns(Datum::index(7)), "wrong-result: values at run: test: differs"),
        (returns(Datum::Poison("x".into())), "wrong-result: values at run: test: poison"),
        (twice(Datum::index(12)), "verifier: reuse at run: test: differs"),
        (ends(Call::Died(Crash::read("SIGFPE", ""))), "crash: run at run: test: SIGFPE"),
        (ends(Call::Exhausted(Crash::read("the CPU limit", ""))), "hang: run at run: test: over a limit"),
        (Progress::Broken("'v7' was not declared".into()), "verifier: emit at build: test: was not declared"),
        (Progress::Missing(Missing::new("go", "install it")), "unchecked go is missing; install it"),
        (Progress::Built("it has no driver".into()), "unchecked it has no driver"),
        (ends(Call::Skipped("too slow".into())), "unchecked too slow"),
        (Progress::Ran(Vec::new()), "unchecked no call was made"),
    ] {
        assert_eq!(outcome(&trial, progress), expected);
    }
}

#[test]
fn a_failure_of_a_check_that_was_not_asked_for_is_neither_finding_nor_ok() {
    let (trial, checks) = (doubling("f", "i16", "").unwrap(), Checks::only(&["reuse"]));
    assert!(matches!(judged(&trial, &checks, returns(Datum::index(7))).run, Some(Answer::Skip(_))));
    assert!(matches!(judged(&trial, &checks, Progress::Broken("no".into())).build, Answer::Skip(_)));
}

#[test]
fn only_ckks_may_be_a_little_off() {
    let off_by = |flags, error: f64| {
        outcome(&doubling("f", "f32", flags).unwrap(), returns(Datum::Float(6.0 + error)))
    };
    assert_eq!(off_by("--ckks-to-lwe --secret-to-ckks", 0.004), "ok");
    assert!(off_by("--secret-to-ckks", 0.02).starts_with("wrong-result"));
    assert!(off_by("", 0.004).starts_with("wrong-result"));
}

#[test]
fn arguments_stay_where_the_scheme_is_right() {
    let largest = |ty, flags| {
        let trial = doubling("f", ty, flags).unwrap();
        let results =
            trial.samples.unwrap().into_iter().flat_map(|sample| sample.results).flatten().flatten();
        results.map(|number| number.to_f64().abs()).fold(0.0, f64::max)
    };
    assert!(largest("i32", "") > 32768.0 && largest("i32", "--mlir-to-bgv") <= 32768.0);
    assert!(largest("f32", "--mlir-to-ckks") < 512.0 && largest("i32", "--mlir-to-ckks") < 512.0);
}

#[test]
fn a_name_that_would_become_code_is_not_run() {
    assert!(doubling("f(){} void g", "i8", "").err().unwrap().contains("not safe to run"));
}

/// `f(x) = cast(x)`, from `i8` to `i16`.
fn widening(cast: &str) -> heir_fuzz_ir::Module {
    let text = format!(
        "\"builtin.module\"() ({{\n\"func.func\"() <{{function_type = (i8) -> i16, sym_name = \"f\"}}> ({{\n\
         ^bb0(%x: i8):\n%y = \"{cast}\"(%x) : (i8) -> i16\n\"func.return\"(%y) : (i16) -> ()\n\
         }}) : () -> ()\n}}) : () -> ()"
    );
    heir_fuzz_ir::parse(&text).unwrap()
}

#[test]
fn a_call_outside_the_domain_counts_only_where_the_ir_is_right_on_it() {
    let has_negative_argument = |lowered_to| {
        let (source, output) = (widening("arith.extui"), widening(lowered_to));
        let pipeline = Pipeline::parse("--mlir-to-bgv").unwrap();
        let (contract, probed) = (Contract::of(&pipeline), Probed::default());
        let evidence = Evidence::new(&pipeline, &contract, &source, &output, &probed);
        let trial = Trial::new(&evidence, entries(&evidence).unwrap().remove(0), 8);
        trial.samples.unwrap().iter().any(|sample| sample.arguments[0][0].to_f64() < 0.0)
    };
    assert!(has_negative_argument("arith.extui"));
    assert!(!has_negative_argument("arith.extsi"));
}

#[test]
fn noise_that_the_program_amplifies_is_no_wrong_result() {
    let accepts = |count, found: f64| {
        let trial = doublings(count, "f", "f32", "--mlir-to-ckks").unwrap();
        let zero = trial.calls.iter().position(|call| matches!(call[0][0], Datum::Float(0.0))).unwrap();
        trial.compare(trial.sample(zero).unwrap(), &one(Datum::Float(found))).is_none()
    };
    assert!(accepts(25, 0.1) && !accepts(25, 5.0));
    assert!(!accepts(10, 0.01));
}

#[test]
fn a_simulator_is_not_held_to_zero_times_fresh_memory() {
    let body = r#"%m = "memref.alloc"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<i8>
        %g = "memref.load"(%m) : (memref<i8>) -> i8
        %x1 = "arith.muli"(%x0, %g) : (i8, i8) -> i8
    "#;
    let has_calls = |flags| !trial_of(body, 1, "f", "i8", flags).unwrap().calls.is_empty();
    assert!(has_calls("--emit-lattigo") && !has_calls("--emit-verilog"));
    assert!(!doubling("f", "i8", "--emit-verilog").unwrap().calls.is_empty());
}

#[test]
fn a_divisor_may_lie_outside_the_range_of_ckks() {
    let has_calls = |op: &str| {
        let body = format!(
            "%c = \"arith.constant\"() <{{value = 400.0 : f32}}> : () -> f32\n%x1 = \"{op}\"(%x0, %c) : (f32, f32) -> f32\n"
        );
        !trial_of(&body, 1, "f", "f32", "--mlir-to-ckks").unwrap().calls.is_empty()
    };
    assert!(has_calls("arith.divf") && !has_calls("arith.addf"));
}
