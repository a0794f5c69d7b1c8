//! Tells repeats from failures that may be new, without running anything, and keeps the latter for triage.

use heir_fuzz_oracle::{Subject, Symptom, Verdict};
use heir_fuzz_triage::{Trigger, pass_family};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::collections::BTreeSet;
use std::hash::BuildHasher;

const MAX_WAITING: usize = 400;
/// The outermost frames of a hang: those of the driver, and the first few of the pass.
const TRUNK_FRAMES: usize = 20;

pub(crate) struct Failure {
    pub subject: Subject,
    pub symptom: Symptom,
    /// The index of the compiler that failed.
    pub side: usize,
    pub crashes_only: bool,
    /// Cases like this one that are not yet counted for any finding.
    pub hits: u64,
    /// Its file among the pending ones, if it has one.
    pub file: Option<String>,
    /// Failures with one signature are very likely one bug.
    signature: u64,
    contents: Trigger,
    /// Grows with the work that triage will take, and falls with what it may be worth.
    cost: usize,
}

impl Failure {
    pub fn new(subject: Subject, symptom: Symptom, side: usize, crashes_only: bool) -> Self {
        let mut contents = Trigger::of(
            &symptom.key(),
            &subject.case.pipeline,
            subject.module.as_ref().unwrap_or(&Default::default()),
        );
        let signature = match &symptom {
            Symptom::Wrong(_) => FxBuildHasher.hash_one((side, &contents)),
            Symptom::Crash(crash) => {
                FxBuildHasher.hash_one((side, &contents.symptom, BTreeSet::from_iter(&crash.frames)))
            }
            Symptom::Hang(stack) => FxBuildHasher.hash_one((
                side,
                &contents.passes,
                stack.frames.iter().rev().take(TRUNK_FRAMES).collect::<Vec<_>>(),
            )),
            _ => FxBuildHasher.hash_one((side, &contents.symptom, &contents.passes)),
        };
        // Any pass may run the canonicalizer's patterns, and the printer follows them all.
        if !matches!(symptom, Symptom::Wrong(_) | Symptom::Hang(_)) {
            contents.passes.extend(["canonicalize", heir_fuzz_triage::UNKNOWN_PASS].map(String::from));
        }
        // Wrong results matter most, and a hang takes the longest.
        let handicap = match symptom.verdict() {
            Verdict::WrongResult => 0,
            Verdict::Crash => 3,
            Verdict::Hang => 8,
            _ => 6,
        };
        let passes = subject
            .case
            .pipeline
            .passes
            .iter()
            .map(|pass| if heir_fuzz_passes::is_slow(&pass.name) { 4 } else { 1 });
        let cost = 2 * subject.module.as_ref().map_or(0, |module| module.op_count().isqrt())
            + passes.sum::<usize>()
            + handicap;
        Self { subject, symptom, side, crashes_only, hits: 1, file: None, signature, contents, cost }
    }

    /// Small cases go first, as they are quick and have room for one bug only.
    fn rank(&self) -> (bool, usize) {
        (self.crashes_only, self.cost)
    }
}

struct Seen {
    /// `None` if triage found nothing to report.
    id: Option<String>,
    repeats: u64,
}

#[derive(Default)]
pub(crate) struct Backlog {
    seen: FxHashMap<u64, Seen>,
    triggers: Vec<(usize, Trigger, String)>,
    unexplained: Vec<Failure>,
    /// Repeats by all signs, of which a few are triaged anyway, lest a common bug hide a rare one.
    samples: Vec<Failure>,
    /// The signatures and symptoms that workers have in hand.
    in_hand: Vec<(u64, String)>,
}

fn enqueue(waiting: &mut Vec<Failure>, mut failure: Failure) {
    if let Some(twin) = waiting.iter_mut().find(|other| other.signature == failure.signature) {
        if failure.rank() < twin.rank() && twin.file.is_none() {
            std::mem::swap(twin, &mut failure);
        }
        return twin.hits += failure.hits;
    }
    waiting.push(failure);
    if waiting.len() > MAX_WAITING {
        // The commonest kind gives way, so that a flood of one cannot push out another.
        let kind =
            |failure: &Failure| FxBuildHasher.hash_one((&failure.contents.symptom, &failure.contents.passes));
        let mut counts = FxHashMap::<u64, usize>::default();
        waiting.iter().for_each(|failure| *counts.entry(kind(failure)).or_default() += 1);
        let worst =
            (0..waiting.len()).max_by_key(|index| (counts[&kind(&waiting[*index])], waiting[*index].rank()));
        worst.into_iter().for_each(|index| drop(waiting.swap_remove(index)));
    }
}

