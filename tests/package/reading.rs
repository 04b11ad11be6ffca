//! Files as people save them, and parts of the format that are not supported.

use crate::{CURRENT, LEGACY, Package};

#[test]
fn yaml_and_data_may_have_any_usual_encoding() {
    let yaml = "\u{feff}name: 题\r\nvalidator_flags: float_tolerance 0.5\r\n";
    let utf16: Vec<u8> = yaml.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [yaml.as_bytes(), &utf16] {
        let package = Package::new("");
        package.file("problem.yaml", bytes).test("secret/3", "\u{feff}4\r\n", "8.1\r\n");
        package.check(0).says("CRLF");
    }
}

#[test]
fn what_could_change_a_verdict_is_an_error_that_names_it() {
    let current = |more: &str| format!("{CURRENT}{more}\n");
    for (yaml, file, content, named) in [
        (current("type: multi-pass"), "x", "", "multi-pass"),
        (current("type: [submit-answer]"), "x", "", "submit-answer"),
        (current("validator_flags: case_sensitive"), "x", "", "validator_flags"),
        (current("limits: {time: 1}"), "x", "", "`time`"),
        (current("limits: {time_limit: -1}"), "x", "", "time_limit"),
        (current("constants: {k: 2}"), "submissions/accepted/k.py", "{{k}}", "constants"),
        (
            current(""),
            "data/test_group.yaml",
            "output_validator_args: float_tolerance 1 float_tolerance 2",
            "twice",
        ),
        (current(""), "static_validator/a.py", "", "static_validator"),
        (current(""), "output_validators/a.py", "", "output_validators"),
        (current(""), "data/testdata.yaml", "output_validator_flags: x", "testdata.yaml"),
        (current(""), "submissions/submissions.yaml", "accepted: {score: 3}", "score"),
        (current(""), "submissions/submissions.yaml", "accepted: {permitted: [OK]}", "`OK`"),
        ("problem_format_version: 2099-01".into(), "x", "", "2099-01"),
        ("a: [".into(), "x", "", "problem.yaml"),
        (LEGACY.into(), "data/secret/testdata.yaml", "grading: custom", "grading"),
        (LEGACY.into(), "data/secret/9.in", "1\n", "9.in"),
    ] {
        let outcome = Package::new(&yaml).file(file, content).check(2);
        assert!(outcome.json()["errors"].to_string().contains(named), "{}", outcome.stdout);
    }
}

#[test]
fn what_changes_no_verdict_is_a_warning_that_names_it() {
    let package = Package::new(CURRENT);
    let submissions =
        ["acepted/a.py", "accepted/a.unknown", "accepted/a (copy).py", "accepted/a.out"];
    let mut files = submissions.map(|name| format!("submissions/{name}")).to_vec();
    files.extend(["input_validators/a.viva", "data/extra"].map(String::from));
    for file in &files {
        package.file(file, "");
    }
    let warnings = package.check(0).json()["warnings"].to_string();
    assert!(files.iter().all(|file| warnings.contains(file)), "{warnings}");
}

#[test]
fn a_submission_that_does_not_compile_is_an_error_and_not_a_crash() {
    let package = Package::new(LEGACY);
    let outcome = package.file("submissions/run_time_error/a.py", "def (").check(2);
    assert_eq!(outcome.says("does not compile").unmet(), ["run_time_error/a.py"]);
}

#[test]
fn options_that_would_overrule_the_package_are_refused() {
    let package = Package::new(LEGACY);
    package.duipai("run double --ignore-case").exits(2).says("its own validators");
    package.duipai("run double --corpus double/data/secret").exits(2).says("inside");
}
