//! The negacyclic number-theoretic transform, in natural order. `root` has order 2N throughout.

use crate::{Int, Modulus};

/// Entry k is the polynomial's value at root^(2k+1).
pub fn forward(modulus: &Modulus, root: &Int, coefficients: &[Int]) -> Vec<Int> {
    dft(modulus, &modulus.mul(root, root), twist(modulus, &Int::ONE, root, coefficients))
}

/// Undoes [`forward`], given the inverse of its root. `None` if N has no inverse.
pub fn inverse(modulus: &Modulus, inverse_root: &Int, evaluations: &[Int]) -> Option<Vec<Int>> {
    let scale = modulus.inverse(&Int::from(evaluations.len()))?;
    let twisted = dft(modulus, &modulus.mul(inverse_root, inverse_root), evaluations.to_vec());
    Some(twist(modulus, &scale, inverse_root, &twisted))
}

/// The polynomial's value at `point`, by Horner's rule.
pub fn evaluate(modulus: &Modulus, coefficients: &[Int], point: &Int) -> Int {
    coefficients.iter().rev().fold(Int::ZERO, |value, c| modulus.add(&modulus.mul(&value, point), c))
}

/// Multiplies entry i by scale * ratio^i.
fn twist(modulus: &Modulus, scale: &Int, ratio: &Int, values: &[Int]) -> Vec<Int> {
    let factors = std::iter::successors(Some(scale.clone()), |factor| Some(modulus.mul(factor, ratio)));
    values.iter().zip(factors).map(|(value, factor)| modulus.mul(value, &factor)).collect()
}

/// Values at the powers of `omega`: radix 2 while the length is even, then directly.
fn dft(modulus: &Modulus, omega: &Int, values: Vec<Int>) -> Vec<Int> {
    let n = values.len();
    if n % 2 == 1 || n == 0 {
        return (0..n).map(|k| evaluate(modulus, &values, &modulus.pow(omega, &Int::from(k)))).collect();
    }
    let square = modulus.mul(omega, omega);
    let half = |parity| dft(modulus, &square, values.iter().skip(parity).step_by(2).cloned().collect());
    let (even, odd) = (half(0), twist(modulus, &Int::ONE, omega, &half(1)));
    let sums = even.iter().zip(&odd).map(|(e, o)| modulus.add(e, o));
    sums.chain(even.iter().zip(&odd).map(|(e, o)| modulus.sub(e, o))).collect()
}
