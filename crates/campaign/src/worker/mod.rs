//! One core's loop: draw a batch, compile it, judge it, and triage what failed.

mod chores;
mod triage;

use crate::backlog::Failure;
use crate::execute::Packing;
use crate::lock;
use crate::run::{CRASHES_ONLY, Campaign, NOT_COMPILED};
use anyhow::Result;
use heir_fuzz_case::Case;
use heir_fuzz_compiler::{Compiled, Outcome};
use heir_fuzz_generators::{Bias, Feature, Yield};
use heir_fuzz_oracle::{Effort, Judgement, Oracle, Subject, Symptom, Verdict, normalize};
use heir_fuzz_store::{Shelf, count};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;
use triage::Clock;

const BATCH: u64 = 96;
const TREE_BATCH: u64 = 192;
const FLAT_BATCH: u64 = 1000;
/// Outputs are read back in one batch of this many, up to a limit.
const REPARSE_EVERY: u64 = 12;
const REPARSED_OUTPUTS: usize = 64;

/// A case teaches the bias as much as it cost: a crash takes a new process, and a hang its whole patience.
fn lessons(verdict: Verdict) -> usize {
    match verdict {
        Verdict::Hang => 4,
        Verdict::Crash => 2,
        _ => 1,
    }
}

struct Origin {
    recipe: &'static str,
    features: Vec<Feature>,
    crashes_only: bool,
}

pub(crate) struct Worker<'a> {
    campaign: &'a Campaign<'a>,
    bias: Bias,
    batches: u64,
    clock: Clock,
    /// Samples since the last that led to a new finding.
    vain_samples: f64,
}

impl<'a> Worker<'a> {
    pub fn new(campaign: &'a Campaign<'a>) -> Self {
        Self { campaign, bias: Bias::default(), batches: 0, clock: Clock::start(true), vain_samples: 0.0 }
    }

    pub fn work(&mut self) -> Result<()> {
        loop {
            let chore = lock(&self.campaign.chores).pop();
            match chore {
                Some(chore) => self.do_chore(chore)?,
                None if self.fuzz()? => self.triage_a_while()?,
                None => break,
            }
        }
        while self.triage_one(false)? {}
        Ok(())
    }

