//! Draws a batch of cases, and takes it through the compilers.

use super::Worker;
use super::account::Origin;
use super::judge::{Judged, Rigour};
use crate::draw::Stream;
use crate::execute::Packing;
use crate::tasks::NEW_CODE_GAIN;
use crate::watch::Job;
use anyhow::Result;
use heir_fuzz_case::Case;
use heir_fuzz_generators::{Backend, Generated};
use heir_fuzz_oracle::Subject;
use heir_fuzz_schedule::Turn;
use std::sync::Arc;
use std::time::{Duration, Instant};

const BATCH: u64 = 96;
const TREE_BATCH: u64 = 192;
const FLAT_BATCH: u64 = 1000;
/// HEIR may refuse all cases of a first turn, so that of OpenFHE is repeated this often until one has run.
const TRIES_FOR_KEYS: u64 = 4;
/// How long a worker waits when no back end is ready yet, and there is nothing else to draw.
const IDLE: Duration = Duration::from_millis(50);

impl Worker<'_> {
    /// Gives `false` when no cases are left.
    pub(super) fn fuzz(&mut self) -> Result<bool> {
        let campaign = self.campaign;
        if !campaign.is_scheduled() {
            return self.fuzz_mix();
        }
        let (first, started) = (campaign.first_turns.lock().pop(), Instant::now());
        let turn = match first {
            Some(task) => Some(campaign.scheduler.lock().turn_of(task)),
            None => campaign.scheduler.lock().next_turn(),
        };
        let Some(turn) = turn else {
            std::thread::sleep(IDLE);
            return Ok(true);
        };
        let indices = self.reserve(turn.cases);
        let drawn = self.draw(&indices, Some(turn))?;
        let (cases, stream) = (drawn.len() as u64, &campaign.source.streams()[turn.task]);
        let with_new_code = self.run_batch(drawn, Some(turn.task), Rigour::of(Some(stream), turn.number))?;
        let gain = if campaign.options.guided { NEW_CODE_GAIN * with_new_code as f64 } else { 0.0 };
        campaign.scheduler.lock().finish(turn, started.elapsed().as_secs_f64(), gain);
        self.count_work(stream, cases, started.elapsed(), 0);
        let lacks_keys =
            stream.backend == Some(Backend::Openfhe) && campaign.stats.lock().real_keys.is_empty();
        campaign.first_turns.lock().extend(first.filter(|_| lacks_keys && turn.number < TRIES_FOR_KEYS));
        Ok(!indices.is_empty())
    }

    /// Draws from all streams at once.
    fn fuzz_mix(&mut self) -> Result<bool> {
        let (campaign, options, number) = (self.campaign, self.campaign.options, self.batches);
        let passes = options.selection.passes.as_ref().filter(|_| !options.coverage);
        let size = match passes.map_or(Packing::Split, |passes| campaign.sides[0].executor.packing(passes)) {
            Packing::Flat => FLAT_BATCH,
            Packing::Tree => TREE_BATCH,
            Packing::Split => BATCH,
        };
        // Small batches at first, so that slow passes show progress at once.
        let indices = self.reserve(size.min(16 << number.min(8)));
        let mut groups: Vec<(Rigour, Vec<Generated>)> = Vec::new();
        for case in self.draw(&indices, None)? {
            let rigour = Rigour::of(
                campaign.source.streams().iter().find(|stream| stream.name == case.recipe),
                number,
            );
            match groups.iter_mut().find(|group| group.0 == rigour) {
                Some(group) => group.1.push(case),
                None => groups.push((rigour, vec![case])),
            }
        }
        for (rigour, cases) in groups {
            self.run_batch(cases, None, rigour)?;
        }
        self.batches += 1;
        Ok(!indices.is_empty())
    }

    /// The indices of the next cases of the seed.
    fn reserve(&self, count: u64) -> Vec<u64> {
        let (campaign, options) = (self.campaign, self.campaign.options);
        let mut ledger = campaign.ledger.lock();
        let left = options.cases.map_or(u64::MAX, |cases| cases - (ledger.drawn - campaign.before.drawn));
        let first = ledger.drawn;
        ledger.drawn += left.min(count);
        (first..ledger.drawn).map(|number| number * options.shard.count + options.shard.index).collect()
    }

    fn draw(&self, indices: &[u64], turn: Option<Turn>) -> Result<Vec<Generated>> {
        let (source, seed, mut cases) = (&self.campaign.source, self.campaign.before.seed, Vec::new());
        for &index in indices {
            let of_turn = || source.draw_from(turn?.task, seed, index, &self.bias);
            let draw = || Ok(of_turn().unwrap_or_else(|| source.draw(seed, index, &self.bias)));
            let name = turn.map_or("", |turn| source.streams()[turn.task].name);
            let comment = format!("// drawing case {index} of seed {seed} {name}\n");
            self.watch.begin(Some(Job::Draw(comment.clone())));
            cases.extend(self.guarded(|| comment, draw)?);
        }
        Ok(cases)
    }

    /// Gives the number of cases that reached new code.
    fn run_batch(&mut self, cases: Vec<Generated>, stream: Option<usize>, rigour: Rigour) -> Result<usize> {
        let split = |Generated { module, pipeline, recipe, features, crashes_only }| {
            (Subject::new(module, pipeline), Origin { recipe, features, crashes_only, stream })
        };
        let (subjects, origins): (Vec<Subject>, Vec<Origin>) = cases.into_iter().map(split).unzip();
        let subjects = Arc::new(subjects);
        self.watch.begin(Some(Job::Judge(subjects.clone())));
        let crashes_only = Vec::from_iter(origins.iter().map(|origin| origin.crashes_only));
        let respelt = self.campaign.sides.get(1).map(|baseline| {
            let respell = |subject: &Subject| {
                let pipeline =
                    baseline.triager.oracle.compiler.respell(&subject.case.pipeline).unwrap_or_default();
                Subject { case: Case { pipeline, ..subject.case.clone() }, ..subject.clone() }
            };
            Vec::from_iter(subjects.iter().map(respell))
        });
        let requests = self.requests(&subjects, rigour);
        let mut sides: Vec<Vec<Judged>> = Vec::new();
        for (side, subjects) in [&*subjects].into_iter().chain(&respelt).enumerate() {
            sides.push(self.judge_batch(side, subjects, &crashes_only, rigour, &requests)?);
        }
        let mut with_new_code = 0;
        for (index, origin) in origins.iter().enumerate() {
            with_new_code +=
                usize::from(self.account(origin, &Vec::from_iter(sides.iter().map(|all| &all[index])))?);
        }
        self.sample_changes(&sides[0], rigour)?;
        Ok(with_new_code)
    }

    pub(super) fn count_work(&self, stream: &Stream, cases: u64, time: Duration, causes: u64) {
        let mut stats = self.campaign.stats.lock();
        let counts = stats.tasks.entry(stream.name.into()).or_default();
        counts.cases += cases;
        counts.seconds += time.as_secs_f64();
        counts.causes += causes;
        if stream.whole_pipeline {
            stats.pipeline_seconds += time.as_secs_f64();
        }
    }
}
