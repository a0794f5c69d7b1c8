//! Turns a recipe into passes that a given binary has, and that get what they need.

use crate::Dialect;
use crate::dice::Dice;
use crate::recipes::Recipe;
use heir_fuzz_case::{Pass, Pipeline};
use heir_fuzz_ir::Module;
use heir_fuzz_passes::{CATALOGUE, Need, is_slow, row, unmet_needs};

const OPTIONAL_SHARE: f32 = 0.35;
const OPTION_SHARE: f32 = 0.2;

/// The values of a recipe's variables in one case.
pub(crate) struct Setting {
    pub slots: i64,
    backend: &'static str,
    scheme: &'static str,
}

impl Setting {
    pub fn draw(dice: &mut Dice, recipe: &Recipe) -> Self {
        let slots = if recipe.steps.contains("$N") { dice.pick(&[16, 8, 16, 32]) } else { 0 };
        Self { slots, backend: dice.pick(&["openfhe", "lattigo"]), scheme: dice.pick(recipe.schemes) }
    }

    fn pass(&self, step: &str) -> Pass {
        let step = step
            .replace("$N", &self.slots.to_string())
            .replace("$B", self.backend)
            .replace("$S", self.scheme);
        let (name, options) = step.split_once(':').unwrap_or((&step, ""));
        Pass::new(name, &options.replace(',', " "))
    }
}

impl Dialect {
    /// Whether the binary has a pass for each step that is not optional.
    pub(crate) fn can_follow(&self, recipe: &Recipe) -> bool {
        let setting = Setting { slots: 16, backend: "openfhe", scheme: recipe.schemes[0] };
        let mut required = recipe.steps.split_whitespace().filter(|step| !step.starts_with(['?', '*']));
        required.all(|step| step.split('|').any(|choice| (self.spell)(&setting.pass(choice)).is_some()))
    }

    /// The pass as the binary spells it, with some of the options that the catalogue varies.
    pub(crate) fn with_options(&self, dice: &mut Dice, pass: &Pass) -> Option<Pass> {
        let mut spelt = (self.spell)(pass)?;
        for option in row(&pass.name).map_or(&[][..], |row| row.options) {
            let (key, values) = option.split_once('=')?;
            let values: Vec<&str> = values.split('|').collect();
            if spelt.option(key).is_none() && dice.chance(OPTION_SHARE * values.len().min(3) as f32) {
                let mut varied = spelt.clone();
                varied.options.push(format!("{key}={}", dice.pick(&values)));
                spelt = (self.spell)(&varied).unwrap_or(spelt);
            }
        }
        Some(spelt)
    }

    pub(crate) fn draw_passes(&self, dice: &mut Dice, recipe: &Recipe, setting: &Setting) -> Pipeline {
        let mut passes = Vec::new();
        for step in recipe.steps.split_whitespace() {
            if step.starts_with('?') && !dice.chance(OPTIONAL_SHARE) {
                continue;
            }
            let mut choices: Vec<&str> = match step.trim_start_matches('?') {
                // Slow passes have recipes of their own.
                "*" => CATALOGUE.iter().map(|row| row.name).filter(|name| !is_slow(name)).collect(),
                choices => choices.split('|').collect(),
            };
            let first = dice.below(choices.len());
            choices.rotate_left(first);
            passes.extend(choices.iter().find_map(|choice| self.with_options(dice, &setting.pass(choice))));
        }
        passes.into()
    }

    /// Puts in front of each pass whatever it needs for this program and does not get yet.
    pub(crate) fn prepare(&self, pipeline: &Pipeline, module: &Module) -> Pipeline {
        let mut passes: Vec<Pass> = Vec::new();
        for pass in &pipeline.passes {
            let before = unmet_needs(&pipeline.with_passes(&passes[..]), module);
            let needs = unmet_needs(
                &pipeline.with_passes([&passes[..], std::slice::from_ref(pass)].concat()),
                module,
            );
            passes.extend(needs[before.len()..].iter().filter_map(|need| (self.spell)(&provider(*need)?)));
            passes.push(pass.clone());
        }
        pipeline.with_passes(passes)
    }
}

fn provider(need: Need) -> Option<Pass> {
    Some(match need {
        Need::ScalarPolynomials => Pass::new("convert-elementwise-to-affine", "convert-dialects=polynomial"),
        Need::Parameters | Need::Layouts => return None,
        _ => Pass::new(CATALOGUE.iter().find(|row| row.gives.contains(&need))?.name, ""),
    })
}
