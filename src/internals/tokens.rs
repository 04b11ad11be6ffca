//! The inputs that replay tokens stand for, made the way that `duipai replay` makes them.

use std::sync::Arc;

use crate::campaign::{Generated, Generator, Inputs};
use crate::input::spec::Spec;
use crate::input::{self, Format};
use crate::problems::Builtin;
use crate::token::{ProblemId, Token};
use crate::{Error, Problem};

/// Makes the inputs of one problem. It does not look at the problem that a token names.
pub struct TokenInputs(Inputs);

impl TokenInputs {
    pub fn of_builtin(name: &str) -> Self {
        Self::of_format(Builtin::named(name).expect("a built-in problem's name").format())
    }

    pub fn of_spec(text: &str) -> Self {
        Self::of_format(Arc::new(compile(text)))
    }

    pub fn of_problem(problem: impl Problem) -> Self {
        Self::of_format(Arc::new(problem))
    }

    /// The inputs of a user's generator that prints the seed it is given.
    pub fn of_generator_seeds() -> Self {
        let mut inputs = Inputs::default();
        inputs.generator = Some(Box::new(PrintSeed));
        Self(inputs)
    }

    fn of_format(format: Arc<dyn Format>) -> Self {
        Self(Inputs::new(ProblemId::default(), Some(format)))
    }

    /// The input that `token` stands for, or `None` if it names no legal input.
    pub fn of_token(&self, token: &str) -> Option<Vec<u8>> {
        let token: Token = token.parse().expect("a well-formed token");
        match self.0.generate_one(token.seed, token.case).expect("no program is run") {
            Generated::Legal(case) => Some(case.input.text),
            Generated::Discarded(_) => None,
        }
    }

    /// The input that a fuzzer's bytes stand for, or `None` if they make no legal input.
    pub fn of_fuzzer_bytes(&self, bytes: &[u8]) -> Option<Vec<u8>> {
        let format = self.0.format.as_deref().expect("a problem with a format");
        input::from_bytes(format, bytes).ok().map(|case| case.text)
    }
}

/// The hash of a spec, in hexadecimal. A token holds the start of it.
pub fn spec_digest(text: &str) -> String {
    compile(text).digest.to_hex().to_string()
}

fn compile(text: &str) -> Spec {
    Spec::new("test.spec", text.as_bytes()).unwrap_or_else(|mistake| panic!("{mistake}"))
}

struct PrintSeed;

impl Generator for PrintSeed {
    fn generate(&self, seeds: &[u32]) -> Result<Vec<Vec<u8>>, Error> {
        Ok(seeds.iter().map(|seed| format!("{seed}\n").into_bytes()).collect())
    }
}
