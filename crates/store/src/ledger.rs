//! The counts of a campaign. Each stream of cases has a ledger of its own, and totals are sums over
//! ledgers; so shards need no locks, and merging twice counts nothing twice.

use crate::files::to_json;
use heir_fuzz_finding::{FORMAT, Verdict};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;
use std::mem::take;
use std::str::FromStr;

/// Past this many keys, new ones are counted together.
const MAX_KEYS: usize = 400;
const MAX_POINTS: usize = 400;

pub type Counts = BTreeMap<String, u64>;

/// Counts one more of `key`.
pub fn count(counts: &mut Counts, key: &str) {
    match counts.get_mut(key) {
        Some(count) => *count += 1,
        None => {
            *counts.entry(if counts.len() < MAX_KEYS { key } else { "(others)" }.into()).or_default() += 1
        }
    }
}

/// Shard `index` of `count`, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub index: u64,
    pub count: u64,
}

impl Default for Shard {
    fn default() -> Self {
        Self { index: 0, count: 1 }
    }
}

impl FromStr for Shard {
    type Err = String;

    /// N/N is the same shard as 0/N, so that arrays may count from 0 or from 1.
    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text
            .split_once('/')
            .and_then(|(index, count)| Some((index.parse::<u64>().ok()?, count.parse().ok()?)));
        match numbers {
            Some((index, count @ 1..)) if index <= count => Ok(Self { index: index % count, count }),
            _ => Err("write I/N, with I from 0 to N-1 or from 1 to N".into()),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-of-{}", self.index, self.count)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Point {
    pub seconds: u64,
    pub findings: usize,
    pub blocks: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Ledger {
    pub format: u32,
    /// Names the file. Ledgers with one id and one compiler judged the same cases.
    pub id: String,
    pub seed: u64,
    pub shard: Shard,
    /// The families and passes that were asked for.
    pub selection: String,
    /// How many cases of the stream have been handed out.
    pub drawn: u64,
    pub compiler: String,
    pub compiler_sha256: String,
    /// Unix time of the start of the latest run.
    pub started: u64,
    pub verdicts: Counts,
    pub hits: Counts,
    /// Verdicts, by each pass of the case.
    pub passes: BTreeMap<String, Counts>,
    /// Why values were not compared, by the last pass of the case.
    pub unchecked: BTreeMap<String, Counts>,
    pub rejections: Counts,
    pub timeline: Vec<Point>,
    /// Ops in all programs together.
    pub ops: u64,
    pub seconds: f64,
    pub harness_cpu_seconds: f64,
    pub compiler_cpu_seconds: f64,
    /// Time that workers spent on triage, and on storing cases that reached new code.
    pub triage_seconds: f64,
    pub coverage_seconds: f64,
}

fn add(total: &mut Counts, more: &Counts) {
    more.iter().for_each(|(key, count)| *total.entry(key.clone()).or_default() += count);
}

fn raise(counts: &mut Counts, others: Counts) {
    for (key, other) in others {
        let count = counts.entry(key).or_default();
        *count = other.max(*count);
    }
}

impl Ledger {
    /// Two copies of one ledger as one. Each count is the higher of the two, and the rest is that of the copy that
    /// got further, so neither order nor repetition matters.
    pub(crate) fn join(mut self, mut other: Self) -> Self {
        if self == other {
            return self;
        }
        let counts = [self.take_counts(), other.take_counts()];
        let progress = |ledger: &Self| {
            (
                ledger.drawn,
                ledger.ops,
                ledger.started,
                ledger.seconds.to_bits(),
                to_json(&Self { id: String::new(), ..ledger.clone() }),
            )
        };
        let mut joined = std::cmp::max_by_key(self, other, progress);
        for copy in counts {
            raise(&mut joined.verdicts, copy.verdicts);
            raise(&mut joined.hits, copy.hits);
            raise(&mut joined.rejections, copy.rejections);
            for (tables, others) in
                [(&mut joined.passes, copy.passes), (&mut joined.unchecked, copy.unchecked)]
            {
                others.into_iter().for_each(|(pass, counts)| raise(tables.entry(pass).or_default(), counts));
            }
        }
        joined
    }

    fn take_counts(&mut self) -> Self {
        Self {
            verdicts: take(&mut self.verdicts),
            hits: take(&mut self.hits),
            rejections: take(&mut self.rejections),
            passes: take(&mut self.passes),
            unchecked: take(&mut self.unchecked),
            ..Self::default()
        }
    }

    pub fn cases(&self) -> u64 {
        self.verdicts.values().sum()
    }

    pub fn add_point(&mut self, point: Point) {
        if self.timeline.len() >= MAX_POINTS {
            self.timeline = self.timeline.iter().copied().step_by(2).collect();
        }
        let gap = (point.seconds / (MAX_POINTS as u64 / 2)).max(1);
        if self.timeline.last().is_none_or(|last| point.seconds >= last.seconds + gap) {
            self.timeline.push(point);
        }
    }

    /// All ledgers as one, under the compiler that ran last and with the longest timeline.
    pub fn total(ledgers: &[Ledger]) -> Ledger {
        let mut total = Ledger::default();
        for ledger in ledgers {
            add(&mut total.verdicts, &ledger.verdicts);
            add(&mut total.hits, &ledger.hits);
            add(&mut total.rejections, &ledger.rejections);
            for (sum, more) in
                [(&mut total.passes, &ledger.passes), (&mut total.unchecked, &ledger.unchecked)]
            {
                more.iter().for_each(|(pass, counts)| add(sum.entry(pass.clone()).or_default(), counts));
            }
            total.ops += ledger.ops;
            total.seconds += ledger.seconds;
        }
        if let Some(latest) = ledgers.iter().max_by_key(|ledger| (ledger.started, &ledger.id)) {
            (total.compiler, total.compiler_sha256) =
                (latest.compiler.clone(), latest.compiler_sha256.clone());
        }
        let longest = ledgers.iter().max_by_key(|ledger| (ledger.seconds as u64, &ledger.id));
        total.timeline = longest.map(|ledger| ledger.timeline.clone()).unwrap_or_default();
        total
    }
}

/// The contents of `summary.json`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub format: u32,
    pub cases: u64,
    pub verdicts: Counts,
    pub blocks: usize,
    pub findings: usize,
    #[serde(default)]
    pub compiler: String,
}

impl Summary {
    pub fn new(total: &Ledger, blocks: usize, findings: usize) -> Self {
        let mut verdicts: Counts = Verdict::ALL.iter().map(|verdict| (verdict.name().into(), 0)).collect();
        add(&mut verdicts, &total.verdicts);
        Self {
            format: FORMAT,
            cases: total.cases(),
            verdicts,
            blocks,
            findings,
            compiler: total.compiler.clone(),
        }
    }
}
