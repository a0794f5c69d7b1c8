//! Evidence of a common cause. Two findings that have a clue with the same key are joined, so a key is narrow: to join
//! two bugs would hide one.

mod checks;
mod symptoms;

use crate::outline::Outline;
pub(crate) use checks::rule_in;
use checks::*;
use heir_fuzz_finding::{Detail, Finding, Record, Verdict, pass_family};
use std::collections::BTreeSet;
use symptoms::*;

#[derive(Clone, Debug)]
pub(crate) struct Clue {
    pub key: String,
    /// What two findings with this clue have in common, for people.
    pub says: String,
}

fn clue(kind: &str, parts: &[&str], says: String) -> Option<Clue> {
    Some(Clue { key: format!("{kind}\n{}", parts.join("\n")), says })
}

fn listed(names: &BTreeSet<&str>) -> String {
    Vec::from_iter(names.iter().copied()).join(", ")
}

struct Facts<'a> {
    record: &'a Record,
    finding: &'a Finding,
    detail: &'a Detail,
    outline: Outline,
    pass: &'a str,
}

pub(crate) fn clues(record: &Record, detail: &Detail) -> Vec<Clue> {
    let finding = &record.finding;
    let facts = Facts {
        record,
        finding,
        detail,
        outline: Outline::of(&record.repro),
        pass: pass_family(&finding.pass),
    };
    // What can be evidence depends on how the case failed.
    let kinds: &[fn(&Facts) -> Option<Clue>] = match finding.verdict {
        _ if !detail.is_bare_symptom(finding) => &[
            broken_check,
            missing_printer,
            same_refusal,
            same_build_error,
            unbuildable_bits,
            unbuildable_constant,
            blind_spot,
            mismanaged,
            unreadable,
            same_ops,
        ],
        Verdict::WrongResult => &[wrong_rewrite, same_ops, same_ops_at_fault, same_violation],
        Verdict::Crash => &[
            crash_place,
            access_place,
            same_bad_access,
            same_instruction,
            same_shared_code,
            needs_no_program,
            telling_message,
            same_maker,
            same_abort,
            same_subject,
            same_trait,
            same_flow,
            misleads_upstream,
        ],
        Verdict::Hang => &[endless_class, same_subject, same_trait],
        Verdict::Verifier => {
            &[same_diagnostic, same_nesting, same_product, same_subject, same_trait, same_flow, retyped_op]
        }
        Verdict::Reparse => &[same_diagnostic, same_subject, unreadable],
        Verdict::Leftover => &[skipped_op, ignored_error, same_leftover, same_flow],
        _ => &[],
    };
    kinds.iter().filter_map(|kind| kind(&facts)).collect()
}
