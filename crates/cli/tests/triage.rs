//! Reducing, bucketing, bisecting and replaying users' cases.

mod common;
use common::{Desk, wait_until};

/// A rotation that canonicalize gets wrong, inside `padding` additions.
fn padded_rotation(padding: usize) -> String {
    let sums: String =
        (0..padding).map(|i| format!("%v{} = arith.addi %v{i}, %u : tensor<3xi32>\n", i + 1)).collect();
    format!(
        "// RUN: heir-opt --cse --canonicalize --sccp %s
        func.func @f(%v0: tensor<3xi32>, %u: tensor<3xi32>) -> tensor<3xi32> {{
        {sums}%k = arith.constant -4 : index
        %l = affine.for %i = 0 to 4 iter_args(%a = %v{padding}) -> tensor<3xi32> {{
          %r = tensor_ext.rotate %a, %k : tensor<3xi32>, index
          %s = arith.subi %r, %u : tensor<3xi32>
          affine.yield %s : tensor<3xi32>
        }}
        return %l : tensor<3xi32>\n}}"
    )
}

#[test]
fn reduce_leaves_one_pass_and_the_ops_that_matter() {
    let desk = Desk::new();
    desk.write("big.mlir", padded_rotation(60));
    desk.run("reduce big.mlir -o small.mlir").exits(0);
    let small = desk.read("small.mlir");
    assert!(
        small.starts_with("// RUN: heir-opt --canonicalize %s\n") && small.matches(" = ").count() == 2,
        "{small}"
    );
    assert_eq!(desk.run("check --json small.mlir").verdicts(), ["wrong-result"]);
    assert_eq!(desk.read("big.mlir"), padded_rotation(60));
}

#[test]
fn a_crash_reduces_beside_ops_that_the_interpreter_lacks() {
    let desk = Desk::new();
    desk.take("bugs/to-tensor-block-argument", "crash.mlir");
    let foreign = "%n = llvm.mlir.constant(1 : i32) : i32\n%m = llvm.add %n, %n : i32\n  return";
    desk.write("big.mlir", desk.read("crash.mlir").replace("  return", foreign));
    desk.run("reduce big.mlir -o small.mlir").exits(0);
    assert!(!desk.read("small.mlir").contains("llvm."));
    assert_eq!(desk.replay("small.mlir").code, -1);
}

/// Reduces an `andi` and this `tensor.from_elements`, which gives `ty`, into `small.mlir`. The compiler does
/// `death` on any input with the latter.
fn reduce_beside_from_elements(death: &str, ty: &str, from_elements: &str) -> Desk {
    let desk = Desk::new();
    let double = format!(
        r#"case "$*" in *--help*|*--version*|*dump-pass*) exec "$REAL" "$@";; esac
        input=$(cat)
        case "$input" in *from_elements*) {death};; esac
        printf %s "$input" | "$REAL" "$@""#
    );
    desk.script("double", &double);
    let program = format!(
        r#"// RUN: heir-opt --cse %s
        "builtin.module"() ({{
        "func.func"() <{{function_type = (i8) -> {ty}, sym_name = "f"}}> ({{
        ^bb0(%0: i8):
          %1 = "arith.andi"(%0, %0) : (i8, i8) -> i8
          %2 = "tensor.from_elements"{from_elements} -> {ty}
          "func.return"(%2) : ({ty}) -> ()
        }}) : () -> ()
        }}) : () -> ()"#
    );
    desk.write("big.mlir", program);
    desk.run("reduce --heir-opt ./double big.mlir -o small.mlir").exits(0);
    desk
}

#[test]
fn a_crash_that_invalid_programs_share_reduces_to_a_valid_one() {
    let after_verifying = r#"printf %s "$input" | "$REAL" "$@" >/dev/null; kill -SEGV $$"#;
    let desk = reduce_beside_from_elements(after_verifying, "tensor<1xi8>", "(%1) : (i8)");
    let small = desk.read("small.mlir");
    assert!(small.contains("from_elements") && !small.contains("andi"), "{small}");
    desk.replay("small.mlir").exits(0);
}

#[test]
fn a_crash_in_the_parser_keeps_the_types_that_nothing_can_verify() {
    let desk = reduce_beside_from_elements("kill -SEGV $$", "tensor<2xi8>", "(%1, %0) : (i8, i8)");
    assert!(!desk.read("small.mlir").contains("andi"));
    desk.replay("small.mlir").exits(0);
}

