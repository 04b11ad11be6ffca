//! Why an input is not legal.

use std::fmt;

/// The rule that an input breaks and, if it came from text, where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invalid(Box<BrokenRule>);

/// Boxed, so that the `Result` of every value stays small.
#[derive(Clone, Debug, PartialEq, Eq)]
struct BrokenRule {
    rule: String,
    place: Option<(usize, usize)>,
    is_mistake: bool,
}

impl Invalid {
    #[cold]
    pub(crate) fn new(rule: String, place: Option<(usize, usize)>) -> Self {
        Self(Box::new(BrokenRule { rule, place, is_mistake: false }))
    }

    /// The fault is the format's own, such as an alphabet with no letters, and no input's.
    #[cold]
    pub(crate) fn mistake(rule: String) -> Self {
        Self(Box::new(BrokenRule { rule, place: None, is_mistake: true }))
    }

    pub(crate) fn is_mistake(&self) -> bool {
        self.0.is_mistake
    }

    /// The rule that was broken.
    pub fn rule(&self) -> &str {
        &self.0.rule
    }

    /// The line and column, counted from 1.
    pub fn place(&self) -> Option<(usize, usize)> {
        self.0.place
    }

    /// `file:line:column: rule`, which editors can jump to.
    pub(crate) fn in_file(&self, file: impl fmt::Display) -> String {
        match self.0.place {
            Some((line, column)) => format!("{file}:{line}:{column}: {}", self.0.rule),
            None => format!("{file}: {}", self.0.rule),
        }
    }
}

impl fmt::Display for Invalid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((line, column)) = self.0.place {
            write!(f, "line {line}, column {column}: ")?;
        }
        f.write_str(&self.0.rule)
    }
}

impl std::error::Error for Invalid {}
