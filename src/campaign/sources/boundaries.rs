//! Looks for the value of one number at which the answer changes, by bisection.
//!
//! A rounding error, or a `<` for a `<=`, shows only right beside such a point. Among 10^18 values
//! no random edit lands there, but sixty runs do.

use std::ops::Range;

use crate::campaign::inputs::Parent;
use crate::input::sampler_v1::Rng;
use crate::input::{fingerprint, push_integer};

// These numbers are tuned by hand and not critical.

/// Each bisection takes one step in a batch, so many go side by side.
const MAX_BISECTIONS: usize = 32;
/// Other edits reach both sides of any boundary of a smaller number.
const MIN_MAGNITUDE: i128 = 100;

#[derive(Default)]
pub(super) struct Boundaries {
    /// Those whose next step is to be asked for, and those that wait for its answer.
    ready: Vec<Bisection>,
    waiting: Vec<(u64, Bisection)>,
}

struct Bisection {
    /// The input before and after the number.
    before: Vec<u8>,
    after: Vec<u8>,
    /// A value that gives `answer`.
    near: i128,
    answer: u64,
    /// A value that gives another answer, once the first step has shown that.
    far: i128,
    step: BisectionStep,
}

#[derive(Clone, Copy)]
enum BisectionStep {
    /// If the far value has the same answer, there may be no boundary.
    Far,
    /// If the neighbour of the near value has another, the answer changes with every value.
    Neighbour,
    Middle,
}

impl Bisection {
    fn next_value(&self) -> i128 {
        match self.step {
            BisectionStep::Far => self.far,
            BisectionStep::Neighbour => self.near + (self.far - self.near).signum(),
            BisectionStep::Middle => self.near.midpoint(self.far),
        }
    }

    /// Takes the answer to the next value, and returns whether there is more to find.
    fn advance(&mut self, answer: u64) -> bool {
        let value = self.next_value();
        if answer == self.answer {
            self.near = value;
        } else {
            self.far = value;
        }
        self.step = match self.step {
            BisectionStep::Far => BisectionStep::Neighbour,
            BisectionStep::Neighbour | BisectionStep::Middle => BisectionStep::Middle,
        };
        self.near.abs_diff(self.far) > 1
    }
}

impl Boundaries {
    /// The next step of a bisection that has begun, as a text that may be illegal.
    pub fn next_step(&mut self) -> Option<Vec<u8>> {
        let bisection = self.ready.pop()?;
        let mut text = bisection.before.clone();
        push_integer(&mut text, bisection.next_value());
        text.extend_from_slice(&bisection.after);
        // An illegal step never gets its answer, and must make room in time.
        if self.waiting.len() == MAX_BISECTIONS {
            self.waiting.remove(0);
        }
        self.waiting.push((fingerprint(&text), bisection));
        Some(text)
    }

    /// Begins a bisection on one of the parent's large integers, if it has any and its answer is known.
    pub fn begin(&mut self, parent: &Parent, rng: &mut Rng) {
        let numbers = large_integers(&parent.text);
        let Some(answer) = parent.answer.filter(|_| !numbers.is_empty()) else { return };
        let (span, near) = numbers[rng.index(numbers.len())].clone();
        // A value nearer to zero is the more likely to be legal.
        let far = near.signum() * rng.between(1, near.abs() - 1);
        let before = parent.text[..span.start].to_vec();
        let after = parent.text[span.end..].to_vec();
        self.ready.push(Bisection { before, after, near, answer, far, step: BisectionStep::Far });
    }

    /// `answer` is a hash of the answer to `text`.
    pub fn observe(&mut self, text: &[u8], answer: u64) {
        let key = fingerprint(text);
        let Some(at) = self.waiting.iter().position(|&(known, _)| known == key) else { return };
        let (_, mut bisection) = self.waiting.remove(at);
        if bisection.advance(answer) {
            self.ready.push(bisection);
        }
    }
}

fn large_integers(text: &[u8]) -> Vec<(Range<usize>, i128)> {
    let mut integers = Vec::new();
    let mut start = 0;
    for token in text.split(u8::is_ascii_whitespace) {
        let value = str::from_utf8(token).ok().and_then(|token| token.parse::<i128>().ok());
        if let Some(value) = value
            .filter(|value| (MIN_MAGNITUDE..=u64::MAX.into()).contains(&value.saturating_abs()))
        {
            integers.push((start..start + token.len(), value));
        }
        start += token.len() + 1;
    }
    integers
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_sides_of_a_step_in_the_answer_are_reached() {
        const STEP: i128 = 123_456_789_012_345;
        let value_of = |text: &[u8]| large_integers(text).first().map_or(0, |it| it.1);
        let parent = Parent {
            text: b"7 200000000000000\n"[..].into(),
            operands: Vec::new(),
            answer: Some(1),
        };
        let mut boundaries = Boundaries::default();
        let mut rng = Rng::new(1, 0, 0);
        let mut tried = Vec::new();
        for _ in 0..8 {
            boundaries.begin(&parent, &mut rng);
            while let Some(text) = boundaries.next_step() {
                tried.push(value_of(&text));
                boundaries.observe(&text, u64::from(value_of(&text) >= STEP));
            }
        }
        assert!(tried.contains(&STEP) && tried.contains(&(STEP - 1)) && tried.len() < 500);
    }
}
