//! A generated program is judged as it is in memory, without what heir-opt adds when it prints one.

use heir_fuzz_checks::{Effort, ValueOracle};
use heir_fuzz_finding::Judgement;
use heir_fuzz_generators::{BYTES_PER_CASE, Bias, Capabilities, Family, Generator, Unstructured};
use heir_fuzz_ir::{Module, Ring};
use heir_fuzz_passes::Contract;
use std::collections::BTreeSet;

const CASES_A_RECIPE: usize = 150;

/// Such programs are drawn for what else they may show: crashes and invalid IR.
fn has_no_meaning(module: &Module) -> bool {
    let is_open = |ring: &Ring| ring.ideal.is_none() || ring.coefficient.float_kind().is_some();
    module.root.any(&|op| op.name == "builtin.unrealized_conversion_cast")
        || module.used_types().iter().filter_map(|ty| ty.cleartext().element().ring()).any(is_open)
}

#[test]
fn the_interpreter_runs_what_every_recipe_writes() {
    let generator = Generator::with_all_recipes(Capabilities::default(), &Family::ALL, None, &[]).unwrap();
    let (mut rng, mut bytes, contract) =
        (fastrand::Rng::with_seed(1), [0; BYTES_PER_CASE], Contract::default());
    let mut lacks = BTreeSet::new();
    for (index, recipe) in generator.recipes().iter().enumerate() {
        for _ in 0..CASES_A_RECIPE {
            rng.fill(&mut bytes);
            let source =
                &generator.generate_from(index, &mut Unstructured::new(&bytes), &Bias::default()).module;
            let oracle = ValueOracle {
                source,
                contract: &contract,
                effort: Effort::QUICK,
                intt_takes_inverse_root: true,
            };
            if let Judgement::Unchecked(why) = oracle.judge(source, None)
                && why.contains("lacks")
                && !why.contains("the docs leave open")
                && !has_no_meaning(source)
            {
                lacks.insert((recipe.name, why));
            }
        }
    }
    assert_eq!(lacks, BTreeSet::new());
}
