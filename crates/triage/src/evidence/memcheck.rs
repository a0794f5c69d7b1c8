//! Finds the first bad memory access behind a crash, with Valgrind. Such a crash shows wherever the damage is met, so
//! its own stack says little of the cause.

use super::frames::name_frames;
use crate::reduce::is_slow;
use heir_fuzz_compiler::Error;
use heir_fuzz_finding::{BadAccess, Crash, Frame, FrameOwner};
use heir_fuzz_oracle::{Oracle, Subject};

const FEW_OPS: usize = 4;
/// Stacks go down to the entry, which tells where the binary was loaded.
const OPTIONS: [&str; 9] = [
    "--quiet",
    "--vgdb=no",
    "--undef-value-errors=no",
    "--exit-on-first-error=yes",
    "--error-exitcode=1",
    "--num-callers=200",
    "--show-below-main=yes",
    "--read-inline-info=no",
    // Little of the code runs twice, so it does not pay to translate it well.
    "--vex-guest-chase=no",
];

/// A run takes seconds. So it is kept for a bare signal whose stack does not show HEIR's code at work, or that has resisted
/// reduction, as one that hangs on the state of the heap does.
pub(super) fn is_worth_a_run(crash: &Crash, frames: &[Frame], ops: usize) -> bool {
    let is_in_pattern = frames.iter().any(|frame| frame.owner == FrameOwner::Pattern);
    let is_in_heir = is_in_pattern || frames.first().is_some_and(Frame::is_in_heir);
    // With no message, it is the allocator that aborts.
    let is_blind = crash.signal == "SIGABRT" || !is_in_heir;
    match &crash.message {
        // A size that was read from a damaged block is too large to allocate.
        Some(message) => ops > FEW_OPS && ["bad_alloc", "length_error"].iter().any(|it| message.contains(it)),
        None => !crash.is_stack_overflow() && (is_blind || ops > FEW_OPS),
    }
}

/// `None` without Valgrind, or if it sees no misuse of a heap block. `key` is that of [`name_frames`].
pub(super) fn first_bad_access(
    oracle: &Oracle,
    key: &str,
    subject: &Subject,
) -> Result<Option<BadAccess>, Error> {
    let (compiler, case, is_long) = (&oracle.compiler, &subject.case, is_slow(oracle, subject));
    let Some(valgrind) = which::which("valgrind").ok().filter(|_| !is_long && !compiler.is_wrapper()) else {
        return Ok(None);
    };
    // Valgrind reserves more address space than the limit allows.
    let command = compiler.command(valgrind).without_memory_limit().confined([]).args(OPTIONS);
    let command = command.arg(compiler.path()).args(case.pipeline.args()).arg("--mlir-disable-threading");
    let log = command.stdin(case.program.as_bytes()).run()?.stderr;
    Ok(read(&log, |entries| name_frames(compiler.path(), key, entries)))
}

/// An error is its heading and stack, then the block with a stack, then, if that freed it, the stack that made it.
fn read(log: &str, name: impl Fn(&[String]) -> Vec<Frame>) -> Option<BadAccess> {
    let lines = log.lines().filter_map(|line| Some(line.strip_prefix("==")?.split_once("==")?.1.trim()));
    let mut parts: Vec<(&str, Vec<String>)> = Vec::new();
    for line in lines.skip_while(|line| !line.starts_with("Invalid ")).take_while(|line| !line.is_empty()) {
        match line.split_once(" 0x").filter(|(word, _)| ["at", "by"].contains(word)) {
            Some((word, frame)) => parts.last_mut()?.1.extend(entry(frame, word == "by")),
            None => parts.push((line, Vec::new())),
        }
    }
    let [(access, accessed), (address, of_block), rest @ ..] = &parts[..] else { return None };
    let (_, block) = address.split_once(" is ").filter(|_| address.contains(" block of size "))?;
    let mut found = BadAccess::default();
    found.summary = format!("{access}, {}", block.split(" in arena").next()?);
    found.accessed = name(accessed);
    match rest {
        [(_, allocated), ..] => (found.freed, found.allocated) = (name(of_block), name(allocated)),
        [] => found.allocated = name(of_block),
    }
    Some(found)
}

