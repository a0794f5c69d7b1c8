//! Random programs, pass sequences and mutations, all drawn from fuzzer bytes. No I/O.

mod bias;
mod builder;
mod dice;
mod indices;
mod leaves;
mod mutate;
mod palette;
mod probe;
mod profile;
mod program;
mod recipes;
mod rings;
mod rows;
mod sequence;

pub use arbitrary::Unstructured;
pub use bias::{Bias, Feature, Yield};
pub use mutate::MUTATION;

use builder::Builder;
use dice::Dice;
use heir_fuzz_case::{Pass, Pipeline};
use heir_fuzz_ir::{Module, Name};
use heir_fuzz_passes::unmet_needs;
use profile::{SECRET, Secrets, Shapes};
use recipes::{RECIPES, Recipe};
use rustc_hash::FxHashSet;
use sequence::Setting;

/// Enough bytes for the largest program.
pub const BYTES_PER_CASE: usize = 4096;
/// Programs to draw in search of one that the binary, and passes named by the user, can take.
const ATTEMPTS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Secret,
    Affine,
    Polynomial,
}

impl Family {
    pub const ALL: [Self; 3] = [Self::Secret, Self::Affine, Self::Polynomial];

    pub fn name(self) -> &'static str {
        match self {
            Self::Secret => "secret",
            Self::Affine => "affine",
            Self::Polynomial => "polynomial",
        }
    }
}

/// Gives a pass under the names that a binary uses, or `None` if it has no such pass.
pub type Speller = Box<dyn Fn(&Pass) -> Option<Pass> + Send + Sync>;

/// What one compiler binary understands.
pub struct Dialect {
    spell: Speller,
    intt_takes_inverse_root: bool,
    lacks: FxHashSet<Feature>,
    /// Ops that it lacks, whichever row makes them.
    lacks_ops: FxHashSet<Name>,
}

impl Dialect {
    pub fn new(spell: Speller, intt_takes_inverse_root: bool) -> Self {
        Self { spell, intt_takes_inverse_root, lacks: FxHashSet::default(), lacks_ops: FxHashSet::default() }
    }

    fn lacks(&self, feature: Feature) -> bool {
        self.lacks.iter().any(|general| feature.is_covered_by(*general))
    }
}

/// A binary that has every pass and op.
impl Default for Dialect {
    fn default() -> Self {
        Self::new(Box::new(|pass| Some(pass.clone())), true)
    }
}

#[derive(Clone, Debug)]
pub struct Generated {
    pub module: Module,
    pub pipeline: Pipeline,
    pub recipe: &'static str,
    pub features: Vec<Feature>,
    /// The passes were drawn with no regard for what they need, so only a crash is their fault.
    pub crashes_only: bool,
}

pub struct Generator {
    dialect: Dialect,
    recipes: Vec<&'static Recipe>,
    fixed: Option<Pipeline>,
}

impl Generator {
    /// With `passes`, every case has those, and programs come from the recipes that name the most of them.
    /// Gives `None` if the binary has no pass for any of the families.
    pub fn new(dialect: Dialect, families: &[Family], passes: Option<Pipeline>) -> Option<Self> {
        let mut recipes: Vec<&Recipe> =
            RECIPES.iter().filter(|recipe| families.contains(&recipe.family)).collect();
        recipes
            .retain(|recipe| if passes.is_some() { !recipe.is_wild() } else { dialect.can_follow(recipe) });
        if let Some(pipeline) = &passes {
            let best = recipes.iter().map(|recipe| recipe.likeness(pipeline)).max()?;
            recipes.retain(|recipe| recipe.likeness(pipeline) == best);
        }
        recipes.iter().any(|recipe| !recipe.is_wild()).then_some(Self { dialect, recipes, fixed: passes })
    }

    pub fn generate(&self, bytes: &mut Unstructured, bias: &Bias) -> Generated {
        self.generate_sized(bytes, bias, None)
    }

    /// `size` is the budget of ops, or `None` for a random one.
    pub fn generate_sized(
        &self,
        bytes: &mut Unstructured,
        bias: &Bias,
        mut size: Option<usize>,
    ) -> Generated {
        let mut dice = Dice(Unstructured::new(bytes.bytes(bytes.len()).unwrap_or_default()));
        let weights: Vec<f32> =
            self.recipes.iter().map(|recipe| bias.recipe_weight(recipe.name, recipe.weight)).collect();
        let recipe = self.recipes[dice.weighted(&weights).unwrap_or(0)];
        let mut case = self.follow(&mut dice, recipe, bias, &mut size);
        for _ in 1..ATTEMPTS {
            let is_prepared = self.fixed.is_none() || unmet_needs(&case.pipeline, &case.module).is_empty();
            if is_prepared && !case.module.root.any(&|op| self.dialect.lacks_ops.contains(&op.name)) {
                break;
            }
            case = self.follow(&mut dice, recipe, bias, &mut size);
        }
        case
    }

    /// The size stays from one attempt to the next. Large programs fail more often, and would otherwise grow rare.
    fn follow(
        &self,
        dice: &mut Dice,
        recipe: &'static Recipe,
        bias: &Bias,
        size: &mut Option<usize>,
    ) -> Generated {
        let mut setting = Setting::draw(dice, recipe);
        let mut pipeline =
            self.fixed.clone().unwrap_or_else(|| self.dialect.draw_passes(dice, recipe, &setting));
        let mut profile = recipe.profile;
        if let Some(fixed) = &self.fixed {
            let named = fixed.passes.iter().find_map(|pass| pass.option("min-slot-count")?.parse().ok());
            setting.slots = named
                .filter(|slots| *slots <= 64)
                .unwrap_or(if profile.shapes == Shapes::Slots { 16 } else { 0 });
        }
        let wraps = pipeline.find("wrap-generic").is_some();
        if profile.secrets == Secrets::Either
            || (wraps && self.fixed.is_some() && profile.secrets == Secrets::Typed)
        {
            let marked = if self.fixed.is_some() { wraps } else { dice.chance(0.6) };
            profile.secrets = if marked { Secrets::Marked } else { Secrets::Typed };
            if marked && !wraps && !recipe.is_wild() {
                pipeline.passes.splice(0..0, (self.dialect.spell)(&Pass::new("wrap-generic", "")));
            }
        }
        profile.focus |= if profile.secrets == Secrets::Typed { SECRET } else { 0 };
        let mut builder = Builder::new(dice, &self.dialect, bias.of(recipe.name), profile);
        builder.choose_palette(setting.slots);
        builder.choose_roots(&pipeline);
        let size = *size.get_or_insert_with(|| builder.choose_size());
        let module = builder.program(size);
        if self.fixed.is_none() && !recipe.is_wild() {
            pipeline = self.dialect.prepare(&pipeline, &module);
        }
        Generated {
            module,
            pipeline,
            recipe: recipe.name,
            features: builder.features,
            crashes_only: recipe.is_wild(),
        }
    }
}
