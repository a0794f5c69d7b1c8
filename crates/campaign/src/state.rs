//! What the workers of a run share, and how it is kept in step with the folder.

use crate::draw::{Parent, Source, StreamKind};
use crate::execute::Executor;
use crate::findings::Findings;
use crate::guidance::{Guidance, Reach};
use crate::marks::{CRASHES_ONLY, NOT_COMPILED};
use crate::observer::{Observer, Progress};
use crate::options::{Concluded, Finished, Options, Settings};
use crate::publish::publish;
use crate::usage;
use anyhow::Result;
use heir_fuzz_case::LitFile;
use heir_fuzz_finding::{Defect, FORMAT, Finding, Record, Verdict};
use heir_fuzz_oracle::Subject;
use heir_fuzz_schedule::{Backlog, Failure, Pace, Scheduler};
use heir_fuzz_store::{CaseDir, Folder, Ledger, Point, Stats};
use heir_fuzz_triage::{Known, Triager};
use parking_lot::Mutex;
use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

/// Until the queue is this long, fresh programs reach new code more cheaply than mutants do.
const LEAST_PARENTS: usize = 400;

/// One of the compilers of a run.
pub(crate) struct Side {
    pub triager: Triager,
    pub executor: Executor,
}

/// A case that waits for triage.
pub(crate) struct Failing {
    pub subject: Subject,
    pub defect: Defect,
    /// The stream that drew it, unless it comes from an earlier run or a mix of streams.
    pub stream: Option<usize>,
}

impl Failing {
    pub fn on(self, side: usize, crashes_only: bool) -> Failure<Self> {
        let (subject, defect) = (self.subject.clone(), self.defect.clone());
        let mut failure =
            Failure::new(self, &defect, &subject.case.pipeline, &subject.module.unwrap_or_default(), side);
        failure.crashes_only = crashes_only;
        failure
    }
}

/// Stored work that workers do before they draw cases.
pub(crate) enum ResumeTask {
    Recheck(Box<Record>),
    /// A queue entry, to be run for its coverage.
    Revisit(String),
    Pending(String),
}

pub(crate) struct Campaign<'a> {
    pub options: &'a Options,
    pub settings: &'a Settings,
    pub folder: &'a Folder,
    pub observer: &'a dyn Observer,
    pub started: Instant,
    /// The compiler under test, then the one that it is run against.
    pub sides: Vec<Side>,
    pub source: Source,
    pub guidance: Guidance,
    pub findings: Findings<'a>,
    pub backlog: Mutex<Backlog<Failing>>,
    pub scheduler: Mutex<Scheduler>,
    pub pace: Mutex<Pace>,
    /// Streams that go before all other work, so that even a short run tries each back end.
    pub first_turns: Mutex<Vec<usize>>,
    pub resume_tasks: Mutex<Vec<ResumeTask>>,
    pub queue_names: Mutex<BTreeSet<String>>,
    /// The sets of passes whose output has been compared between two runs.
    pub run_twice: Mutex<BTreeSet<Vec<String>>>,
    pub ledger: Mutex<Ledger>,
    /// Those of this run alone.
    pub stats: Mutex<Stats>,
    /// The ledger and the stats as the run found them.
    pub before: Ledger,
    pub stats_before: Stats,
    pub harness_faults: AtomicUsize,
}

