//! Replays a corpus file against what it expects.

use anyhow::Result;
use heir_fuzz_compiler::RELEASES;
use heir_fuzz_oracle::{Judgement, Oracle, Verdict};
use heir_fuzz_store::{CorpusFile, Expectation, UNRELEASED};
use heir_fuzz_triage::{Portable, judge_on, unified_diff};
use std::time::Duration;

/// Corpus cases are small, so a known hang need not be waited out in full.
const HANG_PATIENCE: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    Passing,
    StillFailing,
    NotApplicable,
    Fixed,
    NewlyFailing,
    ChangedSymptom,
}

impl Change {
    pub const ALL: [Self; 6] = [
        Self::Passing,
        Self::StillFailing,
        Self::NotApplicable,
        Self::Fixed,
        Self::NewlyFailing,
        Self::ChangedSymptom,
    ];

    pub fn is_surprise(self) -> bool {
        self >= Self::Fixed
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Passing => "passing",
            Self::StillFailing => "still failing",
            Self::NotApplicable => "not applicable",
            Self::Fixed => "fixed",
            Self::NewlyFailing => "newly failing",
            Self::ChangedSymptom => "changed symptom",
        }
    }
}

pub struct Replayed {
    pub change: Change,
    /// The release that `--bless` would record for.
    pub release: &'static str,
    /// The verdict or symptom, as a corpus file records it.
    pub outcome: String,
    /// What was expected against what happened, for a surprise; why, for a case that does not apply.
    pub diff: String,
}

/// A verifier failure and a leftover may stand for each other.
fn is_alike(first: Verdict, second: Verdict) -> bool {
    first == second
        || [first, second].iter().all(|verdict| matches!(verdict, Verdict::Verifier | Verdict::Leftover))
}

fn compare(expected: &Expectation, judgement: &Judgement) -> Change {
    let has = |verdict: &Verdict, symptom: &Option<String>| {
        judgement.symptoms().iter().any(|found| {
            is_alike(*verdict, found.verdict())
                && symptom.as_ref().is_none_or(|key| key.trim() == found.portable_key().trim())
        })
    };
    match (expected, judgement.verdict().is_finding()) {
        (Expectation::Fails, true) => Change::StillFailing,
        (Expectation::Fails, false) => Change::Fixed,
        (Expectation::Passes, false) => Change::Passing,
        (Expectation::Exactly(verdict, symptom), true) if verdict.is_finding() => {
            if has(verdict, symptom) {
                Change::StillFailing
            } else {
                Change::ChangedSymptom
            }
        }
        (_, true) => Change::NewlyFailing,
        (Expectation::Exactly(verdict, _), false) if verdict.is_finding() => Change::Fixed,
        (Expectation::Exactly(verdict, _), false) if *verdict == judgement.verdict() => Change::Passing,
        (Expectation::Exactly(..), false) => Change::ChangedSymptom,
    }
}

pub fn replay(oracle: &Oracle, file: &CorpusFile) -> Result<Replayed> {
    let own = oracle.compiler.release().map(|release| release.version);
    let newest_first = RELEASES
        .iter()
        .rev()
        .map(|release| release.version)
        .skip_while(|version| own.is_some_and(|own| own != *version));
    let lineage: Vec<&str> = own.is_none().then_some(UNRELEASED).into_iter().chain(newest_first).collect();
    let (release, expected) = (own.unwrap_or(UNRELEASED), file.expectation(&lineage));
    let limit = if matches!(expected, Expectation::Exactly(Verdict::Hang, _)) {
        HANG_PATIENCE
    } else {
        oracle.compiler.limits.cpu
    };
    let judgement = match judge_on(&oracle.with_cpu_limit(limit), &Portable::new(file.case.clone(), [])?)? {
        Ok((_, judgement)) => judgement,
        // On a build that is no release, or the release that the file is for, that is news.
        Err(why) if own.is_none() || matches!(file.recorded(release), Some(Expectation::Exactly(..))) => {
            Judgement::Invalid(why)
        }
        Err(why) => {
            return Ok(Replayed {
                change: Change::NotApplicable,
                release,
                outcome: Verdict::Invalid.to_string(),
                diff: why,
            });
        }
    };
    let outcome = judgement
        .symptoms()
        .first()
        .map_or(judgement.verdict().to_string(), |symptom| symptom.portable_key());
    let change = match (&judgement, compare(&expected, &judgement)) {
        (Judgement::Invalid(_), Change::Fixed) => Change::ChangedSymptom,
        (_, change) => change,
    };
    let wanted = match expected {
        Expectation::Exactly(verdict, symptom) => symptom.unwrap_or(verdict.to_string()),
        Expectation::Fails => "a finding".into(),
        Expectation::Passes => "no finding".into(),
    };
    let actual = format!("{}\n", format!("{outcome}\n{}", judgement.detail()).trim_end());
    let diff = if change.is_surprise() {
        unified_diff(&format!("{wanted}\n"), &actual, ["expected", "actual"])
    } else {
        String::new()
    };
    Ok(Replayed { change, release, outcome, diff })
}
