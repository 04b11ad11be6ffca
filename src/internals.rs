//! For duipai's own binary, fuzz targets, tests and benchmarks. Nothing here is a promise.

mod drafts;
mod file_parsers;
mod literals;
mod tokens;

use std::sync::{Arc, LazyLock};

use crate::input::edit::{Recorder, Reselect, mutate};
use crate::input::mutation::{KnownInput, Mutator};
use crate::input::sampler_v1::{self, CaseId, Class, Rng, TinyInputs};
use crate::input::{self, Dictionary, Format, Input, Magnitude, spec};
use crate::library::fuzz_all;
use crate::library::fuzz_target::Fuzzed;
use crate::problems::Builtin;
use crate::shrink::{SearchDepth, Tried, shrink};
use crate::text::decode;
use crate::token::ProblemId;
use crate::{Campaign, Invalid, Size, campaign};

pub use crate::cli::main;
pub use drafts::fuzz_infer;
pub use file_parsers::{fuzz_reports, fuzz_yaml};
pub use literals::fuzz_literals;
pub use tokens::{TokenInputs, spec_digest};

pub const BUILTIN_NAMES: [&str; 5] = crate::problems::NAMES;

static BUILTINS: LazyLock<Vec<Builtin>> = LazyLock::new(|| Builtin::all().collect());

fn builtin(name: &str) -> &'static Builtin {
    BUILTINS.iter().find(|builtin| builtin.name == name).expect("a built-in problem's name")
}

/// [`crate::fuzz`] for every path through a built-in solver.
pub fn fuzz_builtin(name: &str, bytes: &[u8]) -> bool {
    let builtin = builtin(name);
    fuzz_all(
        &*builtin.format(),
        builtin.solvers.iter().map(|(name, solver)| (name.as_str(), &**solver)),
        bytes,
    )
}

/// Every path through a built-in solver, for `fuzz_target!`.
pub fn all_solvers(name: &str) -> Fuzzed {
    Fuzzed { name: name.to_owned(), solvers: builtin(name).solvers.clone() }
}

/// The input that an entry of a built-in problem's fuzz target stands for.
pub fn text_of_entry(name: &str, entry: &[u8]) -> Result<Vec<u8>, Invalid> {
    let inputs = campaign::Inputs::new(ProblemId::named(name), Some(builtin(name).format()));
    campaign::text_of_entry(&inputs, entry)
}

/// A campaign for each path through a built-in solver, by name.
pub fn builtin_campaigns(name: &str) -> Vec<(String, Campaign)> {
    let solvers = builtin(name).solvers.iter();
    solvers
        .map(|(path, solver)| (path.clone(), Campaign::of(name.to_owned(), solver.clone())))
        .collect()
}

/// The same campaign without its guided sources.
pub fn blind(campaign: Campaign) -> Campaign {
    campaign.blind()
}

/// A campaign for the built-in `sliding-grid` solver on boards of at most this side.
pub fn small_grid_campaign(side: usize) -> Campaign {
    Campaign::new(crate::problems::sliding::small_grid(side))
}

/// What `duipai solve` prints.
pub fn solve(name: &str, input: &[u8]) -> Result<Vec<u8>, crate::Error> {
    builtin(name).statement.solve(input).map_err(|why| why.in_file("input"))
}

/// Feeds any bytes to the readers of inputs, answers and tokens. Returns whether they were a legal
/// input; panics if a reader does, or if what one accepts does not hold together.
pub fn fuzz_parsers(bytes: &[u8]) -> bool {
    let text = decode::clean(bytes.to_vec());
    if let Ok(token) = String::from_utf8_lossy(&text).parse::<crate::token::Token>() {
        assert_eq!(token.to_string().parse(), Ok(token));
    }
    // An input, then a `#`, then an answer.
    let mut parts = text.splitn(2, |&byte| byte == b'#');
    let (input, answer) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    let is_legal = |builtin: &&Builtin| {
        let format = AnyFormat(builtin.format());
        let Ok(clean) = format.normalize(input) else { return false };
        format.assert_legal(&clean);
        assert!(builtin.statement.judge(input, answer).is_ok());
        let solved = builtin.statement.solve(input).expect("a legal input is solved");
        assert!(builtin.statement.judge(input, &solved).is_ok_and(|outcome| !outcome.is_failure()));
        true
    };
    BUILTINS.iter().filter(is_legal).count() > 0
}

/// Compiles any bytes as a spec, and panics unless it validates whatever it generates or repairs.
/// Returns whether there was any such input to check.
pub fn fuzz_spec(bytes: &[u8]) -> bool {
    let Ok(format) = AnyFormat::spec(&decode::clean(bytes.to_vec())) else { return false };
    // A spec of fixed, large lengths would make the fuzzer crawl.
    if format.tiny(1).is_empty() {
        return false;
    }
    format.assert_consistent(input::fingerprint(bytes), Size::Small, 2) > 0
}