/// From `1A2B: function (in object)`, as a crash log has it: the name if there is one, and else the address. For a caller,
/// Valgrind gives the byte before the return address.
fn entry(frame: &str, is_caller: bool) -> Option<String> {
    let (address, rest) = frame.split_once(": ")?;
    let address = u64::from_str_radix(address, 16).ok()? + u64::from(is_caller);
    let name = rest.split_once(" (in ").or(rest.rsplit_once(" (")).map_or(rest, |parts| parts.0);
    let is_named = !["???", "_start", "(below main)"].contains(&name);
    Some(if is_named { name.into() } else { format!("{address:#x}") })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_plain(log: &str) -> Option<(String, [String; 3])> {
        let found = read(log, |entries| entries.iter().map(|entry| Frame::from_log(entry)).collect())?;
        let spelt = |frames: &[Frame]| Vec::from_iter(frames.iter().map(Frame::to_string)).join(", ");
        Some((found.summary.clone(), [&found.accessed, &found.freed, &found.allocated].map(|all| spelt(all))))
    }

    #[test]
    fn a_use_after_free_has_three_stacks() {
        let log = "error: of the compiler\n==7== Invalid read of size 8\n==7==    at 0x330CA6C: ??? (in /a (b)/opt)\n\
            ==7==    by 0x2F: ???\n==7==    by 0x12: heir::f(int) (f.cpp:3)\n\
            ==7==  Address 0x4f is 48 bytes inside a block of size 80 free'd\n==7==    at 0x48: free (vg.c:1)\n\
            ==7==  Block was alloc'd at\n==7==    at 0x49: malloc (vg.c:2)\n==7== \n==7== Exit program";
        let (summary, stacks) = read_plain(log).unwrap();
        assert_eq!(summary, "Invalid read of size 8, 48 bytes inside a block of size 80 free'd");
        assert_eq!(stacks, ["0x330ca6c, 0x30, heir::f(int)", "free", "malloc"]);
    }

    #[test]
    fn only_an_access_beside_a_block_counts() {
        let with = |address| {
            read_plain(&format!("==7== Invalid write of size 4\n==7==  at 0xA: ???\n==7==  {address}"))
        };
        let (summary, stacks) =
            with("Address 0x1 is 24 bytes after a block of size 16 in arena \"client\"").unwrap();
        assert_eq!(summary, "Invalid write of size 4, 24 bytes after a block of size 16");
        assert_eq!(stacks, ["0xa", "", ""]);
        assert_eq!(with("Address 0x0 is not stack'd, malloc'd or (recently) free'd"), None);
        assert_eq!(read_plain("valgrind: no"), None);
    }

    #[test]
    fn a_crash_that_shows_its_place_needs_no_second_look() {
        let is_run = |signal, log, stack: &[&str], ops| {
            let frames = Vec::from_iter(stack.iter().map(|entry| Frame::from_log(entry)));
            is_worth_a_run(&Crash::read(signal, log), &frames, ops)
        };
        assert!(is_run("SIGSEGV", "", &["0x1", "heir::P::runOnOperation()"], 1));
        assert!(is_run("SIGABRT", "", &["heir::f()"], 1));
        assert!(is_run("SIGSEGV", "", &["heir::f()"], 5));
        assert!(!is_run("SIGSEGV", "", &["heir::f()"], 4));
        assert!(!is_run("SIGSEGV", "", &["0x1", "heir::P::matchAndRewrite()"], 1));
        assert!(!is_run("SIGABRT", "LLVM ERROR: no", &["0x1"], 9));
        let too_large =
            "libc++abi: terminating due to uncaught exception of type std::bad_alloc: std::bad_alloc";
        assert!(is_run("SIGABRT", too_large, &["0x1"], 9) && !is_run("SIGABRT", too_large, &["0x1"], 2));
    }
}
