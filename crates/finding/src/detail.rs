//! What is stored of a finding beside `finding.json`, whose fields are fixed.

use crate::{Attachment, Defect, FORMAT, Finding, StepName};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// The contents of `detail.json`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Detail {
    pub format: u32,
    pub check: String,
    pub step: StepName,
    /// See [`Defect::notes`], [`Defect::attachments`] and [`Defect::commands`].
    pub notes: Vec<String>,
    pub attachments: Vec<Attachment>,
    pub commands: Vec<String>,
    /// The IR on both sides of the pass at fault, where it is short enough to read.
    pub before: Option<String>,
    pub after: Option<String>,
    /// For a wrong result, the first value that goes wrong, in a sentence.
    pub first_wrong_value: Option<String>,
    /// A lit file that shows the bug through one of HEIR's standard pipelines.
    pub pipeline_case: Option<String>,
    /// For a crash or a hang, the stack, innermost first.
    pub frames: Vec<Frame>,
    /// The rewrite pattern with whose application the bug first shows.
    pub pattern: Option<String>,
    /// For a pass or emitted code that fails, the check and the key of the rule that the IR had broken before.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub broken_rule: Option<(String, String)>,
    /// For a crash, the first misuse of the heap that a memory checker saw.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bad_access: Option<BadAccess>,
    /// For a wrong result of emitted code, the ops that compute on ciphertexts in what the emitter is given.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub library_calls: BTreeSet<String>,
}

/// A read, write or free beside a heap block, or in one that is gone. Stacks are innermost first, and empty if unknown.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct BadAccess {
    /// Such as `Invalid write of size 8, 8 bytes after a block of size 128 alloc'd`.
    pub summary: String,
    pub accessed: Vec<Frame>,
    pub freed: Vec<Frame>,
    pub allocated: Vec<Frame>,
}

/// Whose code a frame runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum FrameOwner {
    /// MLIR, LLVM or another library, or unknown.
    #[default]
    Library,
    /// A function of HEIR that is part of no pattern or pass class.
    Heir,
    /// A rewrite pattern of HEIR.
    Pattern,
    /// A pass of HEIR.
    Pass,
}

/// One frame of a stack.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Frame {
    /// As the log has it, such as `0x13160bb`. A log with symbols has none.
    pub address: Option<String>,
    /// The function, or in a stripped binary the class that it is a method of.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// For a function of HEIR without a name, the class that lies closest in the binary.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub near: Option<String>,
    pub owner: FrameOwner,
}

impl Frame {
    /// From an entry of [`Crash::frames`](crate::Crash::frames).
    pub fn from_log(entry: &str) -> Self {
        match entry.starts_with("0x") {
            true => Self { address: Some(entry.into()), ..Self::default() },
            false => Self::default().with_symbol(entry),
        }
    }

    /// This frame, in the function with that demangled symbol.
    pub fn with_symbol(self, symbol: &str) -> Self {
        // Template arguments and parameters name HEIR's types in MLIR's own functions too.
        let scope = symbol.replace("(anonymous namespace)::", "");
        let owner = match scope.split(['<', '(']).next().is_some_and(|scope| scope.contains("heir::")) {
            false => FrameOwner::Library,
            true if scope.contains("::matchAndRewrite") => FrameOwner::Pattern,
            true if scope.contains("::runOnOperation") => FrameOwner::Pass,
            true => FrameOwner::Heir,
        };
        Self { name: Some(symbol.into()), owner, ..self }
    }

    pub fn is_in_heir(&self) -> bool {
        self.owner != FrameOwner::Library
    }
}

impl std::fmt::Display for Frame {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let near = self.near.as_ref().map(|class| format!("(unnamed, linked near {class})"));
        let parts = [&self.address, &self.name, &near];
        f.write_str(&Vec::from_iter(parts.into_iter().flatten().map(String::as_str)).join(" "))
    }
}

impl Detail {
    pub fn of(defect: &Defect) -> Self {
        let Defect { check, step, notes, attachments, commands, .. } = defect.clone();
        Self { format: FORMAT, check: check.into(), step, notes, attachments, commands, ..Self::default() }
    }

    /// Whether heir-opt died, or left IR that is invalid, half converted or wrong; see [`Defect::is_bare_symptom`].
    pub fn is_bare_symptom(&self, finding: &Finding) -> bool {
        self.step == StepName::HeirOpt && self.check == Defect::check_of(finding.verdict)
    }

    /// For a finding that was stored without one.
    pub fn implied_by(finding: &Finding) -> Self {
        Self { format: FORMAT, check: Defect::check_of(finding.verdict).into(), ..Self::default() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_symbol_tells_whose_code_a_frame_runs() {
        let owner = |entry| Frame::from_log(entry).owner;
        let pattern = "mlir::heir::(anonymous namespace)::Fuse<mlir::Op>::matchAndRewrite(mlir::Op) const";
        assert_eq!(owner(pattern), FrameOwner::Pattern);
        assert_eq!(owner("mlir::heir::Wrap::runOnOperation()"), FrameOwner::Pass);
        assert_eq!(owner("mlir::heir::getLevel(mlir::Value)"), FrameOwner::Heir);
        assert_eq!(
            owner("mlir::OpRewritePattern<mlir::heir::AddOp>::matchAndRewrite()"),
            FrameOwner::Library
        );
        assert_eq!(owner("0x12"), FrameOwner::Library);
    }

    #[test]
    fn a_frame_prints_what_is_known_of_it() {
        let frame = Frame::from_log("0x12");
        assert_eq!(Frame::from_log("main").to_string(), "main");
        assert_eq!(frame.clone().with_symbol("main").to_string(), "0x12 main");
        assert_eq!(
            Frame { near: Some("Wrap".into()), ..frame }.to_string(),
            "0x12 (unnamed, linked near Wrap)"
        );
    }
}
