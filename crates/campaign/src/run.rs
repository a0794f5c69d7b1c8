//! One run of a campaign: takes up the folder, starts the workers, and keeps the folder current.

use crate::backends::backends_of;
use crate::draw::Source;
use crate::execute::Executor;
use crate::findings::Findings;
use crate::guidance::{Guidance, Reach};
use crate::observer::Observer;
use crate::options::{Concluded, Finished, Options, Settings};
use crate::publish::{StoredFindings, publish_summary};
use crate::state::{Campaign, Side};
use crate::tasks::scheduler_for;
use crate::watch::Watch;
use crate::worker::Worker;
use crate::{STACK_BYTES, is_interruption};
use anyhow::Result;
use heir_fuzz_compiler::Compiler;
use heir_fuzz_finding::FORMAT;
use heir_fuzz_store::{Folder, Ledger, Stats};
use heir_fuzz_triage::Triager;
use parking_lot::Mutex;
use sha2::{Digest, Sha256};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant, SystemTime};

const TICK: Duration = Duration::from_millis(50);
/// How long workers get to stop; a whole number of ticks.
const GRACE: Duration = Duration::from_millis(1000);
const SAVE_EVERY: Duration = Duration::from_secs(2);
const PUBLISH_EVERY: Duration = Duration::from_secs(10);

fn ledger_for(
    folder: &Folder,
    compiler: &Compiler,
    options: &Options,
    settings: &Settings,
) -> Result<Ledger> {
    let (selection, mut stored) =
        (options.selection.describe() + &settings.aim.describe(), folder.ledgers()?);
    stored.sort_by_key(|ledger| ledger.started);
    let is_own = |ledger: &&Ledger| ledger.shard == options.shard && ledger.selection == selection;
    let seed = options
        .seed
        .or(stored.iter().rfind(is_own).map(|ledger| ledger.seed))
        .unwrap_or_else(|| fastrand::u32(..).into());
    let id = format!("{seed}-{}-{}", options.shard, &format!("{:x}", Sha256::digest(&selection))[..8]);
    let (shard, compiler_sha256) = (options.shard, compiler.hash().into());
    Ok(folder.ledger_like(Ledger {
        format: FORMAT,
        id,
        seed,
        shard,
        selection,
        compiler_sha256,
        ..Ledger::default()
    })?)
}

/// The failures that waited are offered anew from their files, and counted then.
fn stats_for(folder: &Folder, ledger: &Ledger) -> Result<Stats> {
    let mut stats = folder.stats()?.into_iter().find(|stats| stats.id == ledger.id).unwrap_or_default();
    stats.failures.offered =
        stats.failures.offered.saturating_sub(std::mem::take(&mut stats.failures.waiting));
    Ok(stats)
}

fn guidance_for(compiler: &Compiler, options: &Options, observer: &dyn Observer) -> Result<Guidance> {
    Ok(match options.coverage.then(|| Reach::new(compiler)) {
        None => Guidance::Off,
        Some(Ok(reach)) => Guidance::Blocks(reach),
        Some(Err(error)) if is_interruption(&error) => return Err(error),
        Some(Err(error)) => {
            observer
                .notice(&format!("no block coverage ({error:#}); guided by pairs of ops and types instead"));
            Guidance::Pairs(Mutex::default())
        }
    })
}

pub(crate) fn unix_time() -> u64 {
    SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).map_or(0, |time| time.as_secs())
}

/// [`run_with`] under the default settings.
pub fn run(
    triager: &Triager,
    options: &Options,
    observer: &dyn Observer,
    abandon: &dyn Fn(Result<Finished>),
) -> Result<Finished> {
    let finished = |concluded: Result<Concluded>| concluded.map(|concluded| concluded.finished);
    finished(run_with(triager, options, &Settings::default(), observer, &|concluded| {
        abandon(finished(concluded))
    }))
}

