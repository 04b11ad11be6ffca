//! Stressing, with a spec or a generator.

use std::fs;

use crate::validators::INTERACTOR;
use crate::{LEGACY, Package};

const SPEC: &str = "n: 1..1000\n";
/// Passes the data, whose numbers are small.
const WRONG_FROM_50: &str = "read n; [ $n -ge 50 ] && n=0; echo $((2 * n))";
const RUN: &str = "run double --json --seed 1 --cases 120 --time-limit 2s";

#[test]
fn a_shrunk_legal_test_is_proposed_for_what_the_data_lets_through() {
    let package = Package::new(LEGACY);
    package.file("input.spec", SPEC).script("submissions/wrong_answer/w", WRONG_FROM_50);
    package.script("input_validators/v", "read n; [ $n = 50 ] && exit 43; exit 42");
    assert!(package.check(1).row("wrong_answer/w")["proposed"].is_null());

    let outcome = package.duipai(RUN).exits(1);
    let file = package.path("..").join(outcome.row("wrong_answer/w")["proposed"].as_str().unwrap());
    let [input, answer] =
        ["in", "ans"].map(|it| fs::read_to_string(file.with_extension(it)).unwrap());
    assert_eq!([&input, &answer], ["51\n", "102\n"]);
    assert_eq!(fs::read_dir(package.path("data/secret")).unwrap().count(), 4);

    let line =
        outcome.json()["findings"][0]["reproduce"].as_str().unwrap().replacen("duipai", "", 1);
    package.duipai(&line).exits(1).says("102");
    package.test("secret/3", &input, &answer).duipai(RUN).exits(0);
}

#[test]
fn an_accepted_submission_that_fails_under_stress_is_a_finding() {
    let package = Package::new(LEGACY);
    package
        .script("submissions/accepted/weak", WRONG_FROM_50)
        .script("../gen", "echo $(($1 % 99))");
    let outcome = package.duipai(&format!("{RUN} --gen gen")).exits(1);
    assert_eq!(outcome.unmet(), ["accepted/weak"]);
    let token = outcome.json()["findings"][0]["replay"].take();
    let replay = format!("replay {}", token.as_str().unwrap());
    package.duipai(&replay).exits(1).says("under stress");
    package.script("../gen", "echo 1").duipai(&replay).exits(2).says("has changed");
}

#[test]
fn a_reference_that_crashes_is_a_finding_too() {
    let package = Package::new(LEGACY);
    package.file("input.spec", SPEC).faulty("accepted/a", &[(4, "exit 1")]);
    let json = package.duipai(RUN).exits(1).json();
    assert_eq!(json["findings"][0]["input"], "4\n");
}

#[test]
fn interactive_submissions_are_stressed_unless_the_validator_needs_answers() {
    let package = Package::new("validation: custom interactive\n");
    package.file("input.spec", SPEC).script("output_validators/talk", INTERACTOR);
    package.script("submissions/wrong_answer/w", WRONG_FROM_50);
    assert_eq!(package.duipai(RUN).exits(1).json()["findings"][0]["input"], "50\n");
    package.script("output_validators/talk", &INTERACTOR.replace("$((2 * n))", "\"$(cat $2)\""));
    package.duipai(RUN).exits(2).says("cannot stress");
}

#[test]
fn the_rows_of_merged_shards_agree_with_the_whole() {
    let package = Package::new(LEGACY);
    package.file("input.spec", "n: 1..20\n").faulty("accepted/weak", &[(9, "echo 0")]);
    let mut codes = Vec::new();
    for shard in 1..=2 {
        let line =
            format!("run double --json --seed 1 --cases 20 --time-limit 2s --shard {shard}/2");
        let outcome = package.duipai(&format!("{line} --corpus corpus{shard}"));
        package.file(&format!("../{shard}.json"), &outcome.stdout);
        codes.push(outcome.code);
    }
    codes.sort();
    assert_eq!(codes, [0, 1]);
    for order in ["1.json 2.json", "2.json 1.json"] {
        assert_eq!(package.duipai(&format!("merge {order}")).exits(1).unmet(), ["accepted/weak"]);
    }
}

#[test]
fn every_output_validator_judges_a_stress_test() {
    let package = Package::new("validation: custom\n");
    package.file("input.spec", SPEC).script("output_validators/a", "exit 42");
    package.script("output_validators/b", "read x; [ $x = $(cat $2) ] && exit 42; exit 43");
    package.script("submissions/accepted/weak", WRONG_FROM_50);
    assert_eq!(package.duipai(RUN).exits(1).json()["findings"][0]["input"], "50\n");
}

#[test]
fn a_whole_corpus_is_run_even_where_a_folder_of_it_is_named_after_a_package() {
    let package = Package::new(LEGACY);
    package.file("duipai.toml", "").script("../weak", WRONG_FROM_50);
    package.file("../corpus/double/a.in", "50\n").file("../corpus/double/a.ans", "100\n");
    package.duipai("check -s weak").exits(1);
}
