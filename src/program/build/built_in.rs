//! The languages that need no setting.

use std::path::Path;

use super::language::{
    CommandTemplates, Language, LanguageKind, folders_in_flags, split_words, strings,
};
use crate::program::os;

const GO: CommandTemplates = CommandTemplates {
    default_flags: &[],
    build_arguments: &["-o", "{executable}", "{source}"],
    run_arguments: &["{executable}"],
};
const CSHARP: CommandTemplates = CommandTemplates {
    default_flags: &["-optimize+", "-r:System.Numerics"],
    build_arguments: &["-define:ONLINE_JUDGE", "-out:{folder}/program.exe", "{source}"],
    run_arguments: &["{folder}/program.exe"],
};
const PASCAL: CommandTemplates = CommandTemplates {
    default_flags: &["-O2"],
    build_arguments: &["-dONLINE_JUDGE", "-l-", "-v0e", "-o{executable}", "{source}"],
    run_arguments: &["{executable}"],
};
const JAVASCRIPT: CommandTemplates = CommandTemplates {
    // In KiB. Node's own stack ends after about 10,000 calls.
    default_flags: &["--stack-size=65500"],
    build_arguments: &[],
    run_arguments: &["{source}"],
};
const HASKELL: CommandTemplates = CommandTemplates {
    default_flags: &["-O2"],
    build_arguments: &["-v0", "-o", "{executable}", "{source}"],
    run_arguments: &["{executable}"],
};

/// Their files are taken for programs even if the compiler is missing, which is then an error.
pub fn common_languages() -> Vec<Language> {
    let c_family = |name, kind, extensions, flags_variable| {
        let environment_flags = words_of_variable(flags_variable);
        let include = folders_in_flags(&environment_flags, Path::new("."));
        Language { environment_flags, include, ..Language::new(name, kind, extensions) }
    };
    let cpp_extensions = &["cpp", "cc", "cxx", "c++", "C", "CPP"][..];
    vec![
        Language {
            compiler: find_compiler("CXX", &["g++", "clang++", "c++"]),
            ..c_family("cpp", LanguageKind::Cpp, cpp_extensions, "CXXFLAGS")
        },
        Language {
            compiler: find_compiler("CC", &["gcc", "clang", "cc"]),
            ..c_family("c", LanguageKind::C, &["c"], "CFLAGS")
        },
        language("rust", LanguageKind::Rust, &["rs"], &["rustc"], &[]),
        language("python", LanguageKind::Python, &["py", "py3"], &[], &[os::PYTHON]),
        language("java", LanguageKind::Java, &["java"], &["javac"], &["java"]),
    ]
}

/// Few have these, so each counts only where it is installed or has a setting. A folder of submissions
/// can then be judged without them.
pub fn optional_languages() -> Vec<Language> {
    use LanguageKind::{Kotlin, Templated};
    vec![
        language("kotlin", Kotlin, &["kt"], &["kotlinc"], &["java"]),
        language("go", Templated(&GO), &["go"], &["go", "build"], &[]),
        language("csharp", Templated(&CSHARP), &["cs"], &["mcs"], &["mono"]),
        language("pascal", Templated(&PASCAL), &["pas", "pp"], &["fpc"], &[]),
        language("javascript", Templated(&JAVASCRIPT), &["js"], &[], &["node"]),
        language("haskell", Templated(&HASKELL), &["hs"], &["ghc"], &[]),
    ]
}

fn language(
    name: &str,
    kind: LanguageKind,
    extensions: &[&str],
    compiler: &[&str],
    interpreter: &[&str],
) -> Language {
    Language {
        compiler: strings(compiler),
        interpreter: strings(interpreter),
        ..Language::new(name, kind, extensions)
    }
}

fn words_of_variable(variable: &str) -> Vec<String> {
    let line = std::env::var(variable).unwrap_or_default();
    // With an unclosed quote, the compiler is left to complain of the words.
    split_words(&line).unwrap_or_else(|| line.split_whitespace().map(str::to_owned).collect())
}

/// The command in the environment variable, or else the first candidate that is installed. If none
/// is, it is the first candidate, which the error will then name.
fn find_compiler(variable: &str, candidates: &[&str]) -> Vec<String> {
    let named = words_of_variable(variable);
    if !named.is_empty() {
        return named;
    }
    match candidates.iter().find(|name| which::which(name).is_ok()) {
        Some(on_path) => strings(&[on_path]),
        None => vec![os::installed_compiler(candidates[0]).unwrap_or(candidates[0].to_owned())],
    }
}
