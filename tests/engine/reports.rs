//! What a Rust test is told, and that it cannot pass by accident.

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use duipai::{Campaign, Invalid, Report, Source, differential, property};

fn list(source: &mut Source<'_>) -> Result<Vec<i32>, Invalid> {
    source.list("n", 0..=100, |source| source.int("a", -1000..=1000))
}

fn no_sevens(name: &str) -> Campaign {
    Campaign::new(property(name, list, |values| !values.contains(&7))).seed(1)
}

fn fails(report: &Report) -> bool {
    catch_unwind(AssertUnwindSafe(|| report.assert())).is_err()
}

#[test]
fn the_line_that_a_report_gives_to_paste_fails() {
    let campaign = no_sevens("sevens");
    let report = campaign.run().unwrap();
    let token = report.findings().next().unwrap().replay_token().unwrap();
    assert!(report.to_string().contains(&format!("campaign.replay({token:?}).unwrap().assert();")));
    assert!(fails(&campaign.replay(&token).unwrap()));

    let report = campaign.shrink("2 7 8").unwrap().to_string();
    assert!(report.contains(r#"campaign.shrink("1 7\n").unwrap().assert();"#), "{report}");
    assert!(fails(&campaign.shrink("1 7\n").unwrap()));
    assert!(!fails(&campaign.shrink("1 8\n").unwrap()));
}

#[test]
fn a_report_has_its_warnings_and_errors() {
    let corpus = tempfile::tempdir().unwrap();
    fs::create_dir(corpus.path().join("any")).unwrap();
    fs::write(corpus.path().join("any/old.in"), "1 x").unwrap();
    let campaign = Campaign::new(property("any", list, |_| true)).seed(1).cases(100);
    let report = campaign.corpus(corpus.path()).run().unwrap();
    assert!(report.warnings().any(|warning| warning.contains("old.in:1:3")), "{report}");
    assert!(fails(&report) && report.errors().count() == 0);

    fs::write(corpus.path().join("sevens"), "a file in the folder's place").unwrap();
    let report = no_sevens("sevens").corpus(corpus.path()).run();
    let error = report.map_or_else(|error| error, |report| report.errors().next().unwrap().clone());
    assert!(error.to_string().starts_with("cannot "), "{error}");
}

#[test]
fn a_property_is_judged_on_every_input_that_it_is_given() {
    // Only a timed search runs some cases for their cost alone.
    let campaign = Campaign::new(property("any", list, |_| true)).seed(1);
    let report = campaign.time(Duration::from_millis(500)).run().unwrap();
    assert_eq!(report.compared(), report.cases());
}

#[test]
fn a_format_that_throws_most_inputs_away_is_pointed_out() {
    let read = |source: &mut Source<'_>| {
        source.list("n", 0..=20, |source| {
            let highest = if source.bool("is broken")? { 4 } else { 9 };
            source.int("x", 5..=highest)
        })
    };
    let report = Campaign::new(property("p", read, |_| true)).seed(1).run().unwrap();
    assert!(report.warnings().any(|warning| warning.contains("met an empty range")), "{report}");
}

#[test]
fn a_failure_shows_the_value_and_a_diff() {
    let sorted = |values: &Vec<i32>| values.iter().copied().max();
    let problem = differential("max", list, |values| values.first().copied(), sorted);
    let report = Campaign::with_debug(problem).seed(1).run().unwrap().to_string();
    let shown =
        "  value\n    [0, 1]\n  diff (- expected, + actual)\n    - Some(1)\n    + Some(0)\n";
    assert!(report.contains("expected Some(1), got Some(0)") && report.contains(shown), "{report}");
}

#[test]
fn a_panic_in_the_format_is_an_error_with_its_input() {
    let fifth_is_first = |source: &mut Source<'_>| {
        let values = list(source)?;
        Ok(if values.len() == 4 { values[4] } else { 0 })
    };
    let campaign = Campaign::new(property("p", fifth_is_first, |_| true)).seed(1).cases(500);
    for error in [campaign.run().unwrap_err(), campaign.shrink("4 0 0 0 0").unwrap_err()] {
        let error = error.to_string();
        assert!(error.starts_with("the function that reads the input panicked at"), "{error}");
        assert!(error.contains("out of bounds") && error.contains("input:\n    4 "), "{error}");
    }
}

#[test]
fn a_mistake_in_the_format_is_an_error_even_if_few_inputs_reach_it() {
    for alphabet in ["z-a", "", "\0-\u{10ffff}"] {
        let read = move |source: &mut Source<'_>| match source.int("x", 0..=99)? {
            9 => source.string("s", 0..=5, alphabet),
            _ => Ok(String::new()),
        };
        let error =
            Campaign::new(property("p", read, |_| true)).seed(1).cases(99).run().unwrap_err();
        assert!(error.to_string().starts_with("the alphabet of s: "), "{error}");
    }
}

#[test]
fn a_folder_whose_name_was_not_encoded_is_still_run() {
    let corpus = tempfile::tempdir().unwrap();
    for (folder, input) in [("a/b", "1 7\n"), ("a%2Fb", "1 1\n")] {
        let folder = corpus.path().join(folder);
        std::fs::create_dir_all(&folder).unwrap();
        std::fs::write(folder.join("1.in"), input).unwrap();
    }
    let report = no_sevens("a/b").corpus(corpus.path()).check().unwrap();
    assert_eq!(report.findings().next().unwrap().input(), "1 7\n");
}

#[test]
fn any_name_gives_one_folder_inside_the_corpus() {
    for (name, folder) in
        [("my crate::a/b", "my crate%3A%3Aa%2Fb"), ("../x", "..%2Fx"), ("..", "%2E%2E")]
    {
        let root = tempfile::tempdir().unwrap();
        let corpus = root.path().join("corpus");
        std::fs::create_dir(&corpus).unwrap();
        let campaign = no_sevens(name).corpus(&corpus);
        for _ in 0..2 {
            let report = campaign.run().unwrap();
            let file = report.findings().next().unwrap().file().unwrap();
            assert_eq!(file.parent().unwrap(), corpus.join(folder));
        }
    }
}

#[test]
fn a_folder_that_release_1_named_is_still_run() {
    let corpus = tempfile::tempdir().unwrap();
    fs::create_dir_all(corpus.path().join("a/b")).unwrap();
    fs::write(corpus.path().join("a/b/old.in"), "1 7\n").unwrap();
    assert!(fails(&no_sevens("a/b").corpus(corpus.path()).check().unwrap()));
}

#[test]
fn an_artifact_may_be_text_a_token_or_bytes_that_look_like_text() {
    let shrunk = |campaign: &Campaign, artifact: &[u8]| {
        let report = campaign.shrink_artifact(artifact).unwrap();
        report.findings().next().map(|finding| finding.input().into_owned())
    };
    let campaign = no_sevens("sevens");
    assert_eq!(shrunk(&campaign, b"3 1 7 2\n").unwrap(), "1 7\n");
    let token = campaign.run().unwrap().findings().next().unwrap().replay_token().unwrap();
    assert_eq!(shrunk(&campaign, token.as_bytes()).unwrap(), "1 7\n");

    // As a fuzzer's bytes, the second of these is the value 48.
    let read = |source: &mut Source<'_>| source.int("x", 0..=255);
    assert_eq!(shrunk(&Campaign::new(property("p", read, |&x| x != 48)), b"10").unwrap(), "48\n");
}
