//! Each pass on its own, and the rules that hold for all of them.

use std::sync::atomic::{AtomicBool, Ordering};

use super::bisect::{Thoroughness, find_least};
use super::*;
use crate::input::spec::Spec;

const ARRAY: &str = "n: 1..1e6\na[n]: -1000..1000";

fn spec(text: &str) -> Spec {
    Spec::new("test.spec", text.as_bytes()).unwrap()
}

/// The integers of a text, line by line.
fn numbers(text: &[u8]) -> Vec<Vec<i64>> {
    let line = |line: &str| line.split(' ').filter_map(|token| token.parse().ok()).collect();
    String::from_utf8_lossy(text).lines().map(line).collect()
}

/// The best input after `pass` has run once on `text`.
fn after_pass(
    pass: impl FnOnce(&mut Shrinker<'_>),
    format: &str,
    text: &str,
    fails: impl Fn(&[Vec<i64>]) -> bool,
) -> String {
    assert!(fails(&numbers(text.as_bytes())), "the start must fail");
    let format = spec(format);
    let recorder = Recorder::new(&format);
    let start = recorder.parse(text.as_bytes()).unwrap().record;
    let mut best = text.to_owned();
    let mut test = |candidate: Vec<u8>| {
        let candidate = &candidate[..];
        if !fails(&numbers(candidate)) {
            return Tried::Passes;
        }
        best = String::from_utf8(candidate.to_vec()).unwrap();
        Tried::Fails
    };
    pass(&mut Shrinker::new(recorder, start, SearchDepth::Deep, &mut test, &|| false));
    best
}

#[test]
fn deletion_keeps_only_the_items_that_fail() {
    let fails = |input: &[Vec<i64>]| input[1].contains(&2) && input[1].contains(&6);
    assert_eq!(after_pass(lists::delete_items, ARRAY, "7\n1 2 3 4 5 6 7\n", fails), "2\n2 6\n");
}

#[test]
fn truncation_finds_the_least_failing_length() {
    let text = "7\n1 2 3 4 5 6 7\n";
    let fails = |input: &[Vec<i64>]| input[1].len() > 3;
    assert_eq!(after_pass(lists::truncate_lists, ARRAY, text, fails), "4\n1 2 3 4\n");
}

#[test]
fn an_item_can_go_from_only_one_of_two_lists() {
    let format = "n: 1..9\na[n]: 0..9\nb[n]: 0..9";
    let fails = |input: &[Vec<i64>]| input[1].contains(&1) && input[2].contains(&4);
    let shrunk = after_pass(lists::delete_from_short_lists, format, "2\n1 2\n3 4\n", fails);
    assert_eq!(shrunk, "1\n1\n4\n");
}

#[test]
fn folding_keeps_a_sum_modulo_the_range() {
    let fails = |input: &[Vec<i64>]| input[1].iter().sum::<i64>() % 100 == 37;
    let shrunk = after_pass(lists::fold_items, "n: 1..9\na[n]: 0..99", "3\n90 80 67\n", fails);
    assert_eq!(shrunk, "1\n37\n");
}

#[test]
fn joining_keeps_a_total_over_tests() {
    let format = "t: 1..9\nrepeat t { n: 0..9, a[n]: 0..9 }";
    let fails = |input: &[Vec<i64>]| input[1..].iter().map(|test| test[0]).sum::<i64>() >= 4;
    let shrunk = after_pass(lists::join_lists, format, "2\n2 1 2\n2 3 4\n", fails);
    assert_eq!(shrunk, "2\n0\n4 1 2 3 4\n");
}

#[test]
fn a_node_gets_a_simpler_kind_and_simpler_numbers_at_once() {
    // 1 adds and 2 multiplies.
    let format = "choose {\n\"1\", x: 0..9\n\"2\", y: 0..9\n}";
    let changes_nothing = |input: &[Vec<i64>]| input[0] == [1, 0] || input[0] == [2, 1];
    assert_eq!(after_pass(nodes::simplify_nodes, format, "2 1\n", changes_nothing), "1 0\n");
}

#[test]
fn ranks_keep_the_order_and_if_need_be_the_signs() {
    let text = "4\n70 -5 70 300\n";
    let is_ordered = |input: &[Vec<i64>]| input[1][1] < input[1][0] && input[1][2] < input[1][3];
    let has_signs = |input: &[Vec<i64>]| is_ordered(input) && input[1][1] < 0;
    assert_eq!(after_pass(integers::replace_by_ranks, ARRAY, text, is_ordered), "4\n1 0 1 2\n");
    assert_eq!(after_pass(integers::replace_by_ranks, ARRAY, text, has_signs), "4\n1 -1 1 2\n");
}

#[test]
fn equal_values_are_lowered_together() {
    let fails = |input: &[Vec<i64>]| input[1][0] == input[1][2] && input[1][0] >= 10;
    let shrunk = after_pass(integers::lower_equal_values, ARRAY, "3\n500 7 500\n", fails);
    assert_eq!(shrunk, "3\n10 7 10\n");
}

#[test]
fn a_pair_keeps_its_sum() {
    let fails = |input: &[Vec<i64>]| input[1][0] + input[1][1] == 1300;
    assert_eq!(after_pass(integers::lower_pairs, ARRAY, "2\n800 500\n", fails), "2\n300 1000\n");
}

#[test]
fn items_are_sorted_simplest_first() {
    assert_eq!(after_pass(order::sort_items, ARRAY, "4\n5 -1 0 1\n", |_| true), "4\n0 1 -1 5\n");
}

#[test]
fn an_odd_permutation_is_sorted_but_for_its_last_pair() {
    let is_odd = |input: &[Vec<i64>]| {
        let p = &input[1];
        let inversions = (0..p.len()).map(|at| p[..at].iter().filter(|&&a| a > p[at]).count());
        inversions.sum::<usize>() % 2 == 1
    };
    let format = "n: 1..9\np[n]: perm";
    let shrunk = after_pass(shuffles::sort_shuffles, format, "6\n6 5 4 3 2 1\n", is_odd);
    assert_eq!(shrunk, "6\n1 2 3 4 6 5\n");
}

#[test]
fn a_tree_is_contracted_to_the_edge_that_fails() {
    let format = "n: 1..9\ntree(n), w: 0..9";
    let text = "5\n2 1 0\n3 2 0\n4 3 7\n5 4 0\n";
    let fails = |input: &[Vec<i64>]| input[1..].iter().any(|edge| edge[2] == 7);
    assert_eq!(after_pass(graphs::remove_vertices, format, text, fails), "2\n1 2 7\n");
}

#[test]
fn the_random_search_finds_a_shorter_input_that_no_deletion_gives() {
    let format = "n: 1..9\na[n]: 0..9";
    let fails = |input: &[Vec<i64>]| input[1] == [1, 1, 1] || input[1] == [9];
    assert_eq!(after_pass(lists::delete_items, format, "3\n1 1 1\n", fails), "3\n1 1 1\n");
    assert_eq!(after_pass(random::search_shorter_inputs, format, "3\n1 1 1\n", fails), "1\n9\n");
}

#[test]
fn bisection_finds_any_threshold_in_few_tries() {
    for threshold in [0, 1, 2, 7, 1000, 65_537, 10i128.pow(18), u64::MAX.into()] {
        let mut least = 1 << 70;
        let mut tries = 0;
        find_least(least, Thoroughness::Quick, |number| {
            tries += 1;
            if number >= threshold {
                least = least.min(number);
            }
            number >= threshold
        });
        assert_eq!(least, threshold);
        assert!(tries <= 16 + (threshold + 1).ilog2(), "{tries} tries for {threshold}");
    }
}

#[test]
fn the_statistics_of_the_passes_add_up() {
    let run = |shrinker: &mut Shrinker<'_>| {
        let passes = passes::run_all(shrinker).0;
        let total = shrinker.counts();
        let counts = || passes.iter().map(|pass| pass.counts);
        assert_eq!(counts().map(|pass| pass.candidates).sum::<u64>(), total.candidates);
        assert_eq!(counts().map(|pass| pass.evaluations).sum::<u64>(), total.evaluations);
        assert_eq!(counts().map(|pass| pass.accepted).sum::<u64>(), total.accepted);
        let accepted = |name| passes.iter().find(|pass| pass.name == name).unwrap().counts.accepted;
        assert!(accepted("delete_items") > 0);
        assert_eq!(accepted("sort_shuffles"), 0);
    };
    let fails = |input: &[Vec<i64>]| input[1].iter().any(|&value| value > 41);
    assert_eq!(after_pass(run, ARRAY, "4\n1 2 900 3\n", fails), "1\n42\n");
}

