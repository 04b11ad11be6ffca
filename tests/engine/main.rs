//! The engine through the library: specs, the sampler, the shrinker and campaigns.

mod campaigns;
mod challenges;
mod derived;
mod extreme;
mod formats;
mod golden;
mod guarantees;
mod processes;
mod reports;
mod sampler;
mod shrinker;
mod specs;
mod values;

use duipai::internals::AnyFormat;

/// Specs that use every form of the language between them.
fn forms() -> impl Iterator<Item = &'static str> {
    include_str!("forms.specs").split("\n---\n")
}

fn spec(text: &str) -> AnyFormat {
    AnyFormat::spec(text.as_bytes()).unwrap_or_else(|mistake| panic!("{mistake}"))
}

/// The integers of a text, line by line.
fn numbers(text: &[u8]) -> Vec<Vec<i64>> {
    let line = |line: &str| line.split(' ').filter_map(|token| token.parse().ok()).collect();
    String::from_utf8_lossy(text).lines().map(line).collect()
}
