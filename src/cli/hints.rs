//! The command that the user probably meant, where the one that was typed is refused.

use std::ffi::OsString;
use std::path::Path;

use super::help;
use crate::formats::{self, SourcePurpose};
use crate::text::shell;

/// The commands in which a program may have been named without its flag.
const TESTING_COMMANDS: [&str; 4] = ["run", "check", "test", "watch"];
const OTHER_NAMES_OF_RUN: [&str; 4] = ["stress", "fuzz", "compare", "diff"];
/// What other tools call our flags. The empty flag is the PROBLEM argument.
const OTHER_NAMES_OF_FLAGS: [(&str, &[&str]); 10] = [
    ("-r", &["-b", "--brute", "--bf", "--naive", "--slow", "--ref", "--std", "--correct"]),
    ("-s", &["--sol", "--solutions", "--main", "--target"]),
    ("--gen", &["-g", "--generator"]),
    ("--checker", &["-c", "--spj"]),
    ("--time-limit", &["-t", "--tl", "--timeout"]),
    ("--memory-limit", &["-m", "--ml", "--memory"]),
    ("--cases", &["-n", "--count", "--iterations"]),
    ("--tolerance", &["-e", "--eps"]),
    ("--tests", &["--samples"]),
    ("", &["--spec"]),
];

/// `typed` are the arguments after the program's name. What is returned is accepted.
pub(super) fn corrected_command(typed: &[OsString]) -> Option<String> {
    let typed: Vec<&str> = typed.iter().map(|word| word.to_str()).collect::<Option<_>>()?;
    let mut command_line = help::command_line();
    command_line.build();
    let (name, rest) = match &typed[..] {
        [first, rest @ ..] if command_line.find_subcommand(first).is_some() => (*first, rest),
        [first, rest @ ..] if OTHER_NAMES_OF_RUN.contains(first) => ("run", rest),
        [first, ..] if is_flag_or_path(first) => ("run", &typed[..]),
        _ => return None,
    };
    let (positionals, flags) = split(rest, command_line.find_subcommand(name)?);
    let is_program = |word: &&str| TESTING_COMMANDS.contains(&name) && is_program(Path::new(word));
    let (programs, others): (Vec<_>, Vec<_>) = positionals.into_iter().partition(is_program);

    let mut words = vec![name];
    words.extend(others);
    for (flag, program) in flags_for(&programs, &flags).into_iter().zip(programs) {
        words.extend([flag, program]);
    }
    words.extend(flags);
    let is_new = sorted(&words) != sorted(&typed);
    let is_accepted = command_line.try_get_matches_from([&["duipai"], &words[..]].concat()).is_ok();
    let quoted: Vec<_> = words.into_iter().map(shell::visible_word).collect();
    (is_new && is_accepted).then(|| format!("duipai {}", quoted.join(" ")))
}

fn sorted<'a>(words: &[&'a str]) -> Vec<&'a str> {
    let mut parts: Vec<_> = words.iter().flat_map(|word| word.split('=')).collect();
    parts.sort_unstable();
    parts
}

fn is_flag_or_path(word: &str) -> bool {
    let path = Path::new(word);
    word.starts_with('-')
        || path.extension().is_some()
        || path.exists()
        || formats::is_builtin(path)
}

fn is_program(path: &Path) -> bool {
    let is_spec = crate::files::has_extension(path, "spec");
    formats::is_source_file(path) || (!is_spec && formats::is_program_file(path))
}

/// The positional arguments, and the flags under our names, with their values.
fn split<'a>(words: &[&'a str], command: &clap::Command) -> (Vec<&'a str>, Vec<&'a str>) {
    let mut positionals = Vec::new();
    let mut flags = Vec::new();
    let mut words = words.iter().copied();
    while let Some(word) = words.next() {
        if !word.starts_with('-') || word == "-" {
            positionals.push(word);
            continue;
        }
        let (flag, joined) = word.split_once('=').map_or((word, None), |(a, b)| (a, Some(b)));
        let ours = OTHER_NAMES_OF_FLAGS.iter().find(|(_, others)| others.contains(&flag));
        let flag = ours.map_or(flag, |(ours, _)| ours);
        if flag.is_empty() {
            positionals.extend(joined.or_else(|| words.next()));
        } else if takes_value(command, flag) {
            flags.push(flag);
            flags.extend(joined.or_else(|| words.next()));
        } else {
            flags.push(word);
        }
    }
    (positionals, flags)
}

fn takes_value(command: &clap::Command, flag: &str) -> bool {
    command.get_arguments().any(|option| {
        let is_it = option.get_long().is_some_and(|long| flag == format!("--{long}"))
            || option.get_short().is_some_and(|short| flag == format!("-{short}"));
        is_it && option.get_action().takes_values()
    })
}

/// The flag for each program. Of two whose names tell nothing, the second is the reference.
fn flags_for(programs: &[&str], given_flags: &[&str]) -> Vec<&'static str> {
    let mut purposes: Vec<_> = programs.iter().map(|it| SourcePurpose::of(Path::new(it))).collect();
    let has_reference = purposes.contains(&SourcePurpose::Reference)
        || given_flags.iter().any(|flag| ["-r", "--reference"].contains(flag));
    let mut solutions: Vec<_> =
        purposes.iter_mut().filter(|it| **it == SourcePurpose::Solution).collect();
    if let ([_, second], false) = (&mut solutions[..], has_reference) {
        **second = SourcePurpose::Reference;
    }
    purposes.into_iter().map(SourcePurpose::flag).collect()
}
