//! Spells passes and options as a given binary knows them.

use crate::invocation::{Invocation, QUIET};
use crate::{Compiler, Error};
use heir_fuzz_case::{Pass, Pipeline};

/// The options that tell a pass the slots of a ciphertext.
pub const SLOT_OPTIONS: &[&str] = &[
    "min-slot-count",
    "ciphertext-degree",
    "ciphertext-size",
    "slot-number",
    "poly-mod-degree",
    "message-size",
];

/// Names that one thing has had in different releases.
const SYNONYMS: [&[&str]; 6] = [
    SLOT_OPTIONS,
    &["heco-simd-vectorizer", "heir-simd-vectorizer"],
    &["greedy-level-budget", "level-budget"],
    &["greedy-modulus-switch-after-mul", "modulus-switch-after-mul"],
    &["greedy-modulus-switch-before-first-mul", "modulus-switch-before-first-mul"],
    &["greedy-bootstrap-waterline", "ckks-bootstrap-waterline"],
];

/// Options that were replaced by their negation.
const OPPOSITES: [[&str; 2]; 1] = [["unroll-fhe-kernel-loops", "experimental-disable-loop-unroll"]];

fn spellings(name: &str) -> impl Iterator<Item = &str> {
    std::iter::once(name).chain(
        SYNONYMS.iter().filter(move |names| names.contains(&name)).flat_map(|names| names.iter().copied()),
    )
}

fn respell_option(option: &str, known: &[String]) -> Option<String> {
    let (key, value) = option.split_once('=').unwrap_or((option, "true"));
    let is_known = |name: &&str| known.iter().any(|other| other == name);
    if let Some(name) = spellings(key).find(is_known) {
        return Some(format!("{name}{}", &option[key.len()..]));
    }
    let opposite = OPPOSITES.iter().find(|pair| pair.contains(&key))?.iter().copied().find(is_known)?;
    Some(format!("{opposite}={}", matches!(value, "false" | "0")))
}

impl Compiler {
    /// The pass under the names that this binary uses, or why it has no such pass.
    pub fn respell_pass(&self, pass: &Pass) -> Result<Pass, String> {
        // Those are for heir-translate to know.
        if pass.is_emitter() {
            return Ok(pass.clone());
        }
        let found = spellings(&pass.name).find_map(|name| self.passes().get_key_value(name));
        let (name, info) = found.ok_or_else(|| format!("{} has no pass --{}", self.name(), pass.name))?;
        let options = pass.options.iter().map(|option| {
            respell_option(option, &info.options).ok_or_else(|| {
                let known = if info.options.is_empty() { "none".into() } else { info.options.join(", ") };
                format!("--{name} of {} has no option `{option}` (its options: {known})", self.name())
            })
        });
        Ok(Pass {
            name: name.clone(),
            options: options.collect::<Result<_, _>>()?,
            anchors: pass.anchors.clone(),
        })
    }

    pub fn respell(&self, pipeline: &Pipeline) -> Result<Pipeline, String> {
        let passes: Result<Vec<Pass>, String> =
            pipeline.passes.iter().map(|pass| self.respell_pass(pass)).collect();
        Ok(pipeline.with_passes(passes?))
    }

    /// Respells a user's passes, and has the binary check the values of their options.
    pub fn validate(&self, pipeline: &Pipeline) -> Result<Pipeline, Error> {
        let remedy = "`heir-fuzz passes` lists what it has, and --release chooses another release";
        let pipeline =
            self.respell(pipeline).map_err(|problem| Error::Setup(format!("{problem}; {remedy}")))?;
        if pipeline.passes.iter().all(|pass| pass.options.is_empty() && pass.anchors.is_empty()) {
            return Ok(pipeline);
        }
        let log = self
            .execute(Invocation::new(pipeline.args().into_iter().chain(QUIET.map(String::from)), b""))?
            .stderr;
        let signs = ["option: ", "failed to add `", "Can't add pass", "unable to schedule pass"];
        match log.lines().find(|line| signs.iter().any(|sign| line.contains(sign))) {
            Some(line) => {
                Err(Error::Setup(format!("{} refuses the passes `{pipeline}`: {}", self.name(), line.trim())))
            }
            None => Ok(pipeline),
        }
    }
}
