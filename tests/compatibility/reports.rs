//! The exit code and the JSON of each command. A report may gain fields, but each field of
//! release 1 keeps its type, and its value too unless that is free to change.

use std::mem::discriminant;

use serde_json::{Value, json};

use crate::fixtures;
use crate::sandbox::text;

/// Fields that hold sentences for people, or that depend on the machine or on how well the shrinker
/// and the solvers do. Only their types are fixed.
const FREE_FIELDS: &[&str] = &[
    "about",
    "coverage",
    "details",
    "evaluations",
    "executor",
    "message",
    "most_moves",
    "seconds",
    "unmet",
    "warnings",
];

/// A search that ends early has run as many cases as happened to be under way. Which case shows a
/// failure first depends on the order of cases, which is no promise.
const FREE_AFTER_A_FAILURE: &[&str] = &["cases", "compared", "position", "replay", "reproduce"];

/// How `new` falls short of `old`, which is at `path` in a report of release 1.
fn differences(path: &str, old: &Value, new: &Value, free_fields: &[&str]) -> Vec<String> {
    let field = path.rsplit('.').next().unwrap_or_default();
    match (old, new) {
        _ if free_fields.contains(&field) && has_same_type(old, new) => Vec::new(),
        (Value::Object(old), Value::Object(new)) => old
            .iter()
            .flat_map(|(name, old)| match new.get(name) {
                Some(new) => differences(&format!("{path}.{name}"), old, new, free_fields),
                None => vec![format!("{path}.{name} is missing")],
            })
            .collect(),
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => (0..old.len())
            .flat_map(|at| differences(&format!("{path}[{at}]"), &old[at], &new[at], free_fields))
            .collect(),
        _ if old == new => Vec::new(),
        _ => vec![format!("{path} was {old}, and is {new}")],
    }
}

fn has_same_type(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Number(old), Value::Number(new)) => old.is_u64() == new.is_u64(),
        // The free fields that are lists hold sentences.
        (Value::Array(_), Value::Array(new)) => new.iter().all(Value::is_string),
        _ => discriminant(old) == discriminant(new),
    }
}

/// Runs the command of each fixture again, and compares the results.
fn assert_kept(names: &[&str]) {
    for name in names {
        let fixture = fixtures::read_json(&format!("reports/{name}.json"));
        let arguments = text(&fixture["arguments"]);
        let exit_code = fixture["exit_code"].as_i64().unwrap() as i32;
        let report = fixtures::user_folder().duipai(arguments).exits(exit_code).json();

        let mut free_fields = FREE_FIELDS.to_vec();
        if arguments.starts_with("run ") && exit_code != 0 {
            free_fields.extend(FREE_AFTER_A_FAILURE);
        }
        let differences = differences("", &fixture["report"], &report, &free_fields);
        assert!(differences.is_empty(), "duipai {arguments}\n{}", differences.join("\n"));
    }
}

#[test]
fn run() {
    assert_kept(&["run-passing", "run-failing", "run-crashing", "run-built-in"]);
}

#[test]
fn a_stored_corpus_is_read() {
    assert_kept(&["run-after-corpus", "check-passing", "check-failing", "check-built-in"]);
}

#[test]
fn replay_and_shrink() {
    assert_kept(&["replay", "shrink"]);
}

#[test]
fn validate_judge_and_list() {
    assert_kept(&["validate-legal", "validate-illegal", "judge-right", "judge-wrong", "list"]);
}

#[test]
fn errors() {
    assert_kept(&["error-missing-file", "error-broken-reference"]);
}

/// Some keys exclude each other, so it takes four folders to use them all.
#[test]
fn problem_folders_may_use_every_key() {
    assert_kept(&["folder-tools", "folder-comparison", "folder-interactive", "folder-built-in"]);
}

#[test]
fn packages() {
    assert_kept(&["package-check", "package-run"]);
}

#[test]
fn stored_shards_merge_to_the_same_whole() {
    assert_kept(&["merge", "merge-package", "merge-incomplete"]);
}

#[test]
fn the_comparison_allows_only_new_fields_and_new_wording() {
    let old = json!({"cases": 3, "findings": [{"file": null, "message": "wrong"}]});
    let compare = |new: Value| differences("", &old, &new, FREE_FIELDS);

    let grown = json!({"cases": 3, "findings": [{"file": null, "message": "bad", "new": 1}]});
    assert_eq!(compare(grown), [""; 0]);
    assert_eq!(
        compare(json!({"cases": 4, "findings": [{"message": 1}]})),
        [
            ".cases was 3, and is 4",
            ".findings[0].file is missing",
            ".findings[0].message was \"wrong\", and is 1"
        ]
    );
    assert_eq!(compare(json!({"cases": 3, "findings": []})).len(), 1);
}
