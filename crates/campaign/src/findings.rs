//! The findings of a folder: which are there, which are known, and what a new compiler makes of them.

use crate::Observer;
use crate::known::KnownCauses;
use anyhow::Result;
use heir_fuzz_case::LitFile;
use heir_fuzz_causes::{Causes, culprit};
use heir_fuzz_finding::{Defect, Detail, Symptom, Verdict};
use heir_fuzz_oracle::Subject;
use heir_fuzz_report::report_with;
use heir_fuzz_store::Folder;
use heir_fuzz_triage::{Finding, Known, Record, Status, Triager, pass_family};
use parking_lot::Mutex;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

#[derive(Default)]
struct Index {
    findings: BTreeMap<String, Finding>,
    causes: Causes,
    /// By id, the rewrite pattern at fault.
    patterns: BTreeMap<String, String>,
    /// The stored id for the id that the current compiler gives.
    aliases: BTreeMap<String, String>,
    /// The wrong results that were taken up, each with its pass. An older heir-fuzz may have given them other ids.
    inherited: Vec<(String, Arc<Known>)>,
    /// Ids that this run added or saw come back, and that are not known.
    fresh: BTreeSet<String>,
    /// Stored findings that this run has replayed.
    replayed: usize,
    /// The symptoms that the baseline has shown, each with a pass that it ran under.
    on_baseline: BTreeSet<(String, String)>,
}

impl Index {
    /// Gives whether its cause is new.
    fn insert(&mut self, record: &Record, detail: &Detail) -> bool {
        let id = &record.finding.id;
        self.findings.insert(id.clone(), record.finding.clone());
        self.patterns.extend(culprit(detail).map(|pattern| (id.clone(), pattern)));
        self.causes.add(record, detail)
    }
}

pub(crate) struct Findings<'a> {
    folder: &'a Folder,
    known: KnownCauses<'a>,
    observer: &'a dyn Observer,
    index: Mutex<Index>,
}

impl<'a> Findings<'a> {
    pub fn new(folder: &'a Folder, known: &'a [Known], observer: &'a dyn Observer) -> Self {
        Self { folder, known: KnownCauses::new(known), observer, index: Mutex::default() }
    }

    pub fn count(&self) -> usize {
        self.index.lock().findings.len()
    }

    /// Without those that are only a new face of a bug that the baseline has too.
    pub fn fresh(&self) -> BTreeSet<String> {
        let index = self.index.lock();
        let is_old = |finding: &Finding| {
            index.on_baseline.contains(&(finding.symptom.clone(), pass_family(&finding.pass).into()))
        };
        index.fresh.iter().filter(|id| !index.findings.get(*id).is_some_and(is_old)).cloned().collect()
    }

    pub fn replayed(&self) -> usize {
        self.index.lock().replayed
    }

    pub fn note_on_baseline(&self, subject: &Subject, defects: &[Defect]) {
        // Any bug can give a wrong value, a bare signal or a hang. Only a message points to one cause.
        let has_message = |defect: &&Defect| match &defect.symptom {
            Symptom::Crash(crash) => crash.message.is_some(),
            other => !matches!(other, Symptom::Wrong(_) | Symptom::Hang(_)),
        };
        for defect in defects.iter().filter(has_message) {
            let passes = subject.case.pipeline.passes.iter();
            self.index
                .lock()
                .on_baseline
                .extend(passes.map(|pass| (defect.portable_key(), pass_family(&pass.name).into())));
        }
    }

    /// The stored finding with this id, unless it was fixed and has to be looked at again.
    pub fn resolve(&self, id: &str) -> Option<Finding> {
        let index = self.index.lock();
        let stored = index.findings.get(index.aliases.get(id).map_or(id, String::as_str));
        stored.filter(|finding| finding.status != Status::Fixed).cloned()
    }

    /// The pattern at fault in the finding with this id, here or in a known campaign.
    pub fn pattern_of(&self, id: &str) -> Option<String> {
        self.index.lock().patterns.get(id).cloned().or_else(|| self.known.pattern_of(id))
    }

