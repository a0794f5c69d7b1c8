//! Residue number systems.

use crate::{Int, Modulus};

/// One or more pairwise coprime moduli.
#[derive(Clone, Debug)]
pub struct Basis {
    limbs: Vec<Modulus>,
    product: Modulus,
    /// Entry i is 1 modulo limb i and 0 modulo every other.
    idempotents: Vec<Int>,
}

impl Basis {
    pub fn new(limbs: Vec<Modulus>) -> Option<Self> {
        let product = Modulus::new(limbs.iter().fold(Int::ONE, |product, limb| product * limb.value()))?;
        let idempotent = |limb: &Modulus| {
            let others = product.value() / limb.value();
            Some(limb.inverse(&others)? * others)
        };
        let idempotents = limbs.iter().map(idempotent).collect::<Option<_>>()?;
        Some(Self { limbs, product, idempotents })
    }

    pub fn limbs(&self) -> &[Modulus] {
        &self.limbs
    }

    pub fn product(&self) -> &Modulus {
        &self.product
    }

    pub fn decompose(&self, x: &Int) -> Vec<Int> {
        self.limbs.iter().map(|limb| limb.reduce(x)).collect()
    }

    /// The value in `[0, product)` with these residues.
    pub fn interpolate(&self, residues: &[Int]) -> Int {
        let sum = residues.iter().zip(&self.idempotents).fold(Int::ZERO, |sum, (r, e)| sum + r * e);
        self.product.reduce(&sum)
    }

    /// The residues in `target` of the centered value that `residues` stand for.
    pub fn convert(&self, residues: &[Int], target: &Basis) -> Vec<Int> {
        target.decompose(&self.product.centered(&self.interpolate(residues)))
    }
}