#[test]
fn reduce_refuses_a_case_without_a_bug_and_to_overwrite_its_input() {
    let desk = Desk::new();
    desk.take("clean/centered-lift", "fine.mlir");
    desk.write("big.mlir", padded_rotation(2));
    desk.run("reduce fine.mlir -o small.mlir").refuses(&["shows no bug"]);
    desk.run("reduce big.mlir -o ./big.mlir").refuses(&["--overwrite"]);
    assert_eq!(
        (desk.names(""), desk.read("big.mlir")),
        (vec!["big.mlir".into(), "fine.mlir".into()], padded_rotation(2))
    );
}

#[test]
fn a_bug_that_comes_and_goes_is_said_to() {
    let desk = Desk::new();
    desk.take("clean/constant-generic-cast", "case.mlir");
    let once = desk.path("crashed").display().to_string();
    desk.script("moody", &format!("case \"$*\" in --canonicalize*) mkdir '{once}' 2>/dev/null && kill -SEGV $$;; esac\nexec \"$REAL\" \"$@\""));
    desk.run("reduce case.mlir -o small.mlir --heir-opt ./moody").refuses(&["only sometimes"]);
}

#[test]
fn a_refusal_that_once_goes_with_the_verifier_off_is_no_finding() {
    for (message, is_tested) in [("no root was found", true), ("failed to legalize operation x", false)] {
        let desk = Desk::new();
        desk.write("case.mlir", "// RUN: heir-opt --cse %s\nfunc.func @f() { return }");
        let once = desk.path("spared").display().to_string();
        let script = format!(
            r#"case "$*" in *--cse*) ;; *) exec "$REAL" "$@";; esac
case "$*" in *verify-each=false*) mkdir '{once}' 2>/dev/null && exec "$REAL" "$@";; esac
"$REAL" "$@" >/dev/null; echo '<stdin>:1:1: error: {message}' >&2; exit 1"#
        );
        desk.script("moody", &script);
        desk.run("triage case.mlir --out triaged --heir-opt ./moody").exits(0);
        assert_eq!(desk.path("spared").exists(), is_tested);
        assert!(desk.names("triaged/findings").is_empty(), "{message}");
    }
}

#[test]
fn a_large_crash_that_spares_one_run_in_eight_is_said_to() {
    let desk = Desk::new();
    let squares = String::from_iter((0..7).map(|n| format!("%v{} = arith.muli %v{n}, %v{n} : i8\n", n + 1)));
    let program = format!("func.func @f(%v0: i8) -> i8 {{\n{squares}return %v7 : i8\n}}");
    desk.write("case.mlir", format!("// RUN: heir-opt --cse %s\n{program}"));
    let runs = desk.path("runs").display().to_string();
    // Only runs as a user would make them, with threads on, are ever spared.
    let script = format!(
        r#"case "$*" in *--cse*) ;; *) exec "$REAL" "$@";; esac
input=$(cat)
case "$*" in *threading*) turn=1;; *) turn=1; until mkdir '{runs}'$turn 2>/dev/null; do turn=$((turn + 1)); done;; esac
[ "$(printf %s "$input" | grep -c arith.muli)" -ge 7 ] && [ $((turn % 8)) != 0 ] && kill -SEGV $$
printf %s "$input" | "$REAL" "$@""#
    );
    desk.script("moody", &script);
    desk.run("reduce case.mlir -o small.mlir --heir-opt ./moody").refuses(&["only sometimes"]);
}

#[test]
fn an_interrupted_reduction_leaves_the_best_so_far() {
    let desk = Desk::new();
    desk.write("big.mlir", padded_rotation(40));
    desk.script("slow", "sleep 0.2; exec \"$REAL\" \"$@\"");
    let mut child = desk
        .command("reduce big.mlir -o small.mlir --heir-opt ./slow")
        .stderr(std::process::Stdio::null())
        .spawn()
        .unwrap();
    wait_until(|| desk.path("small.mlir").exists() && desk.read("small.mlir").matches(" = \"").count() > 0);
    std::process::Command::new("kill").arg(child.id().to_string()).status().unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(2));
    assert_eq!(desk.run("check --json small.mlir").verdicts(), ["wrong-result"]);
}

