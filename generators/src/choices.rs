//! Choices that are noted as features, so that [`Bias`](crate::Bias) can steer them.

use crate::bias::Feature;
use crate::builder::Builder;

impl Builder<'_, '_> {
    pub fn weight(&self, feature: Feature) -> f32 {
        if self.capabilities.lacks(feature) {
            0.0
        } else {
            self.bias.map_or(1.0, |bias| bias.weight(feature))
        }
    }

    pub fn note(&mut self, feature: Feature) {
        if !self.features.contains(&feature) {
            self.features.push(feature);
        }
    }

    fn is_on(&mut self, name: &'static str, share: f32) -> bool {
        if let Some(on) = self.switches.get(name) {
            return *on;
        }
        let on = self.dice.chance(share.max(self.least_share) * self.weight(Feature::plain(name)));
        self.switches.insert(name, on);
        on
    }

    /// A choice that holds for the whole case, and is on in this share of cases.
    pub fn switch(&mut self, name: &'static str, share: f32) -> bool {
        let on = self.is_on(name, share);
        if on {
            self.note(Feature::plain(name));
        }
        on
    }

    /// One of several named ways, each with its weight. The list must not be empty.
    pub fn choose<T: Clone>(&mut self, ways: &[(&'static str, f32, T)]) -> T {
        let weights: Vec<f32> = ways.iter().map(|way| way.1 * self.weight(Feature::plain(way.0))).collect();
        let (name, _, way) = &ways[self.dice.weighted(&weights).unwrap_or(0)];
        self.note(Feature::plain(name));
        way.clone()
    }

    /// An awkward shape that this share of cases allows, and then uses at most of its chances.
    pub fn quirk(&mut self, name: &'static str, share: f32) -> bool {
        self.is_on(name, share) && self.dice.chance(0.7) && self.switch(name, share)
    }
}
