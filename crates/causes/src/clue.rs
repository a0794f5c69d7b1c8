//! Evidence of a common cause. Two findings that have a clue with the same key are joined, so a key is narrow: to join
//! two bugs would hide one.

use crate::outline::{Outline, is_upstream};
use crate::rank::{is_missing_feature, lacks_printer};
use crate::stack::{self, Place};
use crate::title::short_name;
use heir_fuzz_finding::{Detail, Finding, FrameOwner, Record, Verdict, pass_family};
use regex::Regex;
use std::collections::BTreeSet;
use std::sync::LazyLock;

/// The op that a diagnostic is attached to.
static SPEAKING_OP: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"'[a-z_]+\.[a-z_0-9.]+' op |custom op '[^']*' ").expect("a valid pattern"));
/// An assertion in a source file, or a pattern or op by name. Assertions in headers guard many callers.
static NAMES_ITS_PLACE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\.(cpp|cc): |(pattern|op) '").expect("a valid pattern"));

#[derive(Clone, Debug)]
pub(crate) struct Clue {
    pub key: String,
    /// What two findings with this clue have in common, for people.
    pub says: String,
}

fn clue(kind: &str, parts: &[&str], says: String) -> Option<Clue> {
    Some(Clue { key: format!("{kind}\n{}", parts.join("\n")), says })
}

fn listed(names: &BTreeSet<&str>) -> String {
    Vec::from_iter(names.iter().copied()).join(", ")
}

struct Facts<'a> {
    record: &'a Record,
    finding: &'a Finding,
    detail: &'a Detail,
    outline: Outline,
    pass: &'a str,
}

pub(crate) fn clues(record: &Record, detail: &Detail) -> Vec<Clue> {
    let finding = &record.finding;
    let facts = Facts {
        record,
        finding,
        detail,
        outline: Outline::of(&record.repro),
        pass: pass_family(&finding.pass),
    };
    // What can be evidence depends on how the case failed.
    let kinds: &[fn(&Facts) -> Option<Clue>] = match finding.verdict {
        _ if !detail.is_bare_symptom(finding) => {
            &[broken_check, missing_printer, blind_spot, mismanaged, unreadable]
        }
        Verdict::WrongResult => &[wrong_rewrite],
        Verdict::Crash => &[
            crash_place,
            same_instruction,
            needs_no_program,
            telling_message,
            same_abort,
            same_subject,
            same_trait,
            same_flow,
            misleads_upstream,
        ],
        Verdict::Hang => &[endless_class, same_subject, same_trait],
        Verdict::Verifier => &[same_diagnostic, same_subject, same_trait, same_flow, retyped_op],
        Verdict::Reparse => &[same_diagnostic, same_subject, unreadable],
        Verdict::Leftover => &[skipped_op, same_leftover, same_flow],
        _ => &[],
    };
    kinds.iter().filter_map(|kind| kind(&facts)).collect()
}

/// The emitters of one back end share their code.
fn owner(pass: &str) -> &str {
    pass.strip_prefix("emit-").map_or(pass, |emitter| emitter.trim_end_matches("-header"))
}

/// The symptom holds the check, the step and the defect's identity.
fn broken_check(facts: &Facts) -> Option<Clue> {
    let Facts { finding, detail, pass, outline, .. } = facts;
    let says = format!("the {} check fails in the same way", detail.check);
    if finding.verdict != Verdict::WrongResult {
        return clue("check", &[owner(pass), &finding.symptom], says);
    }
    // Wrong values say nothing of why, so what the programs needed has to agree. Dual ops are printed by one piece of code.
    let needed = finding.trigger.as_ref().map_or(&outline.ops, |trigger| &trigger.parts);
    let needed =
        BTreeSet::from_iter(needed.iter().map(|part| part.replace(".max", ".min").replace(".andi", ".ori")));
    clue("values", &[owner(pass), &detail.step.to_string(), &format!("{needed:?}")], says)
}

/// To a maintainer these are one list of ops.
fn missing_printer(facts: &Facts) -> Option<Clue> {
    let says = format!("{} has no printer for these ops", facts.pass);
    clue("printer", &[owner(facts.pass)], says).filter(|_| lacks_printer(facts.record))
}

/// All passes ask one analysis what is secret, so a route that it cannot follow is one bug, wherever the secret lands.
fn blind_spot(facts: &Facts) -> Option<Clue> {
    let (_, route) = facts.finding.symptom.rsplit_once(" through ")?;
    // On these routes the analysis knows of the secret, and the pass fails to act.
    let is_seen = ["operands", "matrix"].contains(&route);
    clue("route", &[route], format!("a secret that passes through {route} is taken for public"))
        .filter(|_| facts.detail.check == "secrecy" && !is_seen)
}

