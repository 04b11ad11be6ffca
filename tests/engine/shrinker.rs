//! The shrinker, on one failure of each shape.

use duipai::internals::AnyFormat;
use duipai::{Campaign, Size, property};

use crate::{numbers, spec};

const STARTS: usize = 5;

type Fails = fn(&[Vec<i64>]) -> bool;

fn assert_shrinks(format: &AnyFormat, size: Size, fails: Fails, minimum: &str) {
    assert_shrinks_to_any(format, size, fails, &[minimum]);
}

/// Shrinks the first few failing cases of a size, and asserts that each ends at one of `minima`.
fn assert_shrinks_to_any(format: &AnyFormat, size: Size, fails: Fails, minima: &[&str]) {
    let fails = |text: &[u8]| fails(&numbers(text));
    let generated = (0..5000).filter_map(|index| format.generate(11, size, index).ok());
    let failing = generated.filter(|text| fails(text)).take(STARTS);
    let shrunk: Vec<_> =
        failing.map(|text| String::from_utf8(format.shrink(&text, fails).0).unwrap()).collect();
    assert_eq!(shrunk.len(), STARTS);
    assert!(shrunk.iter().all(|text| minima.contains(&text.as_str())), "{shrunk:#?}");
}

#[test]
fn lists_that_share_a_count_lose_items_together() {
    let fails =
        |input: &[Vec<i64>]| input[1].iter().zip(&input[2]).any(|(a, b)| *a >= 7 && *b >= 90);
    assert_shrinks(&spec("n: 1..1e5\na[n]: 0..9\nb[n]: 0..99"), Size::Medium, fails, "1\n7\n90\n");
}

#[test]
fn indices_follow_the_items_that_they_point_at() {
    let format = spec("n: 1..1e5, q: 1..1e5\na[n]: 0..1e9\nrepeat q { l: 1..n, r: l..n }");
    let fails = |input: &[Vec<i64>]| {
        input[2..]
            .iter()
            .any(|query| input[1][query[0] as usize - 1] > input[1][query[1] as usize - 1] + 500)
    };
    assert_shrinks(&format, Size::Medium, fails, "2 1\n501 0\n1 2\n");
}

#[test]
fn grids_lose_rows_and_columns() {
    let fails = |input: &[Vec<i64>]| {
        input[1..].windows(2).any(|rows| rows[0].iter().zip(&rows[1]).any(|(a, b)| a + b > 150))
    };
    assert_shrinks(
        &spec("r: 1..500, c: 1..500\na[r][c]: 0..99"),
        Size::Medium,
        fails,
        "2 1\n52\n99\n",
    );
    let either_column = ["2\n0 52\n0 99\n", "2\n52 0\n99 0\n"];
    assert_shrinks_to_any(&spec("n: 1..500\na[n][n]: 0..99"), Size::Modest, fails, &either_column);
}

#[test]
fn permutations_are_renumbered() {
    let fails = |input: &[Vec<i64>]| input[1].windows(3).any(|p| p[1] < p[2] && p[2] < p[0]);
    assert_shrinks(&spec("n: 1..1e5\np[n]: perm"), Size::Large, fails, "3\n3 1 2\n");
}

#[test]
fn trees_are_contracted_with_their_vertex_arrays() {
    let format = spec("n: 1..1e5\nc[n]: 0..99\ntree(n), w: 0..99");
    let fails = |input: &[Vec<i64>]| {
        input[2..].iter().any(|edge| edge[2] > 80 && input[1][edge[0] as usize - 1] > 80)
    };
    let either_vertex = ["2\n0 81\n2 1 81\n", "2\n81 0\n1 2 81\n"];
    assert_shrinks_to_any(&format, Size::Large, fails, &either_vertex);
    let parents = |input: &[Vec<i64>]| {
        input[1].iter().any(|&parent| parent > 1 && input[1][parent as usize - 2] > 1)
    };
    assert_shrinks(&spec("n: 1..1e5\np[i in 2..n]: 1..i-1"), Size::Medium, parents, "4\n1 2 3\n");
}

#[test]
fn graphs_keep_only_what_fails() {
    let has_triangle = |input: &[Vec<i64>]| {
        let joined =
            |u: i64, v: i64| input[1..].iter().any(|edge| *edge == [u, v] || *edge == [v, u]);
        input[1..]
            .iter()
            .any(|edge| (1..=input[0][0]).any(|w| joined(edge[0], w) && joined(edge[1], w)))
    };
    for options in ["simple", "simple, connected"] {
        let format = spec(&format!("n: 1..1e5, m: 0..2e5\ngraph(n, m, {options})"));
        assert_shrinks(&format, Size::Medium, has_triangle, "3 3\n1 2\n1 3\n2 3\n");
    }
}

#[test]
fn one_test_of_many_is_kept() {
    let format = spec("t: 1..1e4\nrepeat t {\nn: 1..2e5\na[n]: 1..1e9\n}\nrequire sum(n) <= 2e5");
    let fails = |input: &[Vec<i64>]| {
        input.iter().skip(2).step_by(2).any(|a| a.iter().sum::<i64>() > i32::MAX.into())
    };
    assert_shrinks(&format, Size::Large, fails, "1\n3\n147483648 1000000000 1000000000\n");
}

#[test]
fn the_exact_length_at_which_a_failure_begins_is_found() {
    let minimum = format!("1006\n{}\n", ["0"; 1006].join(" "));
    let format = spec("n: 1..2500\na[n]: 0..1e9");
    assert_shrinks(&format, Size::Max, |input| input[0][0] > 1005, &minimum);
}

#[test]
fn a_local_cause_in_200000_elements_takes_under_1000_evaluations() {
    let mut values: Vec<_> = (0..200_000u64).map(|at| at * at % 900_000_011).collect();
    values[123_456] = 999_999_004;
    values[123_457] = 999_999_005;
    let tokens: Vec<_> = values.iter().map(u64::to_string).collect();
    let input = format!("200000 {}", tokens.join(" "));
    let read = |source: &mut duipai::Source<'_>| {
        source.list("n", 1..=200_000, |source| source.int("a", 0..=1_000_000_000))
    };
    let holds =
        |values: &Vec<u32>| !values.windows(2).any(|pair| pair[0] + pair[1] > 1_900_000_000);
    let report = Campaign::new(property("pair", read, holds)).shrink(&input).unwrap();
    let finding = report.findings().next().unwrap();
    assert_eq!(finding.input(), "2 900000001 1000000000\n");
    assert!(finding.evaluations() < 1000, "{report}");
}

#[test]
fn a_count_may_have_a_negative_lower_bound() {
    let format = spec("t: 1..5\nrepeat t {\nk: -3..9\na[max(k, 0)]: 0..9\n}");
    let two_lists_have_items =
        |text: &[u8]| numbers(text).iter().filter(|line| line.contains(&9)).count() >= 2;
    let (shrunk, _) = format.shrink(b"2\n2\n9 1\n1\n9\n", two_lists_have_items);
    assert_eq!(String::from_utf8_lossy(&shrunk), "2\n1\n9\n1\n9\n");
}
