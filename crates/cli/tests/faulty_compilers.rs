//! Compilers that misbehave, acted out by scripts around the real one.

mod common;
use common::{Desk, Ran, real_compiler, wait_until};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

const SOUND: &str = "func.func @f(%x: i16) -> i16 {\n%r = arith.addi %x, %x : i16\nreturn %r : i16\n}\n";
const FEW_CASES: &str = "--family affine --seed 1 --jobs 1 --no-coverage --cases 2";
const REPORT: &str = "echo 'Fold.cpp:12:7: runtime error: signed integer overflow' >&2";

/// With `in.mlir`, which runs `--sccp`.
fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("in.mlir", format!("// RUN: heir-opt --sccp %s\n{SOUND}"));
    desk
}

/// The real compiler, which first does `action` when its flags or its batch ask for `--sccp`. `$HERE` is the desk.
fn on_sccp(desk: &Desk, name: &str, action: &str) {
    let here = desk.path("");
    let keep_input = r#"input=$(mktemp); cat >"$input"; exec <"$input""#;
    let act =
        format!(r#"case "$* $(grep -o sccp "$input")" in *dump-pass-pipeline*) ;; *sccp*) {action} ;; esac"#);
    desk.script(name, &format!("HERE='{}'\n{keep_input}\n{act}\nexec \"$REAL\" \"$@\"", here.display()));
}

fn start(command: &mut Command) -> Child {
    command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn recorded_pid(desk: &Desk) -> String {
    wait_until(|| desk.path("pid").exists() && desk.read("pid").ends_with('\n'));
    desk.read("pid").trim().into()
}

fn send(signal: &str, pid: &str) -> bool {
    Command::new("sh").args(["-c", &format!("kill -{signal} {pid}")]).output().unwrap().status.success()
}

#[test]
fn a_wrapper_that_breaks_is_no_crash() {
    for fault in ["exec \"$HERE/moved-away\"", "exec \"$HERE/in.mlir\"", "cd \"$HERE/gone\" || exit 2"] {
        let desk = desk();
        on_sccp(&desk, "opt", fault);
        desk.run("triage in.mlir --out out --heir-opt ./opt").refuses(&["does not run", "no bug in HEIR"]);
        assert_eq!(desk.names("out/findings"), [""; 0]);
    }
}

#[test]
fn a_wrapper_that_fails_in_silence_is_asked_whether_it_still_works() {
    let desk = desk();
    let flag = desk.path("broken").display().to_string();
    desk.script(
        "opt",
        &format!("case \"$*\" in *sccp*) touch '{flag}';; esac\n[ ! -e '{flag}' ] && exec \"$REAL\" \"$@\""),
    );
    desk.run("check in.mlir --heir-opt ./opt").refuses(&["does not run"]);
    on_sccp(&desk, "opt", "exit 3");
    assert_eq!(desk.run("check --json in.mlir --heir-opt ./opt").verdicts(), ["crash"]);
}

#[test]
fn a_compiler_that_is_replaced_ends_the_run() {
    let names = if cfg!(target_os = "linux") { &["opt", "wrapper"][..] } else { &["opt"] };
    for named in names {
        let desk = desk();
        on_sccp(&desk, "opt", r#"echo $$ >"$HERE/pid"; until [ -e "$HERE/go" ]; do sleep 0.1; done"#);
        on_sccp(&desk, "next", "kill -SEGV $$");
        desk.script("wrapper", &format!("exec '{}' \"$@\"", desk.path("opt").display()));
        let run = start(
            &mut desk.command(&format!("run --out out --passes=--sccp {FEW_CASES} --heir-opt ./{named}")),
        );
        recorded_pid(&desk);
        std::fs::rename(desk.path("next"), desk.path("opt")).unwrap();
        desk.write("go", "");
        let ended = run.wait_with_output().unwrap();
        assert!(String::from_utf8_lossy(&ended.stderr).contains("opt was replaced"), "{ended:?}");
        assert_eq!((ended.status.code(), desk.names("out/findings")), (Some(2), vec![]));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_rebuild_behind_a_wrapper_is_noticed() {
    let desk = desk();
    desk.script("wrapper", &format!("exec '{}' \"$@\"", desk.path("build").display()));
    on_sccp(&desk, "build", "kill -SEGV $$");
    desk.run("triage in.mlir --out out --heir-opt ./wrapper").exits(0);
    let finding = format!("out/findings/{}/finding.json", desk.names("out/findings").concat());
    on_sccp(&desk, "build", ":");
    desk.run(&format!("run --out out --passes=--cse {FEW_CASES} --heir-opt ./wrapper")).exits(0);
    assert_eq!(desk.json(&finding)["status"], "fixed");
}

#[test]
fn a_suspended_machine_is_no_hang() {
    let desk = desk();
    on_sccp(&desk, "opt", r#"[ -e "$HERE/pid" ] || { echo $$ >"$HERE/pid"; sleep 0.5; sleep 0.5; }"#);
    let check = start(&mut desk.command("check --json --cpu-limit 600ms in.mlir --heir-opt ./opt"));
    let both = format!("{} {}", recorded_pid(&desk), check.id());
    assert!(send("STOP", &both));
    std::thread::sleep(Duration::from_secs(4));
    send("CONT", &both);
    let ended = check.wait_with_output().unwrap();
    // Nor was it a hang that passed on a second try.
    assert!(ended.status.success() && ended.stderr.is_empty(), "{ended:?}");
}

#[test]
fn a_file_that_could_not_be_opened_is_no_crash() {
    let desk = desk();
    on_sccp(&desk, "opt", "echo 'LLVM ERROR: IO failure on output stream: Bad file descriptor' >&2; exit 1");
    let ran = desk.run("check in.mlir --heir-opt ./opt").exits(0);
    assert!(ran.stdout.contains("rejected") && ran.stdout.contains("HEIR_FUZZ_WRITABLE"), "{}", ran.stdout);
}

#[test]
fn a_flood_of_output_is_past_a_limit() {
    let desk = desk();
    on_sccp(&desk, "opt", "head -c 70000000 /dev/zero; exit 0");
    let row = desk.run("check --json in.mlir --heir-opt ./opt").exits(1).lines().remove(0);
    assert!(row["detail"].as_str().unwrap().contains("output limit"), "{row}");
}

#[test]
fn a_sanitizer_report_is_a_crash_whatever_the_exit_status() {
    let desk = desk();
    on_sccp(&desk, "opt", REPORT);
    let row = desk.run("check --json in.mlir --heir-opt ./opt").exits(1).lines().remove(0);
    assert!(row["verdict"] == "crash" && row.to_string().contains("signed integer overflow"), "{row}");
}

#[test]
fn a_sanitizer_report_in_a_batch_belongs_to_its_own_program() {
    use heir_fuzz_compiler::{Compiler, Outcome};
    let desk = desk();
    let insert = r#"{ print } /arith.muli +,/ { print "Fold.cpp:1:1: runtime error: overflow" }"#;
    desk.script("opt", &format!("{{ \"$REAL\" \"$@\" 2>&1 >&3 | awk '{insert}' >&2; }} 3>&1"));
    let case = |op| heir_fuzz_case::Case { pipeline: Default::default(), program: SOUND.replace("addi", op) };
    let compiler = Compiler::from_path(&desk.path("opt")).unwrap();
    let results = compiler.compile_batch(&["addi", "muli", "subi"].map(case), Default::default()).unwrap();
    let crashed = results.iter().map(|result| matches!(result.outcome, Outcome::Crashed(_)));
    assert_eq!(Vec::from_iter(crashed), [false, true, false]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_signal_leaves_no_child_and_no_folder() {
    let commands =
        [("check in.mlir", "TERM"), ("bisect in.mlir", "HUP"), ("triage in.mlir --out out", "TERM")];
    for (command, signal) in commands.into_iter().chain([("reduce in.mlir -o out.mlir", "INT")]) {
        let desk = desk();
        on_sccp(&desk, "opt", r#"setsid sleep 60 & echo $! >"$HERE/pid"; wait"#);
        std::fs::create_dir(desk.path("tmp")).unwrap();
        let mut running =
            start(desk.command(&format!("{command} --heir-opt ./opt")).env("TMPDIR", desk.path("tmp")));
        let stat = format!("/proc/{}/stat", recorded_pid(&desk));
        // A test that runs under `nohup` hands on that SIGHUP is ignored.
        let signal = if signal == "HUP" && heir_fuzz_process::is_ignored(1) { "TERM" } else { signal };
        send(signal, &running.id().to_string());
        let status = running.wait().unwrap();
        assert!(status.signal().is_some() || status.code() == Some(2), "{command}: {status}");
        std::thread::sleep(Duration::from_millis(200));
        assert!(std::fs::read_to_string(&stat).map_or(true, |stat| stat.contains(") Z")), "{command}");
        assert_eq!(desk.names("tmp"), [""; 0], "{command}");
    }
}

#[test]
#[ignore = "needs g++ with AddressSanitizer"]
fn a_build_with_address_sanitizer_gets_its_verdicts() {
    let desk = desk();
    desk.write("opt.cpp", include_str!("fixtures/sanitized.cpp"));
    let real = format!("-DREAL=\"{}\"", real_compiler().display());
    let mut build = Command::new("g++");
    Ran::of(
        build.args(["-Wall", "-fsanitize=address", &real, "opt.cpp", "-o", "opt"]).current_dir(desk.path("")),
    )
    .exits(0);
    for (pass, options, verdict, words) in [
        ("canonicalize", "", "ok", ""),
        ("sccp", "", "crash", "heap-use-after-free"),
        ("sccp", "exitcode=0:log_path=elsewhere", "crash", "heap-use-after-free"),
        ("cse", "", "hang", "memory limit"),
    ] {
        let mut check = desk
            .command(&format!("check --json in.mlir --passes=--{pass} --heir-opt ./opt --memory-limit 128"));
        let row = Ran::of(check.env("ASAN_OPTIONS", options)).lines().remove(0);
        assert!(row["verdict"] == verdict && row.to_string().contains(words), "{row}");
    }
}

#[test]
fn another_tool_that_breaks_or_is_replaced_is_no_crash() {
    let (desk, compiler) = (desk(), heir_fuzz_compiler::Compiler::pinned().unwrap());
    let run = || compiler.run_tool(&desk.path("tool"), &[], "").map_err(|error| error.to_string());
    desk.script("tool", "exec ./moved-away");
    assert!(run().unwrap_err().contains("does not run"));
    desk.script("tool", "echo fine");
    run().unwrap();
    desk.script("tool", "kill -SEGV $$");
    assert!(run().unwrap_err().contains("was replaced"));
}

#[test]
fn a_sanitizer_report_is_blamed_on_the_pass_that_was_running() {
    let desk = desk();
    let insert = r#"/IR Dump After SCCP/ { print "Fold.cpp:1:1: runtime error: overflow" } { print }"#;
    let traced = format!("{{ \"$REAL\" \"$@\" 2>&1 >&3 | awk '{insert}' >&2; }} 3>&1; exit");
    let plain = "echo 'Fold.cpp:1:1: runtime error: overflow' >&2";
    desk.script(
        "opt",
        &format!("case \"$*\" in *print-ir*) {traced};; *sccp*) {plain};; esac\nexec \"$REAL\" \"$@\""),
    );
    let row =
        desk.run("check --json in.mlir '--passes=--cse --sccp --cse' --heir-opt ./opt").lines().remove(0);
    assert_eq!([&row["verdict"], &row["pass"]], ["crash", "sccp"]);
}

#[test]
fn output_that_varies_is_blamed_on_the_first_pass_with_which_it_does() {
    let desk = desk();
    on_sccp(&desk, "opt", r#""$REAL" "$@" | sed "s/arith.addi %arg0, %arg0/& {pid = $$}/"; exit"#);
    let checked = desk
        .run("check --json in.mlir --heir-opt ./opt --checks determinism --passes '--cse --sccp --inline'");
    assert_eq!(checked.exits(1).lines()[0]["pass"], "sccp");
}
