//! Python's hash seed, which decides the order of a set of strings.
//!
//! A judge starts each run with a new seed, so a solution must be right with any. Here the seed
//! follows from the case, so that every run of one case is alike. A process cannot change its seed,
//! so each seed needs a fork server of its own, and there are only a few.

use std::fmt;

use super::launch::Launch;
use super::run::Request;

const VARIABLE: &str = "PYTHONHASHSEED";

/// Tuned by hand. Two strings are in one order under all of six seeds for 1 pair in 32.
const SOLUTION_SEED_COUNT: u8 = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HashSeed(u8);

impl HashSeed {
    /// For references and tools. No solution gets it, so two programs cannot be wrong alike.
    pub const TRUSTED: HashSeed = HashSeed(0);

    pub fn is_set_by_user() -> bool {
        std::env::var_os(VARIABLE).is_some_and(|value| !value.is_empty())
    }

    /// The seed of a solution that is given this request.
    pub fn for_solution(request: &Request) -> HashSeed {
        HashSeed::for_input(request.stdin)
    }

    /// The seed of a solution whose interactor is given this request. Its first file is the input.
    pub fn for_dialogue(interactor_request: &Request) -> HashSeed {
        HashSeed::for_input(interactor_request.files.first().map_or(&[], |(_, input)| input))
    }

    fn for_input(input: &[u8]) -> HashSeed {
        HashSeed(1 + blake3::hash(input).as_bytes()[0] % SOLUTION_SEED_COUNT)
    }

    pub fn all_for_solutions() -> impl Iterator<Item = HashSeed> {
        (1..=SOLUTION_SEED_COUNT).map(HashSeed)
    }
}

/// The launch, with the seed in its environment if there is one.
pub fn with_hash_seed(launch: &Launch, seed: Option<HashSeed>) -> Launch {
    match seed {
        Some(HashSeed(number)) => launch.clone().env(VARIABLE, number.to_string()),
        None => launch.clone(),
    }
}

/// Shows the seed as it is set in a shell.
impl fmt::Display for HashSeed {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{VARIABLE}={}", self.0)
    }
}
