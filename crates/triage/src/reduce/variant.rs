//! The cases that are one edit away from a case, and how large each is.

use super::{literals, ports, regions, structure, types, windows};
use heir_fuzz_case::Pipeline;
use heir_fuzz_compiler::SLOT_OPTIONS;
use heir_fuzz_finding::{unusual_features, window_features};
use heir_fuzz_ir::{Module, Op, Value};
use heir_fuzz_oracle::Subject;
use rustc_hash::{FxBuildHasher, FxHashSet};
use std::hash::BuildHasher;

/// A round visits so many ops that their number times the size of the program is about this.
const OPS_PER_ROUND: usize = 3000;
/// Names a kind of edit and its place, in a way that outlasts edits elsewhere.
pub(super) type Site = u64;
/// One of the edits at a site.
pub(super) type Edit = (Site, usize);

/// What a reduction may change.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    Everything,
    /// Only pass options and whole functions. For IR whose attributes an earlier analysis wrote, and which
    /// any other edit would leave inconsistent.
    Outline,
}

/// Not yet printed, as most variants are never tried.
pub(super) struct Variant {
    module: Module,
    pipeline: Pipeline,
    pub cost: usize,
    pub edit: Edit,
}

impl Variant {
    pub fn new(mut module: Module, pipeline: Pipeline, edit: Edit) -> Self {
        module.refresh_signatures();
        let options: usize = pipeline.passes.iter().map(|pass| pass.options.len()).sum();
        let mut cost = 30 * pipeline.passes.len()
            + 2 * options
            + 8 * (unusual_features(&module).len() + window_features(&module).len());
        module.root.walk(&mut |op| {
            let ports = op.blocks().map(|block| block.args.len()).sum::<usize>() + op.operands.len();
            // A sum is the plainest op, so others give way to it.
            let is_sum = op.mnemonic().starts_with("add");
            // Single bits take paths of their own, so they stay only where the bug needs them.
            let is_bit = |value: &Value| module.ty(*value).element().width() == Some(1);
            let is_on_bits = op.dialect() == "arith" && op.operands.last().is_some_and(is_bit);
            cost += ports
                + usize::from(is_on_bits)
                + if op.is_constant() {
                    3
                } else if is_sum {
                    10
                } else {
                    14
                };
        });
        Self { module, pipeline, cost, edit }
    }

    pub fn printed(self) -> Trial {
        Trial { subject: Subject::new(self.module, self.pipeline), cost: self.cost, edit: self.edit }
    }
}

pub(super) struct Trial {
    pub subject: Subject,
    pub cost: usize,
    pub edit: Edit,
}

impl Trial {
    /// Ties go to the shorter and then the earlier text, which leads different cases to the same end.
    pub fn rank(&self) -> (usize, usize, &str) {
        (self.cost, self.subject.case.program.len(), &self.subject.case.program)
    }
}

/// The number of rounds that it takes to visit every op.
pub(super) fn stride(module: &Module) -> usize {
    let count = module.ops().len();
    (count * count).div_ceil(OPS_PER_ROUND).clamp(1, count.max(1))
}

/// Which ops are edited: one in `stride`, starting at a place that moves with `number`.
#[derive(Clone, Copy)]
pub(super) struct Round {
    pub number: usize,
    pub stride: usize,
}

/// Makes the edits one on top of the other, and gives each stage. Those that no longer gain anything are left out.
pub(super) fn chained(start: &Trial, edits: &[Edit], scope: Scope, round: Round) -> Vec<Variant> {
    let (Ok(module), pipeline) = (&start.subject.module, &start.subject.case.pipeline) else {
        return Vec::new();
    };
    let mut stages: Vec<Variant> = Vec::new();
    for edit in edits {
        let (module, pipeline, cost) = stages
            .last()
            .map_or((module, pipeline, start.cost), |last| (&last.module, &last.pipeline, last.cost));
        let everywhere = Round { stride: 1, ..round };
        let all =
            variants(module, pipeline, scope, everywhere, |site| site != edit.0, &mut FxHashSet::default());
        let stage = all.into_iter().find(|variant| variant.edit == *edit && variant.cost <= cost);
        stages.extend(stage.map(|stage| Variant { edit: Edit::default(), ..stage }));
    }
    stages
}

