//! Primes and roots of unity.

use crate::{Int, Modulus};
use num_prime::nt_funcs;

/// Primality, for values below 2^128; larger ones count as composite.
pub fn is_prime(n: &Int) -> bool {
    u128::try_from(n).is_ok_and(|n| nt_funcs::is_prime(&n, None).probably())
}

/// The largest prime at most `limit`, and below 2^128, that is 1 modulo `step`.
pub fn prime_at_most(limit: &Int, step: u64) -> Option<Int> {
    let (limit, step) = (&limit.clone().min(u128::MAX.into()), Int::from(step));
    let first = limit - (limit - Int::ONE) % &step;
    std::iter::successors(Some(first), |n| Some(n - &step)).take_while(|n| *n > Int::ONE).find(is_prime)
}

/// Whether the multiplicative order of `x` is exactly `order`.
pub fn has_order(modulus: &Modulus, x: &Int, order: u128) -> bool {
    let is_one = |exponent: u128| modulus.pow(x, &Int::from(exponent)) == Int::ONE;
    order > 0 && is_one(order) && nt_funcs::factorize128(order).keys().all(|p| !is_one(order / p))
}

fn group_order(modulus: &Modulus) -> Option<u128> {
    is_prime(modulus.value()).then(|| u128::try_from(modulus.value()).ok().map(|q| q - 1))?
}

/// The least generator of the units modulo a prime.
pub fn least_generator(modulus: &Modulus) -> Option<Int> {
    let units = group_order(modulus)?;
    let factors = nt_funcs::factorize128(units);
    (1..=units)
        .map(Int::from)
        .find(|g| factors.keys().all(|p| modulus.pow(g, &Int::from(units / p)) != Int::ONE))
}

/// The primitive root g^((q-1)/order), for the least generator g of a prime q.
pub fn canonical_root(modulus: &Modulus, order: u64) -> Option<Int> {
    let cofactor = cofactor(modulus, order)?;
    Some(modulus.pow(&least_generator(modulus)?, &cofactor))
}

/// Some primitive root of this order modulo a prime. Unlike [`canonical_root`], it never factors q - 1.
pub fn any_root(modulus: &Modulus, order: u64) -> Option<Int> {
    let cofactor = cofactor(modulus, order)?;
    (1u64..).map(|x| modulus.pow(&Int::from(x), &cofactor)).find(|w| has_order(modulus, w, order.into()))
}

fn cofactor(modulus: &Modulus, order: u64) -> Option<Int> {
    let (units, order) = (group_order(modulus)?, u128::from(order));
    (units.checked_rem(order)? == 0).then(|| Int::from(units / order))
}
