//! Splits a spec into lexemes.

use winnow::ascii::digit1;
use winnow::combinator::{alt, delimited, opt, preceded, repeat};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::{none_of, one_of, take_till, take_while};

use super::mistake::{Checked, Span, mistake};
use super::symbol::{SPELLINGS, Symbol};

/// The most digits that a number may have after its point.
pub(super) const MAX_DECIMALS: u32 = 18;
/// The most digits that a bound beyond 64 bits may have.
pub(super) const MAX_LONG_DIGITS: usize = 100_001;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum LexemeKind {
    /// `digits / 10^scale`.
    Number {
        digits: i128,
        scale: u32,
    },
    /// The digits of an integer that is too large for a `Number`.
    Long(String),
    Name(String),
    Text(String),
    /// What stands between the slashes of a regular expression.
    Pattern(String),
    Symbol(Symbol),
    LineEnd,
    End,
}

impl LexemeKind {
    pub fn is_word(&self, word: &str) -> bool {
        matches!(self, LexemeKind::Name(name) if name == word)
    }
}

/// One token of a spec's text, as opposed to a token of an input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Lexeme {
    pub kind: LexemeKind,
    pub span: Span,
}

type LexResult<T> = Result<T, EmptyError>;

/// Skips spaces and a comment, up to the end of the line.
fn blank(input: &mut &str) -> LexResult<()> {
    take_while(0.., |c: char| c.is_whitespace() && c != '\n').parse_next(input)?;
    opt(('#', take_till(0.., '\n'))).void().parse_next(input)
}

fn quoted(input: &mut &str) -> LexResult<String> {
    let quote = one_of(['"', '\'']).parse_next(input)?;
    let letter = alt((preceded('\\', one_of([quote, '\\'])), none_of([quote, '\n'])));
    let text = repeat(0.., letter).parse_next(input)?;
    one_of(quote).parse_next(input)?;
    Ok(text)
}

/// `None` if the number is too large or too fine to hold.
fn number(input: &mut &str) -> LexResult<Option<LexemeKind>> {
    let whole = (digit1, take_while(0.., ('0'..='9', '_'))).take().parse_next(input)?;
    let fraction = opt(preceded('.', digit1)).parse_next(input)?.unwrap_or_default();
    let exponent = preceded(one_of(['e', 'E']), (opt(one_of(['+', '-'])), digit1).take());
    let exponent = opt(exponent).parse_next(input)?.unwrap_or("0");
    Ok(exact_number(whole, fraction, exponent).or_else(|| long_integer(whole, fraction, exponent)))
}

fn long_integer(whole: &str, fraction: &str, exponent: &str) -> Option<LexemeKind> {
    let digits = whole.replace('_', "") + fraction;
    let zeros = exponent.parse::<usize>().ok()?.checked_sub(fraction.len())?;
    (digits.len().saturating_add(zeros) <= MAX_LONG_DIGITS)
        .then(|| LexemeKind::Long(digits + &"0".repeat(zeros)))
}

fn pattern(input: &mut &str) -> LexResult<LexemeKind> {
    let piece = alt((('\\', none_of('\n')).void(), none_of(['/', '\n']).void()));
    let inside = repeat::<_, _, (), _, _>(0.., piece).take();
    let written: &str = delimited('/', inside, '/').parse_next(input)?;
    Ok(LexemeKind::Pattern(written.to_owned()))
}

/// Whether a slash that follows these lexemes starts a pattern, as there is nothing to divide.
fn is_pattern_place(before: &[Lexeme]) -> bool {
    use Symbol::{Colon, Comma, Join};
    before.last().is_some_and(|last| matches!(last.kind, LexemeKind::Symbol(Colon | Comma | Join)))
}

fn exact_number(whole: &str, fraction: &str, exponent: &str) -> Option<LexemeKind> {
    let mut digits: i128 = format!("{}{fraction}", whole.replace('_', "")).parse().ok()?;
    let shift = i64::from(exponent.parse::<i16>().ok()?) - fraction.len() as i64;
    digits = digits.checked_mul(10i128.checked_pow(shift.max(0) as u32)?)?;
    let mut scale = (-shift).max(0) as u32;
    while scale > 0 && digits % 10 == 0 {
        digits /= 10;
        scale -= 1;
    }
    (scale <= MAX_DECIMALS).then_some(LexemeKind::Number { digits, scale })
}

fn name(input: &mut &str) -> LexResult<LexemeKind> {
    let first = one_of(|c: char| c.is_alphabetic() || c == '_');
    let rest = take_while(0.., |c: char| c.is_alphanumeric() || c == '_');
    let word = (first, rest).take().parse_next(input)?;
    Ok(match word {
        "and" => LexemeKind::Symbol(Symbol::And),
        "or" => LexemeKind::Symbol(Symbol::Or),
        _ => LexemeKind::Name(word.to_owned()),
    })
}

fn symbol(input: &mut &str) -> LexResult<LexemeKind> {
    let found = SPELLINGS.iter().find(|(spelling, _)| input.starts_with(spelling));
    let &(spelling, symbol) = found.ok_or(EmptyError)?;
    *input = &input[spelling.len()..];
    Ok(LexemeKind::Symbol(symbol))
}

/// The lexemes of a spec, ending with a line end and [`LexemeKind::End`]. Full-width punctuation
/// must already have been replaced.
pub(super) fn lexemes(text: &str) -> Checked<Vec<Lexeme>> {
    let mut rest = text;
    let mut lexemes = Vec::new();
    loop {
        let _ = blank(&mut rest);
        let start = text.len() - rest.len();
        let Some(first) = rest.chars().next() else { break };
        let line_end = '\n'.value(LexemeKind::LineEnd);
        let other = alt((line_end, quoted.map(LexemeKind::Text), name, symbol)).map(Some);
        let lexed = if first == '/' && is_pattern_place(&lexemes) {
            pattern(&mut rest).map(Some)
        } else {
            alt((number, other)).parse_next(&mut rest)
        };
        let span = Span { start, end: text.len() - rest.len() };
        let here = Span { start, end: start + first.len_utf8() };
        match lexed {
            Ok(Some(kind)) => lexemes.push(Lexeme { kind, span }),
            Ok(None) => return out_of_reach(span),
            Err(_) if first == '/' => {
                return mistake(here, "this regular expression is never closed", "end it with /");
            }
            Err(_) if matches!(first, '"' | '\'') => {
                return mistake(here, "this quote is never closed", format!("end it with {first}"));
            }
            Err(_) => return mistake(here, format!("unexpected {first:?}"), hint_for(first)),
        }
    }
    let end = Span { start: text.trim_end().len(), end: text.len() };
    lexemes.extend([LexemeKind::LineEnd, LexemeKind::End].map(|kind| Lexeme { kind, span: end }));
    Ok(lexemes)
}

pub(super) fn out_of_reach<T>(span: Span) -> Checked<T> {
    mistake(span, "this number is out of reach", LONG_INTEGER_HINT)
}

pub(super) const LONG_INTEGER_HINT: &str = "expressions go up to 2^64-1; a plain range goes up to \
    `1..10^100000`, and for longer integers use `digits(1..1e6)`";

fn hint_for(unexpected: char) -> &'static str {
    match unexpected {
        '.' | '~' | '…' => "a range has two dots: `1..10`",
        ';' => "values on one line are separated by commas",
        '\u{fffd}' => "the file is not UTF-8 or UTF-16: save it as UTF-8",
        _ => "put fixed text in quotes; a comment starts with #",
    }
}
