//! Tells a pass that broke the IR from one that refused its input; both exit 1.

use crate::emitted::stranded_placeholder;
use crate::{Judgement, Oracle, Subject, Symptom, normalize};
use heir_fuzz_checks::judge_leftover;
use heir_fuzz_compiler::{BatchOptions, Error, Outcome, first_error, last_error, patience_after};
use std::time::Instant;

/// Only MLIR's verifier says these, whoever runs it.
const VERIFIER_PHRASES: [&str; 9] = [
    "does not dominate",
    "operand is unlinked",
    "defined outside the region",
    "null operand found",
    "block with no terminator",
    "failed to verify that",
    "op requires the same",
    "along control flow edge",
    "must match function",
];
/// Only a conversion says this, when it gives up.
const REFUSAL_PHRASE: &str = "failed to legalize operation";

fn is_verifier_phrase(message: &str) -> bool {
    VERIFIER_PHRASES.iter().any(|phrase| message.contains(phrase))
}

/// A leftover that the compiler noticed by itself.
fn reported_leftover(diagnostics: &str) -> Option<String> {
    let message = last_error(diagnostics);
    if message.contains("unresolved") && message.contains("materialization") {
        // A user that wants a converted type was converted itself, so the fault is not there.
        let wants_old_type = message.rsplit_once(" to ").is_some_and(|parts| parts.1.contains('!'));
        let user = diagnostics
            .split_once("live user here: ")
            .filter(|_| wants_old_type)
            .and_then(|parts| op_name(parts.1.trim_start()));
        return Some(format!(
            "an unresolved materialization is left{}",
            user.map(|op| format!(" at {op}")).unwrap_or_default()
        ));
    }
    (message.contains("unrealized conversion cast") || message.contains("unrealized_conversion_cast"))
        .then(|| message.into())
}

/// The name of the op that `text` starts with, in either form.
fn op_name(text: &str) -> Option<&str> {
    let op = if text.starts_with('%') { text.split_once(" = ")?.1 } else { text };
    op.trim_start_matches('"').split(|c: char| !c.is_alphanumeric() && c != '.' && c != '_').next()
}

impl Oracle {
    /// Has this message put to the test again. One program that fails in another way from run to run can pass a
    /// refusal off as the verifier's, and all that share the message would follow it.
    pub fn doubt_verifier_message(&self, message: &str) {
        self.verifier_messages.lock().remove(&normalize(message));
    }

    pub(crate) fn judge_failure(&self, subject: &Subject, diagnostics: &str) -> Result<Judgement, Error> {
        if let Some(what) = stranded_placeholder(subject, last_error(diagnostics)) {
            return Ok(Judgement::Found(vec![Symptom::Leftover(what)]));
        }
        if let Some(what) = reported_leftover(diagnostics) {
            return Ok((&judge_leftover(&subject.case.pipeline, subject.module.as_ref().ok(), what)).into());
        }
        let (first, last) = (first_error(diagnostics), last_error(diagnostics));
        // A pass may say what it does not support, and leave it to the verifier to end the run.
        let is_broken =
            self.is_from_verifier(subject, last)? && (first == last || !self.is_from_pass(subject, first)?);
        Ok(match is_broken {
            true => Judgement::Found(vec![Symptom::Verifier(last.into())]),
            false => Judgement::Rejected(first.into()),
        })
    }

    /// For an error before the last. The verifier gives one for each broken function.
    fn is_from_pass(&self, subject: &Subject, message: &str) -> Result<bool, Error> {
        if is_verifier_phrase(message) {
            return Ok(false);
        }
        let key = normalize(message);
        if let Some(is_from_verifier) = self.verifier_messages.lock().get(&key) {
            return Ok(!is_from_verifier);
        }
        let repeats =
            self.compiler.errors_of_passes(&subject.case)?.iter().any(|said| normalize(said) == key);
        if repeats {
            self.verifier_messages.lock().insert(key, false);
        }
        Ok(repeats)
    }

    /// A refusal comes again with the verifier off; a verifier's complaint does not.
    fn is_from_verifier(&self, subject: &Subject, message: &str) -> Result<bool, Error> {
        if is_verifier_phrase(message) {
            return Ok(true);
        }
        if message.contains(REFUSAL_PHRASE) {
            return Ok(false);
        }
        let key = normalize(message);
        if let Some(known) = self.verifier_messages.lock().get(&key) {
            return Ok(*known);
        }
        let repeats = |options| {
            let outcome = self.compiler.compile_single(&subject.case, options)?.outcome;
            Ok::<_, Error>(matches!(outcome, Outcome::Failed(log) if normalize(last_error(&log)) == key))
        };
        let started = Instant::now();
        // A failure that comes and goes with the verifier on proves nothing by going with it off.
        if !repeats(BatchOptions::default())? {
            return Ok(false);
        }
        // A refusal comes as soon without the verifier, whereas later passes may never end on invalid IR.
        let patience = patience_after(started.elapsed());
        let is_refusal = message == last_error("")
            || repeats(BatchOptions { verify_each: false, patience, ..BatchOptions::default() })?;
        self.verifier_messages.lock().insert(key, !is_refusal);
        Ok(!is_refusal)
    }
}
