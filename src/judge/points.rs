//! Says whether points are full. Judges differ in their scales, so the jury's answer sets the bar.

use super::protocol::Decision;

/// What points are worth beside the decision on the jury's own answer.
#[derive(PartialEq)]
pub(super) enum Marks {
    Full,
    /// With a sentence that says how they fall short.
    Partial(String),
    /// The jury's answer was itself rejected, or got no verdict.
    Unknown,
}

pub(super) fn marks(points: f64, jurys: Option<Decision>) -> Marks {
    let bar = match jurys {
        Some(Decision::Points(full)) if points >= full => return Marks::Full,
        Some(Decision::Points(full)) => format!("scores {full}"),
        Some(Decision::Accepted) => "gets full marks".to_owned(),
        Some(Decision::Rejected) | None => return Marks::Unknown,
    };
    Marks::Partial(format!("it scores {points}, but the jury's answer {bar}"))
}

/// The sentence of [`Marks::Partial`], followed by what the checker or the interactor said.
pub(super) fn with_explanation(shortfall: String, explanation: &str) -> String {
    if explanation.is_empty() { shortfall } else { format!("{shortfall}: {explanation}") }
}
