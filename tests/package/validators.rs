//! Input and output validators, the default comparison, and interaction.

use crate::{CURRENT, LEGACY, Package};

/// Accepts numbers up to its argument.
const AT_MOST: &str = r#"read n; [ "$n" -le "${1:-100}" ] && exit 42; echo too large; exit 43"#;

#[test]
fn the_default_comparison_follows_its_flags() {
    for (flags, answer, printed, code) in [
        ("", "Yes 1\n", "yES\\n 1", 0),
        ("case_sensitive", "Yes\n", "yes\\n", 1),
        ("space_change_sensitive", "a b\n", "A b\\n", 0),
        ("space_change_sensitive", "a b\n", "a b\\r\\n", 1),
        ("", "1.0\n", "1.00", 1),
        ("float_tolerance 1e-3", "1000 0\n", "1.0005e3 0.0005", 0),
        ("float_absolute_tolerance 1e-3", "1000\n", "1000.5", 1),
        ("float_relative_tolerance 1e-3", "0\n", "0.0005", 1),
        ("float_tolerance 1", "1\n", "nan", 1),
        ("float_tolerance", "1\n", "1", 2),
        ("case_insensitive", "1\n", "1", 2),
    ] {
        let package = Package::new(&format!("validator_flags: {flags}\n"));
        for name in ["sample/1", "secret/1", "secret/2"] {
            package.test(name, "1\n", answer);
        }
        package.script("submissions/accepted/ok", &format!("printf '{printed}'")).check(code);
    }
}

#[test]
fn groups_inherit_flags_and_tests_override_them() {
    let package = Package::new(CURRENT);
    package.test("secret/loose/deep/1", "5\n", "10.4\n");
    package
        .file("data/secret/loose/test_group.yaml", "output_validator_args: [float_tolerance, 0.5]");
    package.check(0);
    package.file("data/secret/loose/deep/1.yaml", "output_validator_args: []");
    assert_eq!(package.check(1).row("accepted/ok")["first_failing"], "secret/loose/deep/1");
}

#[test]
fn inputs_are_validated_with_their_flags() {
    let package = Package::new(LEGACY);
    package.check(0).says("inputs are not validated");
    package.script("input_validators/range", AT_MOST).check(0);
    package.file("data/secret/testdata.yaml", "input_validator_flags: {name: range, flags: '2'}");
    package.check(2).says("secret/2.in").says("too large");
    package.script("input_validators/range", "exit 0").check(2).says("42 means valid");
}

#[test]
fn a_custom_validator_that_accepts_wrong_output_only_gets_a_warning() {
    let package = Package::new(CURRENT);
    package.script("output_validator/run", "exit 42").check(0).says("rejects none of the wrong");
    let lets_empty_pass = r#"read got || exit 42; [ "$got" = "$(cat "$2")" ] && exit 42; exit 43"#;
    package.script("output_validator/run", lets_empty_pass).check(0).says("accepts an empty");
}

#[test]
fn a_custom_validator_decides_and_its_faults_are_errors() {
    let package = Package::new(CURRENT);
    let body = r#"read n < "$1"; read got; [ "$4" = even ] || exit 1
        [ $((got % 2)) = 0 ] && exit 42; echo "odd for $n" > "$3judgemessage.txt"; exit 43"#;
    package.script("output_validator/run", body).faulty("accepted/other", &[(2, "echo 8")]);
    package.faulty("wrong_answer/odd", &[(3, "echo 7")]);
    package.check(2).says("exited with code 1");
    package.file("data/test_group.yaml", "output_validator_args: [even]").check(0);
    package.file("submissions/submissions.yaml", "wrong_answer/odd: {message: odd for 3}").check(0);
    package.file("submissions/submissions.yaml", "wrong_answer/odd: {message: odd for 2}").check(1);
}

#[test]
fn every_legacy_output_validator_must_accept() {
    let package = Package::new("validation: custom\n");
    package.check(2).says("needs an output validator");
    package.script("output_validators/a", "exit 42").check(0);
    package.script("output_validators/b", "exit 43").check(1);
}

#[test]
fn the_validators_are_tested_too() {
    let package = Package::new(CURRENT);
    package.script("input_validators/range", AT_MOST).file("data/invalid_input/big.in", "101\n");
    package.test("invalid_output/1", "1\n", "2\n").file("data/invalid_output/1.out", "3\n");
    package.test("valid_output/1", "1\n", "2\n").file("data/valid_output/1.out", " 2").check(0);
    package.file("data/invalid_input/big.in", "100\n").file("data/invalid_output/1.out", "2\n");
    let outcome = package.file("data/valid_output/1.out", "3").check(2);
    assert_eq!(outcome.json()["errors"].as_array().unwrap().len(), 3);
}

#[test]
fn a_test_brings_arguments_and_files() {
    let package = Package::new(CURRENT);
    package.script("submissions/accepted/ok", "read n; echo $((2 * n)) $1 $(cat in/word)");
    package.test("secret/3", "1\n", "2 a b\n").file("data/secret/3.yaml", "args: [a]").check(1);
    package.file("data/secret/3.files/in/word", "b\n").check(0);
}

pub const INTERACTOR: &str =
    r#"read n < "$1"; echo $n; read got; [ "$got" = $((2 * n)) ] && exit 42; exit 43"#;

#[test]
fn interactive_problems_blame_the_right_party() {
    let package = Package::new("validation: custom interactive\n");
    package.script("output_validators/talk", INTERACTOR);
    package.faulty("wrong_answer/w", &[(3, "echo 0")]).faulty("run_time_error/r", &[(2, "exit 1")]);
    package.faulty("time_limit_exceeded/t", &[(3, "while :; do :; done")]).check(0);
    package
        .faulty("accepted/bad", &[(3, "echo 5")])
        .duipai("run double --time-limit 0.3s")
        .exits(1)
        .says("> 5");
}