#[test]
fn triage_gives_one_report_a_bug_with_ids_that_repeat() {
    let desk = Desk::new();
    desk.write("in/a.mlir", padded_rotation(3));
    desk.take("bugs/canon-negative-rotate-len3", "in/b.mlir");
    desk.take("bugs/bgv-dup-return", "in/c.mlir");
    desk.take("clean/centered-lift", "in/d.mlir");
    assert!(desk.run("triage in --out first").exits(0).stderr.contains("d.mlir: shows no bug"));
    desk.run("triage in/c.mlir in/b.mlir --out second").exits(0);
    let ids = desk.names("first/findings");
    assert_eq!((ids.len(), &ids), (2, &desk.names("second/findings")));
    let [verifier, wrong] = [0, 1].map(|index| format!("first/findings/{}", ids[index]));
    assert_eq!(desk.json(&format!("{wrong}/finding.json"))["hits"], 2);
    let report = desk.read(&format!("{wrong}/report.md"));
    for part in [
        "# NormalizeRotationIndex in --canonicalize miscompiles tensor_ext.rotate",
        "heir-opt --canonicalize repro.mlir",
        "-result 0: [3, 1, 2]",
        "2026.11.1",
        "fuzzer",
    ] {
        assert!(report.contains(part), "{part}\n{report}");
    }
    // The IR before the guilty pass is long, so the source stays, with its pipeline.
    assert_eq!(desk.json(&format!("{verifier}/finding.json"))["pass"], "secret-to-bgv");
    assert!(desk.read(&format!("{verifier}/repro.mlir")).contains("--mlir-to-bgv"));
    assert!(
        desk.replay(&format!("{verifier}/repro.mlir")).exits(1).stderr.contains("op requires one result")
    );
}

#[test]
fn a_wrong_result_on_laid_out_ir_is_not_reduced_into_another() {
    let desk = Desk::new();
    desk.take("bugs/bgv-shift-len3-reads-padding", "case.mlir");
    desk.run("triage case.mlir --out first").exits(0);
    let ids = desk.names("first/findings");
    assert!(desk.read(&format!("first/findings/{}/repro.mlir", ids[0])).contains("{secret.secret}"));
    desk.run(&format!("triage first/findings/{}/repro.mlir --out second", ids[0])).exits(0);
    assert_eq!(desk.names("second/findings"), ids);
}

#[test]
fn two_wrong_results_of_one_pass_stay_apart() {
    let desk = Desk::new();
    desk.take("bugs/ntt-pass-cyclic-ring", "in/a.mlir");
    desk.take("bugs/ntt-pass-constant-not-transformed", "in/b.mlir");
    desk.run("triage in --out out").exits(0);
    assert_eq!(desk.names("out/findings").len(), 2);
}

#[test]
fn bisect_respells_options_and_says_what_does_not_apply() {
    let desk = Desk::new();
    desk.take("bugs/fold-mul-ignores-ideal", "fold.mlir");
    desk.take("clean/pipeline-bgv", "renamed.mlir");
    desk.take("clean/ntt-multiply-attached-roots", "new-pass.mlir");
    let bisect = |file: &str| {
        desk.run(&format!("bisect --json {file} --release 2026.4.1,2026.11.1")).exits(0).verdicts()
    };
    assert_eq!(bisect("fold.mlir"), ["ok", "wrong-result"]);
    assert_eq!(bisect("renamed.mlir"), ["ok", "ok"]);
    assert_eq!(bisect("new-pass.mlir"), ["not-applicable", "ok"]);
}

#[test]
fn yosys_runs_in_a_release_that_ignores_tmpdir() {
    let desk = Desk::new();
    let sum = "func.func @f(%x: i2 {secret.secret}) -> i2 {\n%r = arith.addi %x, %x : i2\nreturn %r : i2\n}";
    desk.write("a.mlir", format!("// RUN: heir-opt --wrap-generic --yosys-optimizer %s\n{sum}"));
    assert_eq!(desk.run("check --json a.mlir --release 2026.4.1").exits(0).verdicts(), ["ok"]);
}

