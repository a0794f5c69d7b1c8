use super::*;
use crate::testing::function;
use heir_fuzz_ir::parse_type;

const DRAWS: usize = 2000;

/// For a program with these ops on the argument `%x`.
fn arguments(body: &str, approximates: bool) -> Arguments {
    let text = function("f", "%x:f32", &format!("{body}; return"));
    Arguments::new(&heir_fuzz_ir::parse(&text).unwrap(), approximates)
}

/// Its landmarks are 2 and 50.
fn plain() -> Arguments {
    arguments("%k = arith.constant value=50", false)
}

fn drawn(arguments: &mut Arguments, ty: &str, style: Style) -> Vec<f64> {
    let ty = parse_type(ty).unwrap();
    let draw = |_| match arguments.scalar(&ty, style).unwrap() {
        Datum::Float(value) => value,
        other => other.int().unwrap().to_f64().value(),
    };
    (0..DRAWS).map(draw).collect()
}

/// The values that a style can give, in order.
fn reach(arguments: &mut Arguments, ty: &str, style: Style) -> Vec<f64> {
    let mut values = drawn(arguments, ty, style);
    values.sort_by(f64::total_cmp);
    values.dedup();
    values
}

fn steps(range: std::ops::RangeInclusive<i32>, size: f64) -> Vec<f64> {
    range.map(|step| f64::from(step) * size).collect()
}

#[test]
fn each_style_of_integers_has_its_reach() {
    let reach = |style| reach(&mut plain(), "i8", style);
    assert_eq!(reach(Style::Small(3)), steps(-3..=3, 1.0));
    assert_eq!(reach(Style::Boundaries), [-128., -127., -1., 0., 1., 2., 3., 49., 50., 51., 127.]);
    assert_eq!(reach(Style::Landmarks), [-51., -50., -49., -3., -2., -1., 1., 2., 3., 49., 50., 51.]);
}

#[test]
fn styles_favour_what_they_are_named_for() {
    let share = |style, test: fn(&f64) -> bool| {
        drawn(&mut plain(), "i32", style).into_iter().filter(test).count() as f64 / DRAWS as f64
    };
    for (what, found, expected) in [
        ("zeros", share(Style::Sparse, |value| *value == 0.0), 0.75),
        ("negated landmarks", share(Style::Landmarks, |value| *value < 0.0), 0.25),
        ("the limits of the type", share(Style::Boundaries, |value| value.abs() > 1e9), 0.5),
        ("short numbers", share(Style::Scaled, |value| value.abs() < 32768.0), 0.53),
        ("negative ones", share(Style::Scaled, |value| *value < 0.0), 0.5),
    ] {
        assert!((found - expected).abs() < 0.05, "{what}: {found}");
    }
}

#[test]
fn each_style_of_indices_has_its_reach() {
    let reach = |style| reach(&mut plain(), "index", style);
    assert_eq!(reach(Style::Uniform(-1)), [-1.0]);
    assert_eq!(reach(Style::Small(3)), steps(0..=3, 1.0));
    assert_eq!(reach(Style::Scaled), steps(-20..=19, 1.0));
    assert_eq!(reach(Style::Random), steps(-2..=19, 1.0));
}

#[test]
fn floats_are_dyadic_where_no_interval_is_declared() {
    let reach = |style| reach(&mut plain(), "f64", style);
    assert_eq!(reach(Style::Small(3)), steps(-3..=3, 0.5));
    assert_eq!(reach(Style::Random), steps(-8..=10, 0.25));
    let (tiny, long): (Vec<f64>, _) = reach(Style::Scaled).into_iter().partition(|value| value.abs() < 1e-12);
    assert_eq!(tiny, steps(-8..=8, FloatKind::F64.epsilon() / 4.0));
    assert_eq!([long[0].round(), long[long.len() - 1].round()], [-4.0, 4.0]);
}

#[test]
fn floats_keep_to_a_declared_interval_but_for_random_ones() {
    let declared = || arguments("%r:f32 = math.exp %x domain_lower=2.0 domain_upper=10.0", true);
    let reach = |style| reach(&mut declared(), "f32", style);
    assert_eq!(reach(Style::Small(1)), steps(5..=19, 0.5));
    assert_eq!(reach(Style::Boundaries), steps(4..=20, 0.5));
    assert_eq!(reach(Style::Random), steps(-8..=10, 0.25));
}

#[test]
fn the_range_of_a_hidden_layer_is_tried_only_as_a_landmark() {
    let body = "%h:f32 = arith.addf %x %x; %r:f32 = math.exp %h domain_lower=2.0 domain_upper=10.0";
    let reach = |style| reach(&mut arguments(body, true), "f32", style);
    assert_eq!(reach(Style::Small(1)), steps(-7..=7, 0.125));
    assert_eq!(reach(Style::Landmarks), steps(5..=19, 0.5));
}

#[test]
fn floats_retreat_to_other_ranges_while_vectors_leave_the_domain() {
    let (mut arguments, miss) = (plain(), Stop::OutOfDomain(""));
    let ends = |arguments: &mut Arguments| {
        let values = reach(arguments, "f64", Style::Random);
        (values[0], values[values.len() - 1])
    };
    let first = ends(&mut arguments);
    // A hit starts the count anew, and vector 3, which is uniform, counts neither way.
    for (number, stop) in [(0, Some(&miss)), (1, None), (2, Some(&miss)), (3, None), (4, Some(&miss))] {
        arguments.note(number, stop);
    }
    assert_eq!(ends(&mut arguments), first);
    arguments.note(5, Some(&miss));
    for (middle, radius) in [
        (0.0, 1.0),
        (0.0, 0.25),
        (0.625, 0.375),
        (0.0, 0.0625),
        (0.25, 0.125),
        (1.5, 0.5),
        (0.0, 0.0078125),
        (0.0, 1.0),
    ] {
        assert_eq!(ends(&mut arguments), (middle - radius * 0.875, middle + radius * 0.875));
        (0..MISSES_PER_RANGE).for_each(|_| arguments.note(0, Some(&miss)));
    }
    arguments.restart();
    assert_eq!(ends(&mut arguments), first);
}

#[test]
fn no_vector_without_chance_in_it_comes_twice() {
    let (mut arguments, types) = (plain(), [parse_type("tensor<16xi8>").unwrap()]);
    let mut vector = |number| arguments.vector(number, &types).unwrap().remove(0);
    let uniform = Vec::from_iter((0..3 * STYLES.len()).filter(|number| Arguments::is_uniform(*number)));
    assert_eq!(uniform, [3, 6, 11]);
    assert_eq!(heir_fuzz_interp::json::write(&vector(6), &types[0])[0], -1);
    assert!(!vector(0).is_identical(&vector(STYLES.len())));
}

#[test]
fn loops_promise_the_product_of_their_trips() {
    assert_eq!(arguments("a.loop upper=5 lower=-2; a.loop max_iter=3", false).promised_steps, 32);
}
