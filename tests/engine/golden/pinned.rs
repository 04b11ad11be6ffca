//! Which inputs of a format go into each of its hashes.

use duipai::internals::TokenInputs;

const SMALL_CLASSES: [&str; 13] = [
    "tiny-low",
    "tiny-mid",
    "tiny",
    "small-low",
    "small-mid",
    "small",
    "modest-low",
    "modest-mid",
    "modest",
    "medium-low",
    "medium-mid",
    "medium",
    "uniform",
];
const LARGE_CLASSES: [&str; 5] = ["large-low", "large-mid", "large", "huge", "max"];
const EXTREME_CLASSES: [&str; 6] = [
    "tiny-extreme",
    "small-extreme",
    "modest-extreme",
    "medium-extreme",
    "large-extreme",
    "max-extreme",
];
/// Enough extreme cases to include each kind of values and of counts.
const EXTREME_INDICES: u64 = 8;

/// Consecutive indices take these seeds in turn.
const SEEDS: [u64; 5] = [2020, 0, 1, 987_654_321_987, u64::MAX];
/// Indices that do not fit in 8, 32 and 63 bits. They are added to every run of at least
/// `LONG_RUN` indices; a shorter run means that the cases are expensive.
const FAR_INDICES: [u64; 3] = [256, 1 << 32, u64::MAX];
const LONG_RUN: u64 = 20;

/// How many indices, from 0, are hashed in each class.
#[derive(Clone, Copy)]
pub struct Indices {
    /// In the classes up to `medium`, and in `uniform`. Also how many byte strings are tried.
    pub small: u64,
    /// In the classes from `large` on.
    pub large: u64,
}

pub struct Pinned {
    name: String,
    inputs: TokenInputs,
    indices: Indices,
}

impl Pinned {
    pub fn new(name: &str, inputs: TokenInputs, indices: Indices) -> Self {
        Self { name: name.to_owned(), inputs, indices }
    }

    /// A line `FORMAT CLASS HASH` for each class, and one for a fuzzer's bytes.
    pub fn lines(&self) -> Vec<String> {
        let mut lines = vec![self.line("all", self.tiny_inputs())];
        if self.indices.small > 0 {
            for class in SMALL_CLASSES {
                lines.push(self.line(class, self.sampled(class, self.indices.small)));
            }
            lines.push(self.line("bytes", self.spelled_by_bytes()));
        }
        for class in LARGE_CLASSES {
            lines.push(self.line(class, self.sampled(class, self.indices.large)));
        }
        lines
    }

    pub fn is_only_large(&self) -> bool {
        self.indices.small == 0
    }

    /// A line `FORMAT CLASS HASH` for each extreme class.
    pub fn extreme_lines(&self) -> Vec<String> {
        let indices = self.indices.large.min(EXTREME_INDICES);
        EXTREME_CLASSES.map(|class| self.line(class, self.sampled(class, indices))).into()
    }

    fn line(&self, class: &str, hash: String) -> String {
        format!("{} {class} {hash}", self.name)
    }

    fn tiny_inputs(&self) -> String {
        let input = |index: u64| self.inputs.of_token(&format!("p:v1:7:all:{index}"));
        hash((0..).map_while(input).map(Some))
    }

    fn sampled(&self, class: &str, indices: u64) -> String {
        let far: &[u64] = if indices >= LONG_RUN { &FAR_INDICES } else { &[] };
        let cases = (0..indices).chain(far.iter().copied()).zip(SEEDS.iter().cycle());
        let tokens = cases.map(|(index, seed)| format!("p:v1:{seed}:{class}:{index}"));
        hash(tokens.map(|token| self.inputs.of_token(&token)))
    }

    /// A first byte of zero makes the other bytes spell out the input, value by value.
    fn spelled_by_bytes(&self) -> String {
        hash((0..self.indices.small).map(|index| {
            let mut bytes = vec![0; 1 + index as usize * 37 % 300];
            blake3::Hasher::new().update(&index.to_le_bytes()).finalize_xof().fill(&mut bytes[1..]);
            self.inputs.of_fuzzer_bytes(&bytes)
        }))
    }
}

/// One hash of some inputs, where `None` stands for a case with no legal input.
pub fn hash(inputs: impl Iterator<Item = Option<Vec<u8>>>) -> String {
    let mut hasher = blake3::Hasher::new();
    for input in inputs {
        hasher.update(input.as_deref().unwrap_or(b"no legal input")).update(b"\0");
    }
    hasher.finalize().to_hex()[..16].to_owned()
}
