//! The rules. Each returns a sentence for every violation.

use std::collections::{BTreeMap, BTreeSet};

use crate::imports;
use crate::source::{Crate, Segments};

/// A top-level module may import those on its own floor and on lower ones.
const FLOORS: [&[&str]; 6] = [
    &["text", "sync", "interrupt", "hang", "error", "files"],
    &["input", "program", "solvers"],
    &[
        "warning",
        "case",
        "token",
        "evaluation",
        "user_program",
        "judge",
        "subject",
        "shrink",
        "corpus",
    ],
    &["results", "campaign", "model", "suite", "engine"],
    &["formats", "infer", "problems"],
    &["report", "library", "cli", "internals", "macro_support"],
];

pub const WITHOUT_INNER_CYCLES: [&str; 8] =
    ["cli", "formats", "program", "campaign", "suite", "judge", "subject", "report"];

const GAME_MODULES: [&str; 2] = ["problems", "solvers"];
const GAME_WORDS: [&str; 15] = [
    "2048", "ball", "balls", "board", "boards", "game", "game2048", "games", "moves", "pole",
    "poles", "puzzle", "sliding", "tile", "tiles",
];

/// A file, and a word of the games that it may use.
pub const ALLOWED_GAME_WORDS: &[(&str, &str)] = &[
    // The examples in the help.
    ("src/cli/args.rs", "ball"),
    // A hook for the tests of that problem.
    ("src/internals.rs", "sliding"),
];

/// A type's name, and all the files that define it.
pub const ALLOWED_TWINS: &[(&str, &[&str])] = &[
    // Public since release 1.
    ("Move", &["src/solvers/ball/mod.rs", "src/solvers/game2048/mod.rs"]),
    ("Outcome", &["src/evaluation/outcome.rs", "src/solvers/game2048/mod.rs"]),
    // One for Linux, and one for other systems.
    ("CrashWatch", &["src/subject/rust/crash_note.rs", "src/subject/rust/crash_note.rs"]),
    ("Child", &["src/program/os/unix/child.rs", "src/program/os/windows/child.rs"]),
    ("ChildRegistry", &["src/program/os/unix/registry.rs", "src/program/os/windows/registry.rs"]),
    ("DialogueSocket", &["src/program/os/unix/servers.rs", "src/program/os/windows/servers.rs"]),
    ("ServerSocket", &["src/program/os/unix/servers.rs", "src/program/os/windows/servers.rs"]),
    ("SharedFile", &["src/program/os/unix/servers.rs", "src/program/os/windows/servers.rs"]),
    ("StderrPipe", &["src/program/os/unix/streams.rs", "src/program/os/windows/streams.rs"]),
    ("ThreadStatus", &["src/subject/rust/thread_state.rs", "src/subject/rust/thread_state.rs"]),
];

/// The files outside `cli` that may print.
pub const ALLOWED_TO_PRINT: &[&str] = &[
    // The warnings of a test or a fuzz target.
    "src/library/console.rs",
    // A child process replies to its parent on standard output.
    "src/subject/rust/child/serve.rs",
];

const PRINTING_MACROS: [&str; 5] = ["print!", "println!", "eprint!", "eprintln!", "dbg!"];
const STANDARD_STREAMS: [&str; 2] = ["stdout", "stderr"];

pub const MAX_LINES: usize = 500;

fn floor_of(module: &str) -> Option<usize> {
    FLOORS.iter().position(|floor| floor.contains(&module))
}

/// Empty for the crate root.
fn top_level(module: &Segments) -> &str {
    module.first().map_or("", String::as_str)
}

pub fn modules_without_a_floor(krate: &Crate) -> Vec<String> {
    let names = krate.modules.keys().filter(|module| module.len() == 1).map(top_level);
    let unlisted = names.filter(|name| floor_of(name).is_none());
    unlisted.map(|name| format!("{name} is on no floor")).collect()
}

pub fn floors_without_a_module(krate: &Crate) -> Vec<String> {
    let listed = FLOORS.concat().into_iter();
    let missing = listed.filter(|&name| !krate.modules.contains_key(&vec![name.to_owned()]));
    missing.map(|name| format!("{name} is on a floor, but is no module")).collect()
}

pub fn upward_imports(krate: &Crate) -> Vec<String> {
    let mut violations = Vec::new();
    for (importer, imported) in imports::among_children(krate, &[]) {
        for (module, example) in imported {
            if let Some(own_floor) = floor_of(&importer)
                && floor_of(&module).is_some_and(|floor| floor > own_floor)
            {
                violations.push(format!("{importer} imports {module} from above: {example}"));
            }
        }
    }
    violations
}