/// Fuzzes until the time or the cases are spent, or the compiler is halted. If a worker does not heed the
/// halt, the run cannot return: all is then saved and given to `abandon`, which may end the process.
pub fn run_with(
    triager: &Triager,
    options: &Options,
    settings: &Settings,
    observer: &dyn Observer,
    abandon: &dyn Fn(Result<Concluded>),
) -> Result<Concluded> {
    let (mut started, compiler) = (Instant::now(), &triager.oracle.compiler);
    let swapped = |oracle| Triager { oracle, rival: Some(triager.oracle.clone()), ..triager.clone() };
    let triagers =
        Vec::from_iter(std::iter::once(triager.clone()).chain(triager.baseline().cloned().map(swapped)));
    // A mistyped pass should leave no folder behind.
    let compilers = Vec::from_iter(triagers.iter().map(|side| &side.oracle.compiler));
    let source = Source::aimed(&compilers, &options.selection, &settings.aim, observer)?;
    let (folder, _lock) = Folder::lock(&options.out, options.shard)?;
    if settings.sets_up_first && options.selection.passes.is_none() {
        for backend in backends_of(&source) {
            triager.oracle.prepare_backend(backend.name())?;
        }
        started = Instant::now();
    }
    let before = ledger_for(&folder, compiler, options, settings)?;
    let (stored, counted) = (folder.finding_ids()?.len(), Ledger::total(&folder.ledgers()?).cases());
    if counted > 0 {
        observer.notice(&format!(
            "resuming {}, which has {stored} findings from {counted} cases",
            options.out.display()
        ));
    }
    let ledger = Ledger {
        compiler: compiler.name(),
        compiler_sha256: compiler.hash().into(),
        started: unix_time(),
        ..before.clone()
    };
    let campaign = Campaign {
        options,
        settings,
        folder: &folder,
        observer,
        started,
        sides: triagers.into_iter().map(|triager| Side { triager, executor: Executor::default() }).collect(),
        scheduler: Mutex::new(scheduler_for(source.streams())),
        source,
        guidance: guidance_for(compiler, options, observer)?,
        findings: Findings::new(&folder, &options.known, observer),
        backlog: Mutex::default(),
        pace: Mutex::default(),
        first_turns: Mutex::default(),
        resume_tasks: Mutex::default(),
        queue_names: Mutex::default(),
        run_twice: Mutex::default(),
        ledger: Mutex::new(ledger),
        stats: Mutex::default(),
        stats_before: stats_for(&folder, &before)?,
        before,
        harness_faults: Default::default(),
    };
    campaign.take_up(true)?;
    let worked = supervise(&campaign, abandon);
    // What was found is saved even after an error, and that error is the one to tell.
    let saved = campaign.finish();
    worked.and(saved)
}

fn supervise(campaign: &Campaign, abandon: &dyn Fn(Result<Concluded>)) -> Result<()> {
    let halt = &campaign.main().oracle.compiler.halt;
    let ended = |result: Result<()>| match result {
        Err(error) if is_interruption(&error) => Ok(()),
        other => other.inspect_err(|_| halt.store(true, Relaxed)),
    };
    let thread = || std::thread::Builder::new().stack_size(STACK_BYTES);
    std::thread::scope(|scope| {
        let start = |is_worker: bool| {
            let watch = Arc::new(Watch::default());
            let own = watch.clone();
            let work = move || {
                if is_worker { Worker::new(campaign, &own).work() } else { campaign.prepare_backends() }
            };
            let started = thread().spawn_scoped(scope, move || ended(work()));
            started.map(|thread| (thread, watch)).inspect_err(|_| halt.store(true, Relaxed))
        };
        let kinds = (0..campaign.options.jobs).map(|_| true).chain(campaign.is_scheduled().then_some(false));
        let mut threads = kinds.map(start).collect::<Result<Vec<_>, _>>()?;
        let (mut upkeep, mut kept, mut halted_ticks) = (Upkeep::default(), Ok(()), 0);
        while !threads.iter().all(|(thread, _)| thread.is_finished()) {
            for cases in Vec::from_iter(threads.iter().filter_map(|(_, watch)| watch.look())) {
                threads.push(start(true)?);
                kept = kept.and(campaign.note_own_fault("got stuck", &cases));
            }
            let running = Vec::from_iter(threads.iter().filter(|(thread, _)| !thread.is_finished()));
            if !running.is_empty() && running.iter().all(|(_, watch)| watch.is_retired()) {
                halt.store(true, Relaxed);
            }
            halted_ticks += u32::from(halt.load(Relaxed));
            if TICK * halted_ticks == GRACE {
                abandon(campaign.finish());
            }
            let is_over = campaign.options.time.is_some_and(|time| campaign.started.elapsed() >= time);
            if halted_ticks > 0 || kept.is_err() || is_over {
                halt.store(true, Relaxed);
            } else {
                kept = upkeep.tick(campaign);
            }
            campaign.observer.progress(&campaign.progress());
            std::thread::sleep(TICK);
        }
        let joined = threads
            .into_iter()
            .map(|(thread, _)| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        joined.fold(kept, Result::and)
    })
}

/// When the folder was last brought up to date.
#[derive(Default)]
struct Upkeep {
    saved: Option<Instant>,
    published: Option<Instant>,
    findings: StoredFindings,
}

impl Upkeep {
    fn tick(&mut self, campaign: &Campaign) -> Result<()> {
        let is_due = |last: Option<Instant>, every| last.is_none_or(|at| at.elapsed() >= every);
        if is_due(self.published, PUBLISH_EVERY) {
            campaign.save()?;
            campaign.take_up(false)?;
            self.findings.publish(campaign.folder)?;
            self.published = Some(Instant::now());
        } else if is_due(self.saved, SAVE_EVERY) {
            campaign.save()?;
            publish_summary(campaign.folder, campaign.findings.count())?;
            self.saved = Some(Instant::now());
        }
        Ok(())
    }
}
