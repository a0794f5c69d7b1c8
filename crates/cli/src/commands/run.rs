//! `run`.

use super::list::print_worst_causes;
use crate::Exit;
use crate::selection::{Aim, Selection};
use crate::target::{Target, duration, halt_on_signals};
use crate::terminal::{Screen, complain, counts, note, say, tell};
use anyhow::{Result, ensure};
use heir_fuzz_campaign::{Concluded, Options, Published, Settings, known_bugs};
use heir_fuzz_checks::Checks;
use heir_fuzz_oracle::Verdict;
use heir_fuzz_store::Shard;
use heir_fuzz_triage::Triager;
use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

const DEFAULT_TIME: Duration = Duration::from_secs(60);
/// A campaign has other failures waiting, so one reduction may not take as long as in `reduce`.
const MAX_TRIALS: usize = 2000;
const MAX_REDUCTION_TIME: Duration = Duration::from_secs(3);

#[derive(clap::Args)]
pub struct Args {
    /// The campaign folder; an existing one is resumed
    #[arg(long, value_name = "DIR", default_value = "heir-fuzz-out")]
    out: PathBuf,
    /// How long to run [default: 1m after the set-up of the back ends, or no limit with --cases]
    #[arg(long, value_parser = duration)]
    time: Option<Duration>,
    /// Stop after this many more cases
    #[arg(long, value_name = "N")]
    cases: Option<u64>,
    /// Names the stream of cases [default: the folder's, or a random one]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Workers [default: one a core]
    #[arg(long, short, value_name = "J")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    aim: Aim,
    /// Run only these checks, and on every case [default: all, the costly ones on a sample]
    #[arg(long, value_name = "LIST")]
    checks: Option<Checks>,
    /// A corpus or campaign of bugs that are known; any other new finding gives exit 1
    #[arg(long, value_name = "DIR")]
    known: Vec<PathBuf>,
    /// A second binary or release; report only what fails in one of the two, and exit 1 if that is the first
    #[arg(long, value_name = "OTHER")]
    against: Option<String>,
    /// Exit 1 on any new finding
    #[arg(long)]
    fail_on_findings: bool,
    /// Take every Nth case, from the Ith; shards may share a folder
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Draw cases without feedback from coverage
    #[arg(long)]
    no_coverage: bool,
    /// Count blocks and keep the queue, but let neither them nor new causes steer; for measuring what guidance gains
    #[arg(long, conflicts_with = "no_coverage")]
    unguided: bool,
    /// Print one JSON line for each finding, then the summary
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    target: Target,
}

pub fn run(args: Args) -> Result<Exit> {
    let screen = Screen::new();
    screen.doing("preparing the compiler");
    let is_gate = args.fail_on_findings || args.against.is_some() || !args.known.is_empty();
    let known = args
        .known
        .iter()
        .map(|path| known_bugs(path))
        .collect::<Result<Vec<_>>>()?
        .into_iter()
        .flatten()
        .collect();
    let oracle = args.target.open()?;
    args.selection.passes.passes.as_ref().map(|passes| oracle.validate(passes)).transpose()?;
    let baseline = args.against.map(|other| args.target.settings.named(&other)).transpose()?;
    halt_on_signals()?;
    let has_no_limit = args.time.is_none() && args.cases.is_none();
    let options = Options {
        out: args.out,
        time: args.time.or(has_no_limit.then_some(DEFAULT_TIME)),
        cases: args.cases,
        seed: args.seed,
        jobs: args.jobs.or(std::thread::available_parallelism().ok()).map_or(1, usize::from),
        shard: args.shard.unwrap_or_default(),
        selection: args.selection.into(),
        known,
        coverage: !args.no_coverage,
        guided: !args.unguided,
    };
    let triager = Triager {
        rival: baseline,
        max_trials: MAX_TRIALS,
        max_time: options.time.map_or(Duration::MAX, |_| MAX_REDUCTION_TIME),
        ..Triager::new(oracle)
    };
    let mut settings = Settings::default();
    (settings.aim, settings.checks, settings.is_gate) = (args.aim.into(), args.checks, is_gate);
    // A time that the user gave bounds the whole command.
    settings.sets_up_first = has_no_limit;
    let conclude = |concluded: Result<Concluded>| {
        let concluded = concluded?;
        Screen::clear();
        warn_of_idle_passes(&concluded, &options, &settings);
        warn_of_untriaged(&concluded, &options.out);
        print_results(&concluded, &options.out, args.json)?;
        if is_gate { gate(&concluded) } else { Ok(Exit::Done) }
    };
    let abandon =
        |concluded| std::process::exit(conclude(concluded).unwrap_or_else(|error| complain(&error)) as i32);
    screen.doing("learning which ops the compiler takes, and mapping its code");
    let concluded = heir_fuzz_campaign::run_with(&triager, &options, &settings, &screen, &abandon);
    conclude(concluded)
}

