//! Verdicts, and the evidence behind them.

use crate::message::{crash_key, leftover_key, normalize, op_family, verifier_key};
use heir_fuzz_compiler::Crash;
use serde::{Deserialize, Serialize};
use std::fmt;

/// From worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    WrongResult,
    Crash,
    Hang,
    Verifier,
    Leftover,
    Reparse,
    Invalid,
    Rejected,
    Unchecked,
    Undefined,
    Ok,
}

impl Verdict {
    pub const ALL: [Self; 11] = {
        use Verdict::*;
        [WrongResult, Crash, Hang, Verifier, Leftover, Reparse, Invalid, Rejected, Unchecked, Undefined, Ok]
    };

    pub fn is_finding(self) -> bool {
        self <= Self::Reparse
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::WrongResult => "wrong-result",
            Self::Crash => "crash",
            Self::Hang => "hang",
            Self::Verifier => "verifier",
            Self::Leftover => "leftover",
            Self::Reparse => "reparse",
            Self::Invalid => "invalid",
            Self::Rejected => "rejected",
            Self::Unchecked => "unchecked",
            Self::Undefined => "undefined",
            Self::Ok => "ok",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|verdict| verdict.name() == name)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Class {
    Differs,
    Poison,
    Diverges,
}

/// One way in which the output computes something other than the source.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mismatch {
    pub class: Class,
    /// For poison, the op that made it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub op: Option<String>,
    pub function: String,
    /// JSON, as `eval --args` takes it.
    pub arguments: String,
    /// JSON: the results, then the final contents of the memref arguments.
    pub expected: String,
    /// JSON likewise, or why there are no results.
    pub actual: String,
}

#[derive(Clone, Debug)]
pub enum Symptom {
    Crash(Crash),
    Hang(Crash),
    Verifier(String),
    Leftover(String),
    Reparse { form: &'static str, message: String },
    Wrong(Mismatch),
}

impl Symptom {
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::Crash(_) => Verdict::Crash,
            Self::Hang(_) => Verdict::Hang,
            Self::Verifier(_) => Verdict::Verifier,
            Self::Leftover(_) => Verdict::Leftover,
            Self::Reparse { .. } => Verdict::Reparse,
            Self::Wrong(_) => Verdict::WrongResult,
        }
    }

    /// What stays the same while the program is reduced or varied. Holds addresses for a stripped binary.
    pub fn key(&self) -> String {
        match self {
            Self::Crash(crash) => [self.portable_key(), crash.top_frames().join(" ")].join(" | "),
            _ => self.portable_key(),
        }
    }

    /// The part of the key that is the same in every build.
    pub fn portable_key(&self) -> String {
        let detail = match self {
            Self::Crash(crash) => crash_key(crash.summary()),
            // Which limit comes first depends on the machine.
            Self::Hang(_) => "over a limit".into(),
            Self::Verifier(message) => verifier_key(message),
            Self::Leftover(message) => leftover_key(message),
            Self::Reparse { form, message } => format!("{form} form: {}", normalize(message)),
            Self::Wrong(Mismatch { op: Some(op), .. }) => format!("poison from {}", op_family(op)),
            Self::Wrong(mismatch) => format!("{:?}", mismatch.class).to_lowercase(),
        };
        format!("{}: {detail}", self.verdict())
    }

    /// One line for people.
    pub fn summary(&self) -> String {
        match self {
            Self::Crash(crash) => crash.summary().into(),
            Self::Hang(stack) => format!("over {}", stack.signal),
            Self::Verifier(message) | Self::Leftover(message) => message.clone(),
            Self::Reparse { form, message } => format!("the {form} form does not parse back: {message}"),
            Self::Wrong(Mismatch { function, arguments, expected, actual, .. }) => {
                format!("@{function} on {arguments}: right {expected}, wrong {actual}")
            }
        }
    }
}

#[derive(Clone, Debug)]
pub enum Judgement {
    Ok,
    Undefined(String),
    Unchecked(String),
    Rejected(String),
    Invalid(String),
    /// At least one symptom. There are several only for a wrong result with several classes.
    Found(Vec<Symptom>),
}

impl Judgement {
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::Ok => Verdict::Ok,
            Self::Undefined(_) => Verdict::Undefined,
            Self::Unchecked(_) => Verdict::Unchecked,
            Self::Rejected(_) => Verdict::Rejected,
            Self::Invalid(_) => Verdict::Invalid,
            Self::Found(symptoms) => symptoms[0].verdict(),
        }
    }

    pub fn symptoms(&self) -> &[Symptom] {
        if let Self::Found(symptoms) = self { symptoms } else { &[] }
    }

    /// The symptom with this [`Symptom::key`].
    pub fn showing(&self, key: &str) -> Option<&Symptom> {
        self.symptoms().iter().find(|symptom| symptom.key() == key)
    }

    /// The reason for the verdict; empty for `ok`.
    pub fn detail(&self) -> String {
        match self {
            Self::Ok => String::new(),
            Self::Undefined(why) | Self::Unchecked(why) | Self::Rejected(why) | Self::Invalid(why) => {
                why.clone()
            }
            Self::Found(symptoms) => symptoms[0].summary(),
        }
    }
}
