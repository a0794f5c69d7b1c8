//! Tells repeats from failures that may be new, without running anything, and keeps the latter for triage.

use crate::failure::{COMMON_PASS, Failure};
use heir_fuzz_finding::{Trigger, Verdict, pass_family};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

const MAX_WAITING: usize = 400;
/// A signature is sampled again when it has come this often, and then each time that this doubles.
const FIRST_SAMPLE: u64 = 8;
/// After so many triages of one signature, invalid IR counts as a repeat whatever its parts are.
const MOST_TRIAGES: usize = 4;

/// What became of the failing cases. `offered` is the sum of the rest.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Tally {
    pub offered: u64,
    pub settled: u64,
    pub waiting: u64,
    pub dropped: u64,
}

struct Seen {
    /// `None` if triage found nothing to report.
    id: Option<String>,
    repeats: u64,
    triages: usize,
}

struct InHand {
    signature: u64,
    symptom: String,
    hits: u64,
}

pub struct Backlog<Case> {
    seen: FxHashMap<u64, Seen>,
    /// The side, the trigger and the id of each finding.
    triggers: Vec<(usize, Trigger, String)>,
    unexplained: Vec<Failure<Case>>,
    /// Repeats by all signs, of which a few are triaged anyway, lest a common bug hide a rare one.
    samples: Vec<Failure<Case>>,
    /// The parts that samples of wrong results had, each with the finding that the sample seemed to repeat.
    sampled_parts: FxHashSet<(String, String)>,
    in_hand: Vec<InHand>,
    /// For each kind, the triages since the last that led to a new finding.
    fruitless: FxHashMap<u64, usize>,
    /// Without what waits, which is counted when it is asked for.
    tally: Tally,
}

impl<Case> Default for Backlog<Case> {
    fn default() -> Self {
        let (seen, triggers, unexplained, samples, sampled_parts, in_hand, fruitless, tally) =
            Default::default();
        Self { seen, triggers, unexplained, samples, sampled_parts, in_hand, fruitless, tally }
    }
}

/// Gives the number of cases that had to make room.
fn enqueue<Case>(waiting: &mut Vec<Failure<Case>>, mut failure: Failure<Case>) -> u64 {
    if let Some(twin) = waiting.iter_mut().find(|other| other.signature == failure.signature) {
        if failure.rank() < twin.rank() {
            std::mem::swap(twin, &mut failure);
        }
        twin.hits += failure.hits;
        twin.files.extend(failure.files);
        return 0;
    }
    waiting.push(failure);
    if waiting.len() <= MAX_WAITING {
        return 0;
    }
    // The commonest kind gives way, so that a flood of one cannot push out another.
    let (kinds, mut counts) =
        (Vec::from_iter(waiting.iter().map(Failure::kind)), FxHashMap::<u64, usize>::default());
    kinds.iter().for_each(|kind| *counts.entry(*kind).or_default() += 1);
    let worst = (0..waiting.len()).max_by_key(|index| (counts[&kinds[*index]], waiting[*index].rank()));
    worst.map_or(0, |index| waiting.swap_remove(index).hits)
}

impl<Case> Backlog<Case> {
    fn explaining(&self, failure: &Failure<Case>) -> Option<&(usize, Trigger, String)> {
        let explains = |(side, trigger, _): &&(usize, Trigger, String)| {
            *side == failure.side && trigger.explains(&failure.contents)
        };
        self.triggers.iter().filter(explains).max_by_key(|entry| entry.1.parts.len())
    }

    fn explanation(&self, failure: &Failure<Case>) -> Option<&String> {
        self.explaining(failure).map(|entry| &entry.2)
    }

    /// Whether the finding with this signature needs certain parts. Invalid IR that lacks them may be another pattern's.
    fn is_told_by_parts(&self, signature: u64) -> bool {
        let has_needs = |seen: &Seen| {
            let mut own = self.triggers.iter().filter(|entry| Some(&entry.2) == seen.id.as_ref());
            seen.triages < MOST_TRIAGES && own.any(|entry| !entry.1.parts.is_empty())
        };
        self.seen.get(&signature).is_some_and(has_needs)
    }

    /// `Ok` if the failure needs no triage, with the finding that it repeats, if any. `Err` if it now waits.
    #[expect(clippy::result_unit_err, reason = "there is nothing to tell of a failure that waits")]
    pub fn offer(&mut self, mut failure: Failure<Case>) -> Result<Option<String>, ()> {
        self.tally.offered += failure.hits;
        let by_parts = failure.is_invalid_ir.then(|| self.explanation(&failure).cloned()).flatten();
        let is_unlike =
            failure.is_invalid_ir && by_parts.is_none() && self.is_told_by_parts(failure.signature);
        let (id, is_due) = if let Some(seen) = self.seen.get_mut(&failure.signature).filter(|_| !is_unlike) {
            seen.repeats += 1;
            (by_parts.or(seen.id.clone()), seen.repeats >= FIRST_SAMPLE && seen.repeats.is_power_of_two())
        } else if let Some(id) = self.explanation(&failure) {
            (Some(id.clone()), true)
        } else {
            self.tally.dropped += enqueue(&mut self.unexplained, failure);
            return Err(());
        };
        self.tally.settled += std::mem::take(&mut failure.hits);
        if is_due {
            enqueue(&mut self.samples, failure);
        }
        Ok(id)
    }

