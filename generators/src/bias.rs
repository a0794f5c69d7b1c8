//! Learns which features waste runs, and which recipes pay. It is told outcomes, and knows no bug.

use heir_fuzz_ir::{Type, TypeKind};
use rustc_hash::FxHashMap;

/// No feature is ever drawn less than this, relative to its own weight.
const FLOOR: f32 = 0.06;
/// Cases at the recipe's own rate that a feature starts with, so that a few unlucky draws decide nothing.
const PRIOR: f32 = 6.0;
/// Counts are halved at this size, which lets a feature recover.
const MEMORY: f32 = 2000.0;
const FIRST_TURNS: f32 = 4.0;
/// In larger programs too many features share the blame.
const MAX_TELLING_FEATURES: usize = 24;

/// An op or an awkward shape, and the kind of type that it was used on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Feature {
    pub name: &'static str,
    pub container: &'static str,
    pub element: &'static str,
}

impl Feature {
    pub(crate) fn plain(name: &'static str) -> Self {
        Self { name, container: "", element: "" }
    }

    /// The feature itself, then the same on any container, then on any type.
    pub(crate) fn generalisations(self) -> [Self; 3] {
        [self, Self { container: "", ..self }, Self::plain(self.name)]
    }

    pub(crate) fn is_covered_by(self, general: Self) -> bool {
        self.name == general.name && self.generalisations().contains(&general)
    }

    pub fn on(name: &'static str, ty: &Type) -> Self {
        let inner = ty.cleartext();
        let container = match inner.shape() {
            _ if inner.is_memref() => "memref",
            Some([]) => "rank-0 tensor",
            Some([_]) => "vector",
            Some(_) => "matrix",
            None if ty.is_secret() => "secret",
            None => "scalar",
        };
        let element = match inner.element().kind() {
            TypeKind::Int { width: 1, .. } => "bool",
            TypeKind::Int { .. } => "integer",
            TypeKind::Index => "index",
            TypeKind::Float(_) => "float",
            TypeKind::ModArith { .. } => "residue",
            TypeKind::Rns(_) => "rns",
            TypeKind::Polynomial { ring, eval } => match (ring.coefficient.kind(), eval) {
                (TypeKind::Rns(_), false) => "rns polynomial",
                (TypeKind::Rns(_), true) => "rns evaluations",
                (TypeKind::ModArith { .. }, false) => "polynomial",
                (TypeKind::ModArith { .. }, true) => "evaluations",
                _ => "plain polynomial",
            },
            _ => "other",
        };
        Self { name, container, element }
    }
}

#[derive(Clone, Copy, Default)]
struct Tally {
    cases: f32,
    marked: f32,
}

impl Tally {
    fn add(&mut self, marked: bool) {
        let keep = if self.cases >= MEMORY { 0.5 } else { 1.0 };
        *self = Self { cases: self.cases * keep + 1.0, marked: self.marked * keep + f32::from(marked) };
    }

    fn rate(self, prior: f32) -> f32 {
        (self.marked + PRIOR * prior) / (self.cases + PRIOR)
    }
}

#[derive(Clone, Default)]
pub(crate) struct RecipeBias {
    wasted: Tally,
    rewarded: Tally,
    features: FxHashMap<Feature, Tally>,
}

impl RecipeBias {
    pub fn weight(&self, feature: Feature) -> f32 {
        let usual = self.wasted.rate(0.0);
        let Some(tally) = self.features.get(&feature) else { return 1.0 };
        ((1.0 - tally.rate(usual)) / (1.0 - usual)).powi(3).clamp(FLOOR, 1.0)
    }
}

/// What a case came to, as far as drawing the next ones goes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Yield {
    /// New code or a new finding.
    New,
    Nothing,
    /// A bug that the campaign already has, or a refusal.
    Waste,
}

#[derive(Clone, Default)]
pub struct Bias {
    recipes: FxHashMap<&'static str, RecipeBias>,
    rewarded: Tally,
}

impl Bias {
    pub fn record(&mut self, recipe: &'static str, features: &[Feature], result: Yield) {
        let bias = self.recipes.entry(recipe).or_default();
        bias.rewarded.add(result == Yield::New);
        self.rewarded.add(result == Yield::New);
        if features.len() <= MAX_TELLING_FEATURES {
            bias.wasted.add(result == Yield::Waste);
            for feature in features {
                bias.features.entry(*feature).or_default().add(result == Yield::Waste);
            }
        }
    }

    pub(crate) fn of(&self, recipe: &str) -> Option<&RecipeBias> {
        self.recipes.get(recipe)
    }

    /// Recipes that still yield are drawn more, within bounds: the slow ones always yield more a case.
    pub(crate) fn recipe_weight(&self, recipe: &str, own_weight: f32) -> f32 {
        let usual = self.rewarded.rate(0.0).max(1e-3);
        let rewarded = self.of(recipe).map_or(Tally::default(), |bias| bias.rewarded);
        // While new code is rewarded, a rare recipe gets a few early turns to show what it has.
        let is_untried = self.rewarded.marked > 0.0 && rewarded.cases < FIRST_TURNS;
        let weight = if is_untried { own_weight.max(1.0) } else { own_weight };
        weight * (rewarded.rate(usual) / usual).sqrt().clamp(0.5, 1.5)
    }
}
