//! One run of a campaign: takes up the folder, starts the workers, and keeps the folder current.

use crate::backlog::{Backlog, Failure};
use crate::draw::{Parent, Selection, Source};
use crate::execute::Executor;
use crate::findings::Findings;
use crate::guidance::{Guidance, Reach};
use crate::publish::{Published, publish, publish_summary};
use crate::worker::Worker;
use crate::{Observer, STACK_BYTES, is_interruption, lock, usage};
use anyhow::Result;
use heir_fuzz_case::LitFile;
use heir_fuzz_oracle::Subject;
use heir_fuzz_store::{Counts, Folder, Ledger, Point, Shard, Shelf};
use heir_fuzz_triage::{FORMAT, Known, Record, Triager};
use sha2::{Digest, Sha256};
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant, SystemTime};

const TICK: Duration = Duration::from_millis(50);
/// How long workers get to stop; a whole number of ticks.
const GRACE: Duration = Duration::from_millis(1000);
const SAVE_EVERY: Duration = Duration::from_secs(2);
const PUBLISH_EVERY: Duration = Duration::from_secs(10);
const MAX_PENDING_FILES: usize = 100;
/// Marks a stored case whose passes may lack what they need.
pub const CRASHES_ONLY: &str = "// judged for crashes only\n";
/// Marks a queue entry that is no use as a parent.
pub(crate) const NOT_COMPILED: &str = "// did not compile\n";

pub struct Options {
    pub out: PathBuf,
    pub time: Option<Duration>,
    pub cases: Option<u64>,
    /// By default that of the folder, or a random one.
    pub seed: Option<u64>,
    pub jobs: usize,
    pub shard: Shard,
    pub selection: Selection,
    pub known: Vec<Known>,
    pub coverage: bool,
    /// Whether what coverage finds is mutated and favoured.
    pub guided: bool,
}

pub struct Progress {
    pub elapsed: Duration,
    /// In this run.
    pub verdicts: Counts,
    pub findings: usize,
    pub blocks: usize,
}

pub struct Finished {
    pub published: Published,
    pub seed: u64,
    pub progress: Progress,
    /// The findings of the compiler under test that this run added or saw come back, and that are not known.
    pub fresh: BTreeSet<String>,
    pub pending: usize,
}

/// What the workers share.
pub(crate) struct Campaign<'a> {
    pub options: &'a Options,
    pub folder: &'a Folder,
    /// The compiler under test, then the one that it is run against.
    pub sides: Vec<(Triager, Executor)>,
    pub source: Source,
    pub guidance: Guidance,
    pub findings: Findings<'a>,
    pub backlog: Mutex<Backlog>,
    pub ledger: Mutex<Ledger>,
    /// The ledger as the run found it.
    pub before: Ledger,
    pub started: Instant,
    pub observer: &'a dyn Observer,
    /// Stored work that workers do before they draw cases.
    pub chores: Mutex<Vec<Chore>>,
    pub queue_names: Mutex<BTreeSet<String>>,
}

pub(crate) enum Chore {
    Recheck(Box<Record>),
    /// A queue entry, to be run for its coverage.
    Revisit(String),
    Pending(String),
}

fn ledger_for(folder: &Folder, options: &Options) -> Result<Ledger> {
    let (selection, mut stored) = (options.selection.describe(), folder.ledgers()?);
    stored.sort_by_key(|ledger| ledger.started);
    let is_own = |ledger: &&Ledger| ledger.shard == options.shard && ledger.selection == selection;
    let seed = options
        .seed
        .or(stored.iter().rfind(is_own).map(|ledger| ledger.seed))
        .unwrap_or_else(|| fastrand::u32(..).into());
    let id = format!("{seed}-{}-{}", options.shard, &format!("{:x}", Sha256::digest(&selection))[..8]);
    let fresh =
        Ledger { format: FORMAT, id: id.clone(), seed, shard: options.shard, selection, ..Ledger::default() };
    Ok(stored.into_iter().find(|ledger| ledger.id == id).unwrap_or(fresh))
}

pub(crate) fn unix_time() -> u64 {
    SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).map_or(0, |time| time.as_secs())
}

