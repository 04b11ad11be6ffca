use std::sync::atomic::{AtomicU32, Ordering};

use super::*;
use crate::input::sampler_v1::Rng;
use crate::input::spec::Spec;

const ARRAY: &str = "n: 1..1e6\na[n]: 0..99";
const QUERIES: &str = "n: 1..9, q: 1..9\na[n]: 0..99\nrepeat q { l: 1..n, r: l..n }";

fn spec(text: &str) -> Spec {
    Spec::new("test.spec", text.as_bytes()).unwrap()
}

/// `text` after an edit and its repair.
fn edited(
    format: &str,
    text: &str,
    edit: impl for<'r> FnOnce(&Recorder<'_>, &'r Record) -> Edit<'r>,
) -> String {
    let format = spec(format);
    let recorder = Recorder::new(&format);
    let record = recorder.parse(text.as_bytes()).unwrap().record;
    let repaired = recorder.repair(&edit(&recorder, &record), Reselect::SameOption).unwrap();
    String::from_utf8(repaired.text).unwrap()
}

/// `text` without some units of the count that it starts with.
fn deleted(format: &str, text: &str, units: Range<usize>, index_repair: IndexRepair) -> String {
    edited(format, text, |recorder, record| {
        Family::find(recorder, record, 0).unwrap().delete(record, units, index_repair)
    })
}

#[test]
fn values_can_be_set_in_any_order_and_are_brought_into_range() {
    let text = edited(ARRAY, "3\n1 2 3\n", |_, record| {
        let items = record.items(1);
        let mut edit = Edit::new(record);
        edit.set(items.start(2) + 1, 1000);
        edit.set(items.start(0) + 1, 7);
        edit.set(items.start(0) + 1, 8);
        edit
    });
    assert_eq!(text, "3\n8 2 99\n");
}

#[test]
fn cuts_may_overlap_and_missing_values_become_the_simplest() {
    let text = edited(ARRAY, "5\n1 2 3 4 5\n", |_, record| {
        let items = record.items(1);
        Edit::cut(record, [items.item(2), items.span(1..4), items.item(1)])
    });
    assert_eq!(text, "5\n1 5 0 0 0\n");
}

#[test]
fn a_changed_value_moves_with_its_span() {
    let text = edited(ARRAY, "4\n1 2 3 4\n", |_, record| {
        let items = record.items(1);
        let mut edit = Edit::swap(record, items.item(0), items.span(2..4));
        edit.set(items.start(0) + 1, 11);
        edit.set(items.start(2) + 1, 33);
        edit
    });
    assert_eq!(text, "4\n33 4 2 11\n");
}

#[test]
fn an_edit_inside_one_item_does_not_shift_the_next() {
    let format = "t: 1..9\nrepeat t { n: 0..9, a[n]: 0..99, k: 0..99 }";
    let text = edited(format, "2\n3 1 2 3 50\n1 4 60\n", |_, record| {
        let mut edit = Edit::new(record);
        edit.set(record.items(1).start(0) + 1, 1);
        edit
    });
    assert_eq!(text, "2\n1 1 50\n1 4 60\n");
}

#[test]
fn indices_shift_or_stay_when_a_unit_is_deleted() {
    let text = "5 3\n10 20 30 40 50\n2 3\n3 4\n4 4\n";
    let shifted = "4 3\n10 20 40 50\n2 2\n3 3\n3 3\n";
    let kept = "4 3\n10 20 40 50\n2 3\n3 4\n4 4\n";
    assert_eq!(deleted(QUERIES, text, 2..3, IndexRepair::Shift), shifted);
    assert_eq!(deleted(QUERIES, text, 2..3, IndexRepair::Keep), kept);
}

#[test]
fn parents_follow_their_vertices() {
    let format = "n: 1..9\np[i in 2..n]: 1..i-1";
    assert_eq!(deleted(format, "5\n1 1 3 4\n", 0..1, IndexRepair::Shift), "4\n1 2 3\n");
}

#[test]
fn a_square_grid_loses_a_row_and_a_column() {
    let text = "3\n1 2 3\n4 5 6\n7 8 9\n";
    assert_eq!(deleted("n: 1..9\na[n][n]: 0..9", text, 1..2, IndexRepair::Shift), "2\n1 3\n7 9\n");
}

#[test]
fn near_misses_are_shorter_and_varied() {
    let mut rng = Rng::new(1, 0, 0);
    let mut texts = std::collections::BTreeSet::new();
    for _ in 0..100 {
        texts.insert(edited(ARRAY, "4\n10 20 30 40\n", |recorder, record| {
            mutate::near_miss(record, &Family::find(recorder, record, 0).unwrap(), &mut rng)
        }));
    }
    assert!(texts.iter().all(|text| text.starts_with(['2', '3'])), "{texts:?}");
    assert!(texts.len() > 50, "{texts:?}");
}

#[test]
fn a_long_parse_ends_at_the_first_poll_that_says_stop() {
    let format = spec(ARRAY);
    let text = format!("100000\n{}\n", "7 ".repeat(100_000));
    let polls = AtomicU32::new(0);
    let should_stop = || polls.fetch_add(1, Ordering::Relaxed) >= 2;
    assert!(Recorder::new(&format).parse(text.as_bytes()).is_ok());
    assert!(Recorder::new(&format).stopping_when(&should_stop).parse(text.as_bytes()).is_err());
    assert_eq!(polls.into_inner(), 3);
}

#[test]
fn a_shuffle_is_not_repaired_from_the_plain_numbers_of_another_branch() {
    let format = "op: 1..2\nif op == 1 { a[2]: 1..4e9 } else { a[2]: perm }";
    let text = edited(format, "1\n4000000000 3000000000\n", |_, record| {
        let mut edit = Edit::new(record);
        edit.set(0, 2);
        edit
    });
    assert_eq!(text, "2\n1 2\n");
}
