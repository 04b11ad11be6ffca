//! The syntax tree of a spec. It knows shapes only: what a name or a call means is decided later.

use foldhash::HashSet;

use super::mistake::Span;
use super::symbol::Symbol;

#[derive(Clone, Debug)]
pub(super) struct Word {
    pub text: String,
    pub span: Span,
}

/// An expression, a range, a call or any other part of a line.
#[derive(Clone, Debug)]
pub(super) struct Term {
    pub form: Form,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(super) enum Form {
    /// `digits / 10^scale`
    Number { digits: i128, scale: u32 },
    /// `1e100`, as its digits
    Long(String),
    /// `/[a-z]+/`
    Pattern(String),
    /// `"add"`
    Text(String),
    /// `n`
    Name(String),
    /// `min(n, 5)`
    Call(Word, Vec<Term>),
    /// `a[i]`
    Element(Word, Box<Term>),
    /// `a[i][j]`
    Cell(Word, Box<Term>, Box<Term>),
    /// `2..100 step 2`, as a length
    Stepped(Box<Term>, Box<Term>),
    /// `n + 1`, `1..n`. A sign is written as `0 - n`.
    Binary(Symbol, Box<Term>, Box<Term>),
    /// `x in live`, `x not in live`
    Membership { member: Box<Term>, set: Word, is_member: bool },
    /// `each m`, `from 0`
    Keyed(Word, Box<Term>),
}

/// The length of an array or a repeat: `n`, or `i in 2..n`.
#[derive(Clone, Debug)]
pub(super) struct Dimension {
    pub index: Option<Word>,
    pub term: Term,
}

/// One comma-separated part of a line: `a[n]: 1..9 sorted`.
#[derive(Clone, Debug)]
pub(super) struct Declaration {
    pub name: Option<Word>,
    pub dimensions: Vec<Dimension>,
    pub domain: Term,
    /// Names and keyed terms.
    pub options: Vec<Term>,
    /// Whether `&` comes before it, and not a comma.
    pub joins_previous: bool,
}

/// `"pop", x: 1..9 if size > 0 then size -= 1`
#[derive(Clone, Debug)]
pub(super) struct SpecLine {
    pub declarations: Vec<Declaration>,
    pub guard: Option<Term>,
    pub assignments: Vec<StateAssignment>,
}

/// `size += 1`, or what follows `let`.
#[derive(Clone, Debug)]
pub(super) struct StateAssignment {
    pub target: Word,
    pub operator: AssignOperator,
    /// `None` for the empty set, `{}`.
    pub value: Option<Term>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum AssignOperator {
    Set,
    Add,
    Subtract,
}

#[derive(Clone, Debug)]
pub(super) enum SpecStatement {
    Line(SpecLine),
    Let(StateAssignment),
    Assign(StateAssignment),
    Repeat { dimension: Dimension, options: Vec<Term>, body: Vec<SpecStatement> },
    Choose { keyword: Span, branches: Vec<SpecStatement> },
    If { condition: Term, then: Vec<SpecStatement>, otherwise: Vec<SpecStatement> },
    Require(Term),
}

impl SpecStatement {
    /// Adds the name of each variable that this statement changes, or one inside it.
    pub fn collect_assigned<'s>(&'s self, names: &mut HashSet<&'s str>) {
        let blocks: [&[SpecStatement]; 2] = match self {
            Self::Line(line) => {
                names.extend(line.assignments.iter().map(|it| it.target.text.as_str()));
                return;
            }
            Self::Assign(assignment) => {
                names.insert(&assignment.target.text);
                return;
            }
            Self::Let(_) | Self::Require(_) => return,
            Self::Repeat { body, .. } | Self::Choose { branches: body, .. } => [body, &[]],
            Self::If { then, otherwise, .. } => [then, otherwise],
        };
        blocks.into_iter().flatten().for_each(|inner| inner.collect_assigned(names));
    }
}

impl Term {
    pub fn keyed(key: Word, value: Term) -> Self {
        Self { span: key.span.to(value.span), form: Form::Keyed(key, Box::new(value)) }
    }

    pub fn binary(operator: Symbol, left: Term, right: Term) -> Self {
        let span = left.span.to(right.span);
        Self { form: Form::Binary(operator, Box::new(left), Box::new(right)), span }
    }

    /// The two ends, if this is `lo..hi`.
    pub fn as_range(&self) -> Option<(&Term, &Term)> {
        match &self.form {
            Form::Binary(Symbol::Range, lo, hi) => Some((lo, hi)),
            _ => None,
        }
    }

    pub fn is_condition(&self) -> bool {
        matches!(
            self.form,
            Form::Binary(Symbol::And | Symbol::Or | Symbol::Compare(_), ..)
                | Form::Membership { .. }
        )
    }

    /// The parts of `a | b | c`, or just this term if it is nothing of the kind.
    pub fn alternatives(&self) -> Vec<&Term> {
        match &self.form {
            Form::Binary(Symbol::Bar, left, right) => {
                [left.alternatives(), right.alternatives()].concat()
            }
            _ => vec![self],
        }
    }
}
