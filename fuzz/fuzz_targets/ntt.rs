//! The NTT is evaluation at the odd powers of its root, and its inverse undoes it.
#![no_main]

use heir_fuzz_ring::{Int, Modulus, ntt, roots};

libfuzzer_sys::fuzz_target!(|input: (u128, u8, [u128; 16])| {
    let (limit, degree) = (Int::from(input.0), 1usize << (input.1 % 5));
    let order = 2 * degree as u64;
    let Some(q) = roots::prime_at_most(&limit, order).and_then(Modulus::new) else { return };
    let root = roots::any_root(&q, order).expect("q is 1 modulo the order");
    let coefficients: Vec<Int> = input.2[..degree].iter().map(|c| q.reduce(&Int::from(*c))).collect();
    let values = ntt::forward(&q, &root, &coefficients);
    for (k, value) in values.iter().enumerate() {
        assert_eq!(*value, ntt::evaluate(&q, &coefficients, &q.pow(&root, &Int::from(2 * k + 1))));
    }
    assert_eq!(ntt::inverse(&q, &q.inverse(&root).expect("a root is a unit"), &values), Some(coefficients));
});
