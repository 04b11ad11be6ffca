//! Each rule catches a violation that is planted in a small crate, and lets its legal neighbours be.

use crate::rules;
use crate::source::Crate;

/// A crate of these files, whose paths are relative to `src`.
fn planted(files: &[(&str, &str)]) -> Crate {
    Crate::new(files.iter().map(|&(path, text)| (format!("src/{path}"), text.to_owned())).collect())
}

#[test]
fn a_module_without_a_floor() {
    let krate = planted(&[("lib.rs", "mod text { mod inner {} } mod helpers {}")]);
    assert_eq!(rules::modules_without_a_floor(&krate), ["helpers is on no floor"]);
    let missing = rules::floors_without_a_module(&krate);
    assert!(missing.contains(&"cli is on a floor, but is no module".to_owned()));
    assert!(!missing.iter().any(|violation| violation.starts_with("text")));
}

/// The upward imports of a crate in which `src/input/inner.rs` holds `code`.
fn upward_imports_of(code: &str) -> Vec<String> {
    rules::upward_imports(&planted(&[
        ("lib.rs", "mod input; mod report; mod solvers {} mod text {} pub use report::Summary;"),
        ("input/mod.rs", "mod inner;"),
        ("input/inner.rs", code),
        ("report.rs", "use crate::input::inner; pub struct Summary;"),
    ]))
}

#[test]
fn an_upward_import_however_it_is_written() {
    for code in [
        "use crate::report::Summary;",
        "use crate::{text, report::{self as other}};",
        "use super::super::report;",
        "use crate::Summary;",
        "fn f(_: Vec<crate::Summary>) {}",
        "fn f() { crate::report::show() }",
        "fn f() { vec![crate::Summary; 2]; }",
        "macro_rules! m { () => { $crate::report::show() } }",
        "mod deeper { fn f() { use crate::report::show; } }",
    ] {
        let violations = upward_imports_of(code);
        let [violation] = &violations[..] else { panic!("{code}: {violations:?}") };
        assert!(violation.starts_with("input imports report from above: src/input/inner.rs uses"));
    }
}

#[test]
fn imports_that_are_not_upward() {
    for code in [
        "use crate::{solvers, text};",
        "use itoa; use std::report;",
        "/// See [`crate::Summary`].\nfn f() { panic!(\"crate::report\") }",
        "#[cfg(test)] mod tests { use crate::report; }",
    ] {
        assert_eq!(upward_imports_of(code), [""; 0], "{code}");
    }
}

#[test]
fn a_glob_import() {
    let krate =
        planted(&[("lib.rs", "mod a { use crate::*; use std::io::*; enum E {} use E::*; }")]);
    assert_eq!(rules::glob_imports(&krate), ["src/lib.rs uses crate::*"]);
}

#[test]
fn a_cycle_within_one_floor() {
    let krate = planted(&[
        ("lib.rs", "mod case; mod corpus; mod judge; mod token; pub use case::Case;"),
        ("case.rs", "use crate::judge;"),
        ("corpus.rs", "use crate::{case, token};"),
        ("judge.rs", "use crate::token;"),
        ("token.rs", "use crate::Case;"),
    ]);
    assert_eq!(
        rules::cycles_among_children(&krate, &[]),
        ["case -> judge -> token -> case: src/case.rs uses crate::judge; \
          src/judge.rs uses crate::token; src/token.rs uses crate::Case"]
    );
}

#[test]
fn a_cycle_among_children_through_their_parent() {
    let cycles = |setup: &str| {
        let krate = planted(&[
            ("lib.rs", "mod cli;"),
            ("cli/mod.rs", "mod commands; mod setup; use commands::run::Job; struct Shared;"),
            ("cli/commands.rs", "mod run;"),
            ("cli/commands/run.rs", "use crate::cli::setup; struct Job;"),
            ("cli/setup.rs", setup),
        ]);
        rules::cycles_among_children(&krate, &["cli"])
    };
    assert_eq!(cycles("use super::Shared;"), [""; 0]);
    assert_eq!(
        cycles("use super::Job;"),
        ["commands -> setup -> commands: src/cli/commands/run.rs uses crate::cli::setup; \
          src/cli/setup.rs uses super::Job"]
    );
}

#[test]
fn a_word_of_the_games() {
    let krate = planted(&[
        ("lib.rs", "mod judge; mod problems { struct Board; }"),
        (
            "judge.rs",
            "/// A pole.
             struct FreeTile { most_moves: u64, keyboard: () }
             fn f(name: &str) { name == \"ball\"; format!(\"in 2048\"); }",
        ),
    ]);
    assert_eq!(
        rules::game_words(&krate, &[("src/judge.rs", "moves"), ("src/judge.rs", "pole")]),
        [
            "src/judge.rs says \"2048\"",
            "src/judge.rs says \"ball\"",
            "src/judge.rs says \"tile\"",
            "src/judge.rs needs no exception for \"pole\"",
        ]
    );
}

#[test]
fn printing_outside_the_command_line() {
    let krate = planted(&[
        ("lib.rs", "mod cli { fn f() { println!() } } mod library; mod report;"),
        ("library.rs", "fn warn() { eprintln!() }"),
        (
            "report.rs",
            "use std::io::stdout;
             fn assert() { std::println!(); writeln!(io::stderr()); vec![dbg!(1)]; }
             fn quiet(run: Run) { run.stderr(); format!(\"println!\"); }",
        ),
    ]);
    assert_eq!(
        rules::printing(&krate, &["src/library.rs"]),
        [
            "src/report.rs uses std::io::stdout",
            "src/report.rs uses std::println!",
            "src/report.rs uses io::stderr",
            "src/report.rs uses dbg!",
        ]
    );
}

#[test]
fn a_type_name_that_is_defined_twice() {
    let krate = planted(&[
        ("lib.rs", "mod a; mod b; struct Child;"),
        ("a.rs", "struct Plan; enum Exit {} struct Child; impl I for Plan { type Item = (); }"),
        ("b.rs", "type Plan = (); trait Exit {} struct Child; impl I for u8 { type Item = (); }"),
    ]);
    let both: &[&str] = &["src/a.rs", "src/b.rs"];
    assert_eq!(
        rules::repeated_type_names(&krate, &[("Exit", both), ("Child", both)]),
        [
            "the exception for Child does not list its files",
            "Child is defined in src/lib.rs and src/a.rs and src/b.rs",
            "Plan is defined in src/a.rs and src/b.rs",
        ]
    );
}

#[test]
fn a_long_file() {
    let longest = "\n".repeat(rules::MAX_LINES);
    let krate = planted(&[("lib.rs", &longest), ("runtime.c", &format!("{longest}\n"))]);
    assert_eq!(rules::long_files(&krate), ["src/runtime.c has 501 lines"]);
}