/// A ciphertext in the wrong state breaks a rule at whichever op takes it next. What tells causes apart is the control
/// flow that the reduced program still needs.
fn mismanaged(facts: &Facts) -> Option<Clue> {
    let Facts { finding, detail, pass, outline, .. } = facts;
    let rule = match detail.check.as_str() {
        // Each of its rules comes down to a relinearization that is missing.
        "dimension" => "",
        "levels" | "scale" => finding.symptom.rsplit_once(": ")?.1.split_once(" at ")?.0,
        _ => return None,
    };
    let flow = outline.control_flow();
    if flow.contains("call") {
        return clue("callee", &[pass], format!("{pass} loses track of ciphertexts at a call"));
    }
    // Loops get several steps of their own in such a pass. A branch is merely walked, and then any rule may break.
    let place = if flow.contains("branch") { "branch".into() } else { format!("{} {rule}", listed(&flow)) };
    let says = format!("{pass} fails the {} check under the same control flow", detail.check);
    clue("state", &[pass, &detail.check, &place], says)
}

/// IR that does not parse stops heir-translate as it stops heir-opt. A defect's identity has the first plain words.
fn unreadable(facts: &Facts) -> Option<Clue> {
    const FEWEST_WORDS: usize = 6;
    let symptom = &facts.finding.symptom;
    let message = match symptom.split_once("at heir-translate: ") {
        Some((_, refusal)) => refusal.strip_suffix(" at no op")?,
        None => symptom.strip_prefix("reparse: generic form: ")?,
    };
    let is_plain = |word: &&str| word.len() > 2 && word.chars().all(|c| c.is_ascii_alphabetic());
    let words = Vec::from_iter(message.split(|c: char| !c.is_alphanumeric()).filter(is_plain));
    clue("unreadable", words.get(..FEWEST_WORDS)?, "the output fails to parse with the same message".into())
}

fn wrong_rewrite(facts: &Facts) -> Option<Clue> {
    // A template has one body for all of its ops, and a generated pattern may be included in several namespaces.
    let pattern = short_name(facts.detail.pattern.as_deref()?);
    let says = format!("the values go wrong when {pattern} is applied");
    clue("rewrite", &[&pattern, &facts.finding.symptom, &listed(&facts.outline.traits)], says)
}

fn crash_place(facts: &Facts) -> Option<Clue> {
    let (finding, frames) = (facts.finding, stack::frames_of(facts.finding, facts.detail));
    match stack::place(&frames)? {
        Place::InPattern(frames) => {
            let pattern = frames.last()?;
            // Without addresses a whole function is one place, so the messages have to agree too.
            let message = if pattern.address.is_some() { "" } else { &finding.symptom };
            let says = format!("they crash at the same place in {}", short_name(pattern.name.as_deref()?));
            clue("place", &[&finding.compiler_sha256, &stack::key(frames), message], says)
        }
        Place::Elsewhere(frames) => {
            let parts = [finding.compiler_sha256.as_str(), &stack::key(frames), &finding.symptom, facts.pass];
            clue("stack", &parts, "they crash with the same stack".into())
        }
    }
}

/// The variants of a pass for each scheme reach one helper by different ways.
fn same_instruction(facts: &Facts) -> Option<Clue> {
    let Facts { finding, detail, pass, .. } = facts;
    let address = detail.frames.first().filter(|frame| frame.is_in_heir())?.address.as_deref()?;
    let parts = [pass, finding.compiler_sha256.as_str(), address, &finding.symptom];
    clue("instruction", &parts, "one pass crashes at the same instruction of HEIR".into())
}

/// With no op left, the fault lies in what the pass makes of its options.
fn needs_no_program(facts: &Facts) -> Option<Clue> {
    let Facts { record, finding, pass, .. } = facts;
    let has_values = record.repro.lines().any(|line| !line.starts_with("//") && line.contains(['%', '!']));
    let says = format!("{pass} crashes in the same way on an empty program");
    clue("empty", &[pass, &finding.symptom], says)
        .filter(|_| record.repro.contains("func.func") && !has_values)
}

fn telling_message(facts: &Facts) -> Option<Clue> {
    let symptom = Some(&facts.finding.symptom).filter(|symptom| NAMES_ITS_PLACE.is_match(symptom))?;
    clue("message", &[symptom], "they stop with the same message, which names its place".into())
}

/// MLIR's driver stops at the first op on which a pass has broken its contract, whichever op that is.
fn same_abort(facts: &Facts) -> Option<Clue> {
    let (start, rest) = facts.finding.symptom.split_once("LLVM ERROR: op '")?;
    let (_, message) = rest.split_once("' ")?;
    clue(
        "abort",
        &[facts.pass, start, message],
        "one pass stops with the same message on different ops".into(),
    )
}

/// A hang is stopped anywhere in its loop, so only the pattern or analysis counts.
fn endless_class(facts: &Facts) -> Option<Clue> {
    let frame = facts.detail.frames.iter().find(|frame| frame.is_in_heir() && frame.name.is_some())?;
    let class = frame.name.as_deref().filter(|_| frame.owner != FrameOwner::Pass)?;
    clue("endless", &[class], format!("they never get out of {}", short_name(class)))
}

