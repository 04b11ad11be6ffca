//! Campaigns on Rust code, through the public API.

use std::collections::HashSet;
use std::fs;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use duipai::{Campaign, Invalid, Outcome, Problem, Size, Source, Verdict, differential, property};

fn list(source: &mut Source<'_>) -> Result<Vec<i32>, Invalid> {
    source.list("n", 0..=10_000, |source| source.int("a", -1_000_000..=1_000_000))
}

fn sum_with_a_rare_bug() -> impl Problem {
    let fast = |values: &Vec<i32>| {
        values.iter().map(|&value| i64::from(value) + i64::from(value % 1000 == 777)).sum::<i64>()
    };
    differential("sum", list, fast, |values| values.iter().map(|&value| i64::from(value)).sum())
}

#[test]
fn findings_are_the_same_for_any_number_of_jobs() {
    let found = [1, 2, 7].map(|jobs| {
        let report = Campaign::new(sum_with_a_rare_bug()).seed(4).jobs(jobs).run().unwrap();
        let finding = report.findings().next().unwrap();
        (finding.replay_token(), finding.input().into_owned(), finding.evaluations())
    });
    assert!(found[0] == found[1] && found[0] == found[2], "{found:?}");
}

#[test]
fn exactly_the_cases_asked_for_are_run() {
    let report = Campaign::new(property("any", list, |_| true)).seed(1).cases(777).run().unwrap();
    assert_eq!((report.cases(), report.compared()), (777, 777));
    assert!(report.to_string().contains("the largest has n = 10,000"), "{report}");
}

#[test]
fn distinct_inputs_are_counted_to_within_five_percent_beyond_the_exact_range() {
    let seen = Arc::new(Mutex::new(HashSet::new()));
    let record = seen.clone();
    let holds = move |&x: &u64| {
        record.lock().unwrap().insert(x);
        true
    };
    let campaign = Campaign::new(property("any", |source| source.int("x", 0..=u64::MAX), holds));
    let report = campaign.seed(1).sizes([Size::Tiny]).cases(40_000).run().unwrap().to_string();
    let about = report.split("about ").nth(1).unwrap().split(' ').next().unwrap().replace(',', "");
    let distinct = seen.lock().unwrap().len();
    assert!(
        about.parse::<usize>().unwrap().abs_diff(distinct) < distinct / 20,
        "{distinct} {report}"
    );
}

#[test]
fn a_panic_is_a_finding_with_its_place() {
    let report =
        Campaign::new(property("third", list, |values| values.len() < 2 || values[2] < i32::MAX))
            .seed(1)
            .run()
            .unwrap();
    let finding = report.findings().next().unwrap();
    assert_eq!((finding.verdict(), &*finding.input()), (Verdict::RuntimeError, "2 0 0\n"));
    assert!(
        finding.message().contains("campaigns.rs") && finding.message().contains("out of bounds")
    );
}

#[test]
fn a_hang_is_a_finding_with_its_input() {
    // It gives up in the end, so that the threads left behind do not outlive the test by much.
    let hangs = |&x: &u8| {
        let started = Instant::now();
        while x == 2 && started.elapsed() < Duration::from_secs(20) {}
        true
    };
    let campaign = Campaign::new(property("spin", |source| source.int("x", 0..=9), hangs));
    let report = campaign.seed(1).jobs(1).time_limit(Duration::from_millis(100)).run().unwrap();
    let finding = report.findings().next().unwrap();
    assert_eq!((finding.verdict(), &*finding.input()), (Verdict::TimeLimit, "2\n"));
}

#[test]
fn a_reference_that_panics_is_blamed() {
    let problem = differential("first", list, |_| 0, |values| i32::from(values[0] == i32::MIN));
    let error = Campaign::new(problem).seed(1).run().unwrap_err().to_string();
    assert!(
        error.starts_with("the reference panicked") && error.contains("on this input"),
        "{error}"
    );
}

/// A judge that only decides short lists.
struct Shortsighted(usize);

impl Problem for Shortsighted {
    type Input = Vec<i32>;
    type Output = ();

    fn name(&self) -> &str {
        "shortsighted"
    }

    fn read(&self, source: &mut Source<'_>) -> Result<Vec<i32>, Invalid> {
        list(source)
    }

    fn solve(&self, _: &Vec<i32>) {}

    fn judge(&self, values: &Vec<i32>, (): &()) -> Outcome {
        if values.len() < self.0 { Outcome::pass() } else { Outcome::undecided() }
    }
}

#[test]
fn an_undecided_case_is_never_a_pass() {
    let report = Campaign::new(Shortsighted(6)).seed(1).cases(2000).run().unwrap();
    assert!(report.compared() < report.cases());
    assert!(report.to_string().contains("answers compared up to n = 5"), "{report}");
    assert!(
        Campaign::new(Shortsighted(0))
            .cases(50)
            .run()
            .unwrap_err()
            .to_string()
            .contains("no answer could be judged")
    );
    assert!(
        Campaign::new(Shortsighted(6))
            .cases(0)
            .run()
            .unwrap_err()
            .to_string()
            .contains("no case was judged")
    );
}

#[test]
fn a_rule_that_rejects_nearly_everything_is_named() {
    let read = |source: &mut Source<'_>| {
        let x = source.int("x", 0..=1_000_000_000)?;
        source.require(x == 123_456_789, "x is the secret")
    };
    let error =
        Campaign::new(property("secret", read, |()| true)).seed(1).cases(200).run().unwrap_err();
    assert!(error.to_string().contains("x is the secret"), "{error}");
}

