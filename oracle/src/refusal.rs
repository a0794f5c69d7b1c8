//! Tells a pass that broke the IR from one that refused its input; both exit 1.

use crate::{Judgement, Oracle, Subject, Symptom, leftover, normalize};
use heir_fuzz_compiler::{BatchOptions, Error, Outcome, first_error, last_error};
use std::collections::HashMap;
use std::sync::{MutexGuard, PoisonError};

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

impl Oracle {
    fn memo(&self) -> MutexGuard<'_, HashMap<String, bool>> {
        self.verifier_messages.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Has this message put to the test again. One program that fails in another way from run to run can pass a
    /// refusal off as the verifier's, and all that share the message would follow it.
    pub fn doubt_verifier_message(&self, message: &str) {
        self.memo().remove(&normalize(message));
    }

    pub(crate) fn judge_failure(&self, subject: &Subject, diagnostics: &str) -> Result<Judgement, Error> {
        if let Some(what) = leftover::reported_in(diagnostics) {
            return Ok(leftover::judgement(subject, what));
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
        if let Some(is_from_verifier) = self.memo().get(&key) {
            return Ok(!is_from_verifier);
        }
        let repeats =
            self.compiler.errors_of_passes(&subject.case)?.iter().any(|said| normalize(said) == key);
        if repeats {
            self.memo().insert(key, false);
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
        if let Some(known) = self.memo().get(&key) {
            return Ok(*known);
        }
        let rerun = |verify_each| {
            self.compiler
                .compile_single(&subject.case, BatchOptions { verify_each, ..BatchOptions::default() })
        };
        let repeats =
            |outcome: Outcome| matches!(outcome, Outcome::Failed(log) if normalize(last_error(&log)) == key);
        let is_refusal = message == last_error("") || repeats(rerun(false)?.outcome);
        // A failure that comes and goes with the verifier on proves nothing by going with it off.
        if !is_refusal && !repeats(rerun(true)?.outcome) {
            return Ok(false);
        }
        self.memo().insert(key, !is_refusal);
        Ok(!is_refusal)
    }
}
