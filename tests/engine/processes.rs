//! What needs a process of its own: variables of the environment, and code that ends the process.
//!
//! The tests in `subjects` are meant to fail or to crash. Each is run by another test here, which
//! starts this executable again.

use std::hint::black_box;
use std::process::Command;
use std::time::Duration;
use std::{env, fs};

use duipai::{Campaign, Invalid, Source, Verdict, differential, property};

fn list(source: &mut Source<'_>) -> Result<Vec<i32>, Invalid> {
    source.list("n", 0..=100, |source| source.int("a", -1000..=1000))
}

/// A campaign in which the code calls `crash` on a list with a 7 and something else.
fn crashing(crash: fn()) -> Campaign {
    let holds = move |values: &Vec<i32>| {
        if values.len() > 1 && values.contains(&7) {
            crash();
        }
        true
    };
    Campaign::new(property("crash", list, holds)).seed(1).stack_size(1 << 20)
}

fn recurse(depth: u64) -> u64 {
    if depth == 0 { 0 } else { black_box(recurse(black_box(depth - 1))) + 1 }
}

fn overflow_the_stack() {
    recurse(1_000_000);
}

/// A panic cannot unwind out of this function, so it aborts.
extern "C" fn panic_without_unwinding() {
    panic!("the planted message");
}

mod subjects {
    use super::*;

    #[test]
    #[ignore = "another test runs it in a process of its own"]
    fn aborts() {
        crashing(|| panic_without_unwinding()).assert();
    }

    #[test]
    #[ignore = "another test runs it in a process of its own"]
    fn overflows() {
        crashing(overflow_the_stack).assert();
    }

    #[test]
    #[ignore = "another test runs it in a process of its own"]
    fn exits() {
        crashing(|| std::process::exit(0)).assert();
    }

    #[test]
    #[ignore = "another test runs it in a process of its own"]
    fn passes() {
        let report =
            Campaign::new(property("any", list, |_| true)).seed(1).cases(50).run().unwrap();
        println!("{report}");
        report.assert();
    }

    #[test]
    #[ignore = "another test runs it in a process of its own"]
    fn fails() {
        crashing(|| panic!("the planted message")).assert();
    }
}

/// Whether the test passed, and all that it printed.
fn run(subject: &str, variables: &[(&str, &str)]) -> (bool, String) {
    let folder = env!("CARGO_TARGET_TMPDIR");
    let mut command = Command::new(env::current_exe().unwrap());
    command.args([
        &format!("processes::subjects::{subject}"),
        "--exact",
        "--ignored",
        "--show-output",
    ]);
    let output = command.env("TMPDIR", folder).envs(variables.iter().copied()).output().unwrap();
    (
        output.status.success(),
        String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into(),
    )
}

#[track_caller]
fn assert_prints(result: (bool, String), passes: bool, parts: &[&str]) {
    let (has_passed, printed) = result;
    assert!(has_passed == passes && parts.iter().all(|part| printed.contains(part)), "{printed}");
}

#[test]
fn variables_overrule_the_code() {
    assert_prints(run("passes", &[("DUIPAI_SEED", " ")]), true, &[" 50 cases", "seed 1"]);
    let variables = [("DUIPAI_SEED", "77"), ("DUIPAI_CASES", "1e3")];
    assert_prints(run("passes", &variables), true, &["1,000 cases", "seed 77"]);
    let (has_passed, printed) = run("passes", &[("DUIPAI_TIME", "500ms")]);
    assert!(has_passed && !printed.contains(" 50 cases"), "{printed}");
}

#[test]
fn a_variable_that_makes_no_sense_fails_the_test() {
    for name in ["SEED", "CASES", "TIME", "REPLAY", "ISOLATE"].map(|name| format!("DUIPAI_{name}"))
    {
        assert_prints(run("passes", &[(&name, "soon")]), false, &[&format!("{name}: \"soon\"")]);
    }
}

