//! Tokens, corpus files and the order of cases: what users keep in scripts and repositories.

use serde_json::json;

use crate::fixtures;
use crate::sandbox::text;

#[test]
fn a_token_of_each_form_names_the_same_input() {
    let tokens = fixtures::read_json("tokens.json");
    for fixture in tokens.as_array().unwrap() {
        let token = text(&fixture["token"]);
        let arguments = format!("replay {token} -s passes-two-tests.sh --shrink-time 0s");
        let finding = fixtures::user_folder().finding(&arguments);
        assert_eq!(finding["input"], fixture["input"], "{}: {token}", fixture["form"]);
        assert_eq!(finding["replay"], token);
    }
}

/// Corpora are merged by copying, which only works while equal inputs get equal names.
#[test]
fn a_finding_is_saved_as_the_same_files() {
    let folder = fixtures::user_folder();
    folder.finding("shrink sum.spec given.in -s wrong.c -r ok.c");
    let names = folder.list("corpus/sum");
    assert_eq!(names, ["2ff145845005.ans", "2ff145845005.in"]);
    for name in names {
        let saved = folder.read(&format!("corpus/sum/{name}"));
        assert_eq!(saved, folder.read(&format!("stored/sum/{name}")));
    }
}

#[test]
fn a_stored_answer_judges_without_a_reference() {
    let finding = fixtures::user_folder().finding("check sum.spec -s wrong.c --corpus stored");
    assert_eq!(finding["file"], "stored/sum/2ff145845005.in");
    assert_eq!(finding["expected"], "7\n");
}

#[test]
fn a_run_finishes_shrinking_an_unshrunk_input() {
    let folder = fixtures::user_folder();
    let finding = folder.finding("run sum.spec -s crash.sh --corpus stored --seed 1 --cases 1");
    assert_eq!(finding["input"], "1\n0\n");
    assert_eq!(finding["replay"], json!(null));
}

/// Each program fails on another kind of input. The order of cases may change, but a token that
/// release 1 reported must go on showing its failure.
#[test]
fn the_tokens_of_findings_still_show_them() {
    let folder = fixtures::user_folder();
    for campaign in fixtures::read_json("order.json").as_array().unwrap() {
        for finding in campaign["findings"].as_array().unwrap() {
            let (token, solution) = (text(&finding["replay"]), text(&finding["solution"]));
            let replayed =
                folder.finding(&format!("replay {token} -s {solution} --shrink-time 0s"));
            assert_eq!(replayed["replay"], token);
        }
    }
}