#[test]
fn regress_tells_the_changes_apart_and_bless_records_them() {
    let desk = Desk::new();
    let relabelled = |case: &str, name: &str, from: &str, to: &str| {
        desk.take(case, name);
        desk.write(name, desk.read(name).replace(from, to));
    };
    relabelled("bugs/unroll-forwarded-iter-arg", "corpus/changed.mlir", "kind: wrong-result", "kind: crash");
    relabelled("clean/centered-lift", "corpus/fixed.mlir", "kind: ok", "kind: crash");
    relabelled("bugs/unroll-forwarded-iter-arg", "corpus/new.mlir", "kind: wrong-result", "kind: ok");
    desk.take("bugs/unroll-forwarded-iter-arg", "corpus/still.mlir");
    let changes: Vec<_> = desk
        .run("regress --json --junit junit.xml")
        .exits(1)
        .lines()
        .iter()
        .map(|line| line["change"].clone())
        .collect();
    assert_eq!(changes, ["changed symptom", "fixed", "newly failing", "still failing"]);
    assert!(
        desk.read("junit.xml").contains(r#"tests="4""#) && desk.read("junit.xml").contains(r#"failures="3""#)
    );
    assert!(desk.run("regress").stdout.contains("-crash\n    +wrong-result: differs"));
    desk.run("regress --bless").exits(0);
    desk.run("regress").exits(0);
}

#[test]
fn a_kept_finding_is_a_corpus_file() {
    let desk = Desk::new();
    desk.write("a.mlir", padded_rotation(1));
    desk.run("triage a.mlir --out out").exits(0);
    desk.run("keep out").exits(0);
    assert_eq!(desk.run("regress --json").exits(0).lines()[0]["change"], "still failing");
    assert!(desk.run("recall out corpus").stdout.contains("1 of the 1 bugs"));
}

#[test]
fn recall_counts_another_face_of_a_cause_apart() {
    let desk = Desk::new();
    desk.take("found/crash-canonicalize-2152b466", "a.mlir");
    desk.take("found/crash-canonicalize-495a1b8e", "b.mlir");
    desk.run("triage a.mlir --out out").exits(0);
    let said = desk.run("recall out b.mlir").exits(0).stdout;
    assert!(said.contains("but crash-canonicalize-2152b466 has its cause"), "{said}");
    assert!(said.contains("1 of those that were missed") && said.contains("0 of the 1 bugs"), "{said}");
}

#[test]
fn a_crash_whose_stack_differs_in_batches_still_reduces() {
    let desk = Desk::new();
    desk.take("bugs/to-tensor-block-argument", "crash.mlir");
    let padding = "%n = arith.constant 1 : i32\n%m = arith.addi %n, %n : i32\n  return";
    desk.write("big.mlir", desk.read("crash.mlir").replace("  return", padding));
    let other_stack = "case \"$*\" in *--split-input-file*|*print-op-stats*)
        exec 3>&1; { \"$REAL\" \"$@\" 2>&1 >&3; echo $? >status; } | sed 's/0x0000000/0x0000001/' >&2; exit $(cat status);; esac";
    desk.script("shifty", &format!("{}\nexec \"$REAL\" \"$@\"", other_stack));
    desk.run("reduce big.mlir -o small.mlir --heir-opt ./shifty").exits(0);
    assert!(!desk.read("small.mlir").contains(" arith."));
}

#[test]
fn one_wrong_fold_is_one_finding_in_a_pipeline_too() {
    let desk = Desk::new();
    let rotated = |passes: &str, result: &str, rest: &str| {
        format!(
            "// RUN: heir-opt {passes} %s
            func.func @f(%s: tensor<1xi16> {{secret.secret}}, %t: tensor<1xi16>, %k: index) -> {result} {{
              %r = tensor_ext.rotate %t, %k : tensor<1xi16>, index\n{rest}\nreturn %x : {result}\n}}"
        )
    };
    let extract = "%z = arith.constant 0 : index\n%x = tensor.extract %r[%z] : tensor<1xi16>";
    desk.write("cases/alone.mlir", rotated("--canonicalize", "i16", extract));
    let add = "%x = arith.addi %r, %s : tensor<1xi16>";
    desk.write("cases/pipeline.mlir", rotated("--mlir-to-bfv=min-slot-count=32", "tensor<1xi16>", add));
    desk.run("triage cases --out triaged");
    let [id] = &desk.names("triaged/findings")[..] else { panic!("{:?}", desk.names("triaged/findings")) };
    assert_eq!(desk.json(&format!("triaged/findings/{id}/finding.json"))["hits"], 2);
}

#[test]
fn a_report_asks_for_a_memory_limit_only_where_memory_runs_out() {
    let desk = Desk::new();
    desk.write("case.mlir", "// RUN: heir-opt --cse %s\nfunc.func @f() { return }");
    for (out, message, warns) in
        [("full", "LLVM ERROR: out of memory", true), ("other", "LLVM ERROR: no", false)]
    {
        let fault = format!("case \"$*\" in *--cse*) echo '{message}' >&2; kill -ABRT $$;; esac");
        desk.script(out, &format!("{fault}\nexec \"$REAL\" \"$@\""));
        desk.run(&format!("triage case.mlir --out {out}.out --heir-opt ./{out}")).exits(0);
        let id = desk.names(&format!("{out}.out/findings")).concat();
        assert_eq!(desk.read(&format!("{out}.out/findings/{id}/report.md")).contains("ulimit -d"), warns);
    }
}
