//! One core's loop: draw a batch, compile it, judge it, and triage what failed.

use crate::backlog::Failure;
use crate::inputs::stored_case;
use crate::lock;
use crate::run::{CRASHES_ONLY, Campaign, Chore, NOT_COMPILED};
use anyhow::Result;
use heir_fuzz_case::Case;
use heir_fuzz_compiler::{Compiled, Outcome};
use heir_fuzz_generators::{Bias, Feature, Yield};
use heir_fuzz_oracle::{Effort, Judgement, Oracle, Subject, Symptom, Verdict, normalize};
use heir_fuzz_store::{Shelf, count};
use heir_fuzz_triage::Triaged;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

const BATCH: u64 = 96;
const PACKED_BATCH: u64 = 600;
/// Outputs are read back in one batch of this many, up to a limit.
const REPARSE_EVERY: u64 = 12;
const REPARSED_OUTPUTS: usize = 64;

/// The share of a worker's time for triage: at first, when all is new, and afterwards.
const OPENING: Duration = Duration::from_secs(150);
const OPENING_TRIAGE_SHARE: f64 = 0.6;
const TRIAGE_SHARE: f64 = 0.27;
/// The part of that which may go to failures that look like repeats.
const SAMPLE_SHARE: f64 = 0.04;
/// In this last part of a run, new failures would be left untriaged, so those in hand go first.
const CLOSING_SHARE: f64 = 0.08;
/// A hang costs as much as this many other cases, and teaches the bias as much.
const HANG_WEIGHT: usize = 4;

struct Origin {
    recipe: &'static str,
    features: Vec<Feature>,
    crashes_only: bool,
}

/// Time spent since `since`.
struct Clock {
    since: Instant,
    triage: Duration,
    samples: Duration,
    is_opening: bool,
}

pub(crate) struct Worker<'a> {
    campaign: &'a Campaign<'a>,
    bias: Bias,
    batches: u64,
    clock: Clock,
}

impl Clock {
    fn start(is_opening: bool) -> Self {
        Self { since: Instant::now(), triage: Duration::ZERO, samples: Duration::ZERO, is_opening }
    }
}

