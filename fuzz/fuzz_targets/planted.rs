//! A target that must crash: it fuzzes the planted bug that `DUIPAI_PLANTED` names.
//! Without that variable it lists the names.
#![no_main]

#[path = "../../tests/planted/bugs.rs"]
mod bugs;

use duipai::macro_support::Fuzzed;

fn wanted_bug() -> Fuzzed {
    let wanted = std::env::var("DUIPAI_PLANTED").unwrap_or_default();
    let mut names = Vec::new();
    for (name, .., fuzzed) in bugs::all() {
        if name == wanted {
            return fuzzed;
        }
        names.push(name);
    }
    println!("{}", names.join("\n"));
    std::process::exit(0)
}

duipai::fuzz_target!(wanted_bug(), corpus = "target/planted-corpus");
