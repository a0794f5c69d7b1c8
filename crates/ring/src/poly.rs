//! Z_q\[x\]/(f).

use crate::{Int, Modulus};

/// A quotient ring whose elements are `degree()` coefficients, lowest degree first.
#[derive(Clone, Debug)]
pub struct PolyRing {
    modulus: Modulus,
    degree: usize,
    /// The terms that x^degree equals. Sparse, because real ideals have two terms.
    overflow: Vec<(usize, Int)>,
}

impl PolyRing {
    /// The ring modulo the ideal with these `(exponent, coefficient)` terms. `None` unless the ideal has
    /// positive degree and an invertible leading coefficient.
    pub fn new(modulus: Modulus, ideal: &[(usize, Int)]) -> Option<Self> {
        let (degree, leading) = ideal.iter().max_by_key(|term| term.0).filter(|term| term.0 > 0)?;
        let scale = -modulus.inverse(leading)?;
        let overflow = ideal
            .iter()
            .filter(|term| term.0 < *degree)
            .map(|(exponent, coefficient)| (*exponent, modulus.mul(coefficient, &scale)))
            .filter(|term| term.1 != Int::ZERO)
            .collect();
        Some(Self { modulus, degree: *degree, overflow })
    }

    pub fn modulus(&self) -> &Modulus {
        &self.modulus
    }

    pub fn degree(&self) -> usize {
        self.degree
    }

    /// Whether the ideal is x^N + 1.
    pub fn is_negacyclic(&self) -> bool {
        self.overflow == [(0, self.modulus.value() - Int::ONE)]
    }

    /// The canonical form of a polynomial of any length.
    pub fn reduce(&self, mut coefficients: Vec<Int>) -> Vec<Int> {
        while coefficients.len() > self.degree {
            let top = self.modulus.reduce(&coefficients.pop().unwrap_or_default());
            let shift = coefficients.len() - self.degree;
            for (exponent, factor) in &self.overflow {
                coefficients[shift + exponent] += self.modulus.mul(&top, factor);
            }
        }
        coefficients.resize(self.degree, Int::ZERO);
        coefficients.iter().map(|c| self.modulus.reduce(c)).collect()
    }

    /// The schoolbook product.
    pub fn mul(&self, a: &[Int], b: &[Int]) -> Vec<Int> {
        let mut product = vec![Int::ZERO; a.len() + b.len()];
        for (i, x) in a.iter().enumerate().filter(|(_, x)| **x != Int::ZERO) {
            for (j, y) in b.iter().enumerate() {
                product[i + j] += x * y;
            }
        }
        self.reduce(product)
    }

    /// The element x^exponent.
    pub fn monomial(&self, exponent: u64) -> Vec<Int> {
        if exponent > 2 * self.degree as u64 {
            let half = self.monomial(exponent / 2);
            return self.mul(&self.mul(&half, &half), &self.monomial(exponent % 2));
        }
        let mut coefficients = vec![Int::ZERO; exponent as usize];
        coefficients.push(Int::ONE);
        self.reduce(coefficients)
    }
}
