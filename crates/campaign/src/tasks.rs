//! The tasks that a campaign's scheduler chooses among, and what their results are worth.

use crate::draw::{Stream, StreamKind};
use heir_fuzz_finding::{Defect, Symptom};
use heir_fuzz_generators::{Backend, Tag};
use heir_fuzz_schedule::{Scheduler, Task};

/// Users compile through whole pipelines, so those never get less of the time than this.
const PIPELINE_SHARE: f64 = 0.36;
/// A case of a whole pipeline takes many times as long as one of single passes, and recipes weigh cases.
const PIPELINE_COST: f64 = 8.0;
const MOST_CASES: u64 = 128;
/// What a case that reaches new code is worth, in causes.
pub(crate) const NEW_CODE_GAIN: f64 = 0.005;

/// A new face of a known cause is worth this part of a new cause.
const NEW_FACE_SHARE: f64 = 0.1;

/// What a new finding is worth.
pub(crate) fn gain_of(defect: &Defect, is_new_cause: bool) -> f64 {
    let of_cause = match defect.symptom {
        Symptom::Wrong(_) => 3.0,
        _ if !defect.is_bare_symptom() => 2.0,
        _ => 1.0,
    };
    of_cause * if is_new_cause { 1.0 } else { NEW_FACE_SHARE }
}

/// The first share of the time for all the streams of this one's kind and tag.
fn share_of_group(stream: &Stream) -> f64 {
    match (stream.kind, stream.tag) {
        (StreamKind::Queue, _) => 8.0,
        (StreamKind::Seeds, _) => 60.0,
        (_, Tag::Model) => 12.0,
        (_, Tag::Rules) => 10.0,
        (_, Tag::Emitted(_)) => 7.0,
        _ => 55.0,
    }
}

/// The seconds of a turn, and a guess at those of a case. A turn outweighs the start of a process or a build, and
/// leaves time for all streams in a brief run.
fn costs(stream: &Stream) -> (f64, f64) {
    match stream.tag {
        Tag::Emitted(Backend::TfheRs) => (2.0, 1.0),
        Tag::Emitted(_) if stream.whole_pipeline => (1.5, 0.5),
        Tag::Emitted(_) => (0.6, 0.05),
        Tag::Model if stream.whole_pipeline => (0.6, 0.3),
        _ if stream.whole_pipeline => (0.4, 0.1),
        _ => (0.3, 0.01),
    }
}

/// One task for each stream, in their order.
pub(crate) fn scheduler_for(streams: &[Stream]) -> Scheduler {
    // The root evens the recipes out, and leaves it to their results to tell them apart.
    let weight = |stream: &Stream| {
        (f64::from(stream.weight) * if stream.whole_pipeline { PIPELINE_COST } else { 1.0 }).sqrt()
    };
    let task = |stream: &Stream| {
        let group = streams.iter().filter(|other| (other.kind, other.tag) == (stream.kind, stream.tag));
        let share = share_of_group(stream) * weight(stream) / group.map(weight).sum::<f64>();
        let (turn_seconds, case_seconds) = costs(stream);
        let mut task = Task::new(share, turn_seconds, case_seconds, MOST_CASES);
        task.is_reserved = stream.whole_pipeline;
        task.is_ready = stream.backend.is_none() && stream.kind != StreamKind::Queue;
        task
    };
    Scheduler::new(streams.iter().map(task).collect(), PIPELINE_SHARE)
}
