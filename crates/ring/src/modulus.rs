//! Z_q.

use crate::{Int, bits};

/// A modulus q >= 2. Every result is canonical, in `[0, q)`; arguments need not be.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Modulus {
    q: Int,
    word: Option<u64>,
}

impl Modulus {
    pub fn new(q: impl Into<Int>) -> Option<Self> {
        let q = q.into();
        (q > Int::ONE).then(|| Self { word: u64::try_from(&q).ok(), q })
    }

    pub fn value(&self) -> &Int {
        &self.q
    }

    pub fn is_canonical(&self, x: &Int) -> bool {
        *x >= Int::ZERO && *x < self.q
    }

    pub fn reduce(&self, x: &Int) -> Int {
        if let (Some(q), Ok(x)) = (self.word, u64::try_from(x)) {
            return Int::from(x % q);
        }
        let remainder = x % &self.q;
        if remainder < Int::ZERO { remainder + &self.q } else { remainder }
    }

    /// The representative in `[-q/2, q/2)`.
    pub fn centered(&self, x: &Int) -> Int {
        let standard = self.reduce(x);
        if &standard + &standard < self.q { standard } else { standard - &self.q }
    }

    pub fn add(&self, a: &Int, b: &Int) -> Int {
        self.reduce(&(a + b))
    }

    pub fn sub(&self, a: &Int, b: &Int) -> Int {
        self.reduce(&(a - b))
    }

    pub fn mul(&self, a: &Int, b: &Int) -> Int {
        match (self.word, u64::try_from(a), u64::try_from(b)) {
            (Some(q), Ok(a), Ok(b)) => Int::from(u128::from(a) * u128::from(b) % u128::from(q)),
            _ => self.reduce(&(a * b)),
        }
    }

    /// `base` to a non-negative power.
    pub fn pow(&self, base: &Int, exponent: &Int) -> Int {
        (0..bits::length(exponent)).rev().fold(Int::ONE, |power, bit| {
            let square = self.mul(&power, &power);
            if (exponent >> bit as usize) & Int::ONE == Int::ONE { self.mul(&square, base) } else { square }
        })
    }

    pub fn inverse(&self, x: &Int) -> Option<Int> {
        use dashu_int::ops::ExtendedGcd;
        let (gcd, factor, _) = self.reduce(x).gcd_ext(&self.q);
        (Int::from(gcd) == Int::ONE).then(|| self.reduce(&factor))
    }
}
