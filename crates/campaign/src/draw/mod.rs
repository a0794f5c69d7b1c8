//! Where cases come from: the generators, users' seeds, and the queue.

mod focus;
mod parents;
mod selection;
mod stream;

pub(crate) use parents::Parent;
pub use selection::{Aim, Selection};
pub use stream::{Stream, StreamKind};

use crate::Observer;
use crate::frontier::Frontier;
use anyhow::{Context, Result, bail};
use fastrand::Rng;
use heir_fuzz_case::{Case, Pass, Pipeline};
use heir_fuzz_compiler::{Compiler, runs_yosys};
use heir_fuzz_generators::{BYTES_PER_CASE, Bias, Capabilities, Generated, Generator, Unstructured};
use parents::{MAX_PARENT_BYTES, SEED_SHARE, read_seeds};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The share of cases that are mutants of the queue.
const QUEUE_SHARE: f32 = 0.15;
/// Part of the latter, while the frontier has any entry.
const FRONTIER_SHARE: f32 = 0.06;
/// Slow passes fill the queue and cost twenty times the rest, so they are mutated this much less.
const SLOW_PARENT_SHARE: f32 = 0.08;
/// Past this many parents in memory, a new one replaces an old one.
const MAX_PARENTS: usize = 8000;

pub struct Source {
    generator: Generator,
    streams: Vec<Stream>,
    /// The user's programs, or those in which the pass in focus had work.
    seeds: Vec<Arc<Parent>>,
    seed_share: f32,
    aim: Aim,
    queue: Mutex<Vec<Arc<Parent>>>,
    frontier: Mutex<Frontier<Parent>>,
}

impl Source {
    /// Draws from the core recipes. Cases are spelt for the first compiler, and use only what all of them have.
    pub fn new(compilers: &[&Compiler], selection: &Selection, observer: &dyn Observer) -> Result<Self> {
        let passes = selection.passes.as_ref().map(|passes| validated(compilers, passes)).transpose()?;
        let generator = Generator::new(capabilities(compilers), &selection.families(), passes);
        let generator = probed(generator.with_context(|| lacks_families(compilers[0]))?, compilers)?;
        Ok(Self::of(generator, all_seeds(selection, compilers[0], observer)?, SEED_SHARE, Aim::default()))
    }

    /// Like [`Source::new`], but draws from all recipes that suit the aim.
    pub fn aimed(
        compilers: &[&Compiler],
        selection: &Selection,
        aim: &Aim,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let passes = selection.passes.as_ref().map(|passes| validated(compilers, passes)).transpose()?;
        if passes.is_some() && (aim.focus.is_some() || !aim.backends.is_empty()) {
            bail!("--passes names every pass, so it cannot go with --focus or --backend");
        }
        let generator = Generator::with_all_recipes(
            capabilities(compilers),
            &selection.families(),
            passes.clone(),
            &aim.backends,
        );
        let generator = generator.with_context(|| match aim.backends.is_empty() {
            true => lacks_families(compilers[0]),
            false => {
                format!("no program of these families reaches these back ends of {}", compilers[0].name())
            }
        })?;
        if !aim.backends.is_empty() && !selection.seeds.is_empty() {
            bail!(
                "mutants of --seeds may be programs that a back end does not take; name its passes with --passes, in place of --backend"
            );
        }
        let (first, mut generator, mut aim) = (compilers[0], probed(generator, compilers)?, aim.clone());
        let seeds = all_seeds(selection, first, observer)?;
        let examples = if let Some(name) = &mut aim.focus {
            let pass = validated(compilers, &vec![Pass::new(name, "")].into())?.passes.remove(0);
            name.clone_from(&pass.name);
            focus::aim(&mut generator, first, &pass, !aim.backends.is_empty(), seeds, observer)?
        } else if let Some(passes) = &passes {
            focus::suit_passes(&mut generator, first, passes, seeds, observer)?
        } else {
            focus::Examples { parents: seeds, share: SEED_SHARE }
        };
        Ok(Self::of(generator, examples.parents, examples.share, aim))
    }