    /// Teaches what the repeats of a finding look like. Without a `trigger`, the pass and the key tell them.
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

    /// Failures that are likely to be more of the same go behind the others.
    fn rank(&self, failure: &Failure<Case>) -> (bool, usize) {
        let Trigger { symptom, passes, .. } = &failure.contents;
        let verdict = symptom.split(':').next().unwrap_or_default();
        let (mut same_symptom, mut findings_in_same_pass) = (0, 0);
        for (_, trigger, _) in self.triggers.iter().filter(|entry| entry.1.symptom.starts_with(verdict)) {
            let shares_pass = trigger.passes.iter().any(|pass| pass != COMMON_PASS && passes.contains(pass));
            let is_under_them = trigger.passes.is_subset(passes) && (shares_pass || passes.len() == 1);
            same_symptom += usize::from(trigger.symptom == *symptom && is_under_them);
            findings_in_same_pass += usize::from(shares_pass);
        }
        let fruitless = self.fruitless.get(&failure.kind()).unwrap_or(&0);
        (
            failure.crashes_only,
            failure.cost + 2 * same_symptom.min(3) + 3 * fruitless + findings_in_same_pass / 2,
        )
    }

    /// What a wrong result has beyond the finding that explains it, and no sample had. Another bug may lie there.
    fn untried_parts(&self, failure: &Failure<Case>) -> Vec<(String, String)> {
        let is_wrong = failure.contents.symptom.starts_with(Verdict::WrongResult.name());
        let Some((_, trigger, id)) = is_wrong.then(|| self.explaining(failure)).flatten() else {
            return Vec::new();
        };
        let beyond = failure.contents.parts.difference(&trigger.parts).map(|part| (id.clone(), part.clone()));
        beyond.filter(|pair| !self.sampled_parts.contains(pair)).collect()
    }

    /// The failure to triage next. It must be settled or given back.
    pub fn take(&mut self, from_samples: bool) -> Option<Failure<Case>> {
        let waiting = if from_samples { &self.samples } else { &self.unexplained };
        // A failure like one in hand will most likely be explained by it.
        let is_free =
            |failure: &Failure<Case>| self.in_hand.iter().all(|held| held.signature != failure.signature);
        let is_like_held = |failure: &Failure<Case>| {
            self.in_hand.iter().any(|held| held.symptom == failure.contents.symptom)
        };
        let free = waiting.iter().enumerate().filter(|(_, failure)| is_free(failure));
        let is_stale = |failure| from_samples && self.untried_parts(failure).is_empty();
        let (best, _) =
            free.min_by_key(|(_, failure)| (is_like_held(failure), is_stale(*failure), self.rank(failure)))?;
        let failure =
            if from_samples { self.samples.swap_remove(best) } else { self.unexplained.swap_remove(best) };
        self.sampled_parts.extend(self.untried_parts(&failure));
        self.in_hand.push(InHand {
            signature: failure.signature,
            symptom: failure.contents.symptom.clone(),
            hits: failure.hits,
        });
        Some(failure)
    }

    /// Takes back a failure whose triage was interrupted.
    pub fn give_back(&mut self, failure: Failure<Case>) {
        self.in_hand.retain(|held| held.signature != failure.signature);
        if failure.hits > 0 {
            self.tally.dropped += enqueue(&mut self.unexplained, failure);
        }
    }

    /// Records where a failure led. Returns it and the waiting ones that are now explained, each with its finding.
    pub fn settle(
        &mut self,
        failure: Failure<Case>,
        id: Option<&str>,
        is_new: bool,
    ) -> Vec<(Failure<Case>, Option<String>)> {
        let signature = failure.signature;
        self.in_hand.retain(|held| held.signature != signature);
        let fruitless = self.fruitless.entry(failure.kind()).or_default();
        *fruitless = if is_new { 0 } else { *fruitless + 1 };
        let seen = self.seen.entry(signature).or_insert(Seen { id: None, repeats: 0, triages: 0 });
        seen.triages += 1;
        seen.id = id.map(String::from).or(seen.id.take());
        let mut settled = vec![(failure, id.map(String::from))];
        for other in std::mem::take(&mut self.unexplained) {
            match self.explanation(&other).cloned() {
                _ if other.signature == signature => settled.push((other, id.map(String::from))),
                Some(id) => settled.push((other, Some(id))),
                None => self.unexplained.push(other),
            }
        }
        self.tally.settled += settled.iter().map(|(failure, _)| failure.hits).sum::<u64>();
        settled
    }

    pub fn unexplained(&self) -> &[Failure<Case>] {
        &self.unexplained
    }

    pub fn sample_count(&self) -> usize {
        self.samples.len()
    }

    pub fn tally(&self) -> Tally {
        let waiting = self
            .unexplained
            .iter()
            .map(|failure| failure.hits)
            .chain(self.in_hand.iter().map(|held| held.hits));
        Tally { waiting: waiting.sum(), ..self.tally }
    }
}
