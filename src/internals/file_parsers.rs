//! The bodies of the fuzz targets for a package's YAML files and for JSON reports.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::formats;
use crate::program::{BuildOptions, Toolchain};
use crate::report::{self, JsonReport};

/// The YAML files of a package, in the order in which the input of [`fuzz_yaml`] has them.
const YAML_FILES: [&str; 5] = [
    "problem.yaml",
    "submissions/submissions.yaml",
    "data/secret/test_group.yaml",
    "data/secret/1.yaml",
    "data/testdata.yaml",
];
const OTHER_FILES: [&str; 5] = [
    "data/secret/1.in",
    "data/secret/1.ans",
    "input_validators/validate.py",
    "submissions/accepted/right.py",
    "submissions/wrong_answer/wrong.cpp",
];

thread_local! {
    static TOOLCHAIN: Toolchain =
        Toolchain::new(&Default::default(), BuildOptions::default()).expect("the default settings");
    static PACKAGE: TempDir = {
        let package = TempDir::new().expect("a temporary folder");
        OTHER_FILES.iter().for_each(|file| write(&package.path().join(file), b"1\n"));
        package
    };
}

/// Loads a small package whose YAML files are the parts of `bytes` between form feeds. No program
/// is run. Returns whether the package was accepted; panics if a reader does.
pub fn fuzz_yaml(bytes: &[u8]) -> bool {
    PACKAGE.with(|package| {
        let mut parts = bytes.split(|&byte| byte == b'\x0c');
        for file in YAML_FILES.map(|file| package.path().join(file)) {
            // Overwriting a file would make some file systems wait for the disk.
            let _ = fs::remove_file(&file);
            if let Some(text) = parts.next() {
                write(&file, text);
            }
        }
        let loaded = TOOLCHAIN.with(|toolchain| formats::read_package(package.path(), toolchain));
        loaded.map_err(|error| assert!(!error.to_string().is_empty())).is_ok()
    })
}

fn write(file: &Path, text: &[u8]) {
    let folder = file.parent().expect("a file in the package");
    fs::write(file, text)
        .or_else(|_| fs::create_dir_all(folder).and_then(|()| fs::write(file, text)))
        .expect("the temporary folder can be written");
}

/// Merges the JSON reports in `bytes`, and writes the result as JUnit XML and as JSON. Returns
/// whether there was any report. Panics if the result is better than a part, or does not read back.
pub fn fuzz_reports(bytes: &[u8]) -> bool {
    check_reports(bytes, report::merge, |whole| {
        report::junit_xml(whole).expect("any report can be written as XML")
    })
}

fn check_reports(
    bytes: &[u8],
    merge: fn(Vec<JsonReport>) -> JsonReport,
    to_xml: fn(&JsonReport) -> String,
) -> bool {
    let reports = serde_json::Deserializer::from_slice(bytes).into_iter::<JsonReport>();
    let parts: Vec<_> = reports.map_while(Result::ok).collect();
    let Some(worst) = parts.iter().map(|part| part.status).max() else { return false };
    let whole = merge(parts);
    assert!(whole.status >= worst, "merging hid a failure");

    let xml = to_xml(&whole);
    let is_allowed = |it| matches!(it, '\t' | '\n' | '\r' | ' '..='\u{fffd}' | '\u{10000}'..);
    assert!(xml.chars().all(is_allowed), "XML does not allow a character of {xml:?}");

    assert!(!report::html_page(&whole).contains("<script"), "text has become markup");
    report::scoreboard_csv(&whole).expect("any report can be written as CSV");

    let json = serde_json::to_string(&whole).expect("any report can be written as JSON");
    let again: JsonReport = serde_json::from_str(&json).expect("a merged report reads back");
    assert_eq!(again.status, whole.status);
    true
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::Report;

    /// A report that passed, and then one with an error.
    fn two_reports() -> Vec<u8> {
        let error = crate::files::list(Path::new("Cargo.toml/none")).unwrap_err();
        let reports = [Report::default(), Report::of_error(error)];
        let to_json =
            |report| serde_json::to_vec(&JsonReport::new(report, &|_, _, _| None)).unwrap();
        reports.iter().flat_map(to_json).collect()
    }

    #[test]
    #[should_panic = "merging hid a failure"]
    fn a_merge_that_keeps_only_the_first_report_is_caught() {
        check_reports(&two_reports(), |mut parts| parts.remove(0), |_| String::new());
    }

    #[test]
    #[should_panic = "XML does not allow"]
    fn a_control_character_in_the_xml_is_caught() {
        check_reports(&two_reports(), report::merge, |_| "<error>\u{1b}</error>".to_owned());
    }
}