    fn of(generator: Generator, seeds: Vec<Parent>, seed_share: f32, aim: Aim) -> Self {
        let seed_share = if seeds.is_empty() { 0.0 } else { seed_share };
        let mut streams: Vec<Stream> = generator.recipes().into_iter().map(Stream::of_recipe).collect();
        let whole =
            streams.iter().map(|stream| stream.weight).sum::<f32>() / (1.0 - QUEUE_SHARE - seed_share);
        streams.push(Stream::of_mutants("mutants of the queue", StreamKind::Queue, whole * QUEUE_SHARE));
        if !seeds.is_empty() {
            streams.push(Stream::of_mutants("mutants of seeds", StreamKind::Seeds, whole * seed_share));
        }
        let seeds = seeds.into_iter().map(Arc::new).collect();
        Self {
            generator,
            streams,
            seeds,
            seed_share,
            aim,
            queue: Mutex::default(),
            frontier: Mutex::default(),
        }
    }

    pub fn generator(&self) -> &Generator {
        &self.generator
    }

    /// What [`Source::draw_from`] can draw from. The list never changes.
    pub fn streams(&self) -> &[Stream] {
        &self.streams
    }

    /// For each case, whether its last pass changes the IR, or its emitter takes it.
    pub fn last_pass_has_work(compiler: &Compiler, cases: &[Case]) -> Result<Vec<bool>> {
        focus::last_pass_has_work(compiler, cases)
    }

    /// Mutants of a case that ends in an emitter may be programs that the back end does not take, and a resumed
    /// queue may hold cases of another aim. Yosys takes a hundred times as long on a mutant that gains a wide product.
    fn may_mutate(&self, pipeline: &Pipeline) -> bool {
        let is_in_focus = |name: &String| pipeline.passes.last().is_some_and(|last| last.name == *name);
        pipeline.emitter().is_none()
            && !runs_yosys(pipeline)
            && self.aim.backends.is_empty()
            && self.aim.focus.as_ref().is_none_or(is_in_focus)
    }

    pub(crate) fn add_parent(&self, parent: Parent, new_blocks: usize, cases_before: u64) {
        if parent.case.program.len() > MAX_PARENT_BYTES || !self.may_mutate(&parent.case.pipeline) {
            return;
        }
        let (parent, mut queue) = (Arc::new(parent), lock(&self.queue));
        if queue.len() >= MAX_PARENTS {
            queue.swap_remove(parent.case.program.len() % MAX_PARENTS);
        }
        queue.push(parent.clone());
        let cost = if parent.is_slow() { SLOW_PARENT_SHARE.recip() } else { 1.0 };
        lock(&self.frontier).offer(parent, new_blocks, cases_before, cost);
    }

    /// Case `index` of the sequence that `seed` names, from any stream.
    pub fn draw(&self, seed: u64, index: u64, bias: &Bias) -> Generated {
        let (mut rng, bytes) = randomness(seed, index);
        let parents = match rng.f32() {
            roll @ ..QUEUE_SHARE => self.queued_parents(&mut rng, roll < FRONTIER_SHARE),
            roll if roll >= 1.0 - self.seed_share => self.seed_parents(&mut rng),
            _ => None,
        };
        let mutant = parents.and_then(|parents| self.mutant(&parents, &bytes));
        mutant.unwrap_or_else(|| self.generator.generate(&mut Unstructured::new(&bytes), bias))
    }

    /// Case `index` of the sequence that `seed` names, from this one of [`Source::streams`].
    /// Gives `None` if the stream has nothing to mutate yet.
    pub fn draw_from(&self, stream: usize, seed: u64, index: u64, bias: &Bias) -> Option<Generated> {
        let (mut rng, bytes) = randomness(seed, index);
        let pool = match self.streams[stream].kind {
            StreamKind::Recipe => {
                return Some(self.generator.generate_from(stream, &mut Unstructured::new(&bytes), bias));
            }
            StreamKind::Seeds => {
                pick_parents(&self.seeds, &mut rng, false).or_else(|| any_parents(&self.seeds, &mut rng))
            }
            StreamKind::Queue => {
                let from_frontier = rng.f32() < FRONTIER_SHARE / QUEUE_SHARE;
                self.queued_parents(&mut rng, from_frontier)
                    .or_else(|| any_parents(&lock(&self.queue), &mut rng))
            }
        };
        self.mutant(&pool?, &bytes)
    }

