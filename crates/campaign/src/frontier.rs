//! The queue entries that opened the most code that was hard to reach. Their neighbours are the likeliest to open more.

use std::sync::Arc;

const MAX_ENTRIES: usize = 256;
/// Each mutant leaves its parent this much of its promise.
const DECAY: f32 = 0.7;
/// Below this many blocks, a fresh program is as good a try.
const LEAST_PROMISE: f32 = 25.0;
/// The first cases reach many blocks just by being first, so blocks count in full only after this many.
const WARM_UP_CASES: f32 = 5000.0;

pub(crate) struct Frontier<T> {
    entries: Vec<(f32, Arc<T>)>,
}

impl<T> Default for Frontier<T> {
    fn default() -> Self {
        Self { entries: Vec::new() }
    }
}

impl<T> Frontier<T> {
    /// `cost` is that of a mutant, against a usual case.
    pub fn offer(&mut self, entry: Arc<T>, new_blocks: usize, cases_before: u64, cost: f32) {
        self.insert(new_blocks as f32 * (cases_before as f32 / WARM_UP_CASES).min(1.0) / cost, entry);
    }

    fn insert(&mut self, promise: f32, entry: Arc<T>) {
        if promise >= LEAST_PROMISE {
            self.entries.insert(self.entries.partition_point(|other| other.0 < promise), (promise, entry));
            self.entries.drain(..self.entries.len().saturating_sub(MAX_ENTRIES));
        }
    }

    /// The entry to mutate next.
    pub fn pick(&mut self) -> Option<Arc<T>> {
        let (promise, entry) = self.entries.pop()?;
        self.insert(promise * DECAY, entry.clone());
        Some(entry)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn late_discoveries_come_first_and_each_runs_out() {
        let mut frontier = Frontier::default();
        frontier.offer(Arc::new("first of all"), 40_000, 1, 1.0);
        frontier.offer(Arc::new("small"), 60, 5000, 1.0);
        frontier.offer(Arc::new("large"), 1000, 5000, 1.0);
        frontier.offer(Arc::new("slow"), 60, 5000, 10.0);
        let picks: Vec<&str> = std::iter::from_fn(|| frontier.pick()).take(100).map(|entry| *entry).collect();
        let count = |name| picks.iter().filter(|pick| **pick == name).count();
        assert_eq!(picks[0], "large");
        assert!(picks.len() < 100 && count("large") > count("small") && count("small") > 0);
        assert_eq!(count("first of all") + count("slow"), 0);
    }
}