#[test]
fn every_candidate_is_legal_new_and_no_longer_than_the_best() {
    let format = spec("n: 2..50, m: 1..50\na[n]: 0..9\ngraph(n, m, simple, connected)");
    let text = b"5 6\n3 1 4 1 5\n1 2\n2 3\n3 4\n4 5\n5 1\n2 4\n";
    let tokens = |text: &[u8]| numbers(text).concat().len();
    let mut seen = std::collections::BTreeSet::new();
    let mut best_tokens = tokens(text);
    let mut test = |candidate: Vec<u8>| {
        let candidate = &candidate[..];
        assert_eq!(crate::input::normalize(&format, candidate).unwrap().text, candidate);
        assert!(seen.insert(candidate.to_vec()));
        assert!(tokens(candidate) <= best_tokens);
        if numbers(candidate)[0][1] < 4 {
            return Tried::Passes;
        }
        best_tokens = tokens(candidate);
        Tried::Fails
    };
    let shrunk = shrink(&format, text, SearchDepth::Deep, &mut test, &|| false).unwrap();
    assert!(shrunk.finished);
    assert_eq!(shrunk.evaluations, seen.len() as u64);
    assert_eq!(best_tokens, 2 + 4 + 2 * 4);
}

#[test]
fn nothing_runs_after_a_stop() {
    let format = spec(ARRAY);
    let text = b"4\n1 2 900 3\n";
    let shrunk = shrink(&format, text, SearchDepth::Deep, &mut |_| Tried::Stop, &|| false).unwrap();
    assert_eq!((shrunk.evaluations, shrunk.finished), (1, false));

    let is_requested = AtomicBool::new(false);
    let mut request_stop = |_: Vec<u8>| {
        is_requested.store(true, Ordering::Relaxed);
        Tried::Passes
    };
    let should_stop = || is_requested.load(Ordering::Relaxed);
    let shrunk = shrink(&format, text, SearchDepth::Deep, &mut request_stop, &should_stop).unwrap();
    assert_eq!((shrunk.evaluations, shrunk.finished), (1, false));
}

#[test]
fn an_illegal_input_is_an_error_unless_a_stop_comes_before_the_parse() {
    let format = spec(ARRAY);
    let mut test = |_: Vec<u8>| Tried::Passes;
    assert!(shrink(&format, b"2\n1\n", SearchDepth::Deep, &mut test, &|| false).is_err());
    let shrunk = shrink(&format, b"2\n1\n", SearchDepth::Deep, &mut test, &|| true).unwrap();
    assert_eq!((shrunk.evaluations, shrunk.finished), (0, false));
}
