//! What is said of an input that was built from a recipe.

use std::fmt;
use std::path::PathBuf;

#[derive(Clone, Debug)]
pub(crate) struct RecipeNote {
    /// The recipe, for a person.
    pub lines: Vec<String>,
    pub growth: Option<Growth>,
}

/// A solution's time on a recipe is about proportional to a power of one count.
#[derive(Clone, Debug)]
pub(crate) struct Growth {
    pub count: String,
    pub exponent: f64,
}

/// Such as `about n^2`. A few timings cannot tell more than the nearest half.
impl fmt::Display for Growth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A factor of log n, or of the processor's caches, is not to be taken for a square root.
        let exponent = if self.exponent < 1.35 { 1.0 } else { (self.exponent * 2.0).round() / 2.0 };
        if exponent == 1.0 {
            write!(f, "about {}", self.count)
        } else {
            write!(f, "about {}^{exponent}", self.count)
        }
    }
}

/// The slowest input of a solution that kept to its limits.
#[derive(Clone)]
pub(crate) struct SlowestInput {
    pub file: Option<PathBuf>,
    pub recipe: Option<RecipeNote>,
}