fn same_diagnostic(facts: &Facts) -> Option<Clue> {
    let message = SPEAKING_OP.replace(&facts.finding.symptom, "");
    clue("diagnostic", &[facts.pass, &message], "one pass earns the same diagnostic on different ops".into())
}

/// Broken IR crashes, hangs or fails to verify, as chance has it.
fn same_subject(facts: &Facts) -> Option<Clue> {
    let outline = &facts.outline;
    let subjects = Some(listed(&outline.subjects())).filter(|subjects| !subjects.is_empty())?;
    let stage = if facts.finding.verdict == Verdict::Reparse { "printing" } else { facts.pass };
    // Single bits take paths of their own. Beside a conditional they are only its condition.
    let has_bits = outline.widths.contains(&1) && !outline.has("scf.if") && !outline.has("scf.while");
    let parts = [stage, &subjects, &listed(&outline.traits), &has_bits.to_string()];
    clue("subject", &parts, format!("{stage} breaks on {subjects}, with the same kinds of type"))
}

/// The pass overlooks a trait. Where it has a pattern for each op, invalid IR may as well be that pattern's own fault;
/// a crash is taken for the trait's unless its message says otherwise.
fn same_trait(facts: &Facts) -> Option<Clue> {
    let Facts { finding, outline, pass, .. } = facts;
    let is_blind_crash = finding.verdict == Verdict::Crash && !NAMES_ITS_PLACE.is_match(&finding.symptom);
    let is_general = is_blind_crash || outline.is_about_upstream_ops();
    let traits = Some(listed(&outline.traits)).filter(|traits| is_general && !traits.is_empty())?;
    let in_pattern = facts.detail.frames.iter().any(|frame| frame.owner == FrameOwner::Pattern).to_string();
    let parts = [pass, finding.verdict.name(), &traits, &in_pattern];
    clue("trait", &parts, format!("{pass} breaks in the same way, given {traits}"))
}

/// A pass that rebuilds regions wires them wrongly, and whichever op then gets the wrong value complains.
fn same_flow(facts: &Facts) -> Option<Clue> {
    let Facts { outline, pass, .. } = facts;
    let flows = Some(listed(&outline.flows))
        .filter(|flows| !flows.is_empty() && outline.subjects().iter().all(|op| op.ends_with("call")))?;
    // The two regions of a while loop take code of their own.
    let parts = [pass, flows.as_str(), &listed(&outline.traits), &outline.has("scf.while").to_string()];
    clue("flow", &parts, format!("{pass} breaks on {flows}"))
}

/// MLIR's own code crashes on what an op of HEIR gives it, whichever op of MLIR takes that.
fn misleads_upstream(facts: &Facts) -> Option<Clue> {
    let Facts { detail, outline, pass, .. } = facts;
    let is_upstream_stack = !detail.frames.is_empty()
        && detail
            .frames
            .iter()
            .all(|frame| frame.owner != FrameOwner::Pattern && frame.owner != FrameOwner::Pass);
    let (theirs, ours): (BTreeSet<&str>, _) = outline.subjects().into_iter().partition(|op| is_upstream(op));
    let ours =
        Some(listed(&ours)).filter(|ours| is_upstream_stack && !ours.is_empty() && !theirs.is_empty())?;
    clue(
        "upstream",
        &[pass, &ours, &listed(&outline.traits)],
        format!("MLIR's own code crashes beside {ours}"),
    )
}

/// A conversion has a fallback that changes the types of an op that it does not know, and leaves it invalid.
fn retyped_op(facts: &Facts) -> Option<Clue> {
    let Facts { finding, outline, pass, .. } = facts;
    let [op] = outline.working_ops()[..] else { return None };
    let is_still_there = finding.evidence.starts_with(&format!("'{op}' op "));
    let says = format!("{pass} changes the types of an op that it does not convert");
    // Ops on secrets and public ops go different ways.
    let is_secret = outline.has("secret.generic").to_string();
    clue("retyped", &[pass, &listed(&outline.traits), &is_secret], says)
        .filter(|_| is_still_there && finding.pass.contains("-to-"))
}

/// A conversion lacks such a fallback.
fn skipped_op(facts: &Facts) -> Option<Clue> {
    let says = format!("{} passes over ops that it has no pattern for", facts.pass);
    clue("skipped", &[facts.pass, &listed(&facts.outline.traits)], says)
        .filter(|_| is_missing_feature(facts.finding))
}

fn same_leftover(facts: &Facts) -> Option<Clue> {
    let ops = Some(facts.outline.working_ops().join(", ")).filter(|ops| !ops.is_empty())?;
    clue(
        "leftover",
        &[facts.pass, &ops, &listed(&facts.outline.traits)],
        format!("{} leaves {ops} unconverted", facts.pass),
    )
}