/// The other rules cannot see which names such an import brings in.
pub fn glob_imports(krate: &Crate) -> Vec<String> {
    let mut violations = Vec::new();
    for (name, module) in &krate.modules {
        for glob in &module.globs {
            if imports::follow(krate, name, glob).ends_at_a_module {
                violations.push(format!("{} uses {}::*", module.file, glob.join("::")));
            }
        }
    }
    violations
}

pub fn cycles_among_children(krate: &Crate, parent: &[&str]) -> Vec<String> {
    let graph = imports::among_children(krate, parent);
    let mut reported = BTreeSet::new();
    let mut violations = Vec::new();
    for start in graph.keys() {
        let Some(cycle) = imports::shortest_cycle(&graph, start) else { continue };
        if reported.insert(cycle.iter().copied().collect::<BTreeSet<_>>()) {
            let examples: Vec<_> = cycle.windows(2).map(|step| &*graph[step[0]][step[1]]).collect();
            violations.push(format!("{}: {}", cycle.join(" -> "), examples.join("; ")));
        }
    }
    violations
}

pub fn game_words(krate: &Crate, allowed: &[(&str, &str)]) -> Vec<String> {
    let mut found = BTreeSet::new();
    for (name, module) in &krate.modules {
        if GAME_MODULES.contains(&top_level(name)) {
            continue;
        }
        for word in module.texts.iter().flat_map(|text| words(text)) {
            if let Some(&game_word) = GAME_WORDS.iter().find(|&&game_word| game_word == word) {
                found.insert((module.file.as_str(), game_word));
            }
        }
    }
    let allowed: BTreeSet<_> = allowed.iter().copied().collect();
    let used = found.difference(&allowed).map(|(file, word)| format!("{file} says {word:?}"));
    let unused = allowed.difference(&found);
    used.chain(unused.map(|(file, word)| format!("{file} needs no exception for {word:?}")))
        .collect()
}

/// The words of a sentence, a `snake_case` name or a `CamelCase` name, in lower case.
fn words(text: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut follows_lower_case = false;
    for letter in text.chars() {
        if letter.is_uppercase() && follows_lower_case {
            spaced.push(' ');
        }
        spaced.push(letter.to_ascii_lowercase());
        follows_lower_case = letter.is_lowercase() || letter.is_ascii_digit();
    }
    spaced.split(|letter: char| !letter.is_alphanumeric()).map(str::to_owned).collect()
}

pub fn printing(krate: &Crate, allowed: &[&str]) -> Vec<String> {
    let mut violations = Vec::new();
    for (name, module) in &krate.modules {
        if top_level(name) == "cli" || allowed.contains(&module.file.as_str()) {
            continue;
        }
        for path in module.paths.iter().filter(|path| prints(path)) {
            violations.push(format!("{} uses {}", module.file, path.join("::")));
        }
    }
    violations
}

fn prints(path: &Segments) -> bool {
    match path.as_slice() {
        [first, _, ..] if first == "anstream" => true,
        [.., module, function] if module == "io" => STANDARD_STREAMS.contains(&function.as_str()),
        [.., last] => PRINTING_MACROS.contains(&last.as_str()),
        [] => false,
    }
}

pub fn repeated_type_names(krate: &Crate, allowed: &[(&str, &[&str])]) -> Vec<String> {
    let mut definitions = BTreeMap::<&str, Vec<&str>>::new();
    for module in krate.modules.values() {
        for name in &module.types {
            definitions.entry(name).or_default().push(&module.file);
        }
    }
    definitions.retain(|_, files| files.len() > 1);
    let mut violations = Vec::new();
    for &(name, files) in allowed {
        if definitions.get(name).is_some_and(|defining| defining == files) {
            definitions.remove(name);
        } else {
            violations.push(format!("the exception for {name} does not list its files"));
        }
    }
    for (name, files) in definitions {
        violations.push(format!("{name} is defined in {}", files.join(" and ")));
    }
    violations
}

pub fn long_files(krate: &Crate) -> Vec<String> {
    let lengths = krate.files.iter().map(|(file, text)| (file, text.lines().count()));
    let too_long = lengths.filter(|&(_, lines)| lines > MAX_LINES);
    too_long.map(|(file, lines)| format!("{file} has {lines} lines")).collect()
}
