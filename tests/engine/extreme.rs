//! Extreme cases: the largest counts that are legal together, with other values at their bounds.

use duipai::internals::{AnyFormat, TokenInputs};
use duipai::{Invalid, Source, property};

use crate::numbers;

type Lines = Vec<Vec<i64>>;

fn case_of(inputs: &TokenInputs, size: &str, index: u64) -> Vec<u8> {
    inputs.of_token(&format!("p:v1:5:{size}-extreme:{index}")).expect("a legal input")
}

/// The first `count` cases of a spec, each checked against it.
fn cases(spec: &str, size: &str, count: u64) -> Vec<Lines> {
    let inputs = TokenInputs::of_spec(spec);
    let format = AnyFormat::spec(spec.as_bytes()).unwrap();
    let checked = |index| {
        let text = case_of(&inputs, size, index);
        assert_eq!(format.normalize(&text).unwrap(), text, "{spec}");
        numbers(&text)
    };
    (0..count).map(checked).collect()
}

#[test]
fn the_first_cases_are_highest_lowest_and_uniform() {
    for (size, length) in [("tiny", 4), ("small", 10), ("large", 2501), ("max", 5000)] {
        let cases = cases("n: 1..5000\na[n]: -1e9..1e9", size, 3);
        assert_eq!(cases[0][1], vec![1_000_000_000; length]);
        assert_eq!(cases[1][1], vec![-1_000_000_000; length]);
        assert_eq!(cases[2][1].len(), length);
        assert!(cases[2][1].windows(2).all(|pair| pair[0] != pair[1]));
    }
}

#[test]
fn values_stay_as_near_to_their_bounds_as_the_rules_allow() {
    for (spec, highest, lowest) in [
        ("a[3]: 1..99 distinct sorted", vec![97, 98, 99], vec![1, 2, 3]),
        ("x: 1..1e9\nrequire x % 500 == 7", vec![999_999_507], vec![7]),
        ("a[3]: 1..99\nrequire sum(a) <= 30", vec![10, 10, 10], vec![1, 1, 1]),
        ("x: 1..99, y: 1..99\nrequire x != y", vec![99, 98], vec![1, 2]),
    ] {
        let cases = cases(spec, "max", 2);
        assert_eq!([&cases[0][0], &cases[1][0]], [&highest, &lowest], "{spec}");
    }
}

#[test]
fn a_number_gives_way_to_a_count_that_depends_on_it() {
    let cases = cases("k: 1..500, x: 1..9, n: 1..k\na[n]: 1..9", "max", 3);
    assert!(cases.iter().all(|case| case[1].len() == 500));
    assert_eq!(cases[1], [vec![500, 1, 500], vec![1; 500]]);
}

#[test]
fn counts_that_limit_one_another_are_as_large_as_they_can_be() {
    for (spec, largest) in [
        ("k: 1..3000, n: 2..3000\na[k]: 2..n distinct", [2999, 3000]),
        ("n: 1..90, k: 1..90\na[n]: 1..k step 3 distinct", [30, 90]),
        ("n: 2..3000, m: 1..700\ngraph(n, m, connected)", [701, 700]),
        ("m: 1..3000, n: 2..40\ngraph(n, m, simple)", [780, 40]),
        ("n: 1..900, m: 30..900\nrequire n*m <= 6000\na[n][m]: 0..9", [200, 30]),
        ("n: 1..900, m: 1..400\nrequire n == m\na[n]: 0..9\nb[m]: 0..9", [400, 400]),
        ("n: 1..900, x: 5..5\nrequire n % 7 == 0\na[n]: 0..9", [896, 5]),
        ("n: 1..99, x: 5..5\ns[n]: string(1..2, \"ab\") distinct", [6, 5]),
        ("q: 1..900, n: 1..3\na[n]: 0..9\nrepeat q distinct { u: 1..n, v: 1..n }", [9, 3]),
    ] {
        let cases = cases(spec, "max", 8);
        assert_eq!(cases[0][0], largest, "{spec}");
        assert!(cases[1..3].iter().all(|case| case[0][0] == largest[0]), "{spec}");
    }
}

#[test]
fn a_long_list_of_distinct_items_is_nearly_as_long_as_it_can_be() {
    let spec = "q: 1..2e5, n: 1..60\na[n]: 0..9\nrepeat q distinct { u: 1..n, v: 1..n }";
    let counts = &cases(spec, "max", 1)[0][0];
    assert!((3500..=3600).contains(&counts[0]) && counts[1] == 60, "{counts:?}");
}

#[test]
fn a_bounded_total_goes_to_large_tests_first_and_then_to_many() {
    let spec = |most: u32| {
        format!("t: 1..100\nrepeat t {{\nn: 1..{most}\na[n]: 1..9\n}}\nrequire sum(n) <= 2000")
    };
    let lengths = |case: &Lines| case[2..].iter().step_by(2).map(Vec::len).collect::<Vec<_>>();
    let one_takes_all = cases(&spec(2000), "max", 4);
    assert!(one_takes_all[..3].iter().all(|case| lengths(case) == [2000]));
    assert_eq!(lengths(&one_takes_all[3]), [20; 100]);
    assert_eq!(lengths(&cases(&spec(400), "max", 1)[0]), [400; 5]);
}

#[test]
fn later_cases_trade_one_count_for_another() {
    let cases = cases("n: 1..900, m: 1..900\nrequire n*m <= 900\na[n][m]: 0..9", "max", 30);
    assert_eq!(cases[0][0], [900, 1]);
    assert!(cases.iter().any(|case| case[0][1] >= 30));
}

#[test]
fn a_rust_format_gets_its_largest_counts_too() {
    fn read(source: &mut Source<'_>) -> Result<(), Invalid> {
        let odd = source.count("odd", 1..=1000)?;
        let larger = source.count("larger", 1..=601)?;
        source.require(odd % 2 == 1 && odd < larger, "the first must be odd and smaller")?;
        source.end_line()?;
        source.repeat(odd + larger, |source| source.int("a", 0..=9)).map(drop)
    }
    let inputs = TokenInputs::of_problem(property("two counts", read, |()| true));
    assert_eq!(numbers(&case_of(&inputs, "max", 0)), [vec![599, 601], vec![9; 1200]]);
}

#[test]
fn a_format_with_no_legal_input_has_no_extreme_case() {
    let inputs = TokenInputs::of_spec("n: 1..50\na[n]: 2..8 step 2\nrequire sum(a) % 2 == 1");
    assert_eq!(inputs.of_token("p:v1:1:max-extreme:0"), None);
}
