//! Says whether points are full. Judges differ in their scales, so the jury's answer sets the bar.

use super::protocol::{Decision, Protocol};
use crate::evaluation::{Award, Failure, Outcome};

/// What points are worth beside the decision on the jury's own answer.
#[derive(PartialEq)]
pub(super) enum Marks {
    Full,
    Partial(Shortfall),
    /// The jury's answer was itself rejected, or got no verdict.
    Unknown,
}

#[derive(PartialEq)]
pub(super) struct Shortfall {
    /// Says how the points fall short.
    sentence: String,
    share: f64,
}

pub(super) fn marks(protocol: Protocol, points: f64, jurys: Option<Decision>) -> Marks {
    let (bar, share) = match jurys {
        Some(Decision::Points(full)) if points >= full => return Marks::Full,
        Some(Decision::Points(full)) => (format!("scores {full}"), points / full),
        Some(Decision::Accepted) => ("gets full marks".to_owned(), protocol.share_of(points)),
        Some(Decision::Rejected) | None => return Marks::Unknown,
    };
    let sentence = format!("it scores {points}, but the jury's answer {bar}");
    Marks::Partial(Shortfall { sentence, share })
}

impl Shortfall {
    /// A wrong answer that still earns something. `failure` has what the checker or the interactor said.
    pub fn outcome(&self, mut failure: Failure) -> Outcome {
        failure.message = match failure.message.as_str() {
            "" => self.sentence.clone(),
            explanation => format!("{}: {explanation}", self.sentence),
        };
        Outcome { award: Some(Award::Share(self.share)), ..failure.into() }
    }
}