impl Backlog {
    fn explanation(&self, failure: &Failure) -> Option<&String> {
        let explaining = self
            .triggers
            .iter()
            .filter(|(side, trigger, _)| *side == failure.side && trigger.explains(&failure.contents));
        explaining.max_by_key(|entry| entry.1.parts.len()).map(|entry| &entry.2)
    }

    /// The finding that the failure repeats, if that is plain. Otherwise it waits for triage.
    pub fn offer(&mut self, mut failure: Failure) -> Option<String> {
        let (id, is_due) = match self.seen.get_mut(&failure.signature) {
            Some(seen) => {
                seen.repeats += 1;
                (seen.id.clone(), seen.repeats >= 8 && seen.repeats.is_power_of_two())
            }
            None => match self.explanation(&failure) {
                Some(id) => (Some(id.clone()), true),
                None => {
                    enqueue(&mut self.unexplained, failure);
                    return None;
                }
            },
        };
        if is_due {
            failure.hits = 0;
            enqueue(&mut self.samples, failure);
        }
        id
    }

    /// Teaches what the repeats of a finding look like. `trigger` is for wrong results.
    pub fn learn(&mut self, side: usize, id: &str, pass: &str, key: &str, trigger: Option<&Trigger>) {
        let by_pass = Trigger {
            symptom: key.into(),
            passes: BTreeSet::from([pass_family(pass).into()]),
            parts: BTreeSet::new(),
        };
        let entry = (side, trigger.cloned().unwrap_or(by_pass), id.to_owned());
        if !self.triggers.contains(&entry) {
            self.triggers.push(entry);
        }
    }

    pub fn take(&mut self, from_samples: bool) -> Option<Failure> {
        let waiting = if from_samples { &mut self.samples } else { &mut self.unexplained };
        // A failure like one in hand will most likely be explained by it.
        let is_free = |failure: &Failure| !self.in_hand.iter().any(|held| held.1 == failure.contents.symptom);
        let is_familiar = |failure: &Failure| {
            let alike = |trigger: &Trigger| {
                trigger.symptom == failure.contents.symptom
                    && trigger.passes.is_subset(&failure.contents.passes)
                    && (failure.contents.passes.len() == 1
                        || trigger.passes.iter().any(|pass| pass != "canonicalize"))
            };
            self.triggers.iter().filter(|entry| alike(&entry.1)).count()
        };
        // A pass with many findings of one verdict mostly has more of the same, so other passes go first.
        let kin = |failure: &Failure| {
            let prefix = failure.symptom.verdict().name();
            let is_kin = |trigger: &Trigger| {
                trigger.symptom.starts_with(prefix)
                    && trigger
                        .passes
                        .iter()
                        .any(|pass| pass != "canonicalize" && failure.contents.passes.contains(pass))
            };
            self.triggers.iter().filter(|entry| is_kin(&entry.1)).count()
        };
        let rank = |failure: &Failure| {
            (failure.crashes_only, failure.cost + 3 * is_familiar(failure).min(3) + kin(failure) / 2)
        };
        let best = (0..waiting.len())
            .filter(|index| is_free(&waiting[*index]))
            .min_by_key(|index| rank(&waiting[*index]))?;
        let failure = waiting.swap_remove(best);
        self.in_hand.push((failure.signature, failure.contents.symptom.clone()));
        Some(failure)
    }

    /// Takes back a failure whose triage was interrupted.
    pub fn give_back(&mut self, failure: Failure) {
        self.in_hand.retain(|held| held.0 != failure.signature);
        if failure.hits > 0 {
            enqueue(&mut self.unexplained, failure);
        }
    }

    /// Records where a failure led. Returns the waiting ones that are now explained, each with its finding.
    pub fn settle(&mut self, failure: &Failure, id: Option<&str>) -> Vec<(Failure, Option<String>)> {
        self.in_hand.retain(|held| held.0 != failure.signature);
        let seen = self.seen.entry(failure.signature).or_insert(Seen { id: None, repeats: 0 });
        seen.id = id.map(String::from).or(seen.id.take());
        let mut explained = Vec::new();
        for other in std::mem::take(&mut self.unexplained) {
            match self.explanation(&other).cloned() {
                _ if other.signature == failure.signature => explained.push((other, id.map(String::from))),
                Some(id) => explained.push((other, Some(id))),
                None => self.unexplained.push(other),
            }
        }
        explained
    }

    pub fn unexplained(&self) -> &[Failure] {
        &self.unexplained
    }
}