/// Fuzzes until the time or the cases are spent, or the compiler is halted. If a worker does not heed the
/// halt, the run cannot return: all is then saved and given to `abandon`, which may end the process.
pub fn run(
    triager: &Triager,
    options: &Options,
    observer: &dyn Observer,
    abandon: &dyn Fn(Result<Finished>),
) -> Result<Finished> {
    let (started, compiler) = (Instant::now(), &triager.oracle.compiler);
    let mut sides = vec![triager.clone()];
    sides.extend(triager.rival.clone().map(|oracle| Triager {
        oracle,
        rival: Some(triager.oracle.clone()),
        ..triager.clone()
    }));
    if let Some(passes) = &options.selection.passes {
        // A mistyped pass should leave no folder behind.
        compiler.validate(passes)?;
    }
    let (folder, _lock) = Folder::lock(&options.out, options.shard)?;
    let source = Source::new(
        &sides.iter().map(|side| &side.oracle.compiler).collect::<Vec<_>>(),
        &options.selection,
        observer,
    )?;
    let guidance = match options.coverage.then(|| Reach::new(compiler)) {
        None => Guidance::Off,
        Some(Ok(reach)) => Guidance::Blocks(reach),
        Some(Err(error)) if is_interruption(&error) => return Err(error),
        Some(Err(error)) => {
            observer
                .notice(&format!("no block coverage ({error:#}); guided by pairs of ops and types instead"));
            Guidance::Pairs(Mutex::default())
        }
    };
    let before = ledger_for(&folder, options)?;
    let ledger = Ledger {
        compiler: compiler.name(),
        compiler_sha256: compiler.hash().into(),
        started: unix_time(),
        ..before.clone()
    };
    let campaign = Campaign {
        options,
        folder: &folder,
        sides: sides.into_iter().map(|side| (side, Executor::default())).collect(),
        source,
        guidance,
        findings: Findings::new(&folder, &options.known, observer),
        backlog: Mutex::default(),
        ledger: Mutex::new(ledger),
        before,
        started,
        observer,
        chores: Mutex::default(),
        queue_names: Mutex::default(),
    };
    campaign.take_up(true)?;
    let worked = campaign.supervise(abandon);
    // What was found is saved even after an error, and that error is the one to tell.
    let saved = campaign.finish();
    worked.and(saved)
}