/// The variants of one round, from the sites that are not spent. Those sites are added to `visited`.
pub(super) fn variants(
    module: &Module,
    pipeline: &Pipeline,
    scope: Scope,
    Round { number: round, stride }: Round,
    is_spent: impl Fn(Site) -> bool,
    visited: &mut FxHashSet<Site>,
) -> Vec<Variant> {
    let (mut all, had_spare_places) = (Vec::new(), windows::has_spare_places(module));
    let mut visit = |kind: &str, op: Option<&Op>, make: &dyn Fn() -> Vec<Module>| {
        let place = op.map(|op| (&op.name, if op.results.is_empty() { &op.operands } else { &op.results }));
        // Any other edit can leave something unused.
        let place = (place, matches!(kind, "ports" | "functions").then_some(round));
        let site = FxBuildHasher.hash_one((kind, place));
        if is_spent(site) {
            return;
        }
        visited.insert(site);
        for (number, mut module) in make().into_iter().enumerate() {
            if scope == Scope::Everything {
                module.remove_dead_ops();
            }
            if had_spare_places || !windows::has_spare_places(&module) {
                all.push(Variant::new(module, pipeline.clone(), (site, number)));
            }
        }
    };
    visit("functions", None, &|| structure::without_functions(module));
    if scope == Scope::Everything {
        let (ops, fixed) = (module.ops(), module.bodies_to_keep());
        for position in (round % stride..ops.len()).step_by(stride).filter(|position| !fixed[*position]) {
            visit("structure", Some(ops[position]), &|| {
                structure::variants(module, position, pipeline.emitter().is_some())
            });
            visit("regions", Some(ops[position]), &|| regions::variants(module, position));
            visit("literals", Some(ops[position]), &|| literals::variants(module, position));
            visit("windows", Some(ops[position]), &|| {
                windows::variants(module, position).unwrap_or_default()
            });
        }
        visit("ports", None, &|| ports::variants(module));
        // These keep the number of ops, so they can wait until few are left.
        if round.is_multiple_of(stride) {
            visit("types", None, &|| types::variants(module));
        }
        visit("dead ops", None, &|| vec![module.clone()]);
    }
    for other in pipelines(pipeline) {
        let site = FxBuildHasher.hash_one(&other);
        if !is_spent(site) {
            all.push(Variant::new(module.clone(), other, (site, 0)));
        }
    }
    all
}

fn is_slot_count(option: &str) -> bool {
    option.contains("slot") || SLOT_OPTIONS.iter().any(|name| option.starts_with(name))
}

fn pipelines(pipeline: &Pipeline) -> Vec<Pipeline> {
    let mut all = Vec::new();
    for (index, pass) in pipeline.passes.iter().enumerate() {
        let mut edit = |change: &dyn Fn(&mut Pipeline)| {
            all.push(pipeline.clone());
            change(all.last_mut().expect("just pushed"));
        };
        edit(&|copy| drop(copy.passes.remove(index)));
        edit(&|copy| copy.passes.truncate(index + 1));
        // Without its slot count a pass works on a thousand slots, which is slower and no clearer.
        edit(&|copy| copy.passes[index].options.retain(|option| is_slot_count(option)));
        for option in (0..pass.options.len()).filter(|option| !is_slot_count(&pass.options[*option])) {
            edit(&|copy| drop(copy.passes[index].options.remove(option)));
        }
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edits_found_on_one_case_apply_on_top_of_each_other() {
        let module = heir_fuzz_ir::parse(
            r#""func.func"() <{sym_name = "f", function_type = (i8) -> i8}> ({
            ^bb0(%a: i8):
              %0 = "arith.muli"(%a, %a) : (i8, i8) -> i8
              %1 = "arith.subi"(%0, %a) : (i8, i8) -> i8
              %2 = "arith.xori"(%1, %a) : (i8, i8) -> i8
              %3 = "arith.andi"(%2, %a) : (i8, i8) -> i8
              "func.return"(%3) : (i8) -> ()
            }) : () -> ()"#,
        )
        .unwrap();
        let (pipeline, round) = (Pipeline::default(), Round { number: 0, stride: 1 });
        let dropping = |name: &str| {
            let all =
                variants(&module, &pipeline, Scope::Everything, round, |_| false, &mut Default::default());
            let fits = |variant: &Variant| {
                variant.module.op_count() == 3 && !variant.module.root.any(&|op| op.name == name)
            };
            all.into_iter().find(fits).unwrap()
        };
        let edits = ["arith.subi", "arith.muli", "arith.xori"].map(|name| dropping(name).edit);
        let stages = chained(&dropping("arith.muli").printed(), &edits, Scope::Everything, round);
        assert_eq!(stages.iter().map(|stage| stage.module.op_count()).collect::<Vec<_>>(), [2, 1]);
    }

    #[test]
    fn a_terminator_with_a_region_stays_at_the_end_of_its_block() {
        let module = heir_fuzz_ir::parse(
            r#""func.func"() <{sym_name = "f", function_type = (i8, index) -> i8}> ({
            ^bb0(%a: i8, %n: index):
              %r = "scf.parallel"(%n, %n, %n, %a) <{operandSegmentSizes = array<i32: 1, 1, 1, 1>}> ({
              ^bb0(%i: index):
                "scf.reduce"(%a) ({
                ^bb0(%x: i8, %y: i8):
                  "scf.reduce.return"(%x) : (i8) -> ()
                }) : (i8) -> ()
              }) : (index, index, index, i8) -> i8
              "func.return"(%r) : (i8) -> ()
            }) : () -> ()"#,
        )
        .unwrap();
        let position = module.ops().iter().position(|op| op.name == "scf.reduce").unwrap();
        assert!(super::super::structure::sum_for_effect(&mut module.clone(), position, 0).is_none());
        for number in 0..4 {
            let (round, unseen) = (Round { number, stride: 1 }, &mut Default::default());
            assert!(
                !variants(&module, &Pipeline::default(), Scope::Everything, round, |_| false, unseen)
                    .is_empty()
            );
        }
    }

    #[test]
    fn a_slot_count_stays_under_any_of_its_names() {
        for option in ["min-slot-count=8", "ciphertext-size=8"] {
            let whole = Pipeline::parse(&format!("'--a={option} other=1'")).unwrap();
            let passes = Vec::from_iter(pipelines(&whole).into_iter().flat_map(|pipeline| pipeline.passes));
            assert!(passes.iter().all(|pass| pass.options[0] == option));
            assert!(passes.iter().any(|pass| pass.options.len() == 1));
        }
    }
}
