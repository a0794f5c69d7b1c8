//! Tells apart two patterns of one pass that leave invalid IR with the same message, or go wrong on the same ops. An id
//! is made of those, so the first pattern to be found has it, and any other gets an id with its name in it.

use crate::findings::Findings;
use anyhow::Result;
use heir_fuzz_causes::{culprit, family_of};
use heir_fuzz_finding::{Defect, Detail, Finding, Verdict, id_v1};
use heir_fuzz_oracle::{Request, Subject};
use heir_fuzz_triage::{Triaged, Triager};

/// [`Triager::triage`], where a stored id hides no bug of another pattern.
pub(crate) fn triage(
    triager: &Triager,
    findings: &Findings,
    (subject, defect): (&Subject, &Defect),
    request: &Request,
) -> Result<(Triaged, Option<Detail>)> {
    let is_stored = |id: &str| findings.resolve(id).is_some() || findings.known_copy(triager, id).is_some();
    let is_wrong = defect.is_bare_symptom() && defect.verdict() == Verdict::WrongResult;
    if !defect.is_invalid_ir() && !is_wrong {
        return Ok(triager.triage(subject, defect, request, &is_stored)?);
    }
    // The pattern shows only once the case is reduced.
    let needs_no_work = |id: &str| is_stored(id) && findings.pattern_of(id).is_none();
    Ok(match triager.triage(subject, defect, request, &needs_no_work)? {
        (Triaged::New(mut record), Some(detail)) => {
            record.finding.id = id_beside(findings.pattern_of(&record.finding.id), &record.finding, &detail);
            match is_stored(&record.finding.id) {
                true => (Triaged::Repeat { id: record.finding.id, trigger: record.finding.trigger }, None),
                false => (Triaged::New(record), Some(detail)),
            }
        }
        (Triaged::Flaky { id, .. }, _) if is_stored(&id) => (Triaged::Repeat { id, trigger: None }, None),
        other => other,
    })
}

/// `first` is the pattern that has the finding's id already.
fn id_beside(first: Option<String>, finding: &Finding, detail: &Detail) -> String {
    match first.zip(culprit(detail)) {
        Some((first, own)) if family_of(&first) != family_of(&own) => {
            id_v1(finding.verdict, &finding.pass, &format!("{} in {}", finding.symptom, family_of(&own)))
        }
        _ => finding.id.clone(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_two_patterns_that_are_both_known_and_differ_get_two_ids() {
        let finding: Finding = serde_json::from_value(serde_json::json!({
            "format": 1, "id": "plain", "verdict": "verifier", "pass": "cse", "title": "", "hits": 1, "compiler": "",
            "compiler_sha256": "", "checked_sha256": "", "symptom": "verifier: x", "ops": 1, "evidence": "",
        }))
        .unwrap();
        let id = |first: Option<&str>, own: Option<&str>| {
            let mut detail = Detail::implied_by(&finding);
            detail.pattern = own.map(String::from);
            id_beside(first.map(String::from), &finding, &detail)
        };
        assert_eq!([id(None, Some("A")), id(Some("A"), None), id(Some("A"), Some("h::A<Op>"))], ["plain"; 3]);
        assert_eq!(id(Some("A_Arith_AddIOp"), Some("A_Arith_MulIOp")), "plain");
        assert!(id(Some("A"), Some("B")).starts_with("verifier-cse-"));
        assert_eq!(id(Some("A"), Some("B")), id(Some("C"), Some("h::B<Op>")));
        assert_ne!(id(Some("A"), Some("B")), id(Some("A"), Some("C")));
    }
}