impl<'a> Worker<'a> {
    pub fn new(campaign: &'a Campaign<'a>) -> Self {
        Self { campaign, bias: Bias::default(), batches: 0, clock: Clock::start(true) }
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

    fn do_chore(&self, chore: Chore) -> Result<()> {
        let (campaign, main) = (self.campaign, &self.campaign.sides[0].0);
        let read = |shelf, name: &str| {
            let text = campaign.folder.read_from(shelf, name).ok()?;
            let case = stored_case(&text)?;
            Some((
                Case { pipeline: main.oracle.compiler.respell(&case.pipeline).ok()?, ..case },
                text.contains(CRASHES_ONLY),
            ))
        };
        match chore {
            Chore::Recheck(record) => {
                campaign.findings.recheck(&campaign.sides[campaign.side_of(&record)].0, *record)?
            }
            Chore::Revisit(name) => {
                if let Some((reach, (case, _))) = campaign.guidance.reach().zip(read(Shelf::Queue, &name)) {
                    reach.visit(&main.oracle.compiler, &case)?;
                }
            }
            Chore::Pending(name) => {
                let mut waits = false;
                if let Some((case, crashes_only)) = read(Shelf::Pending, &name) {
                    let subject = Subject::parse(case);
                    for symptom in
                        main.oracle.with_cpu_limit(Duration::from_secs(1)).check(&subject)?.symptoms()
                    {
                        let mut failure = Failure::new(subject.clone(), symptom.clone(), 0, crashes_only);
                        failure.file = Some(name.clone());
                        waits |= lock(&campaign.backlog).offer(failure).is_none();
                    }
                }
                if !waits {
                    campaign.folder.remove_from(Shelf::Pending, &name);
                }
            }
        }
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
        let packs = !options.coverage
            && options.selection.passes.as_ref().is_some_and(|passes| campaign.sides[0].1.packs(passes));
        let mut ledger = lock(&campaign.ledger);
        let left = options.cases.map_or(u64::MAX, |cases| cases - (ledger.drawn - campaign.before.drawn));
        let first = ledger.drawn;
        // Small batches at first, so that slow passes show progress at once.
        ledger.drawn += left.min(if packs { PACKED_BATCH } else { BATCH }).min(16 << self.batches.min(8));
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
        let is_new = campaign.guidance.is_new(&campaign.sides[0].0.oracle.compiler, subject, compiled)?;
        if is_new {
            let marks = [
                (origin.crashes_only, CRASHES_ONLY),
                (!matches!(compiled.outcome, Outcome::Compiled(_)), NOT_COMPILED),
            ];
            let text =
                marks.iter().filter(|mark| mark.0).fold(subject.case.to_string(), |text, mark| text + mark.1);
            lock(&campaign.queue_names).insert(campaign.folder.shelve(Shelf::Queue, &text)?);
            campaign.adopt(&text);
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
        for _ in 0..if judgement.verdict() == Verdict::Hang { HANG_WEIGHT } else { 1 } {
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

    fn triage_a_while(&mut self) -> Result<()> {
        let Some(time) =
            self.campaign.options.time.or(self.campaign.options.cases.is_none().then_some(Duration::MAX))
        else {
            // With no clock to go by, the same seed must lead to the same findings.
            while self.triage_one(false)? {}
            return if self.batches % 8 == 0 { self.triage_one(true).map(drop) } else { Ok(()) };
        };
        if self.clock.is_opening && self.clock.since.elapsed() > OPENING {
            self.clock = Clock::start(false);
        }
        loop {
            let share = |spent: Duration| spent.as_secs_f64() / self.clock.since.elapsed().as_secs_f64();
            let is_closing =
                self.campaign.started.elapsed().as_secs_f64() > time.as_secs_f64() * (1.0 - CLOSING_SHARE);
            let has_time = share(self.clock.triage)
                < if self.clock.is_opening { OPENING_TRIAGE_SHARE } else { TRIAGE_SHARE };
            let may_sample = has_time && !is_closing && share(self.clock.samples) < SAMPLE_SHARE;
            let may_triage = has_time || (is_closing && self.clock.is_opening);
            if !(may_sample && self.triage_one(true)? || may_triage && self.triage_one(false)?) {
                return Ok(());
            }
        }
    }

    /// Gives `false` if nothing was waiting.
    fn triage_one(&mut self, is_sample: bool) -> Result<bool> {
        let (campaign, started) = (self.campaign, Instant::now());
        let Some(failure) = lock(&campaign.backlog).take(is_sample) else { return Ok(false) };
        let id = match self.guarded(|| failure.subject.case.to_string(), || self.bucket_of(&failure)) {
            Ok(id) => id.flatten(),
            Err(error) => {
                lock(&campaign.backlog).give_back(failure);
                return Err(error);
            }
        };
        let dbg = format!(
            "{id:?} {} {} {}",
            failure.subject.module.as_ref().map_or(0, |m| m.op_count()),
            failure.symptom.verdict(),
            failure.subject.case.pipeline
        );
        let explained = lock(&campaign.backlog).settle(&failure, id.as_deref());
        let mut ledger = lock(&campaign.ledger);
        for (failure, id) in explained.into_iter().chain([(failure, id)]) {
            id.into_iter().for_each(|id| *ledger.hits.entry(id).or_default() += failure.hits);
            failure.file.iter().for_each(|name| campaign.folder.remove_from(Shelf::Pending, name));
        }
        if std::env::var_os("HFD").is_some() {
            eprintln!("TRIAGE {:.2} {is_sample} {dbg}", started.elapsed().as_secs_f64());
        } // HFD
        ledger.triage_seconds += started.elapsed().as_secs_f64();
        self.clock.triage += started.elapsed();
        self.clock.samples += if is_sample { started.elapsed() } else { Duration::ZERO };
        Ok(true)
    }

    /// The id of the finding that the failure belongs to, stored first if it is new.
    fn bucket_of(&self, failure: &Failure) -> Result<Option<String>> {
        let (campaign, triager) = (self.campaign, &self.campaign.sides[failure.side].0);
        let is_stored = |id: &str| campaign.findings.resolve(id).is_some();
        let (id, trigger) = match triager.investigate(&failure.subject, &failure.symptom, &is_stored)? {
            Triaged::NotShown => return Ok(None),
            Triaged::Flaky { id, case } => {
                campaign.folder.write(&format!("{}/{id}.mlir", Shelf::Flaky.name()), case.to_string())?;
                return Ok(None);
            }
            Triaged::Repeat { id, trigger } => (id, trigger),
            Triaged::New(mut record) => {
                record.finding.ignores_preconditions = failure.crashes_only;
                let found = (record.finding.id.clone(), record.finding.trigger.clone());
                campaign.findings.add(triager, *record)?;
                found
            }
        };
        let Some(stored) = campaign.findings.resolve(&id) else { return Ok(None) };
        // Inside a named pipeline the guilty pass does not show, so the pipeline stands for it.
        let named = failure
            .subject
            .case
            .pipeline
            .passes
            .iter()
            .find(|pass| pass.name.starts_with("mlir-to-") && trigger.is_none());
        let pass = named
            .filter(|_| failure.symptom.verdict() != Verdict::Hang)
            .map_or(&stored.pass, |pass| &pass.name);
        lock(&campaign.backlog).learn(
            failure.side,
            &stored.id,
            pass,
            &failure.symptom.key(),
            trigger.as_ref(),
        );
        Ok(Some(stored.id))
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