    fn mutant(&self, [parent, donor]: &[Arc<Parent>; 2], bytes: &[u8]) -> Option<Generated> {
        let donor = donor.parsed().map(|donor| donor.module);
        Some(self.generator.mutate(&mut Unstructured::new(bytes), &parent.parsed()?, donor.as_ref()))
    }

    /// Slow seeds are drawn less, unless the user asked for their passes.
    fn seed_parents(&self, rng: &mut Rng) -> Option<[Arc<Parent>; 2]> {
        if self.aim.focus.is_some() {
            any_parents(&self.seeds, rng)
        } else {
            pick_parents(&self.seeds, rng, false)
        }
    }

    fn queued_parents(&self, rng: &mut Rng, from_frontier: bool) -> Option<[Arc<Parent>; 2]> {
        let queue = lock(&self.queue);
        match from_frontier.then(|| lock(&self.frontier).pick()).flatten() {
            Some(parent) => Some([parent, pick(&queue, rng, true)?]),
            None => pick_parents(&queue, rng, true),
        }
    }
}

/// A worker that panicked has left the data whole.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The bytes of a case, and dice for choosing its parents.
fn randomness(seed: u64, index: u64) -> (Rng, [u8; BYTES_PER_CASE]) {
    let mut rng = Rng::with_seed(Rng::with_seed(seed).u64(..) ^ Rng::with_seed(!index).u64(..));
    let mut bytes = [0; BYTES_PER_CASE];
    rng.fill(&mut bytes);
    (rng, bytes)
}

/// The newer half of the queue is nearer to what is still unreached, so it may be favoured.
fn pick(pool: &[Arc<Parent>], rng: &mut Rng, favour_newer: bool) -> Option<Arc<Parent>> {
    let start = if favour_newer && rng.bool() { pool.len() / 2 } else { 0 };
    (!pool.is_empty()).then(|| pool[rng.usize(start..pool.len())].clone())
}

/// A parent and a donor. Gives `None` if a few tries found only slow parents.
fn pick_parents(pool: &[Arc<Parent>], rng: &mut Rng, favour_newer: bool) -> Option<[Arc<Parent>; 2]> {
    for _ in 0..4 {
        let (parent, roll) = (pick(pool, rng, favour_newer)?, rng.f32());
        if !parent.is_slow() || roll < SLOW_PARENT_SHARE {
            return Some([parent, pick(pool, rng, favour_newer)?]);
        }
    }
    None
}

fn any_parents(pool: &[Arc<Parent>], rng: &mut Rng) -> Option<[Arc<Parent>; 2]> {
    Some([pick(pool, rng, false)?, pick(pool, rng, false)?])
}

fn validated(compilers: &[&Compiler], passes: &Pipeline) -> Result<Pipeline> {
    let passes = compilers[0].validate(passes)?;
    for compiler in &compilers[1..] {
        compiler.validate(&passes)?;
    }
    Ok(passes)
}

fn capabilities(compilers: &[&Compiler]) -> Capabilities {
    let all: Vec<Compiler> = compilers.iter().copied().cloned().collect();
    let spell = move |pass: &_| {
        all.iter().rev().map(|compiler| compiler.respell_pass(pass).ok()).reduce(Option::and)?
    };
    Capabilities::new(Box::new(spell), compilers[0].conventions.intt_takes_inverse_root)
}

fn lacks_families(compiler: &Compiler) -> String {
    format!("{} has none of the passes for these families; name some with --passes", compiler.name())
}

fn probed(mut generator: Generator, compilers: &[&Compiler]) -> Result<Generator> {
    for compiler in compilers {
        generator.probe(|programs| compiler.accepts(programs))?;
    }
    Ok(generator)
}

fn all_seeds(selection: &Selection, compiler: &Compiler, observer: &dyn Observer) -> Result<Vec<Parent>> {
    let mut seeds = Vec::new();
    for path in &selection.seeds {
        seeds.extend(read_seeds(path, compiler, observer)?);
    }
    Ok(seeds)
}