impl Campaign<'_> {
    pub fn main(&self) -> &Triager {
        &self.sides[0].triager
    }

    /// Whether the scheduler chooses the streams. Without a clock to go by, or under fixed passes, they are mixed in
    /// each batch as `gen` mixes them, so that a seed repeats.
    pub fn is_scheduled(&self) -> bool {
        self.options.selection.passes.is_none() && self.is_timed()
    }

    pub fn is_timed(&self) -> bool {
        self.options.time.is_some() || self.options.cases.is_none()
    }

    /// Takes up what earlier runs and other shards have put in the folder.
    pub fn take_up(&self, is_start: bool) -> Result<()> {
        let mut tasks = Vec::new();
        if is_start {
            tasks.extend(self.folder.names_on(CaseDir::Pending)?.into_iter().map(ResumeTask::Pending));
            // Repeats steer what is drawn, and without a clock a seed draws the same cases whatever is known.
            if self.is_timed() {
                let copy = |case: &Known| self.findings.known_copy(self.main(), &case.name);
                for (record, _) in self.options.known.iter().filter_map(copy) {
                    self.teach_backlog(0, &record.finding);
                }
            }
        } else if self.options.shard.count == 1 {
            return Ok(());
        }
        let covered = self.folder.coverage(self.main().oracle.compiler.hash())?;
        self.guidance.reach().map(|reach| reach.include(&covered)).transpose()?;
        for name in self.folder.names_on(CaseDir::Queue)?.into_iter().filter(|_| self.options.coverage) {
            if self.queue_names.lock().insert(name.clone()) {
                self.adopt(&self.folder.read_from(CaseDir::Queue, &name)?, 0);
                tasks.extend(
                    (covered.is_empty() && self.guidance.reach().is_some())
                        .then_some(ResumeTask::Revisit(name)),
                );
            }
        }
        tasks.extend(self.findings.take_up()?.into_iter().map(|record| ResumeTask::Recheck(record.into())));
        self.resume_tasks.lock().extend(tasks);
        Ok(())
    }

    /// Saves the cases on which heir-fuzz itself did what `failed` says.
    pub fn note_own_fault(&self, failed: &str, cases: &[String]) -> Result<()> {
        self.harness_faults.fetch_add(1, Relaxed);
        let place = CaseDir::HarnessFaults;
        let names =
            cases.iter().map(|case| self.folder.shelve(place, case)).collect::<Result<Vec<_>, _>>()?;
        let folder = self.folder.path().join(place.name());
        let path = if let [only] = &names[..] { folder.join(only) } else { folder };
        self.observer.notice(&format!(
            "heir-fuzz itself {failed}, which is no bug in HEIR; the case is in {}",
            path.display()
        ));
        Ok(())
    }

    /// So that the repeats of a stored finding need no triage.
    pub fn teach_backlog(&self, side: usize, finding: &Finding) {
        // The stored symptom of a crash lacks the frames that tell it from others.
        if finding.verdict != Verdict::Crash {
            let Finding { id, pass, symptom, trigger, .. } = finding;
            self.backlog.lock().learn(side, id, pass, symptom, trigger.as_ref());
        }
    }

    /// The compiler that a stored finding is about.
    pub fn side_of(&self, record: &Record) -> usize {
        let showed_it = |side: &Side| side.triager.oracle.compiler.hash() == record.finding.compiler_sha256;
        usize::from(record.finding.absent_in.is_some() && self.sides.get(1).is_some_and(showed_it))
    }

    /// Makes a queue entry a parent of mutants. `new_blocks` are those that it has just been the first to reach.
    pub fn adopt(&self, text: &str, new_blocks: usize) {
        let case =
            LitFile::new(text).first_case().filter(|_| self.options.guided && !text.contains(NOT_COMPILED));
        let Some(mut case) = case else { return };
        let Ok(pipeline) = self.main().oracle.compiler.respell(&case.pipeline) else { return };
        case.pipeline = pipeline;
        if matches!(self.guidance, Guidance::Pairs(_)) {
            self.guidance.add_pairs(&Subject::parse(case.clone()));
        }
        let (parent, cases) =
            (Parent { case, crashes_only: text.contains(CRASHES_ONLY) }, self.ledger.lock().cases());
        self.source.add_parent(parent, new_blocks, cases);
        // A mutant may end anywhere, so an aim leaves no room for it.
        let is_aimed = self.settings.aim.focus.is_some() || !self.settings.aim.backends.is_empty();
        let is_due = !is_aimed && self.queue_names.lock().len() >= LEAST_PARENTS;
        if let Some(task) =
            self.source.streams().iter().position(|stream| stream.kind == StreamKind::Queue && is_due)
        {
            self.scheduler.lock().set_ready(task, true);
        }
    }

    pub fn progress(&self) -> Progress {
        let mut verdicts = self.ledger.lock().verdicts.clone();
        verdicts
            .iter_mut()
            .for_each(|(verdict, count)| *count -= self.before.verdicts.get(verdict).unwrap_or(&0));
        let blocks = self.guidance.reach().map_or(0, Reach::count);
        Progress { elapsed: self.started.elapsed(), verdicts, findings: self.findings.count(), blocks }
    }

    fn stats(&self) -> Stats {
        let (tally, mut stats) = (self.backlog.lock().tally(), self.stats.lock().clone());
        let failures = &mut stats.failures;
        (failures.offered, failures.settled) = (tally.offered, tally.settled);
        (failures.waiting, failures.dropped) = (tally.waiting, tally.dropped);
        stats
    }

    pub fn save(&self) -> Result<()> {
        let (progress, usage) = (self.progress(), usage());
        let ledger = {
            let mut ledger = self.ledger.lock();
            ledger.seconds = self.before.seconds + progress.elapsed.as_secs_f64();
            ledger.harness_cpu_seconds = self.before.harness_cpu_seconds + usage.harness_cpu_seconds;
            ledger.compiler_cpu_seconds = self.before.compiler_cpu_seconds + usage.compiler_cpu_seconds;
            let point = Point {
                seconds: ledger.seconds as u64,
                findings: progress.findings,
                blocks: progress.blocks,
            };
            ledger.add_point(point);
            ledger.clone()
        };
        // Coverage that is saved half rebuilt would pass for the whole.
        let is_rebuilding =
            self.resume_tasks.lock().iter().any(|task| matches!(task, ResumeTask::Revisit(_)));
        if let Some(reach) = self.guidance.reach().filter(|_| !is_rebuilding && progress.blocks > 0) {
            self.folder.write_coverage(&ledger.compiler_sha256, &ledger.id, &reach.bits())?;
        }
        let mut stats = Stats::total(&[self.stats_before.clone(), self.stats()]);
        (stats.format, stats.id) = (FORMAT, ledger.id.clone());
        self.folder.write_stats(&stats)?;
        Ok(self.folder.write_ledger(&ledger)?)
    }

    pub fn finish(&self) -> Result<Concluded> {
        self.save()?;
        for failure in self.backlog.lock().unexplained().iter().filter(|failure| failure.files.is_empty()) {
            let Failing { subject, defect, .. } = &failure.case;
            let mark = if failure.crashes_only { CRASHES_ONLY } else { "" };
            let check = if defect.is_bare_symptom() {
                String::new()
            } else {
                format!("// check: {}\n", defect.check)
            };
            self.folder.shelve(CaseDir::Pending, &format!("{}{mark}{check}", subject.case))?;
        }
        let published = publish(self.folder)?;
        let own = published.records.iter().filter(|record| self.side_of(record) == 0);
        let fresh = &self.findings.fresh() & &own.map(|record| record.finding.id.clone()).collect();
        let pending = self.folder.names_on(CaseDir::Pending)?.len();
        Ok(Concluded {
            finished: Finished {
                published,
                seed: self.before.seed,
                progress: self.progress(),
                fresh,
                pending,
            },
            stats: self.stats(),
            replayed: self.findings.replayed(),
            harness_faults: self.harness_faults.load(Relaxed),
        })
    }
}