    /// Runs `work`. If it panics, that is a fault of ours: the case is saved and the campaign goes on.
    fn guarded<T>(
        &self,
        case: impl FnOnce() -> String,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<Option<T>> {
        if let Ok(done) = catch_unwind(AssertUnwindSafe(work)) {
            return done.map(Some);
        }
        let (folder, shelf) = (self.campaign.folder, Shelf::HarnessFaults);
        let file = folder.path().join(shelf.name()).join(folder.shelve(shelf, &case())?);
        self.campaign.observer.notice(&format!(
            "heir-fuzz itself failed, which is no bug in HEIR; the case is in {}",
            file.display()
        ));
        Ok(None)
    }

    /// The indices of the next cases of the stream.
    fn reserve(&self) -> Vec<u64> {
        let (campaign, options) = (self.campaign, self.campaign.options);
        let passes = options.selection.passes.as_ref().filter(|_| !options.coverage);
        let size = match passes.map_or(Packing::Split, |passes| campaign.sides[0].1.packing(passes)) {
            Packing::Flat => FLAT_BATCH,
            Packing::Tree => TREE_BATCH,
            Packing::Split => BATCH,
        };
        let mut ledger = lock(&campaign.ledger);
        let left = options.cases.map_or(u64::MAX, |cases| cases - (ledger.drawn - campaign.before.drawn));
        let first = ledger.drawn;
        // Small batches at first, so that slow passes show progress at once.
        ledger.drawn += left.min(size).min(16 << self.batches.min(8));
        (first..ledger.drawn).map(|number| number * options.shard.count + options.shard.index).collect()
    }

    /// Gives `false` when no cases are left.
    fn fuzz(&mut self) -> Result<bool> {
        let (campaign, indices) = (self.campaign, self.reserve());
        let (mut subjects, mut origins, seed) = (Vec::new(), Vec::new(), campaign.before.seed);
        for &index in &indices {
            let draw = || Ok(campaign.source.draw(seed, index, &self.bias));
            let Some(case) = self.guarded(|| format!("// drawing case {index} of seed {seed}\n"), draw)?
            else {
                continue;
            };
            origins.push(Origin {
                recipe: case.recipe,
                features: case.features,
                crashes_only: case.crashes_only,
            });
            subjects.push(Subject::new(case.module, case.pipeline));
        }
        let mut results = vec![self.judge_batch(0, &subjects, &origins)?];
        let mut spellings = vec![subjects];
        if let Some((rival, _)) = campaign.sides.get(1) {
            let respelt = |subject: &Subject| {
                let pipeline = rival.oracle.compiler.respell(&subject.case.pipeline).unwrap_or_default();
                Subject { case: Case { pipeline, ..subject.case.clone() }, ..subject.clone() }
            };
            spellings.push(spellings[0].iter().map(respelt).collect());
            results.push(self.judge_batch(1, &spellings[1], &origins)?);
        }
        for (index, origin) in origins.iter().enumerate() {
            let judged: Vec<_> = results
                .iter()
                .zip(&spellings)
                .map(|(all, subjects)| (&subjects[index], &all[index].1))
                .collect();
            self.account(origin, &results[0][index].0, &judged)?;
        }
        self.batches += 1;
        Ok(!indices.is_empty())
    }

    fn judge_batch(
        &self,
        side: usize,
        subjects: &[Subject],
        origins: &[Origin],
    ) -> Result<Vec<(Compiled, Judgement)>> {
        let (campaign, (triager, executor)) = (self.campaign, &self.campaign.sides[side]);
        let tracer = campaign.guidance.reach().filter(|_| side == 0).map(crate::Reach::tracer);
        let (oracle, mut judged) = (&triager.oracle, Vec::new());
        for (compiled, (subject, origin)) in executor
            .compile(&oracle.compiler, subjects, tracer, campaign.observer)?
            .into_iter()
            .zip(subjects.iter().zip(origins))
        {
            anyhow::ensure!(!oracle.compiler.is_halted(), heir_fuzz_compiler::Error::Interrupted);
            let judgement = self.guarded(
                || subject.case.to_string(),
                || judge(oracle, subject, &compiled.outcome, origin.crashes_only),
            )?;
            judged.push((
                compiled,
                judgement.unwrap_or_else(|| Judgement::Unchecked("a fault in heir-fuzz".into())),
            ));
        }
        if self.batches % REPARSE_EVERY == 1 {
            let output =
                |(index, (compiled, judgement)): (usize, &(Compiled, Judgement))| match &compiled.outcome {
                    Outcome::Compiled(text)
                        if !judgement.verdict().is_finding() && !origins[index].crashes_only =>
                    {
                        Some((
                            index,
                            Case {
                                pipeline: subjects[index].case.pipeline.with_passes([]),
                                program: text.clone(),
                            },
                        ))
                    }
                    _ => None,
                };
            let (indices, outputs): (Vec<usize>, Vec<Case>) =
                judged.iter().enumerate().filter_map(output).take(REPARSED_OUTPUTS).unzip();
            for (index, symptom) in indices.into_iter().zip(oracle.reparse(&outputs)?) {
                symptom.into_iter().for_each(|symptom| judged[index].1 = Judgement::Found(vec![symptom]));
            }
        }
        Ok(judged)
    }

    /// `judged` has the case and its judgement for each compiler.
    fn account(
        &mut self,
        origin: &Origin,
        compiled: &Compiled,
        judged: &[(&Subject, &Judgement)],
    ) -> Result<()> {
        let (campaign, (subject, judgement), mut repeats) = (self.campaign, judged[0], Vec::new());
        let is_clear =
            |other: &Judgement| !other.verdict().is_finding() && other.verdict() != Verdict::Invalid;
        for (side, (subject, judgement)) in judged.iter().enumerate() {
            if judged.get(side ^ 1).is_none_or(|other| is_clear(other.1)) {
                let failure = |symptom: &Symptom| {
                    Failure::new((*subject).clone(), symptom.clone(), side, origin.crashes_only)
                };
                repeats.extend(
                    judgement
                        .symptoms()
                        .iter()
                        .map(failure)
                        .filter_map(|failure| lock(&campaign.backlog).offer(failure)),
                );
            }
        }
        let started = Instant::now();
        let novelty = campaign.guidance.novelty(&campaign.sides[0].0.oracle.compiler, subject, compiled)?;
        let is_new = novelty > 0;
        if is_new {
            let marks = [
                (origin.crashes_only, CRASHES_ONLY),
                (!matches!(compiled.outcome, Outcome::Compiled(_)), NOT_COMPILED),
            ];
            let text =
                marks.iter().filter(|mark| mark.0).fold(subject.case.to_string(), |text, mark| text + mark.1);
            lock(&campaign.queue_names).insert(campaign.folder.shelve(Shelf::Queue, &text)?);
            campaign.adopt(&text, novelty);
        }
        let result = match judgement.verdict() {
            Verdict::Ok | Verdict::Unchecked if is_new && campaign.options.guided => Yield::New,
            Verdict::Ok | Verdict::Unchecked => Yield::Nothing,
            verdict
                if verdict.is_finding()
                    && verdict != Verdict::Hang
                    && repeats.is_empty()
                    && judged.len() == 1 =>
            {
                Yield::Nothing
            }
            _ => Yield::Waste,
        };
        for _ in 0..lessons(judgement.verdict()) {
            self.bias.record(origin.recipe, &origin.features, result);
        }
        let unconfirmed = Judgement::Unchecked("over the time limit of a batch".into());
        let judgement =
            if judgement.verdict() == Verdict::Hang && repeats.is_empty() { &unconfirmed } else { judgement };
        let (mut ledger, verdict, passes) =
            (lock(&campaign.ledger), judgement.verdict().name(), &subject.case.pipeline.passes);
        ledger.coverage_seconds += started.elapsed().as_secs_f64();
        ledger.ops += subject.module.as_ref().map_or(0, |module| module.op_count() as u64);
        count(&mut ledger.verdicts, verdict);
        repeats.into_iter().for_each(|id| *ledger.hits.entry(id).or_default() += 1);
        for (index, pass) in passes
            .iter()
            .enumerate()
            .filter(|(index, pass)| passes[..*index].iter().all(|other| other.name != pass.name))
        {
            count(ledger.passes.entry(pass.name.clone()).or_default(), verdict);
            if let (Judgement::Unchecked(why), true) = (judgement, index + 1 == passes.len()) {
                count(ledger.unchecked.entry(pass.name.clone()).or_default(), why);
            }
        }
        match judgement {
            Judgement::Rejected(why) => count(&mut ledger.rejections, &normalize(why)),
            Judgement::Invalid(why) => {
                count(&mut ledger.rejections, &format!("invalid input: {}", normalize(why)))
            }
            _ => {}
        }
        Ok(())
    }
}

fn judge(oracle: &Oracle, subject: &Subject, outcome: &Outcome, crashes_only: bool) -> Result<Judgement> {
    Ok(match outcome {
        Outcome::Compiled(_) | Outcome::Exhausted(_) if crashes_only => {
            Judgement::Unchecked("judged for crashes only".into())
        }
        Outcome::Failed(log) if crashes_only => {
            Judgement::Rejected(heir_fuzz_compiler::first_error(log).into())
        }
        _ => oracle.judge(subject, outcome, Effort::QUICK)?,
    })
}
