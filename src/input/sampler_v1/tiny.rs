//! Every tiny input of a format, smallest first and without repeats: the class `all`.
//!
//! The list grows by one enumeration at a time, each within wider bounds. An enumeration is used
//! whole or not at all, so that a summary can say exactly what was covered.

use foldhash::HashSet;

use super::odometer::Odometer;
use super::summary::{Exhausted, TinyBounds};
use crate::input::drivers::{AnyProvider, Driver};
use crate::input::{Format, Input, Source, fingerprint};

/// The most runs of the format that one enumeration may take, and the most inputs kept in all.
const MAX_RUNS: usize = 20_000;
const MAX_INPUTS: usize = 40_000;

/// In the order in which they are tried.
const BOUNDS: [TinyBounds; 24] = [
    TinyBounds { growth: 0, values: 1 },
    TinyBounds { growth: 0, values: 2 },
    TinyBounds { growth: 0, values: 3 },
    TinyBounds { growth: 1, values: 2 },
    TinyBounds { growth: 1, values: 3 },
    TinyBounds { growth: 2, values: 2 },
    TinyBounds { growth: 2, values: 3 },
    TinyBounds { growth: 3, values: 2 },
    TinyBounds { growth: 3, values: 3 },
    TinyBounds { growth: 2, values: 5 },
    TinyBounds { growth: 3, values: 4 },
    TinyBounds { growth: 4, values: 2 },
    TinyBounds { growth: 4, values: 3 },
    TinyBounds { growth: 4, values: 5 },
    TinyBounds { growth: 1, values: 12 },
    TinyBounds { growth: 5, values: 3 },
    TinyBounds { growth: 6, values: 2 },
    TinyBounds { growth: 6, values: 3 },
    TinyBounds { growth: 8, values: 2 },
    TinyBounds { growth: 11, values: 2 },
    TinyBounds { growth: 2, values: 20 },
    TinyBounds { growth: 0, values: 100 },
    TinyBounds { growth: 0, values: 1000 },
    TinyBounds { growth: 0, values: 10_000 },
];

/// The list of a format's tiny inputs, extended on demand. It does not depend on any seed.
#[derive(Default)]
pub(crate) struct TinyInputs {
    inputs: Vec<Input>,
    fingerprints: HashSet<u64>,
    /// How many of `BOUNDS` have been dealt with.
    tried: usize,
    too_large: Vec<TinyBounds>,
    exhausted: Vec<Exhausted>,
}

impl TinyInputs {
    /// The tiny input with this index, if the format has that many.
    pub fn get(&mut self, format: &dyn Format, index: u64) -> Option<&Input> {
        while index >= self.inputs.len() as u64 && self.tried < BOUNDS.len() {
            let bounds = BOUNDS[self.tried];
            self.tried += 1;
            if self.is_known_too_large(bounds) || self.is_covered(bounds) {
                continue;
            }
            if !self.enumerate(format, bounds) {
                self.too_large.push(bounds);
            }
        }
        self.inputs.get(usize::try_from(index).ok()?)
    }

    /// The widest enumeration that the first `inputs` inputs cover.
    pub fn exhausted_by(&self, inputs: u64) -> Option<Exhausted> {
        let covered = self.exhausted.iter().filter(|done| (1..=inputs).contains(&done.inputs));
        let is_all = |done: &Exhausted| !done.cut_counts && !done.cut_values;
        let widest = covered.clone().max_by_key(|done| (is_all(done), done.growth, done.values))?;
        Some(Exhausted { inputs: covered.map(|done| done.inputs).max()?, ..widest.clone() })
    }

    fn is_known_too_large(&self, bounds: TinyBounds) -> bool {
        let is_within =
            |other: &TinyBounds| other.growth <= bounds.growth && other.values <= bounds.values;
        self.too_large.iter().any(is_within)
    }

    fn is_covered(&self, bounds: TinyBounds) -> bool {
        self.exhausted.iter().any(|done| {
            let has_counts = bounds.growth <= done.growth || !done.cut_counts;
            let has_values = bounds.values <= done.values || !done.cut_values;
            has_counts && has_values
        })
    }

    /// Adds the new inputs within `bounds`. Returns false, and adds none, if they are too many.
    fn enumerate(&mut self, format: &dyn Format, bounds: TinyBounds) -> bool {
        let mut odometer = Odometer::new(bounds);
        let mut found = Vec::new();
        for _ in 0..MAX_RUNS {
            let driver = Driver::Generate(AnyProvider::TinyV1(&mut odometer));
            let mut source = Source::new(driver).writing(Vec::new());
            if source.whole(|source| format.walk(source)).is_ok() {
                found.push(source.into_input());
            }
            if odometer.is_too_large() || self.inputs.len() + found.len() > MAX_INPUTS {
                break;
            }
            if !odometer.advance() {
                found.retain(|input| self.fingerprints.insert(fingerprint(&input.text)));
                found.sort_by_key(|input| input.text.len());
                self.inputs.append(&mut found);
                self.exhausted.push(odometer.exhausted(self.inputs.len() as u64));
                return true;
            }
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::sampler_v1::summary::CountTotal;
    use crate::input::spec::Spec;

    fn exhausted(spec: &str, inputs: u64) -> Exhausted {
        let spec = Spec::new("test.spec", spec.as_bytes()).unwrap();
        let mut tiny = TinyInputs::default();
        tiny.get(&spec, inputs - 1).unwrap();
        tiny.exhausted_by(inputs).unwrap()
    }

    #[test]
    fn what_was_exhausted_is_described_in_the_terms_of_its_format() {
        let done = exhausted("n: 1..100\na[n]: 0..9", 20);
        assert_eq!(done.count_total, Some(CountTotal { names: vec!["n".to_owned()], most: 3 }));
        assert_eq!(done.value_range, Some((0, 1)));
    }

    #[test]
    fn inputs_that_differ_in_kind_have_no_such_description() {
        let done = exhausted("t: 1..9\nrepeat t {\nn: 1..9\na[n]: 0..9\nb: 5..9\n}", 100);
        assert!(done.cut_counts && done.cut_values && done.growth > 0);
        assert_eq!((done.count_total, done.value_range), (None, None));
    }
}
