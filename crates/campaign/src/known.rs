//! The bugs that a user has named as known, and whether a finding has the cause of one.

use anyhow::{Result, bail};
use heir_fuzz_case::LitFile;
use heir_fuzz_causes::{Causes, culprit, likely_face};
use heir_fuzz_finding::{Detail, Record, Verdict};
use heir_fuzz_store::{Folder, mlir_files};
use heir_fuzz_triage::{Known, Triager};
use parking_lot::Mutex;
use std::path::Path;

/// The cases in a corpus or an earlier campaign.
pub fn known_bugs(path: &Path) -> Result<Vec<Known>> {
    if Folder::is_campaign(path) {
        let (folder, mut known) = (Folder::open(path)?, Vec::new());
        for record in folder.records()? {
            let detail = folder.detail(&record.finding)?;
            known.extend(Known::of_finding(record, detail));
        }
        return Ok(known);
    }
    let files = mlir_files(path)?;
    let read = |file: &std::path::PathBuf| {
        let text = String::from_utf8_lossy(&std::fs::read(file).ok()?).into_owned();
        let lit = LitFile::new(&text);
        let is_bug = lit.header("kind").and_then(Verdict::named).is_none_or(Verdict::is_finding);
        Some((
            is_bug,
            Known::new(file.display().to_string(), lit.header("id").map(String::from), lit.first_case()?),
        ))
    };
    let known: Vec<(bool, Known)> = files.iter().filter_map(read).collect();
    if known.is_empty() && !files.is_empty() {
        bail!("{} is neither a campaign nor a corpus: none of its files has a RUN line", path.display());
    }
    // A correct program that now fails is news, and must not excuse its bug.
    Ok(known.into_iter().filter_map(|(is_bug, case)| is_bug.then_some(case)).collect())
}

fn face_note(id: &str, why: &str) -> String {
    format!("It counts as known, as a likely face of {id}: {why}.")
}

pub(crate) struct KnownCauses<'a> {
    cases: &'a [Known],
    /// The known cases whose findings have been made so far, and the new faces that have been met.
    causes: Mutex<Causes>,
}

impl<'a> KnownCauses<'a> {
    pub fn new(cases: &'a [Known]) -> Self {
        let stored = cases.iter().filter_map(Known::stored_finding).map(|(record, detail)| (record, detail));
        Self { cases, causes: Mutex::new(Causes::of(stored)) }
    }

    fn stored_as(&self, id: &str) -> impl Iterator<Item = &'a (Record, Detail)> {
        self.cases.iter().filter(move |case| case.is_stored_as(id)).filter_map(Known::stored_finding)
    }

    /// The finding with this id, if the very same compiler showed it. There is then nothing to add by triage.
    pub fn stored(&self, id: &str, compiler_hash: &str) -> Option<&'a (Record, Detail)> {
        self.stored_as(id).find(|(record, _)| record.finding.compiler_sha256 == compiler_hash)
    }

    pub fn pattern_of(&self, id: &str) -> Option<String> {
        self.stored_as(id).find_map(|(_, detail)| culprit(detail))
    }

    /// A sentence on the known finding that this one is likely a face of.
    fn likeness(&self, record: &Record, detail: &Detail) -> Option<String> {
        self.cases.iter().filter_map(Known::stored_finding).find_map(|(known, its_detail)| {
            let (id, why) = (&known.finding.id, likely_face((record, detail), (known, its_detail))?);
            Some(face_note(id, why))
        })
    }

    /// The cheap signs go first. A known case is triaged only if nothing else tells, and it fails alike. A finding that
    /// is only likely known gets a note that says so.
    pub fn include(&self, triager: &Triager, record: &Record, detail: &mut Detail) -> Result<bool> {
        let has_cause = |detail: &mut Detail| {
            if self.causes.lock().known_as(record, detail).is_some() {
                return true;
            }
            let Some(note) = self.likeness(record, detail) else { return false };
            detail.notes.push(note);
            true
        };
        let mut is_known = has_cause(detail) || Known::any_covers(self.cases, triager, &record.finding)?;
        for case in self.cases {
            if !is_known && case.goes_wrong_like(triager, record)? {
                detail
                    .notes
                    .push(face_note(&case.name, "its pass gives the same wrong values for this program"));
                is_known = true;
            }
            if !is_known && let Some((other, its_detail)) = case.finding_like(triager, &record.finding)? {
                self.causes.lock().add(other, its_detail);
                is_known = has_cause(detail);
            }
        }
        if is_known {
            self.causes.lock().add(record, detail);
        }
        Ok(is_known)
    }
}
