//! One failed check, at one step of a case.

use crate::{Symptom, Verdict};
use serde::{Deserialize, Serialize};

/// The steps of a case, in the order in which they run.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::Display,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum StepName {
    #[default]
    HeirOpt,
    HeirTranslate,
    Build,
    Run,
}

/// A file that helps to show a bug without heir-fuzz, such as a driver.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Attachment {
    pub name: String,
    pub text: String,
}

impl Attachment {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into() }
    }
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Defect {
    pub check: &'static str,
    pub step: StepName,
    /// Gives the verdict, and the words for people.
    pub symptom: Symptom,
    /// Without it, the symptom is the identity.
    identity: Option<String>,
    /// The kind of region that it lies in, which is part of its identity.
    region: Option<&'static str>,
    /// Sentences for the report, such as which library or model ran the code.
    pub notes: Vec<String>,
    pub attachments: Vec<Attachment>,
    /// Shell commands that show the defect, run beside `repro.mlir` and the attachments.
    pub commands: Vec<String>,
}

impl Defect {
    /// `identity` tells this defect from others of its check, and stays while a program is reduced. Ids hash it, so
    /// it is made of fixed tokens and op names, and not of prose.
    pub fn new(check: &'static str, step: StepName, identity: impl Into<String>, symptom: Symptom) -> Self {
        Self { check, step, identity: Some(identity.into()), ..symptom.into() }
    }

    pub fn inside(self, region: Option<&'static str>) -> Self {
        Self { region, ..self }
    }

    /// The key of the same defect in straight-line code, if this one lies in a region.
    pub fn key_outside_region(&self) -> Option<String> {
        self.region.map(|_| self.clone().inside(None).key())
    }

    pub fn verdict(&self) -> Verdict {
        self.symptom.verdict()
    }

    /// Whether the symptom says all: heir-opt died, or left IR that is invalid, half converted or wrong.
    pub fn is_bare_symptom(&self) -> bool {
        self.identity.is_none() && self.step == StepName::HeirOpt
    }

    /// Whether MLIR's own verifier refuses what heir-opt made, as against one of our checks.
    pub fn is_invalid_ir(&self) -> bool {
        self.is_bare_symptom() && matches!(self.symptom, Symptom::Verifier(_))
    }

    /// What stays the same while the program is reduced or varied. It starts with the verdict.
    pub fn key(&self) -> String {
        if self.identity.is_none() { self.symptom.key() } else { self.portable_key() }
    }

    /// The part of the key that is the same in every build.
    pub fn portable_key(&self) -> String {
        let place = self.region.map(|region| format!(" in a {region}")).unwrap_or_default();
        match &self.identity {
            Some(identity) => {
                format!("{}: {} at {}: {identity}{place}", self.verdict(), self.check, self.step)
            }
            None => self.symptom.portable_key(),
        }
    }

    /// The check behind a bare symptom.
    pub fn check_of(verdict: Verdict) -> &'static str {
        if verdict == Verdict::WrongResult { "values" } else { verdict.name() }
    }
}

impl From<Symptom> for Defect {
    fn from(symptom: Symptom) -> Self {
        let (notes, attachments, commands) = Default::default();
        let check = Self::check_of(symptom.verdict());
        Self {
            check,
            step: StepName::HeirOpt,
            symptom,
            identity: None,
            region: None,
            notes,
            attachments,
            commands,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_holds_check_step_and_identity_but_no_words() {
        let key = |check, step, identity, words: &str| {
            Defect::new(check, step, identity, Symptom::Verifier(words.into())).key()
        };
        let first = key("levels", StepName::HeirOpt, "negative", "level -1");
        assert_eq!(first, "verifier: levels at heir-opt: negative");
        assert_eq!(first, key("levels", StepName::HeirOpt, "negative", "another message"));
        assert_ne!(first, key("scale", StepName::HeirOpt, "negative", "level -1"));
        assert_ne!(first, key("levels", StepName::Build, "negative", "level -1"));
        assert_ne!(first, key("levels", StepName::HeirOpt, "unequal", "level -1"));
    }

    #[test]
    fn a_bare_symptom_keeps_its_own_key() {
        let symptom = Symptom::Leftover("a secret type is left".into());
        let defect = Defect::from(symptom.clone());
        assert_eq!((defect.check, defect.step, defect.key()), ("leftover", StepName::HeirOpt, symptom.key()));
    }

    #[test]
    fn a_region_is_part_of_the_key() {
        let plain = Defect::new("levels", StepName::HeirOpt, "negative", Symptom::Verifier(String::new()));
        let looped = plain.clone().inside(Some("loop"));
        assert_eq!(looped.key(), "verifier: levels at heir-opt: negative in a loop");
        assert_eq!((looped.key_outside_region(), plain.key_outside_region()), (Some(plain.key()), None));
    }
}
