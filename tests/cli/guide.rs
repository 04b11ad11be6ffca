//! Follows docs/guide.md and docs/setters.md, each from an empty folder.
//!
//! A block whose opening line has `file=NAME` is written to that file. In a `console` block, each
//! command is run, and must print the lines under it in their order. There, `...` stands for any text.

use crate::sandbox::Sandbox;

#[test]
fn the_guides_commands_print_what_it_shows() {
    follow(include_str!("../../docs/guide.md"));
}

#[test]
fn the_commands_for_setters_print_what_their_page_shows() {
    follow(include_str!("../../docs/setters.md"));
}

fn follow(page: &str) {
    let sandbox = Sandbox::empty();
    let mut folder = ".".to_owned();
    let mut commands_run = 0;
    for block in page.split("\n```").skip(1).step_by(2) {
        let (kind, body) = block.split_once('\n').unwrap();
        if let Some((_, name)) = kind.split_once("file=") {
            sandbox.write(&format!("{folder}/{name}"), format!("{body}\n"));
        }
        if kind != "console" {
            continue;
        }
        for step in format!("\n{body}").split("\n$ ").skip(1) {
            let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
            // A reader needs no seed, but a test must do the same each time.
            let needs_seed = command.starts_with("duipai run") && !command.contains("--seed");
            let seed = if needs_seed { " --seed 1" } else { "" };
            let script = format!("exec 2>&1; cd {folder} || exit; {command}{seed}; pwd");
            let printed = sandbox.sh(&script).stdout;
            assert_eq!(first_missing_line(shown, &printed), None, "$ {command}\n{printed}");
            let here = printed.lines().last().unwrap();
            folder = here[here.find('/').unwrap()..].to_owned();
            commands_run += 1;
        }
    }
    assert_eq!(commands_run, page.matches("\n$ ").count());
}

#[test]
fn a_line_that_is_not_printed_is_caught() {
    assert_eq!(first_missing_line("a ... c\n...\nd", "a b c\nx\nd"), None);
    assert_eq!(first_missing_line("passed: ...", "failed: 1"), Some("passed: ..."));
    assert_eq!(first_missing_line("b\na", "a\nb"), Some("a"));
}

fn first_missing_line<'a>(shown: &'a str, printed: &str) -> Option<&'a str> {
    let mut printed = printed.lines();
    let mut wanted = shown.lines().filter(|line| !["", "..."].contains(&line.trim()));
    wanted.find(|pattern| !printed.any(|line| matches(pattern, line)))
}

fn matches(pattern: &str, line: &str) -> bool {
    let Some((start, rest)) = pattern.split_once("...") else { return pattern == line };
    let Some(line) = line.strip_prefix(start) else { return false };
    (0..=line.len()).any(|skipped| line.get(skipped..).is_some_and(|end| matches(rest, end)))
}
