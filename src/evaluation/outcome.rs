//! What a judge makes of one answer.

use std::fmt::Debug;

use super::answer::BriefAnswer;
use super::debug_diff;
use super::failure::Failure;

/// What a judge makes of one answer.
#[derive(Clone, Debug)]
#[must_use]
pub struct Outcome {
    pub(crate) judgement: Judgement,
    /// What the judge said of the answer, right or wrong. A package can require some text in it.
    pub(crate) judge_message: String,
    /// The answer that was judged, where it is known.
    pub(crate) answer: Option<BriefAnswer>,
    /// Without one, a right answer gets all the points of its test, and a wrong one none.
    pub(crate) award: Option<Award>,
}

/// What a checker or an interactor gives for an answer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Award {
    /// Of what the test is worth, from 0 to 1.
    Share(f64),
    Points(f64),
}

#[derive(Clone, Debug)]
pub(crate) enum Judgement {
    Right(Option<Measure>),
    Undecided,
    Wrong(Box<Failure>),
}

/// How much of something a right answer uses, where the problem limits that: 7 of 20 queries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Measure {
    pub value: u64,
    pub limit: u64,
    /// What is counted, in the plural.
    pub unit: &'static str,
}

impl Outcome {
    /// The answer is right.
    pub fn pass() -> Self {
        Self::new(Judgement::Right(None))
    }

    /// The answer is wrong, for this reason.
    pub fn fail(reason: impl Into<String>) -> Self {
        Failure::wrong_answer(reason).into()
    }

    /// The judge cannot tell, as when the input is too large for a brute force. The case is
    /// counted as not compared, never as a pass.
    pub fn undecided() -> Self {
        Self::new(Judgement::Undecided)
    }

    /// Passes if the two are equal, and otherwise shows a diff of their `Debug` forms.
    pub fn compare<T: PartialEq + Debug + ?Sized>(expected: &T, actual: &T) -> Self {
        if expected == actual {
            return Self { answer: BriefAnswer::of_value(expected), ..Self::pass() };
        }
        debug_diff::mismatch(expected, actual).into()
    }

    #[inline]
    fn new(judgement: Judgement) -> Self {
        Self { judgement, judge_message: String::new(), answer: None, award: None }
    }

    pub(crate) fn pass_with(measure: Measure) -> Self {
        Self::new(Judgement::Right(Some(measure)))
    }

    /// Passes if there is no failure.
    pub(crate) fn unless(failure: Option<Failure>) -> Self {
        failure.map_or_else(Self::pass, Self::from)
    }

    pub(crate) fn failure_mut(&mut self) -> Option<&mut Failure> {
        match &mut self.judgement {
            Judgement::Wrong(failure) => Some(failure),
            Judgement::Right(_) | Judgement::Undecided => None,
        }
    }

    pub(crate) fn into_failure(self) -> Option<Failure> {
        match self.judgement {
            Judgement::Wrong(failure) => Some(*failure),
            Judgement::Right(_) | Judgement::Undecided => None,
        }
    }

    #[inline]
    pub(crate) fn is_failure(&self) -> bool {
        matches!(self.judgement, Judgement::Wrong(_))
    }

    #[inline]
    pub(crate) fn is_right(&self) -> bool {
        matches!(self.judgement, Judgement::Right(_))
    }

    #[inline]
    pub(crate) fn is_undecided(&self) -> bool {
        matches!(self.judgement, Judgement::Undecided)
    }
}

impl From<Failure> for Outcome {
    fn from(failure: Failure) -> Self {
        Self::new(Judgement::Wrong(Box::new(failure)))
    }
}