    /// The finding of a known campaign that can be stored as it is.
    pub fn known_copy(&self, triager: &Triager, id: &str) -> Option<&'a (Record, Detail)> {
        let compiler = &triager.oracle.compiler;
        // What a wrapper starts can change while its hash stays.
        self.known
            .stored(id, compiler.hash())
            .filter(|_| !compiler.is_wrapper() && triager.baseline().is_none())
    }

    /// Stores that finding, unless it is here already, with `subject` as the case that showed it.
    pub fn copy_if_known(&self, triager: &Triager, id: &str, subject: &Subject) -> Result<()> {
        if let Some((record, detail)) = self.known_copy(triager, id).filter(|_| self.resolve(id).is_none()) {
            let mut record = Record { original: subject.case.to_string(), ..record.clone() };
            record.finding.hits = 1;
            self.add(triager, record, Some(detail.clone()))?;
        }
        Ok(())
    }

    /// Takes up the findings that earlier runs and other shards have stored, and returns them.
    pub fn take_up(&self) -> Result<Vec<Record>> {
        let ids =
            self.folder.finding_ids()?.into_iter().filter(|id| !self.index.lock().findings.contains_key(id));
        let records: Vec<Record> = ids.map(|id| self.folder.record(&id)).collect::<Result<_, _>>()?;
        let mut index = self.index.lock();
        for record @ Record { finding, repro, .. } in &records {
            index.insert(record, &self.folder.detail(finding)?);
            let case = LitFile::new(repro).first_case().filter(|_| finding.verdict == Verdict::WrongResult);
            let known = case.map(|case| Arc::new(Known::new(finding.id.clone(), None, case)));
            index.inherited.extend(known.map(|known| (finding.pass.clone(), known)));
        }
        Ok(records)
    }

    /// Makes the id of a new wrong result an alias, if that is stored under another id.
    fn match_inherited(&self, triager: &Triager, finding: &Finding) -> Result<()> {
        let inherited = self.index.lock().inherited.clone();
        for (_, stored) in
            inherited.iter().filter(|(pass, _)| pass_family(pass) == pass_family(&finding.pass))
        {
            if stored.bucket_ids(triager, Verdict::WrongResult)?.contains(&finding.id) {
                // One that was fixed, and shows again, is news under either id.
                if self.resolve(&stored.name).is_some() {
                    self.index.lock().aliases.insert(finding.id.clone(), stored.name.clone());
                    break;
                }
            }
        }
        Ok(())
    }

    /// Stores a finding, unless it is there already. Gives whether its cause is new.
    pub fn add(&self, triager: &Triager, mut record: Record, detail: Option<Detail>) -> Result<bool> {
        let mut detail = detail.unwrap_or_else(|| Detail::implied_by(&record.finding));
        let is_stored = self.index.lock().findings.contains_key(&record.finding.id);
        // Only the id of a wrong result depends on the reducer.
        if record.finding.verdict == Verdict::WrongResult && !is_stored {
            self.match_inherited(triager, &record.finding)?;
        }
        if self.resolve(&record.finding.id).is_some() {
            return Ok(false);
        }
        let is_known = self.known.include(triager, &record, &mut detail)?;
        let fixed = self.index.lock().findings.get(&record.finding.id).cloned();
        (record.finding.status, record.finding.revision) = match &fixed {
            Some(fixed) => (Status::Back, fixed.revision + 1),
            None => (if is_known { Status::Known } else { Status::Open }, 0),
        };
        if fixed.is_some() {
            self.folder.replace_record(&record, &report_with(&record, &detail))?;
        } else if !self.folder.add_record(&record, &report_with(&record, &detail))? {
            record = self.folder.record(&record.finding.id)?;
            let detail = self.folder.detail(&record.finding)?;
            self.index.lock().insert(&record, &detail);
            return Ok(false);
        }
        self.folder.write_detail(&record.finding.id, &detail)?;
        self.observer.found(&record.finding);
        let mut index = self.index.lock();
        index.fresh.extend((!is_known).then(|| record.finding.id.clone()));
        Ok(index.insert(&record, &detail) && !is_known)
    }

    /// Replays a finding that another compiler showed, and matches its bucket anew.
    pub fn recheck(&self, triager: &Triager, record: Record) -> Result<()> {
        let (mut finding, hash) = (record.finding.clone(), triager.oracle.compiler.hash());
        // Only the id of a crash holds addresses, and so differs between builds.
        let has_moved = finding.verdict == Verdict::Crash && finding.compiler_sha256 != hash;
        // What a wrapper starts, such as a container, can change while its hash stays.
        let is_checked = finding.checked_sha256 == hash && !triager.oracle.compiler.is_wrapper();
        let is_settled = is_checked && (!has_moved || finding.status == Status::Fixed);
        let Some(case) = LitFile::new(&record.repro).first_case().filter(|_| !is_settled) else {
            return Ok(());
        };
        let stored = Known::new(finding.id.clone(), None, case);
        let Some(symptoms) = stored.symptoms(triager)? else {
            self.observer.notice(&format!(
                "{} cannot take the reproducer of {}",
                triager.oracle.compiler.name(),
                finding.id
            ));
            return Ok(());
        };
        self.index.lock().replayed += 1;
        // A tool that is missing here has fixed nothing.
        if symptoms.is_empty() && stored.is_unjudged(triager)? {
            return Ok(());
        }
        let shows = symptoms.iter().any(|symptom| symptom.verdict() == finding.verdict);
        let aliases =
            if has_moved && shows { stored.bucket_ids(triager, Verdict::Crash)? } else { Vec::new() };
        let status = match finding.status {
            _ if !shows => Status::Fixed,
            Status::Fixed => Status::Back,
            same => same,
        };
        let is_back = status == Status::Back && finding.status == Status::Fixed;
        if status != finding.status {
            self.observer.notice(&format!("{}: {} ({})", status.name(), finding.title, finding.id));
        }
        if finding.checked_sha256 != hash || status != finding.status {
            (finding.status, finding.checked_sha256, finding.revision) =
                (status, hash.into(), finding.revision + 1);
            self.folder.write_finding(&finding)?;
        }
        let is_fresh =
            is_back && !self.known.include(triager, &record, &mut self.folder.detail(&finding)?)?;
        let mut index = self.index.lock();
        index.aliases.extend(aliases.into_iter().map(|alias| (alias, finding.id.clone())));
        index.fresh.extend(is_fresh.then(|| finding.id.clone()));
        index.findings.insert(finding.id.clone(), finding);
        Ok(())
    }
}
