//! The place of a crash: the part of its stack that stays when the same bug is hit by another program.

use heir_fuzz_finding::{Crash, Detail, Finding, Frame, FrameOwner};

/// Frames that tell a place where none is known to be of a pattern or pass.
const BLIND_DEPTH: usize = 8;

/// The named frames where there are any, and else those of the log.
pub(crate) fn frames_of(finding: &Finding, detail: &Detail) -> Vec<Frame> {
    if !detail.frames.is_empty() {
        return detail.frames.clone();
    }
    Crash::read("", &finding.evidence).frames.iter().map(|entry| Frame::from_log(entry)).collect()
}

pub(crate) enum Place<'a> {
    /// The call in a pattern that failed, and the calls of HEIR's functions inside it. How a library then trips over
    /// what it was given is chance.
    InPattern(&'a [Frame]),
    /// A pass calls a few drivers for all of its work, so the whole way from it counts.
    Elsewhere(&'a [Frame]),
}

fn is_anchor(frame: &Frame) -> bool {
    matches!(frame.owner, FrameOwner::Pattern | FrameOwner::Pass)
}

/// The innermost frame is left out unless it is the pattern's own, as bad memory faults at any instruction.
pub(crate) fn place(frames: &[Frame]) -> Option<Place<'_>> {
    let anchor = frames.iter().position(is_anchor);
    if let Some(pattern) = anchor.filter(|index| frames[*index].owner == FrameOwner::Pattern) {
        let callees = frames[..pattern].iter().skip(1).rev().take_while(|frame| frame.is_in_heir()).count();
        return Some(Place::InPattern(&frames[pattern - callees..=pattern]));
    }
    let end = anchor.map_or(BLIND_DEPTH.min(frames.len()), |pass| pass + 1);
    // Here an innermost frame of HEIR does count: it may be all that tells two bugs of the pass apart.
    let start = usize::from(!frames.first()?.is_in_heir());
    Some(&frames[start..end]).filter(|frames| !frames.is_empty()).map(Place::Elsewhere)
}

/// The innermost frames, if they are all below any pattern or pass, and some are HEIR's.
pub(crate) fn in_shared_code(frames: &[Frame]) -> Option<&[Frame]> {
    let inner = frames.get(..BLIND_DEPTH)?;
    (!inner.iter().any(is_anchor) && inner.iter().any(Frame::is_in_heir)).then_some(inner)
}

/// Equal for equal places of one binary. How deep a recursion went does not count.
pub(crate) fn key(frames: &[Frame]) -> String {
    let mut sites: Vec<&str> =
        frames.iter().filter_map(|frame| frame.address.as_deref().or(frame.name.as_deref())).collect();
    sites.dedup();
    sites.join(" ")
}
