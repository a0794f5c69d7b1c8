use heir_fuzz_ring::{Basis, Int, Modulus, PolyRing, bits, ntt, roots};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn ints(values: &[u64]) -> Vec<Int> {
    values.iter().map(|&v| Int::from(v)).collect()
}

fn ntt_ring(width: u32, n: usize) -> (PolyRing, Int) {
    let q = Modulus::new(roots::prime_at_most(&bits::signed_max(width), 2 * n as u64).unwrap()).unwrap();
    let root = roots::any_root(&q, 2 * n as u64).unwrap();
    (PolyRing::new(q, &[(0, Int::ONE), (n, Int::ONE)]).unwrap(), root)
}

fn ntt_product(q: &Modulus, root: &Int, a: &[Int], b: &[Int]) -> Vec<Int> {
    let (a, b) = (ntt::forward(q, root, a), ntt::forward(q, root, b));
    let pointwise: Vec<Int> = a.iter().zip(&b).map(|(x, y)| q.mul(x, y)).collect();
    ntt::inverse(q, &q.inverse(root).unwrap(), &pointwise).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn ntt_is_evaluation_at_odd_powers(width in 12u32..=128, values in vec(any::<u64>(), 1..20)) {
        let (ring, root) = ntt_ring(width, values.len());
        let (q, p) = (ring.modulus(), ring.reduce(ints(&values)));
        let direct = |k: usize| p.iter().enumerate().fold(Int::ZERO, |sum, (i, c)| sum + c * root.pow((2 * k + 1) * i));
        let expected: Vec<Int> = (0..p.len()).map(|k| direct(k) % q.value()).collect();
        prop_assert_eq!(ntt::forward(q, &root, &p), expected);
    }

    #[test]
    fn ntt_product_is_schoolbook_product(width in 12u32..=128, pairs in vec(any::<(u64, u64)>(), 1..20)) {
        let (ring, root) = ntt_ring(width, pairs.len());
        let (a, b): (Vec<u64>, Vec<u64>) = pairs.into_iter().unzip();
        prop_assert_eq!(ntt_product(ring.modulus(), &root, &ints(&a), &ints(&b)), ring.mul(&ints(&a), &ints(&b)));
    }

    #[test]
    fn both_products_match_tfhe_ntt(width in 14u32..=63, pairs in vec(any::<(u64, u64)>(), 32)) {
        let (ring, root) = ntt_ring(width, 32);
        let q = u64::try_from(ring.modulus().value()).unwrap();
        let (mut a, mut b): (Vec<u64>, Vec<u64>) = pairs.into_iter().map(|(a, b)| (a % q, b % q)).unzip();
        let schoolbook = ring.mul(&ints(&a), &ints(&b));
        let transformed = ntt_product(ring.modulus(), &root, &ints(&a), &ints(&b));
        let plan = tfhe_ntt::prime64::Plan::try_new(32, q).unwrap();
        plan.fwd(&mut a);
        plan.fwd(&mut b);
        plan.mul_assign_normalize(&mut a, &b);
        plan.inv(&mut a);
        prop_assert_eq!(&schoolbook, &ints(&a));
        prop_assert_eq!(&transformed, &ints(&a));
    }

    #[test]
    fn word_path_matches_plain_arithmetic(q in 2u64.., a: u64, b: i64) {
        let (modulus, a, b) = (Modulus::new(q).unwrap(), Int::from(a), Int::from(b));
        let q = Int::from(q);
        prop_assert_eq!(modulus.mul(&a, &b), (&a * &b % &q + &q) % &q);
    }

    #[test]
    fn basis_conversion_keeps_the_centered_value(x in -1657i64..=1657) {
        let basis = |qs: &[u64]| Basis::new(qs.iter().map(|&q| Modulus::new(q).unwrap()).collect()).unwrap();
        let (from, to) = (basis(&[13, 15, 17]), basis(&[7, 65537]));
        let converted = from.convert(&from.decompose(&Int::from(x)), &to);
        prop_assert_eq!(converted, vec![Int::from(x.rem_euclid(7)), Int::from(x.rem_euclid(65537))]);
    }

    #[test]
    fn monomials_multiply_in_any_ideal(low in vec(-9i64..9, 1..6), i in 0u64..500, j in 0u64..500) {
        let mut ideal: Vec<(usize, Int)> = low.iter().map(|&c| Int::from(c)).enumerate().collect();
        ideal.push((low.len(), Int::from(5)));
        let ring = PolyRing::new(Modulus::new(36).unwrap(), &ideal).unwrap();
        let mut long = vec![Int::ZERO; (i + j) as usize];
        long.push(Int::ONE);
        prop_assert_eq!(ring.mul(&ring.monomial(i), &ring.monomial(j)), ring.reduce(long));
    }

    #[test]
    fn wrapping_matches_machine_casts(x: i128) {
        prop_assert_eq!(bits::signed(&Int::from(x), 16), Int::from(x as i16));
        prop_assert_eq!(bits::unsigned(&Int::from(x), 128), Int::from(x as u128));
        prop_assert_eq!(bits::signed(&(Int::from(x) * Int::from(x)), 128), Int::from(x.wrapping_mul(x)));
    }
}

#[test]
fn known_values_modulo_17() {
    let q = Modulus::new(17).unwrap();
    assert_eq!(roots::canonical_root(&q, 8), Some(Int::from(9)));
    assert_eq!(roots::canonical_root(&q, 6), None);
    assert_eq!(ntt::forward(&q, &Int::from(2), &ints(&[0, 1, 0, 0])), ints(&[2, 8, 15, 9]));
    assert_eq!((q.centered(&Int::from(8)), q.centered(&Int::from(9))), (Int::from(8), Int::from(-8)));
    assert_eq!(q.inverse(&Int::ZERO), None);
}

#[test]
fn degenerate_structures_are_refused() {
    let six = Modulus::new(6).unwrap();
    assert!(Modulus::new(1).is_none());
    assert!(Basis::new(vec![six.clone(), Modulus::new(4).unwrap()]).is_none());
    assert!(PolyRing::new(six, &[(0, Int::ONE), (2, Int::from(2))]).is_none());
}

#[test]
fn an_order_just_below_a_word_is_factored() {
    let order = 3000000967 * 6148912709;
    assert!(!roots::has_order(&Modulus::new(17).unwrap(), &Int::ONE, order));
}
