//! The operators and punctuation of specs.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Symbol {
    Or,
    And,
    Compare(Comparator),
    /// Between alternatives.
    Bar,
    Range,
    Plus,
    Minus,
    Times,
    Divide,
    Remainder,
    Power,
    Comma,
    /// Between the parts of one token.
    Join,
    Colon,
    OpenParen,
    CloseParen,
    OpenBracket,
    CloseBracket,
    OpenBrace,
    CloseBrace,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Comparator {
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Unequal,
}

/// Every spelling that is not a word. One that starts with another comes before it.
pub(super) const SPELLINGS: [(&str, Symbol); 33] = [
    ("..=", Symbol::Range),
    ("..", Symbol::Range),
    ("**", Symbol::Power),
    ("<=", Symbol::Compare(Comparator::AtMost)),
    (">=", Symbol::Compare(Comparator::AtLeast)),
    ("==", Symbol::Compare(Comparator::Equal)),
    ("!=", Symbol::Compare(Comparator::Unequal)),
    ("&&", Symbol::And),
    ("||", Symbol::Or),
    ("≤", Symbol::Compare(Comparator::AtMost)),
    ("≥", Symbol::Compare(Comparator::AtLeast)),
    ("≠", Symbol::Compare(Comparator::Unequal)),
    ("=", Symbol::Compare(Comparator::Equal)),
    ("<", Symbol::Compare(Comparator::Less)),
    (">", Symbol::Compare(Comparator::Greater)),
    ("《", Symbol::Compare(Comparator::Less)),
    ("》", Symbol::Compare(Comparator::Greater)),
    ("+", Symbol::Plus),
    ("-", Symbol::Minus),
    ("*", Symbol::Times),
    ("/", Symbol::Divide),
    ("%", Symbol::Remainder),
    ("^", Symbol::Power),
    ("|", Symbol::Bar),
    (",", Symbol::Comma),
    ("&", Symbol::Join),
    (":", Symbol::Colon),
    ("(", Symbol::OpenParen),
    (")", Symbol::CloseParen),
    ("[", Symbol::OpenBracket),
    ("]", Symbol::CloseBracket),
    ("{", Symbol::OpenBrace),
    ("}", Symbol::CloseBrace),
];

impl Symbol {
    /// The usual spelling. It goes into a spec's digest, which replay tokens hold, so it must not
    /// change.
    pub fn text(self) -> &'static str {
        match self {
            Symbol::Or => "or",
            Symbol::And => "and",
            Symbol::Compare(Comparator::Less) => "<",
            Symbol::Compare(Comparator::AtMost) => "<=",
            Symbol::Compare(Comparator::Greater) => ">",
            Symbol::Compare(Comparator::AtLeast) => ">=",
            Symbol::Compare(Comparator::Equal) => "==",
            Symbol::Compare(Comparator::Unequal) => "!=",
            Symbol::Bar => "|",
            Symbol::Range => "..",
            Symbol::Plus => "+",
            Symbol::Minus => "-",
            Symbol::Times => "*",
            Symbol::Divide => "/",
            Symbol::Remainder => "%",
            Symbol::Power => "^",
            Symbol::Comma => ",",
            Symbol::Join => "&",
            Symbol::Colon => ":",
            Symbol::OpenParen => "(",
            Symbol::CloseParen => ")",
            Symbol::OpenBracket => "[",
            Symbol::CloseBracket => "]",
            Symbol::OpenBrace => "{",
            Symbol::CloseBrace => "}",
        }
    }

    /// How tightly it binds, if it is a binary operator that groups from the left. `^` groups from
    /// the right, and binds tighter than all of these.
    pub fn precedence(self) -> Option<u8> {
        match self {
            Symbol::Or => Some(0),
            Symbol::And => Some(1),
            Symbol::Compare(_) => Some(2),
            Symbol::Bar => Some(3),
            Symbol::Range => Some(4),
            Symbol::Plus | Symbol::Minus => Some(5),
            Symbol::Times | Symbol::Divide | Symbol::Remainder => Some(6),
            _ => None,
        }
    }
}
