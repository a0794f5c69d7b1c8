//! Draws one case along a route: its plan, its passes and its program.

use crate::bias::{Bias, Feature};
use crate::builder::Builder;
use crate::dice::Dice;
use crate::generator::{Generated, Generator};
use crate::plan::Plan;
use crate::profile::{Groups, Profile, Secrets, Shapes};
use crate::recipe::Recipe;
use crate::route::{Course, Route};
use crate::{rows, stray};
use heir_fuzz_case::{Pass, Pipeline};

/// Programs are not sized to fill ciphertexts larger than this.
const MAX_FILLED_SLOTS: i64 = 64;

impl Generator {
    /// The size stays from one attempt to the next. Large programs fail more often, and would otherwise grow rare.
    pub(crate) fn follow(
        &self,
        dice: &mut Dice,
        route: &Route,
        bias: &Bias,
        size: &mut Option<usize>,
    ) -> (Generated, Plan) {
        let (recipe, mut plan) = (route.recipe, self.plan(dice, route));
        let is_settled = self.fixed.is_some() || route.passes().is_some();
        let settled = is_settled.then(|| plan.pipeline.clone());
        let mut profile = self.settle_secrets(dice, recipe, &mut plan.pipeline, is_settled);
        let (bias, is_grown) = (bias.of(recipe.name), recipe.draw.is_none());
        let stray = is_grown.then(|| stray::group(dice, &profile, &plan.pipeline, bias)).flatten();
        profile.focus.extend(stray);
        let mut builder = Builder::new(dice, &self.capabilities, bias, profile, rows::all());
        builder.features.extend(stray.map(|_| Feature::plain(stray::STRAY)));
        builder.choose_palette(plan.slots);
        builder.choose_roots(&plan.pipeline);
        plan.size = *size.get_or_insert_with(|| builder.choose_size());
        let module = match recipe.draw {
            Some(draw) => draw(&mut builder, &mut plan),
            None => builder.program(plan.size),
        };
        if let Course::UpTo(last) = &route.course {
            self.end_with(&mut plan.pipeline, last);
        }
        plan.pipeline = match settled {
            Some(settled) => settled,
            None if recipe.is_wild() || recipe.draw.is_some() => plan.pipeline,
            None => self.capabilities.prepare(&plan.pipeline, &module),
        };
        let (pipeline, features) = (plan.pipeline.clone(), builder.features);
        (Generated { module, pipeline, recipe: recipe.name, features, crashes_only: recipe.is_wild() }, plan)
    }

    fn plan(&self, dice: &mut Dice, route: &Route) -> Plan {
        let (recipe, mut plan) = (route.recipe, Plan::draw(dice, route.recipe));
        match (&self.fixed, &route.course) {
            (Some(fixed), _) => adopt(&mut plan, fixed, recipe),
            (None, Course::Free) => plan.pipeline = self.capabilities.draw_passes(dice, recipe.slots, &plan),
            (None, Course::Through(name) | Course::UpTo(name)) => {
                plan.turn_to(recipe, name);
                plan.pipeline = self.capabilities.draw_passes_with(dice, recipe.slots, &plan, name);
            }
            (None, Course::Along(settled)) => {
                plan = settled.clone();
                if let Some(last) = plan.pipeline.passes.last_mut() {
                    *last = self.capabilities.with_options(dice, last).unwrap_or_else(|| last.clone());
                }
            }
        }
        plan
    }

    /// Drops the passes behind this one. A recipe that draws its own passes may have left it out.
    fn end_with(&self, pipeline: &mut Pipeline, name: &str) {
        match pipeline.passes.iter().rposition(|pass| pass.name == name) {
            Some(index) => pipeline.passes.truncate(index + 1),
            None => {
                *pipeline = pipeline.with_passes([pipeline.opt_passes(), &[Pass::new(name, "")]].concat())
            }
        }
    }

    /// Decides whether secrets are marked or typed, and has marked ones wrapped.
    fn settle_secrets(
        &self,
        dice: &mut Dice,
        recipe: &Recipe,
        pipeline: &mut Pipeline,
        is_fixed: bool,
    ) -> Profile {
        let mut profile = recipe.profile;
        let wraps = pipeline.find("wrap-generic").is_some();
        if profile.secrets == Secrets::Either || (wraps && is_fixed && profile.secrets == Secrets::Typed) {
            let marked = if is_fixed { wraps } else { dice.chance(0.6) };
            profile.secrets = if marked { Secrets::Marked } else { Secrets::Typed };
            if marked && !wraps && !recipe.is_wild() {
                pipeline.passes.splice(0..0, self.capabilities.spell(&Pass::new("wrap-generic", "")));
            }
        }
        if profile.secrets == Secrets::Typed {
            profile.focus |= Groups::SECRET;
        }
        profile
    }
}

/// Makes the plan agree with passes that were not drawn from it.
fn adopt(plan: &mut Plan, passes: &Pipeline, recipe: &Recipe) {
    let named = passes.passes.iter().find_map(|pass| pass.option("min-slot-count")?.parse::<i64>().ok());
    plan.slots = match named {
        _ if recipe.draw.is_some() => named.unwrap_or(plan.slots),
        Some(slots @ ..=MAX_FILLED_SLOTS) => slots,
        _ if recipe.profile.shapes == Shapes::Slots => 16,
        _ => 0,
    };
    let is_named = |scheme: &&&str| passes.passes.iter().any(|pass| pass.name.ends_with(**scheme));
    plan.scheme = recipe.schemes.iter().find(is_named).copied().unwrap_or(plan.scheme);
    plan.pipeline = passes.clone();
}
