//! What a whole pipeline promises, from the rows of its passes.

use crate::{Meaning, may_leave_casts, row};
use heir_fuzz_case::{Pass, Pipeline};
use heir_fuzz_interp::Domain;
use heir_fuzz_ir::Int;

const DEFAULT_PLAINTEXT_MODULUS: i64 = 65537;
/// Above this, reassociated and encrypted floats lose too many digits to be compared.
const MAX_FLOAT: f64 = 1e4;
/// A slot of CKKS is a float, and an `f32` holds no larger integer exactly.
const MAX_REAL_INTEGER: i64 = 1 << 24;

#[derive(Clone, Debug, Default)]
pub struct Contract {
    pub domain: Domain,
    /// Integers may come back as residues: modulo `Some(m)`, or modulo half the range of their type.
    pub residues: Option<Option<Int>>,
    /// Floats may differ by this much, whatever their size.
    pub absolute_tolerance: f64,
    /// The last pass that may turn polynomial arguments and results to the other form.
    pub changes_form_at: Option<usize>,
    /// Dialects whose types must be gone at the end.
    pub removed: Vec<&'static str>,
    /// Whether casts may stay, as they do after a pass that converts only a part.
    pub may_leave_casts: bool,
    /// A pass after which values cannot be compared.
    pub unjudged: Option<String>,
    /// Whether one pass object may serve many programs.
    pub stateless: bool,
}

fn number(pass: &Pass, option: &str) -> Option<Int> {
    pass.option(option)?.parse().ok().filter(|value| *value > Int::ONE)
}

impl Contract {
    pub fn of(pipeline: &Pipeline) -> Self {
        let mut contract = Self { stateless: true, ..Self::default() };
        for (index, pass) in pipeline.opt_passes().iter().enumerate() {
            contract.may_leave_casts |= may_leave_casts(&pass.name);
            // A pass that is not catalogued is held to keeping the meaning, and to nothing else.
            let Some(row) = row(&pass.name) else {
                (contract.stateless, contract.removed) = (false, Vec::new());
                continue;
            };
            contract.stateless &= row.stateless;
            contract.removed.retain(|dialect| !row.adds.contains(dialect));
            contract.removed.extend(row.removes);
            for meaning in row.meanings {
                let domain = contract.apply(*meaning, pass, index, pipeline);
                contract.domain = std::mem::take(&mut contract.domain).and(domain);
            }
        }
        contract
    }

    /// Notes how values correspond across the pass, and gives its domain.
    fn apply(&mut self, meaning: Meaning, pass: &Pass, index: usize, pipeline: &Pipeline) -> Domain {
        let exact = Domain { no_wrap: true, ..Domain::default() };
        let below_half =
            |modulus: Int| Domain { max_magnitude: Some((modulus - Int::ONE) / 2), ..exact.clone() };
        let reassociated = Domain { max_float: Some(MAX_FLOAT), ..Domain::default() };
        match meaning {
            Meaning::Reassociates => return reassociated,
            Meaning::Approximates => return Domain { approximates: true, ..reassociated },
            Meaning::Exact => return exact,
            Meaning::Residues => {
                let modulus = number(pass, "modulus");
                self.residues = Some(modulus.clone());
                return Domain { widen_with_headroom: modulus.is_none(), ..exact };
            }
            Meaning::SecretResidues => {
                if let Some(modulus) = number(pass, "modulus") {
                    self.residues = Some(Some(modulus.clone()));
                    return below_half(modulus);
                }
            }
            Meaning::IntegerSlots => {
                let chosen = pipeline.passes.iter().find_map(|pass| number(pass, "plaintext-modulus"));
                return below_half(chosen.unwrap_or(DEFAULT_PLAINTEXT_MODULUS.into()));
            }
            Meaning::RealSlots => {
                self.absolute_tolerance = 1e-3;
                return Domain { max_magnitude: Some(MAX_REAL_INTEGER.into()), ..exact }.and(reassociated);
            }
            Meaning::ChangesForm => self.changes_form_at = Some(index),
            Meaning::Unjudged => self.unjudged = Some(pass.name.clone()),
        }
        Domain::default()
    }
}
