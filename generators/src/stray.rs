//! Gives passes ops that their recipe does not name. A recipe lists what its passes act on, and their bugs often lie
//! in what they overlook.

use crate::bias::{Feature, RecipeBias};
use crate::dice::Dice;
use crate::profile::{Groups, Numbers, Profile, groups};
use heir_fuzz_case::{Pass, Pipeline};
use heir_fuzz_passes::{Meaning, Need, is_slow, row};

pub(crate) const STRAY: &str = "ops that the recipe does not name";
const SHARE: f32 = 0.15;

/// Whether the pass has to get any valid program right. A conversion, and all that follows the choice of a back end,
/// only refuses what it does not know.
fn takes_any_op(pass: &Pass) -> bool {
    let takes_any = row(&pass.name).is_some_and(|row| {
        row.removes.is_empty()
            && row.needs.iter().all(|need| matches!(need, Need::Wrapped | Need::Captured))
            && row
                .meanings
                .iter()
                .all(|meaning| matches!(meaning, Meaning::Reassociates | Meaning::ChangesForm))
    });
    takes_any && !is_slow(&pass.name) && pass.option("backend").is_none()
}

fn unnamed(profile: &Profile) -> Vec<Groups> {
    let possible = match profile.numbers {
        Numbers::Residues => groups!(MODULAR | CONTAINERS | ROTATE),
        Numbers::Polynomials => groups!(MODULAR | CONTAINERS | ROTATE | POLYNOMIAL | NTT),
        _ => groups!(EVERYTHING | MATH | UNCOMMON),
    };
    possible.difference(profile.focus | profile.extras).iter().collect()
}

/// In some cases, one more group to focus on.
pub(crate) fn group(
    dice: &mut Dice,
    profile: &Profile,
    pipeline: &Pipeline,
    bias: Option<&RecipeBias>,
) -> Option<Groups> {
    let share = SHARE * bias.map_or(1.0, |bias| bias.weight(Feature::plain(STRAY)));
    (pipeline.passes.iter().all(takes_any_op) && dice.chance(share)).then_some(())?;
    let groups = unnamed(profile);
    // That group has the most rows, and the fewest recipes.
    let weights =
        Vec::from_iter(groups.iter().map(|group| if *group == Groups::UNCOMMON { 4.0 } else { 1.0 }));
    Some(groups[dice.weighted(&weights)?])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_passes_that_promise_to_take_any_op_get_strays() {
        let takes = |flags| Pipeline::parse(flags).unwrap().passes.iter().all(takes_any_op);
        assert!(takes("--wrap-generic --select-rewrite --convert-polynomial-mul-to-ntt"));
        for flags in
            ["--polynomial-to-mod-arith", "--mlir-to-bgv", "--annotate-module=backend=lattigo", "--unknown"]
        {
            assert!(!takes(flags), "{flags}");
        }
    }

    #[test]
    fn a_stray_group_suits_the_numbers_and_is_not_named_already() {
        let rings = Profile::plain(Numbers::Polynomials, Groups::POLYNOMIAL, groups!(MODULAR | CONTAINERS));
        assert_eq!(unnamed(&rings), [Groups::ROTATE, Groups::NTT]);
        let words = Profile::plain(Numbers::Words, Groups::BASIC, Groups::EVERYTHING);
        assert_eq!(unnamed(&words), [Groups::MATH, Groups::UNCOMMON]);
    }
}