impl Campaign<'_> {
    fn supervise(&self, abandon: &dyn Fn(Result<Finished>)) -> Result<()> {
        let halt = &self.sides[0].0.oracle.compiler.halt;
        std::thread::scope(|scope| {
            let work = || {
                Worker::new(self)
                    .work()
                    .or_else(|error| if is_interruption(&error) { Ok(()) } else { Err(error) })
            };
            let work = move || work().inspect_err(|_| halt.store(true, Relaxed));
            let spawn = |_| std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
            let workers = (0..self.options.jobs)
                .map(spawn)
                .collect::<Result<Vec<_>, _>>()
                .inspect_err(|_| halt.store(true, Relaxed))?;
            let (mut saved, mut published, mut kept) = (Instant::now(), None::<Instant>, Ok(()));
            let mut halted_ticks = 0;
            while !workers.iter().all(|worker| worker.is_finished()) {
                halted_ticks += u32::from(halt.load(Relaxed));
                if TICK * halted_ticks == GRACE {
                    abandon(self.finish());
                }
                if halted_ticks > 0
                    || kept.is_err()
                    || self.options.time.is_some_and(|time| self.started.elapsed() >= time)
                {
                    halt.store(true, Relaxed);
                } else if published.is_none_or(|at| at.elapsed() >= PUBLISH_EVERY) {
                    kept = self
                        .save()
                        .and_then(|()| self.take_up(false))
                        .and_then(|()| publish(self.folder).map(drop));
                    published = Some(Instant::now());
                } else if saved.elapsed() >= SAVE_EVERY {
                    kept = self
                        .save()
                        .and_then(|()| publish_summary(self.folder, self.findings.count()).map(drop));
                    saved = Instant::now();
                }
                self.observer.progress(&self.progress());
                std::thread::sleep(TICK);
            }
            let joined = workers
                .into_iter()
                .map(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            joined.fold(kept, Result::and)
        })
    }

    /// Takes up what earlier runs and other shards have put in the folder.
    fn take_up(&self, is_start: bool) -> Result<()> {
        let (mut chores, compiler) = (Vec::new(), &self.sides[0].0.oracle.compiler);
        if is_start {
            chores.extend(self.folder.names_on(Shelf::Pending)?.into_iter().map(Chore::Pending));
        } else if self.options.shard.count == 1 {
            return Ok(());
        }
        let covered = self.folder.coverage(compiler.hash())?;
        self.guidance.reach().map(|reach| reach.include(&covered)).transpose()?;
        for name in self.folder.names_on(Shelf::Queue)?.into_iter().filter(|_| self.options.coverage) {
            if lock(&self.queue_names).insert(name.clone()) {
                self.adopt(&self.folder.read_from(Shelf::Queue, &name)?, 0);
                chores.extend(
                    (covered.is_empty() && self.guidance.reach().is_some()).then_some(Chore::Revisit(name)),
                );
            }
        }
        chores.extend(self.findings.take_up()?.into_iter().map(|record| Chore::Recheck(record.into())));
        lock(&self.chores).extend(chores);
        Ok(())
    }

    /// The compiler that a stored finding is about.
    pub fn side_of(&self, record: &Record) -> usize {
        let is_rival =
            |side: &(Triager, Executor)| side.0.oracle.compiler.hash() == record.finding.compiler_sha256;
        usize::from(record.finding.absent_in.is_some() && self.sides.get(1).is_some_and(is_rival))
    }

    /// Makes a queue entry a parent of mutants. `new_blocks` are those that it has just been the first to reach.
    pub fn adopt(&self, text: &str, new_blocks: usize) {
        let case =
            LitFile::new(text).first_case().filter(|_| self.options.guided && !text.contains(NOT_COMPILED));
        let Some(mut case) = case else { return };
        let Ok(pipeline) = self.sides[0].0.oracle.compiler.respell(&case.pipeline) else { return };
        case.pipeline = pipeline;
        if matches!(self.guidance, Guidance::Pairs(_)) {
            self.guidance.add_pairs(&Subject::parse(case.clone()));
        }
        let (parent, cases) =
            (Parent { case, crashes_only: text.contains(CRASHES_ONLY) }, lock(&self.ledger).cases());
        self.source.add_parent(parent, new_blocks, cases);
    }

    fn progress(&self) -> Progress {
        let mut verdicts = lock(&self.ledger).verdicts.clone();
        verdicts
            .iter_mut()
            .for_each(|(verdict, count)| *count -= self.before.verdicts.get(verdict).unwrap_or(&0));
        let blocks = self.guidance.reach().map_or(0, Reach::count);
        Progress { elapsed: self.started.elapsed(), verdicts, findings: self.findings.count(), blocks }
    }

    fn save(&self) -> Result<()> {
        let (progress, usage) = (self.progress(), usage());
        let ledger = {
            let mut ledger = lock(&self.ledger);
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
        let is_rebuilding = lock(&self.chores).iter().any(|chore| matches!(chore, Chore::Revisit(_)));
        if let Some(reach) = self.guidance.reach().filter(|_| !is_rebuilding && progress.blocks > 0) {
            self.folder.write_coverage(&ledger.compiler_sha256, &ledger.id, &reach.bits())?;
        }
        Ok(self.folder.write_ledger(&ledger)?)
    }

    fn finish(&self) -> Result<Finished> {
        self.save()?;
        let backlog = lock(&self.backlog);
        let mut unsaved: Vec<&Failure> =
            backlog.unexplained().iter().filter(|failure| failure.file.is_none()).collect();
        unsaved.sort_by_key(|failure| failure.subject.case.program.len());
        for failure in unsaved.into_iter().take(MAX_PENDING_FILES) {
            let mark = if failure.crashes_only { CRASHES_ONLY } else { "" };
            self.folder.shelve(Shelf::Pending, &format!("{}{mark}", failure.subject.case))?;
        }
        let published = publish(self.folder)?;
        let own = published
            .records
            .iter()
            .filter(|record| self.side_of(record) == 0)
            .map(|record| record.finding.id.clone());
        let fresh = &self.findings.fresh() & &own.collect();
        let pending = self.folder.names_on(Shelf::Pending)?.len();
        Ok(Finished { published, seed: self.before.seed, progress: self.progress(), fresh, pending })
    }
}
