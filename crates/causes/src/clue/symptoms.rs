//! Clues for what heir-opt itself shows: crashes, hangs, invalid IR and wrong values.

use super::{Clue, Facts, clue, listed};
use crate::outline::{Outline, is_upstream};
use crate::rank::is_missing_feature;
use crate::stack::{self, Place};
use crate::title::{culprit, family_of, pattern_in, short_name};
use heir_fuzz_finding::{Frame, FrameOwner, Verdict, WINDOW_FEATURES};
use regex::Regex;
use std::collections::BTreeSet;
use std::sync::LazyLock;

/// The op that a diagnostic is attached to.
static SPEAKING_OP: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"'[a-z_]+\.[a-z_0-9.]+' op |custom op '[^']*' ").expect("a valid pattern"));
/// A type, and the type that it holds.
static NESTED_TYPE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(![a-z_.]+|tensor)<(?:[0-9]+x)*(![a-z_.]+|tensor)<").expect("a valid pattern")
});
/// An assertion in a source file, or a pattern or op by name. Assertions in headers guard many callers.
static NAMES_ITS_PLACE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\.(cpp|cc): |(pattern|op) '").expect("a valid pattern"));

pub(super) fn wrong_rewrite(facts: &Facts) -> Option<Clue> {
    // A template has one body for all of its ops, and a generated pattern may be included in several namespaces.
    let pattern = short_name(facts.detail.pattern.as_deref()?);
    let says = format!("the values go wrong when {pattern} is applied");
    // Which op made the poison that a pattern spreads is chance.
    let class = facts.finding.symptom.split(' ').nth(1)?;
    clue("rewrite", &[family_of(&pattern), class, &listed(&facts.outline.traits)], says)
}

/// How a wrong value comes to light is chance: as another value or as none, for which sizes, and in which call. Ring
/// arithmetic has faults of its own for each kind of modulus and ideal.
pub(super) fn same_ops(facts: &Facts) -> Option<Clue> {
    ops_in(facts, &facts.outline)
}

/// Earlier passes may turn several sources into what the guilty pass gets wrong. The changes of layout and shape
/// that they add only carry values.
pub(super) fn same_ops_at_fault(facts: &Facts) -> Option<Clue> {
    let mut outline = Outline::of(facts.detail.before.as_ref()?);
    outline.ops.retain(|op| facts.outline.has(op) || !(op.ends_with("_layout") || op.ends_with("_shape")));
    ops_in(facts, &outline)
}

/// Most ways to be undefined are common to many faults: poison, and a place out of bounds. Any other tells the fault.
pub(super) fn same_violation(facts: &Facts) -> Option<Clue> {
    let Facts { finding, detail, outline, pass, .. } = facts;
    let stop = finding.mismatch.as_ref()?.actual.strip_prefix("undefined (")?.strip_suffix(')')?;
    let (_, why) = stop.split_once(": ").filter(|_| detail.pattern.is_none() && !outline.has_ring_types)?;
    clue("violation", &[pass, why], format!("the output of {pass} is undefined for one reason: {why}"))
        .filter(|_| !why.contains("poison") && !why.contains("bounds"))
}

fn ops_in(facts: &Facts, outline: &Outline) -> Option<Clue> {
    let Facts { finding, detail, pass, .. } = facts;
    let is_wrong = finding.verdict == Verdict::WrongResult || detail.check == "reuse";
    let is_plain = !outline.has_ring_types && !pass.starts_with("emit-") && detail.pattern.is_none();
    let ops = Some(outline.working_ops().join(", ")).filter(|ops| is_wrong && is_plain && !ops.is_empty())?;
    let is_needed =
        |feature: &&str| finding.trigger.as_ref().is_some_and(|needs| needs.parts.contains(*feature));
    let window = listed(&WINDOW_FEATURES.into_iter().filter(is_needed).collect());
    clue("ops", &[pass, &ops, &listed(&outline.traits), &window], format!("{pass} miscompiles {ops}"))
}

