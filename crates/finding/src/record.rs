//! One bug, as it is stored and reported.

use crate::{Class, Mismatch, Trigger, Verdict};
use serde::{Deserialize, Serialize};

/// The version of the campaign folder and of each JSON file in it.
pub const FORMAT: u32 = 1;

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::IntoStaticStr,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Status {
    #[default]
    Open,
    /// Listed in a folder given with `--known`.
    Known,
    /// The latest compiler no longer shows it.
    Fixed,
    /// It was fixed, and shows again.
    Back,
}

impl Status {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// The contents of `finding.json`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub format: u32,
    pub id: String,
    pub verdict: Verdict,
    pub pass: String,
    pub title: String,
    pub hits: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub class: Option<Class>,
    #[serde(default)]
    pub status: Status,
    /// Rises whenever the status is checked on another compiler, so that a merge can tell the later one.
    #[serde(default)]
    pub revision: u32,
    /// The release or path of the compiler that showed it.
    pub compiler: String,
    pub compiler_sha256: String,
    /// The compiler that `status` was last checked on.
    pub checked_sha256: String,
    /// The symptom, in words that are the same in every build.
    pub symptom: String,
    /// Ops in the reproducer, without modules, functions and terminators.
    pub ops: usize,
    /// The error message or the crash log.
    pub evidence: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mismatch: Option<Mismatch>,
    /// The IR across the guilty pass, as a unified diff.
    #[serde(default)]
    pub diff: String,
    /// The reduced case that earlier passes made the reproducer from, as a lit file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// What lets a campaign recognise a repeat of a wrong result, or of a pattern's invalid IR, without reducing it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trigger: Option<Trigger>,
    /// The passes were run without what they need, so the fault is a missing diagnostic.
    #[serde(default)]
    pub ignores_preconditions: bool,
    /// The compiler of an `--against` run that does not show it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub absent_in: Option<String>,
    /// The program that ran the output and got the wrong values too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub confirmed_by: Option<String>,
}

/// A finding with its two cases, as lit files.
#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    pub finding: Finding,
    pub repro: String,
    pub original: String,
}