/// A gate is open only if cases were judged, and nothing that might be a new bug was left unread.
fn gate(Concluded { finished, stats, replayed, harness_faults, .. }: &Concluded) -> Result<Exit> {
    if !finished.fresh.is_empty() {
        return Ok(Exit::Gate);
    }
    let is_judged = |(verdict, count): (&String, &u64)| verdict != Verdict::Invalid.name() && *count > 0;
    let untriaged = (stats.failures.waiting + stats.failures.dropped).max(finished.pending as u64);
    ensure!(
        finished.progress.verdicts.iter().any(is_judged) || *replayed > 0,
        "no case was judged, so the gate stays shut; give the run more time"
    );
    ensure!(
        untriaged == 0,
        "{untriaged} failures were not triaged, so the gate stays shut; run again on the same folder"
    );
    ensure!(
        *harness_faults == 0,
        "heir-fuzz itself failed on {harness_faults} cases, so the gate stays shut"
    );
    Ok(Exit::Done)
}

fn warn_of_idle_passes(concluded: &Concluded, options: &Options, settings: &Settings) {
    let named =
        options.selection.passes.iter().flat_map(|pipeline| pipeline.opt_passes()).map(|pass| &pass.name);
    for pass in named.chain(&settings.aim.focus).collect::<BTreeSet<_>>() {
        if let Some(changes) = concluded.stats.changes.get(pass).filter(|changes| changes.changed == 0) {
            note(&format!(
                "warning: --{pass} changed nothing in the {} cases that were sampled, so it was hardly tested; \
                 give --seeds with programs that it acts on",
                changes.sampled
            ));
        }
    }
}

fn warn_of_untriaged(Concluded { finished, stats, .. }: &Concluded, out: &Path) {
    if finished.pending > 0 {
        note(&format!(
            "{} failures still wait for triage; another run on {} takes them up",
            finished.pending,
            out.display()
        ));
    }
    if stats.failures.dropped > 0 {
        note(&format!(
            "{} failures were dropped, as too many like them were waiting",
            stats.failures.dropped
        ));
    }
}

fn print_results(Concluded { finished, stats, .. }: &Concluded, out: &Path, as_json: bool) -> Result<()> {
    let Published { records, summary } = &finished.published;
    if as_json {
        records.iter().try_for_each(|record| serde_json::to_string(&record.finding).map(say))?;
        let mut summary = serde_json::to_value(summary)?;
        summary["real_keys"] = stats.real_keys.values().sum::<u64>().into();
        summary["failures"] = serde_json::to_value(stats.failures)?;
        say(summary);
        return Ok(());
    }
    tell(&format!("{} with seed {}, {}", summary.compiler, finished.seed, counts(&finished.progress)));
    for (library, programs) in &stats.real_keys {
        tell(&format!("{programs} programs ran with real keys on {library}."));
    }
    tell(&format!("{} new in this run.\n", finished.fresh.len()));
    print_worst_causes(out)
}
