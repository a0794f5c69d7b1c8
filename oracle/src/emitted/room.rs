//! The range and the precision of CKKS.

use heir_fuzz_case::Pipeline;
use heir_fuzz_checks::Evidence;
use heir_fuzz_interp::Domain;
use heir_fuzz_ir::Int;

/// What the parameters of CKKS leave room for.
#[derive(Debug, PartialEq)]
pub(super) struct Room {
    largest: f64,
    /// How far a result may be off, as a share of the largest value in its run.
    pub tolerance: f64,
    /// What one op may add to a slot. A program can amplify it, also where its own values stay small.
    pub noise: f64,
}

impl Room {
    const FIRST_BITS: i32 = 55;
    const SCALING_BITS: i32 = 45;
    /// Noise takes up to this many bits of the scale.
    const NOISE_BITS: i32 = 22;
    /// The noise of an encryption or a rescaling grows with the ring, to this many bits at the largest.
    const FRESH_NOISE_BITS: i32 = 17;
    /// Slots that no result reads may hold partial sums that are larger than any value of the source.
    const HEADROOM: f64 = 5.0;

    /// `None` if the scheme is exact.
    pub fn for_passes(evidence: &Evidence) -> Option<Self> {
        (evidence.contract.absolute_tolerance > 0.0).then(|| Self::of(evidence.pipeline))
    }

    fn of(pipeline: &Pipeline) -> Self {
        let bits = |names: [&str; 2], usual: i32| {
            let given = pipeline.passes.iter().rev().flat_map(|pass| names.map(|name| pass.option(name)));
            given
                .flatten()
                .filter_map(|bits| bits.parse().ok())
                .find(|bits| (1..=128).contains(bits))
                .unwrap_or(usual)
        };
        let first = bits(["first-mod-bits", "first-mod-size"], Self::FIRST_BITS);
        let scaling = bits(["scaling-mod-bits", "scaling-mod-size"], Self::SCALING_BITS);
        let spare = (first - scaling).min(Self::FIRST_BITS - Self::SCALING_BITS);
        Self {
            largest: 2f64.powi(spare - 1) / Self::HEADROOM,
            tolerance: 2f64.powi(Self::NOISE_BITS - scaling).max(1e-3),
            noise: 2f64.powi(Self::FRESH_NOISE_BITS - scaling),
        }
    }

    pub fn domain(&self) -> Domain {
        let max_magnitude = Some(Int::from(self.largest as i64));
        Domain { max_float: Some(self.largest), max_magnitude, ..Domain::default() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_room_of_ckks_follows_its_moduli() {
        let room = |flags| Room::of(&Pipeline::parse(flags).unwrap());
        assert_eq!(room("--mlir-to-ckks"), Room { largest: 102.4, tolerance: 1e-3, noise: 2f64.powi(-28) });
        assert_eq!(room("--mlir-to-ckks=first-mod-bits=50").largest, 3.2);
        assert_eq!(
            room("--mlir-to-ckks=scaling-mod-bits=24"),
            Room { largest: 102.4, tolerance: 0.25, noise: 2f64.powi(-7) }
        );
    }
}
