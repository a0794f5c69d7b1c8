//! Decides which cases reached something new: blocks of the binary, or else pairs of ops and types.

use anyhow::{Context, Result};
use fixedbitset::FixedBitSet;
use heir_fuzz_case::Case;
use heir_fuzz_compiler::{BatchOptions, BlockId, Compiled, Compiler, Outcome, Tracer};
use heir_fuzz_generators::Feature;
use heir_fuzz_oracle::Subject;
use parking_lot::Mutex;
use rustc_hash::{FxBuildHasher, FxHashSet};
use std::hash::BuildHasher;

/// The blocks of one binary that cases have reached.
pub struct Reach {
    tracer: Tracer,
    /// One bit a block.
    reached: Mutex<FixedBitSet>,
}

// A panic leaves the set whole, as each change to it is one insertion.
impl std::panic::UnwindSafe for Reach {}
impl std::panic::RefUnwindSafe for Reach {}

impl Reach {
    /// Fails, with the reason, where the binary cannot be traced.
    pub fn new(compiler: &Compiler) -> Result<Self> {
        let tracer = Tracer::new(compiler.path())?;
        let empty = Case { pipeline: Default::default(), program: String::new() };
        let traced = compiler
            .compile_single(&empty, BatchOptions { tracer: Some(&tracer), ..BatchOptions::default() });
        let works = matches!(traced.context("ptrace is not allowed here")?.outcome, Outcome::Compiled(_));
        anyhow::ensure!(works, "the compiler does not run under ptrace");
        let reached = FixedBitSet::with_capacity(tracer.block_count());
        Ok(Self { tracer, reached: Mutex::new(reached) })
    }

    pub fn tracer(&self) -> &Tracer {
        &self.tracer
    }

    pub fn count(&self) -> usize {
        self.reached.lock().count_ones(..)
    }

    /// As they are stored: block 0 is the lowest bit of byte 0.
    pub(crate) fn bits(&self) -> Vec<u8> {
        let bytes = Vec::from_iter(self.reached.lock().as_slice().iter().flat_map(|word| word.to_le_bytes()));
        bytes[..self.tracer.block_count().div_ceil(8)].to_vec()
    }

    /// Takes up what earlier runs and other shards have reached.
    pub(crate) fn include(&self, bits: &[u8]) -> Result<()> {
        let count = self.tracer.block_count().min(8 * bits.len()) as BlockId;
        self.mark((0..count).filter(|block| bits[*block as usize / 8] >> (block % 8) & 1 == 1).collect())
            .map(drop)
    }

    /// Returns the blocks that were new.
    fn mark(&self, mut blocks: Vec<BlockId>) -> Result<Vec<BlockId>> {
        let mut reached = self.reached.lock();
        blocks.retain(|block| !reached.put(*block as usize));
        self.tracer.retire(&blocks).context("cannot update the traced copy of the compiler")?;
        Ok(blocks)
    }

    /// Runs a case alone, and returns what happened with the blocks that no case had reached.
    pub fn visit(&self, compiler: &Compiler, case: &Case) -> Result<Compiled> {
        let compiled = compiler
            .compile_single(case, BatchOptions { tracer: Some(&self.tracer), ..BatchOptions::default() })?;
        Ok(Compiled { new_blocks: self.mark(compiled.new_blocks)?, ..compiled })
    }
}

pub(crate) fn count_bits(bits: &[u8]) -> usize {
    bits.iter().map(|byte| byte.count_ones() as usize).sum()
}

pub(crate) enum Guidance {
    Off,
    Blocks(Reach),
    /// Hashes of a pass, an op, and the kinds of its first operand and result.
    Pairs(Mutex<FxHashSet<u64>>),
}

impl Guidance {
    pub fn reach(&self) -> Option<&Reach> {
        if let Self::Blocks(reach) = self { Some(reach) } else { None }
    }

    /// The number of new blocks. New pairs count as one.
    pub fn novelty(&self, subject: &Subject, compiled: &Compiled) -> Result<usize> {
        match (self, &compiled.outcome) {
            (_, Outcome::Exhausted(_) | Outcome::Invalid(_)) => Ok(0),
            (Self::Blocks(reach), _) => Ok(reach.mark(compiled.new_blocks.clone())?.len()),
            (Self::Pairs(_), Outcome::Compiled(_)) => Ok(self.add_pairs(subject).into()),
            _ => Ok(0),
        }
    }

    /// Whether any pair was new.
    pub fn add_pairs(&self, subject: &Subject) -> bool {
        let (Self::Pairs(seen), Ok(module)) = (self, &subject.module) else { return false };
        let (mut seen, pass) = (seen.lock(), subject.case.pipeline.passes.last().map(|pass| &pass.name));
        let before = seen.len();
        for op in module.ops() {
            let kinds = [&op.operands, &op.results]
                .map(|values| values.first().map(|value| Feature::on("", module.ty(*value))));
            seen.insert(FxBuildHasher.hash_one((pass, &op.name, kinds)));
        }
        seen.len() > before
    }
}