/// The damage of many patterns is met at one place in MLIR, so that place counts only if the pattern is unknown.
pub(super) fn crash_place(facts: &Facts) -> Option<Clue> {
    let frames = stack::frames_of(facts.finding, facts.detail);
    place_of(facts, &frames).filter(|_| pattern_in(&frames).is_some() || same_bad_access(facts).is_none())
}

/// With another heap, the bad access itself is the crash.
pub(super) fn access_place(facts: &Facts) -> Option<Clue> {
    let frames = &facts.detail.bad_access.as_ref()?.accessed;
    place_of(facts, frames).filter(|_| pattern_in(frames).is_some())
}

fn place_of(facts: &Facts, frames: &[Frame]) -> Option<Clue> {
    let finding = facts.finding;
    match stack::place(frames)? {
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

/// Damage to the heap shows anywhere, but it is done in one place: by the pattern that overruns a block, or else by the one
/// that made or freed the block which MLIR then trips over.
pub(super) fn same_bad_access(facts: &Facts) -> Option<Clue> {
    let access = facts.detail.bad_access.as_ref()?;
    let stacks = [("accessed", &access.accessed), ("allocated", &access.allocated), ("freed", &access.freed)];
    stacks.into_iter().find_map(|(role, frames)| {
        let (site, name) = (frames.iter().position(Frame::is_in_heir)?, short_name(pattern_in(frames)?));
        let parts = [facts.finding.compiler_sha256.as_str(), role, &stack::key(&frames[site..=site]), &name];
        clue("heap", &parts, format!("they misuse a heap block that is {role} at one place in {name}"))
    })
}

/// MLIR stops if it cannot convert the ops that a pattern made, unless it trips over one of them first.
pub(super) fn same_maker(facts: &Facts) -> Option<Clue> {
    let named =
        || facts.finding.symptom.split_once("pattern '")?.1.split_once("' produced IR").map(|parts| parts.0);
    let of_freed_block = || {
        let access = facts.detail.bad_access.as_ref().filter(|access| !access.freed.is_empty())?;
        pattern_in(&access.allocated).filter(|_| pattern_in(&access.accessed).is_none())
    };
    let name = short_name(named().or_else(of_freed_block)?);
    clue("maker", &[&name], format!("MLIR cannot convert the ops that {name} makes"))
}

/// The variants of a pass for each scheme reach one helper by different ways. Each pattern may misuse it in its own way.
pub(super) fn same_instruction(facts: &Facts) -> Option<Clue> {
    let Facts { finding, detail, pass, .. } = facts;
    let address = detail.frames.first().filter(|frame| frame.is_in_heir())?.address.as_deref()?;
    let pattern = culprit(detail).unwrap_or_default();
    let parts = [pass, finding.compiler_sha256.as_str(), address, &finding.symptom, &pattern];
    clue("instruction", &parts, "one pass crashes at the same instruction of HEIR".into())
}

/// Several passes run one analysis. So deep inside it, the caller no longer matters.
pub(super) fn same_shared_code(facts: &Facts) -> Option<Clue> {
    let Facts { finding, detail, .. } = facts;
    let frames = stack::in_shared_code(&detail.frames).filter(|_| detail.bad_access.is_none())?;
    let parts = [finding.compiler_sha256.as_str(), &stack::key(frames), &finding.symptom];
    clue("shared", &parts, "they crash at the same place deep in code that passes share".into())
}

/// With no op left, the fault lies in what the pass makes of its options.
pub(super) fn needs_no_program(facts: &Facts) -> Option<Clue> {
    let Facts { record, finding, pass, .. } = facts;
    let has_values = record.repro.lines().any(|line| !line.starts_with("//") && line.contains(['%', '!']));
    let says = format!("{pass} crashes in the same way on an empty program");
    clue("empty", &[pass, &finding.symptom], says)
        .filter(|_| record.repro.contains("func.func") && !has_values)
}

pub(super) fn telling_message(facts: &Facts) -> Option<Clue> {
    let symptom = Some(&facts.finding.symptom).filter(|symptom| NAMES_ITS_PLACE.is_match(symptom))?;
    clue("message", &[symptom], "they stop with the same message, which names its place".into())
}

/// MLIR's driver stops at the first op on which a pass has broken its contract, whichever op that is.
pub(super) fn same_abort(facts: &Facts) -> Option<Clue> {
    let (start, rest) = facts.finding.symptom.split_once("LLVM ERROR: op '")?;
    let (_, message) = rest.split_once("' ")?;
    clue(
        "abort",
        &[facts.pass, start, message],
        "one pass stops with the same message on different ops".into(),
    )
}

/// A hang is stopped anywhere in its loop, so only the pattern or analysis counts.
pub(super) fn endless_class(facts: &Facts) -> Option<Clue> {
    let frame = facts.detail.frames.iter().find(|frame| frame.is_in_heir() && frame.name.is_some())?;
    let class = frame.name.as_deref().filter(|_| frame.owner != FrameOwner::Pass)?;
    clue("endless", &[class], format!("they never get out of {}", short_name(class)))
}

/// MLIR's diagnostics are few, so two patterns may earn the same one.
pub(super) fn same_diagnostic(facts: &Facts) -> Option<Clue> {
    let message = SPEAKING_OP.replace(&facts.finding.symptom, "");
    let pattern = culprit(facts.detail).unwrap_or_default();
    clue(
        "diagnostic",
        &[facts.pass, &message, family_of(&pattern)],
        "one pass earns the same diagnostic on different ops".into(),
    )
}

/// A value that is wrapped twice is refused by whichever op takes it.
pub(super) fn same_nesting(facts: &Facts) -> Option<Clue> {
    let Facts { record, finding, detail, pass, .. } = facts;
    let nested = |text: &str| {
        let pairs = NESTED_TYPE.captures_iter(text).filter(|pair| pair[1] == pair[2]);
        pairs.map(|pair| pair[1].to_owned()).next()
    };
    let ty = nested(&finding.evidence).or_else(|| nested(&finding.diff))?;
    let pattern = culprit(detail).unwrap_or_default();
    clue("nesting", &[pass, &pattern, &ty], format!("{pass} puts a {ty} inside another"))
        .filter(|_| nested(&record.repro).is_none())
}

/// An op has several rules, and which of them a malformed one breaks first depends on its types.
pub(super) fn same_product(facts: &Facts) -> Option<Clue> {
    let Facts { finding, detail, outline, .. } = facts;
    let (pattern, made) = (culprit(detail)?, SPEAKING_OP.find(&finding.symptom)?.as_str());
    let [op] = outline.working_ops()[..] else { return None };
    let says = format!("{pattern} makes an invalid {} of {op}", made.trim_end());
    clue("product", &[&pattern, op, made, &listed(&outline.traits)], says)
        .filter(|_| outline.control_flow().is_empty())
}

/// Broken IR crashes, hangs or fails to verify, as chance has it. A pattern that MLIR names as it stops may be that of a
/// loop around the subject.
pub(super) fn same_subject(facts: &Facts) -> Option<Clue> {
    let outline = &facts.outline;
    if facts.finding.symptom.contains("pattern '") && !outline.control_flow().is_empty() {
        return None;
    }
    let subjects = Some(listed(&outline.subjects())).filter(|subjects| !subjects.is_empty())?;
    let stage = if facts.finding.verdict == Verdict::Reparse { "printing" } else { facts.pass };
    // Single bits take paths of their own. Beside a conditional they are only its condition.
    let has_bits = outline.widths.contains(&1) && !outline.has("scf.if") && !outline.has("scf.while");
    // This pass gathers patterns that have nothing in common.
    let pattern = facts.detail.pattern.as_deref().filter(|_| stage == "canonicalize");
    let pattern = pattern.map(short_name).unwrap_or_default();
    let parts = [stage, &subjects, &listed(&outline.traits), &has_bits.to_string(), &pattern];
    clue("subject", &parts, format!("{stage} breaks on {subjects}, with the same kinds of type"))
}

/// The pass overlooks a trait. Where it has a pattern for each op, invalid IR may as well be that pattern's own fault;
/// a crash is taken for the trait's unless its message says otherwise.
pub(super) fn same_trait(facts: &Facts) -> Option<Clue> {
    let Facts { finding, outline, pass, .. } = facts;
    let is_blind_crash = finding.verdict == Verdict::Crash && !NAMES_ITS_PLACE.is_match(&finding.symptom);
    let is_general = is_blind_crash || outline.is_about_upstream_ops();
    let traits = Some(listed(&outline.traits)).filter(|traits| is_general && !traits.is_empty())?;
    let in_pattern = facts.detail.frames.iter().any(|frame| frame.owner == FrameOwner::Pattern).to_string();
    let parts = [pass, finding.verdict.name(), &traits, &in_pattern];
    clue("trait", &parts, format!("{pass} breaks in the same way, given {traits}"))
}

/// A pass that rebuilds regions wires them wrongly, and whichever op then gets the wrong value complains.
pub(super) fn same_flow(facts: &Facts) -> Option<Clue> {
    let Facts { outline, pass, .. } = facts;
    let flows = Some(listed(&outline.flows))
        .filter(|flows| !flows.is_empty() && outline.subjects().iter().all(|op| op.ends_with("call")))?;
    // The two regions of a while loop take code of their own.
    let parts = [pass, flows.as_str(), &listed(&outline.traits), &outline.has("scf.while").to_string()];
    clue("flow", &parts, format!("{pass} breaks on {flows}"))
}

/// MLIR's own code crashes on what an op of HEIR gives it, whichever op of MLIR takes that.
pub(super) fn misleads_upstream(facts: &Facts) -> Option<Clue> {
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
pub(super) fn retyped_op(facts: &Facts) -> Option<Clue> {
    let Facts { finding, outline, pass, .. } = facts;
    let [op] = outline.working_ops()[..] else { return None };
    // The terminator of a body speaks for its op. A loop or a branch has a pattern of its own.
    let terminator = op.split_once('.').filter(|_| outline.control_flow().is_empty());
    let speaks = |name: &str| finding.evidence.starts_with(&format!("'{name}' op "));
    let is_still_there =
        speaks(op) || terminator.is_some_and(|(dialect, _)| speaks(&format!("{dialect}.yield")));
    let says = format!("{pass} changes the types of an op that it does not convert");
    // Ops on secrets and public ops go different ways.
    let is_secret = outline.has("secret.generic").to_string();
    clue("retyped", &[pass, &listed(&outline.traits), &is_secret], says)
        .filter(|_| is_still_there && finding.pass.contains("-to-"))
}

/// A conversion lacks such a fallback.
pub(super) fn skipped_op(facts: &Facts) -> Option<Clue> {
    let says = format!("{} passes over ops that it has no pattern for", facts.pass);
    clue("skipped", &[facts.pass, &listed(&facts.outline.traits)], says)
        .filter(|_| is_missing_feature(facts.finding))
}

/// The fault is that the pass goes on after an error, whichever error that is.
pub(super) fn ignored_error(facts: &Facts) -> Option<Clue> {
    let (what, _) = facts.finding.symptom.split_once("leftover at heir-opt: ")?.1.split_once(": ")?;
    clue("ignored", &[facts.pass, what], format!("{} reports an error, and exits 0 with {what}", facts.pass))
}

pub(super) fn same_leftover(facts: &Facts) -> Option<Clue> {
    let ops = Some(facts.outline.working_ops().join(", ")).filter(|ops| !ops.is_empty())?;
    clue(
        "leftover",
        &[facts.pass, &ops, &listed(&facts.outline.traits)],
        format!("{} leaves {ops} unconverted", facts.pass),
    )
}
