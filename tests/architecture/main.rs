//! The rules of `docs/architecture.md`, checked against the source. `planted` shows that each rule
//! can fail.
//!
//! Code under `#[cfg(test)]` is held only to the limit on a file's length.

mod imports;
mod planted;
mod rules;
mod source;

use std::sync::LazyLock;

use source::Crate;

static DUIPAI: LazyLock<Crate> =
    LazyLock::new(|| Crate::read(&["src", "reference/src", "tests", "benches"]));

#[track_caller]
fn assert_none(violations: Vec<String>) {
    assert!(violations.is_empty(), "\n{}\n", violations.join("\n"));
}

#[test]
fn the_floors_list_exactly_the_top_level_modules() {
    assert_none(rules::modules_without_a_floor(&DUIPAI));
    assert_none(rules::floors_without_a_module(&DUIPAI));
}

#[test]
fn imports_point_down() {
    assert_none(rules::upward_imports(&DUIPAI));
}

#[test]
fn no_glob_hides_an_import() {
    assert_none(rules::glob_imports(&DUIPAI));
}

#[test]
fn top_level_modules_form_no_cycle() {
    assert_none(rules::cycles_among_children(&DUIPAI, &[]));
}

#[test]
fn the_children_of_the_large_modules_form_no_cycle() {
    let cycles = |parent| rules::cycles_among_children(&DUIPAI, &[parent]);
    assert_none(rules::WITHOUT_INNER_CYCLES.into_iter().flat_map(cycles).collect());
}

#[test]
fn only_problems_and_solvers_know_the_games() {
    assert_none(rules::game_words(&DUIPAI, rules::ALLOWED_GAME_WORDS));
}

#[test]
fn only_the_modules_that_are_meant_to_print_do() {
    assert_none(rules::printing(&DUIPAI, rules::ALLOWED_TO_PRINT));
}

#[test]
fn no_type_name_is_defined_twice() {
    assert_none(rules::repeated_type_names(&DUIPAI, rules::ALLOWED_TWINS));
}

#[test]
fn no_file_is_too_long() {
    assert_none(rules::long_files(&DUIPAI));
}