/// A built-in problem's input format, or a spec's.
pub struct AnyFormat(Arc<dyn Format>);

impl AnyFormat {
    pub fn builtin(name: &str) -> Self {
        Self(builtin(name).format())
    }

    pub fn spec(text: &[u8]) -> Result<Self, String> {
        Ok(Self(Arc::new(spec::Spec::new("test.spec", text)?)))
    }

    /// Case `index` of each class of this size, one after another as `index` grows.
    pub fn generate(&self, seed: u64, size: Size, index: u64) -> Result<Vec<u8>, Invalid> {
        let classes: Vec<_> = Class::sampled().filter(|class| class.size() == size).collect();
        let (count, mut case) = (classes.len() as u64, Input::default());
        sampler_v1::generate(
            &*self.0,
            seed,
            CaseId { class: classes[(index % count) as usize], index: index / count },
            &mut case,
        )?;
        Ok(case.text)
    }

    /// How many of the first `cases` plain cases of this size needed more than one draft.
    pub fn redrawn_cases(&self, seed: u64, size: Size, cases: u64) -> usize {
        let class = Class::Sampled(size, Magnitude::Full);
        let drafts_lost = |index| {
            sampler_v1::generate(&*self.0, seed, CaseId { class, index }, &mut Input::default())
        };
        (0..cases).filter(|&index| drafts_lost(index) != Ok(0)).count()
    }

    /// What the guided search makes of a legal input in this many attempts.
    pub fn mutants(&self, text: &[u8], attempts: u64) -> Vec<Vec<u8>> {
        let parent = &KnownInput::new(text);
        let dictionary = &Dictionary::default();
        let mutator =
            Mutator { format: &*self.0, dictionary, operands: &[], donor: parent, max_count: 100 };
        let rng = &mut Rng::new(input::fingerprint(text), 0, 0);
        (0..attempts).filter_map(|_| Some(mutator.mutate(parent, rng)?.text)).collect()
    }

    /// The first of the exhaustive tiny inputs.
    pub fn tiny(&self, most: u64) -> Vec<Vec<u8>> {
        let mut tiny = TinyInputs::default();
        (0..most).map_while(|index| Some(tiny.get(&*self.0, index)?.text.clone())).collect()
    }

    pub fn normalize(&self, text: &[u8]) -> Result<Vec<u8>, Invalid> {
        Ok(input::normalize(&*self.0, text)?.text)
    }

    /// Shrinks `text` while it `fails`. Returns the result and the number of evaluations.
    pub fn shrink(&self, text: &[u8], fails: impl Fn(&[u8]) -> bool) -> (Vec<u8>, u64) {
        let mut best = text.to_vec();
        let mut test = |candidate: Vec<u8>| {
            if !fails(&candidate) {
                return Tried::Passes;
            }
            best = candidate;
            Tried::Fails
        };
        let shrunk = shrink(&*self.0, text, SearchDepth::Deep, &mut test, &|| false);
        let shrunk = shrunk.expect("a legal input");
        (best, shrunk.evaluations)
    }

    fn assert_legal(&self, text: &[u8]) {
        let show = String::from_utf8_lossy;
        let read =
            self.normalize(text).unwrap_or_else(|invalid| panic!("{invalid}, in:\n{}", show(text)));
        assert_eq!(show(&read), show(text), "reading changed it");
    }

    /// Panics unless everything that is generated, decoded from bytes, or repaired after random
    /// edits validates. Returns how many inputs it looked at.
    pub fn assert_consistent(&self, seed: u64, size: Size, cases: u64) -> u64 {
        let (mut rng, mut checked) = (Rng::new(seed, 0, 0), 0);
        for text in (0..cases).filter_map(|index| self.generate(seed, size, index).ok()) {
            let bytes: Vec<_> = (0..rng.below(200)).map(|_| rng.below(224) as u8).collect();
            let mut made = vec![text.clone()];
            made.extend(input::from_bytes(&*self.0, &bytes).map(|case| case.text));
            self.assert_legal(&text);
            let recorder = Recorder::new(&*self.0);
            let record = recorder.parse(&text).expect("it was just read").record;
            for times in 1..=4 {
                let edit = mutate::damaged(&record, times, &mut rng);
                made.extend(
                    recorder.repair(&edit, Reselect::SameOption).map(|repaired| repaired.text),
                );
            }
            made.iter().for_each(|text| self.assert_legal(text));
            checked += made.len() as u64;
        }
        checked
    }
}
