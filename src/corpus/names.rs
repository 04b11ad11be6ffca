//! Which files are the inputs of tests, and which hold their answers.
//!
//! | Input | Answer | As written by |
//! |---|---|---|
//! | `NAME.in` | `NAME.ans`, `NAME.out` or none | duipai, oj, most judges |
//! | `in1.txt` | `ans1.txt`, `out1.txt` | cf-tool |
//! | `input0.txt` | `output0.txt`, also from the folder `input` to `output` | Hydro, HackerRank |
//! | `01` | `01.a` | Polygon |

use std::path::{Path, PathBuf};

use crate::files;

const ANSWER_EXTENSIONS: [&str; 5] = ["ans", "out", "answer", "ANS", "OUT"];
/// How the name of a numbered `.txt` file starts, and how that of its answer may.
const PREFIXES: [(&str, &[&str]); 2] = [("in", &["ans", "out"]), ("input", &["answer", "output"])];

/// A file with one of the other names could be anything, so it needs its answer to count.
pub(crate) fn is_input(path: &Path) -> bool {
    has_input_extension(path) || (answer_file(path).is_some() && path.is_file())
}

pub(crate) fn answer_file(input: &Path) -> Option<PathBuf> {
    possible_answers(input).into_iter().find(|path| path.is_file())
}

fn has_input_extension(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("in"))
}

/// The likeliest comes first.
fn possible_answers(input: &Path) -> Vec<PathBuf> {
    if has_input_extension(input) {
        return ANSWER_EXTENSIONS.map(|extension| input.with_extension(extension)).into();
    }
    let name = files::name_of(input);
    if is_number(&name) {
        return vec![input.with_extension("a")];
    }
    let mut answers = Vec::new();
    for (prefix, answer_prefixes) in PREFIXES {
        let Some(rest) = name.strip_prefix(prefix) else { continue };
        let number = rest.strip_suffix(".txt").unwrap_or_default().trim_start_matches(['_', '-']);
        if !is_number(number) {
            continue;
        }
        answers
            .extend(answer_prefixes.iter().map(|it| input.with_file_name(format!("{it}{rest}"))));
        if let Some(folder) = input.parent().filter(|folder| folder.ends_with("input")) {
            answers.push(folder.with_file_name("output").join(format!("output{rest}")));
        }
    }
    answers
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