#[test]
fn a_finding_is_saved_and_then_tried_first() {
    let corpus = tempfile::tempdir().unwrap();
    let campaign = Campaign::new(sum_with_a_rare_bug()).corpus(corpus.path());
    assert!(campaign.check().is_err(), "an empty corpus checks nothing");
    let report = campaign.clone().seed(4).run().unwrap();
    let finding = report.findings().next().unwrap();
    assert_eq!(fs::read_to_string(finding.file().unwrap()).unwrap(), finding.input());
    assert_eq!(fs::read_dir(corpus.path().join("sum")).unwrap().count(), 1);

    let again = campaign.clone().seed(5).run().unwrap();
    assert_eq!((again.cases(), again.replayed(), again.findings().count()), (0, 1, 1));
    assert_eq!(campaign.check().unwrap().findings().count(), 1);

    fs::write(finding.file().unwrap(), "1 x").unwrap();
    assert!(campaign.check().unwrap_err().to_string().contains(".in:1:3: a must be"));
}

#[test]
#[should_panic(expected = "campaign.replay(\"sum:v1:4:")]
fn assert_fails_with_the_report() {
    Campaign::new(sum_with_a_rare_bug()).seed(4).assert();
}

fn digit(source: &mut Source<'_>) -> Result<u8, Invalid> {
    source.int("x", 0..=9)
}

fn block_for_ever() -> ! {
    loop {
        thread::park();
    }
}

#[test]
fn a_solver_that_computes_and_then_blocks_is_a_finding() {
    let stalls = |&x: &u8| {
        let started = Instant::now();
        while x == 0 && started.elapsed() < Duration::from_millis(100) {}
        if x == 0 { block_for_ever() } else { true }
    };
    let campaign = Campaign::new(property("stall", digit, stalls)).seed(1).jobs(1);
    let report = campaign.time_limit(Duration::from_millis(300)).run().unwrap();
    let finding = report.findings().next().unwrap();
    assert_eq!((finding.verdict(), &*finding.input()), (Verdict::TimeLimit, "0\n"));
}

#[test]
fn a_hang_that_does_not_happen_again_is_no_finding() {
    let is_first_call = AtomicBool::new(true);
    let hangs_once = move |_: &u8| !is_first_call.swap(false, Ordering::SeqCst) || block_for_ever();
    let campaign = Campaign::new(property("once", digit, hangs_once)).seed(1).cases(20);
    campaign.time_limit(Duration::from_millis(100)).assert();
}

/// `fast` is right, and `slow` never returns on a list that `hangs`.
fn with_hanging_reference(hangs: fn(&[i32]) -> bool) -> Campaign {
    let slow = move |values: &Vec<i32>| if hangs(values) { block_for_ever() } else { values.len() };
    let problem = differential("length", list, |values| values.len(), slow);
    Campaign::new(problem).seed(1).jobs(1).cases(200).time_limit(Duration::from_millis(100))
}

#[test]
fn a_reference_that_hangs_on_a_trivial_input_is_blamed() {
    let error = with_hanging_reference(|values| values == [1]).run().unwrap_err().to_string();
    assert!(error.starts_with("the reference was still running"), "{error}");
}

#[test]
fn a_reference_that_is_too_slow_for_some_inputs_is_pointed_out() {
    let report = with_hanging_reference(|values| values.len() >= 5).sizes([Size::Small]).run();
    let report = report.unwrap().to_string();
    assert!(report.contains("warning: the reference did not finish"), "{report}");
}

#[test]
#[should_panic(expected = "a.in:1:3: a must be")]
fn assert_fails_on_a_corpus_file_that_no_longer_parses() {
    let corpus = tempfile::tempdir().unwrap();
    fs::create_dir(corpus.path().join("any")).unwrap();
    fs::write(corpus.path().join("any/a.in"), "1 x").unwrap();
    Campaign::new(property("any", list, |_| true)).seed(1).cases(10).corpus(corpus.path()).assert();
}

/// The event on `early` takes a while, so that other threads meet the one on `late` before it ends.
#[test]
fn the_earlier_of_a_failure_and_an_error_decides_for_any_number_of_jobs() {
    let (early, late) = (3, 25);
    let run = |wrong_at: u32, broken_at: u32, jobs| {
        let fast = move |&x: &u32| {
            thread::sleep(Duration::from_millis(if x == early { 200 } else { 0 }));
            x == wrong_at
        };
        let slow = move |&x: &u32| {
            assert_ne!(x, broken_at);
            false
        };
        let problem = differential("order", |source| source.int("x", 0..=1000), fast, slow);
        Campaign::new(problem).seed(1).jobs(jobs).cases(32).run()
    };
    for jobs in [1, 8] {
        let report = run(early, late, jobs).unwrap().to_string();
        assert!(report.contains("failed: 1 finding") && !report.contains("error"), "{report}");
        assert!(run(late, early, jobs).is_err());
    }
}

#[test]
fn a_rust_campaign_is_guided_by_its_corpus() {
    let corpus = tempfile::tempdir().unwrap();
    let near_miss = || {
        let read =
            |source: &mut Source| Ok((source.int("a", 0..=u64::MAX)?, source.int("b", 0..=9)?));
        Campaign::new(property("near", read, |&pair| pair != (8_675_309_424_242, 7)))
            .seed(1)
            .cases(3000)
    };
    assert_eq!(near_miss().run().unwrap().findings().count(), 0);

    fs::create_dir(corpus.path().join("near")).unwrap();
    fs::write(corpus.path().join("near/sample.in"), "8675309424242 2\n").unwrap();
    let report = near_miss().corpus(corpus.path()).run().unwrap();
    let finding = report.findings().next().unwrap();
    assert_eq!((&*finding.input(), finding.replay_token()), ("8675309424242 7\n", None));
}