#[test]
fn a_token_or_a_file_is_replayed_from_the_environment() {
    let (_, printed) = run("fails", &[]);
    let token = printed.split("DUIPAI_REPLAY=").nth(1).unwrap().lines().next().unwrap();
    let variables = [("DUIPAI_REPLAY", token), ("DUIPAI_CASES", "0")];
    assert_prints(run("fails", &variables), false, &["the planted message", "    2 0 7\n"]);
    assert_prints(run("passes", &variables[..1]), true, &["names another problem, so any was run"]);

    let folder = tempfile::tempdir().unwrap();
    for (name, text, passes, part) in [
        ("crash-1f0c", "3 7 1 1\n", false, "    2 0 7\n"),
        ("fine.in", "1 7\r\n", true, "so crash was run on that input alone"),
        ("illegal.txt", "1 7000\n", false, "illegal.txt:1:3"),
        ("illegal.in", "1 x\n", false, "illegal.in:1:3"),
    ] {
        let file = folder.path().join(name);
        fs::write(&file, text).unwrap();
        assert_prints(run("fails", &[("DUIPAI_REPLAY", file.to_str().unwrap())]), passes, &[part]);
    }
}

#[test]
#[cfg(unix)]
fn a_crash_leaves_its_message_and_its_input_and_says_how_to_shrink_it() {
    for (subject, message) in [
        ("aborts", "the planted message"),
        ("overflows", "overflowed its stack"),
        ("exits", "the process"),
    ] {
        let result = run(subject, &[]);
        let advice = result.1.split("DUIPAI_ISOLATE=1 DUIPAI_REPLAY=").nth(1).expect(&result.1);
        let file = advice.lines().next().unwrap().to_owned();
        let input = fs::read_to_string(&file).unwrap();
        assert_prints(result, false, &[message, &format!("in crash, on this input:\n{input}")]);

        let variables = [("DUIPAI_ISOLATE", "1"), ("DUIPAI_REPLAY", &file)];
        assert_prints(run(subject, &variables), false, &[message, "    2 0 7\n", "1 failed"]);
        fs::remove_file(file).unwrap();
    }
}

/// The verdict, the input and the whole report of a campaign in child processes.
fn isolated(campaign: Campaign) -> (Verdict, String, String) {
    let report = campaign.isolate().run().unwrap();
    let finding = report.findings().next().unwrap();
    (finding.verdict(), finding.input().into_owned(), report.to_string())
}

#[test]
fn an_exit_in_a_child_process_is_a_finding() {
    // The child must find its way past this campaign.
    Campaign::new(property("crash", list, |_| true)).seed(1).cases(200).isolate().assert();
    let (verdict, input, report) = isolated(crashing(|| std::process::exit(0)));
    assert_eq!((verdict, &*input), (Verdict::RuntimeError, "2 0 7\n"));
    assert!(report.contains("ended the process") && report.contains(".isolate()."), "{report}");
}

#[test]
fn a_hang_in_a_child_process_is_a_finding() {
    let holds = |&x: &u8| {
        while black_box(x) == 2 {}
        true
    };
    let campaign = Campaign::new(property("spin", |source| source.int("x", 0..=9), holds));
    let (verdict, input, _) = isolated(campaign.seed(1).time_limit(Duration::from_millis(100)));
    assert_eq!((verdict, &*input), (Verdict::TimeLimit, "2\n"));
}

#[test]
fn a_wrong_answer_in_a_child_process_has_its_diff_whatever_the_code_prints() {
    let noisy = |values: &Vec<i32>| {
        print!("{values:?}");
        values.len().min(1)
    };
    let (verdict, input, report) =
        isolated(Campaign::new(differential("len", list, noisy, Vec::len)).seed(1));
    assert_eq!((verdict, &*input), (Verdict::WrongAnswer, "2 0 0\n"));
    assert!(report.contains("    - 2\n    + 1\n"), "{report}");
}

#[test]
fn a_reference_that_aborts_in_a_child_process_is_blamed() {
    let slow = |values: &Vec<i32>| if values.len() == 2 { std::process::abort() } else { 0 };
    let error =
        Campaign::new(differential("p", list, |_| 0, slow)).seed(1).isolate().run().unwrap_err();
    assert!(error.to_string().starts_with("the reference ended the process"), "{error}");
}

#[test]
fn a_child_that_does_not_reach_its_campaign_is_an_error() {
    let thread = std::thread::Builder::new().name("no such test".to_owned());
    let result = thread.spawn(|| crashing(|| ()).isolate().run()).unwrap().join().unwrap();
    assert!(result.unwrap_err().to_string().contains("ended before it reached this campaign"));
}

#[test]
fn the_default_stack_holds_a_deep_recursion() {
    let problem = property("deep", |source| source.int("n", 0..=1_000_000), |&n| recurse(n) == n);
    Campaign::new(problem).seed(1).cases(20).assert();
}
