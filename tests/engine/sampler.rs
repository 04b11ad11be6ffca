//! What generation covers, with no hints beyond the format.

use std::collections::BTreeSet;

use duipai::Size;
use duipai::internals::{AnyFormat, solve};

use crate::{numbers, spec};

type Feature<'a> = (&'a str, &'a dyn Fn(&[Vec<i64>]) -> bool);

/// Asserts that each feature shows in one of the first `cases` of a size.
fn assert_covers(format: &AnyFormat, size: Size, cases: u64, features: &[Feature]) {
    let inputs: Vec<_> =
        (0..cases).map(|index| numbers(&format.generate(3, size, index).unwrap())).collect();
    for (name, has) in features {
        assert!(inputs.iter().any(|input| has(input)), "no {size:?} case had: {name}");
    }
}

fn kinds(values: &[i64]) -> usize {
    values.iter().collect::<BTreeSet<_>>().len()
}

#[test]
fn tiny_inputs_are_exhausted_without_repeats() {
    let counts = [
        ("n: 1..3\na[n]: 0..1", 14),
        ("p[4]: perm", 24),
        ("n: 1..3\ntree(n)", 27),
        ("s: brackets(6)", 5),
    ];
    for (text, count) in counts {
        let inputs = spec(text).tiny(1000);
        assert_eq!(
            (inputs.len(), inputs.iter().collect::<BTreeSet<_>>().len()),
            (count, count),
            "{text}"
        );
    }
}

#[test]
fn tiny_inputs_come_smallest_first() {
    // Two colours of two balls have six orders.
    let inputs = AnyFormat::builtin("ball").tiny(7);
    let is_smallest: Vec<_> = inputs.iter().map(|input| input.starts_with(b"2 2\n")).collect();
    assert_eq!(is_smallest, [true, true, true, true, true, true, false]);
}

#[test]
fn the_first_largest_cases_have_every_bound_and_extreme_contents() {
    let format = spec("n: 1..2000, k: 1..n\na[n]: -1e9..1e9");
    let at_bounds = |input: &[Vec<i64>]| input[0] == [2000, 2000];
    assert_covers(
        &format,
        Size::Max,
        3,
        &[
            ("uniform", &|input| at_bounds(input) && kinds(&input[1]) > 1990),
            ("highest", &|input| at_bounds(input) && input[1] == [1_000_000_000; 2000]),
            ("lowest", &|input| input[1] == [-1_000_000_000; 2000]),
        ],
    );
}

#[test]
fn arrays_have_the_shapes_that_a_setter_would_try() {
    let format = spec("n: 1..2e5\na[n]: -1e18..1e18");
    assert_covers(
        &format,
        Size::Tiny,
        3000,
        &[
            ("three huge values", &|input| {
                input[1].len() == 3 && input[1].iter().all(|&a| a > 9 * 10i64.pow(17))
            }),
            ("2^31", &|input| input[1].contains(&(1 << 31))),
            ("1e9+7", &|input| input[1].contains(&1_000_000_007)),
            ("next to a bound", &|input| input[1].contains(&(1 - 10i64.pow(18)))),
        ],
    );
    let long = |input: &[Vec<i64>]| input[1].len() > 50;
    let descents = |values: &[i64]| values.windows(2).filter(|pair| pair[0] > pair[1]).count();
    assert_covers(
        &format,
        Size::Medium,
        1500,
        &[
            ("all equal", &|input| long(input) && kinds(&input[1]) == 1),
            ("two values", &|input| long(input) && kinds(&input[1]) == 2),
            ("ascending", &|input| long(input) && input[1].is_sorted_by(|a, b| a < b)),
            ("descending", &|input| long(input) && input[1].is_sorted_by(|a, b| a > b)),
            ("nearly sorted", &|input| kinds(&input[1]) > 50 && descents(&input[1]) == 1),
            ("periodic", &|input| {
                long(input)
                    && kinds(&input[1]) == 3
                    && input[1][3..] == input[1][..input[1].len() - 3]
            }),
        ],
    );
}

#[test]
fn trees_and_graphs_are_deep_wide_dense_and_broken() {
    let widest = |edges: &[Vec<i64>]| {
        (1..=200).map(|v| edges.iter().filter(|edge| edge.contains(&v)).count()).max().unwrap()
    };
    assert_covers(
        &spec("n: 1..200\ntree(n)"),
        Size::Max,
        40,
        &[
            ("a path", &|input| widest(&input[1..]) == 2),
            ("a binary tree", &|input| widest(&input[1..]) == 3),
            ("a star", &|input| widest(&input[1..]) == 199),
        ],
    );
    assert_covers(
        &spec("n: 1..200, m: 0..2e4\ngraph(n, m, simple)"),
        Size::Small,
        600,
        &[
            ("complete", &|input| input[0] == [5, 10] || input[0] == [4, 6]),
            ("with stray vertices", &|input| {
                input[0][1] > input[0][0] / 2
                    && (kinds(&input[1..].concat()) as i64) < input[0][0] - 2
            }),
        ],
    );
}

#[test]
fn some_cases_have_one_kind_of_query_only() {
    let format = spec("repeat 50 {\nchoose {\n1, x: 1..9\n2\n3\n}\n}");
    let only = |kind| move |input: &[Vec<i64>]| input.iter().all(|line| line[0] == kind);
    assert_covers(&format, Size::Small, 400, &[("1", &only(1)), ("2", &only(2)), ("3", &only(3))]);
}

#[test]
fn poles_are_sorted_nearly_sorted_and_mixed() {
    let mixed = |input: &[Vec<i64>]| input[1..].iter().filter(|pole| kinds(pole) > 1).count();
    assert_covers(
        &AnyFormat::builtin("ball"),
        Size::Medium,
        300,
        &[
            ("sorted", &|input| input[0][0] > 9 && mixed(input) == 0),
            ("nearly sorted", &|input| input[0][0] > 9 && mixed(input) == 2),
            ("mixed", &|input| input[0][0] > 9 && mixed(input) == input.len() - 1),
        ],
    );
}

#[test]
fn games_end_before_on_and_after_a_full_board_and_pass_65536() {
    let format = AnyFormat::builtin("2048");
    let is_over = |rules, input: &[u8]| solve(rules, input).unwrap().starts_with(b"Game");
    let games = (0..200).map(|index| format.generate(3, Size::Modest, index).unwrap());
    let endings: BTreeSet<_> =
        games.map(|game| (is_over("2048", &game), is_over("2048-lenient", &game))).collect();
    assert_eq!(endings, BTreeSet::from([(false, false), (true, false), (true, true)]));
    let largest_tile = |index| {
        numbers(&solve("2048", &format.generate(3, Size::Huge, index).unwrap()).unwrap())
            .concat()
            .into_iter()
            .max()
    };
    assert!((0..12).any(|index| largest_tile(index) >= Some(65_536)));
}
