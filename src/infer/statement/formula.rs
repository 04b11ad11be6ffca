//! The formulas of a statement: chains of comparisons such as `1 ≤ n, m ≤ 2*10^5`, and bounds on sums.

use super::lexer::{Piece, PieceKind};
use super::{BoundSide, StatedBound, StatedSum, UNNAMED};

/// No formula of a real statement has more pieces. It also bounds the depth of one.
const MAX_PIECES: usize = 60;
const MAX_CHAINS: usize = 500;
/// A longer word is not taken for a name, unless it is in a formula.
const MAX_PLAIN_NAME: usize = 3;
const SUM_WORDS: [&str; 2] = ["sum", "total"];

#[derive(Clone, PartialEq)]
pub(in crate::infer) enum StatedFormula {
    Number(String),
    Name(String),
    /// `|s|`
    Measure(String),
    Negated(Box<StatedFormula>),
    /// One of `+ - * / ^`.
    Binary(char, Box<StatedFormula>, Box<StatedFormula>),
}

impl StatedFormula {
    pub fn binary(operator: char, left: StatedFormula, right: StatedFormula) -> Self {
        Self::Binary(operator, Box::new(left), Box::new(right))
    }

    /// The name that this is, and whether it stands between bars.
    pub(super) fn as_subject(&self) -> Option<(&str, bool)> {
        match self {
            StatedFormula::Name(name) => Some((name, false)),
            StatedFormula::Measure(name) => Some((name, true)),
            _ => None,
        }
    }

    pub fn names(&self) -> Vec<&str> {
        match self {
            StatedFormula::Number(_) => Vec::new(),
            StatedFormula::Name(name) | StatedFormula::Measure(name) => vec![name],
            StatedFormula::Negated(inner) => inner.names(),
            StatedFormula::Binary(_, left, right) => [left.names(), right.names()].concat(),
        }
    }

    /// With each name replaced, unless one has no replacement.
    pub fn replaced(
        &self,
        replacement: &impl Fn(&str) -> Option<StatedFormula>,
    ) -> Option<StatedFormula> {
        Some(match self {
            StatedFormula::Number(_) => self.clone(),
            StatedFormula::Name(name) => replacement(name)?,
            StatedFormula::Measure(name) => match replacement(name)? {
                StatedFormula::Name(name) => StatedFormula::Measure(name),
                other => other,
            },
            StatedFormula::Negated(inner) => {
                StatedFormula::Negated(Box::new(inner.replaced(replacement)?))
            }
            StatedFormula::Binary(operator, left, right) => StatedFormula::binary(
                *operator,
                left.replaced(replacement)?,
                right.replaced(replacement)?,
            ),
        })
    }

    /// Its approximate value, if it has no names.
    pub fn value(&self) -> Option<f64> {
        match self {
            StatedFormula::Number(digits) => digits.parse().ok(),
            StatedFormula::Name(_) | StatedFormula::Measure(_) => None,
            StatedFormula::Negated(inner) => Some(-inner.value()?),
            StatedFormula::Binary(operator, left, right) => {
                let left = left.value()?;
                let right = right.value()?;
                Some(match operator {
                    '+' => left + right,
                    '-' => left - right,
                    '*' => left * right,
                    '/' => left / right,
                    _ => left.powf(right),
                })
            }
        }
    }

    fn precedence(&self) -> u8 {
        match self {
            StatedFormula::Binary('+' | '-', ..) => 1,
            StatedFormula::Binary('*' | '/', ..) | StatedFormula::Negated(_) => 2,
            StatedFormula::Binary(..) => 3,
            _ => 4,
        }
    }

    /// As an expression of a spec.
    pub fn written(&self) -> String {
        let operand = |inner: &StatedFormula, least: u8| {
            if inner.precedence() < least {
                format!("({})", inner.written())
            } else {
                inner.written()
            }
        };
        match self {
            StatedFormula::Number(text) | StatedFormula::Name(text) => text.clone(),
            StatedFormula::Measure(name) => format!("len({name})"),
            StatedFormula::Negated(inner) => format!("-{}", operand(inner, 2)),
            StatedFormula::Binary(operator, left, right) => {
                let own = self.precedence();
                format!("{}{operator}{}", operand(left, own), operand(right, own + 1))
            }
        }
    }
}

/// Terms in ascending order. Each may be a list, as `n, m` is.
pub(super) struct Chain {
    pub offset: usize,
    pub terms: Vec<Vec<StatedFormula>>,
    /// For each term but the last, whether it is less than the next and never equal.
    is_strict: Vec<bool>,
}

impl Chain {
    /// The terms on one side of this one, nearest first.
    pub fn bounds(&self, at: usize, side: BoundSide) -> Vec<StatedBound> {
        let others: Vec<_> = match side {
            BoundSide::Lower => (0..at).rev().collect(),
            BoundSide::Upper => (at + 1..self.terms.len()).collect(),
        };
        let bound = |other: usize| StatedBound {
            formula: self.terms[other][0].clone(),
            is_strict: self.is_strict[at.min(other)..at.max(other)].contains(&true),
        };
        others.into_iter().map(bound).collect()
    }

    /// The names that have a term on both sides.
    pub fn inner_names(&self) -> Vec<&str> {
        let inner = self.terms[1..self.terms.len() - 1].iter().flatten();
        let mut names: Vec<_> = inner.filter_map(|term| Some(term.as_subject()?.0)).collect();
        names.dedup();
        names
    }
}

#[derive(Clone)]
pub(super) struct ChainParser<'p> {
    /// What is not yet parsed.
    rest: &'p [Piece],
}

impl<'p> ChainParser<'p> {
    fn at(pieces: &'p [Piece], start: usize) -> Self {
        Self { rest: &pieces[start..pieces.len().min(start + MAX_PIECES)] }
    }

    /// Parses what starts at `start`, and returns it with the index of the piece after it.
    fn parse_at<T>(
        pieces: &'p [Piece],
        start: usize,
        parse: fn(&mut Self) -> Option<T>,
    ) -> Option<(T, usize)> {
        let mut parser = Self::at(pieces, start);
        let available = parser.rest.len();
        let parsed = parse(&mut parser)?;
        Some((parsed, start + available - parser.rest.len()))
    }

    pub fn all_chains(pieces: &'p [Piece]) -> Vec<Chain> {
        let mut chains = Vec::new();
        let mut start = 0;
        while start < pieces.len() && chains.len() < MAX_CHAINS {
            let Some((chain, end)) = Self::parse_at(pieces, start, Self::between)
                .or_else(|| Self::parse_at(pieces, start, Self::chain))
            else {
                start += 1;
                continue;
            };
            // A bound on a sum says little of one term.
            if start == 0 || pieces[start - 1].kind != PieceKind::Sign('∑') {
                chains.push(chain);
            }
            start = end;
        }
        chains
    }

    fn take_sign(&mut self, signs: &str) -> Option<char> {
        let PieceKind::Sign(sign) = self.rest.first()?.kind else { return None };
        signs.contains(sign).then(|| {
            self.rest = &self.rest[1..];
            sign
        })
    }

    /// Takes nothing unless `parse` succeeds.
    fn attempt<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = self.clone();
        let parsed = parse(&mut ahead)?;
        *self = ahead;
        Some(parsed)
    }

    fn take_word(&mut self, words: &[&str]) -> Option<()> {
        while self.take_sign("$").is_some() {}
        let (piece, rest) = self.rest.split_first()?;
        matches!(&piece.kind, PieceKind::Name { name, .. } if words.contains(&name.as_str()))
            .then_some(())?;
        self.rest = rest;
        self.take_sign("$");
        Some(())
    }

    /// "between 1 and 100". Bounds that are both names are as in "a road between u and v".
    fn between(&mut self) -> Option<Chain> {
        let offset = self.rest.first()?.offset;
        self.take_word(&["between"])?;
        let lo = self.sum().filter(|lo| lo.value().is_some())?;
        self.take_word(&["and"])?;
        let terms = [lo, StatedFormula::Name(format!("{UNNAMED}{offset}")), self.sum()?];
        Some(Chain {
            offset,
            terms: terms.map(|term| vec![term]).into(),
            is_strict: vec![false; 2],
        })
    }

    fn chain(&mut self) -> Option<Chain> {
        let offset = self.rest.first()?.offset;
        let mut terms = vec![self.list()?];
        let mut signs = Vec::new();
        while let Some((sign, term)) = self.attempt(|parser| {
            let sign = parser.take_sign("<≤>≥")?;
            if parser.take_sign("…").is_some() {
                return Some((sign, terms[terms.len() - 1].clone()));
            }
            // In `k ≤ n, m ≤ 9` the comma is between two chains.
            let has_subject =
                terms.iter().any(|term: &Vec<StatedFormula>| term[0].as_subject().is_some());
            Some((sign, if has_subject { vec![parser.sum()?] } else { parser.list()? }))
        }) {
            signs.push(sign);
            terms.push(term);
        }
        let is_descending = "≥>".contains(*signs.first()?);
        if signs.iter().any(|&sign| "≥>".contains(sign) != is_descending) {
            return None;
        }
        if is_descending {
            signs.reverse();
            terms.reverse();
        }
        Some(Chain {
            offset,
            terms,
            is_strict: signs.iter().map(|&sign| "<>".contains(sign)).collect(),
        })
    }

    /// One formula, or several names.
    fn list(&mut self) -> Option<Vec<StatedFormula>> {
        let mut terms = vec![self.sum()?];
        while terms[0].as_subject().is_some()
            && let Some(next) = self.attempt(|parser| {
                parser.take_sign(",")?;
                parser.attempt(|parser| parser.take_sign("…").and(parser.take_sign(",")));
                parser.sum().filter(|term| term.as_subject().is_some())
            })
        {
            if !terms.contains(&next) {
                terms.push(next);
            }
        }
        Some(terms)
    }

    fn sum(&mut self) -> Option<StatedFormula> {
        let is_negated = self.take_sign("-+") == Some('-');
        let first = self.product()?;
        let mut formula = if is_negated { StatedFormula::Negated(Box::new(first)) } else { first };
        while let Some((sign, next)) = self.attempt(|it| Some((it.take_sign("+-")?, it.product()?)))
        {
            formula = StatedFormula::binary(sign, formula, next);
        }
        Some(formula)
    }

    fn product(&mut self) -> Option<StatedFormula> {
        let mut formula = self.power()?;
        while let Some((sign, next)) = self.attempt(|parser| {
            // `2n` and `n(n-1)` are products, but "n (1" in running text is none.
            let next = parser.rest.first()?;
            let is_adjacent =
                (next.is_in_formula || !next.follows_space) && next.kind != PieceKind::Sign('|');
            Some((parser.take_sign("*/").or(is_adjacent.then_some('*'))?, parser.power()?))
        }) {
            formula = StatedFormula::binary(sign, formula, next);
        }
        Some(formula)
    }

    fn power(&mut self) -> Option<StatedFormula> {
        let base = self.atom()?;
        Some(match self.attempt(|parser| parser.take_sign("^").and_then(|_| parser.atom())) {
            Some(exponent) => StatedFormula::binary('^', base, exponent),
            None => base,
        })
    }

    fn atom(&mut self) -> Option<StatedFormula> {
        let (piece, rest) = self.rest.split_first()?;
        self.rest = rest;
        match &piece.kind {
            PieceKind::Number(digits) => Some(StatedFormula::Number(digits.clone())),
            PieceKind::Name { name, is_indexed } => {
                let is_name = piece.is_in_formula || *is_indexed || name.len() <= MAX_PLAIN_NAME;
                is_name.then(|| StatedFormula::Name(name.clone()))
            }
            PieceKind::Command(command) if command.ends_with("frac") => {
                Some(StatedFormula::binary('/', self.atom()?, self.atom()?))
            }
            PieceKind::Sign('(') => self.sum().filter(|_| self.take_sign(")").is_some()),
            PieceKind::Sign('|') => match self.atom()? {
                StatedFormula::Name(name) => {
                    self.take_sign("|").map(|_| StatedFormula::Measure(name))
                }
                _ => None,
            },
            _ => None,
        }
    }
}

/// The bounds in sentences such as "the sum of n does not exceed 10^5", `∑ n ≤ 10^5` and
/// "n 的总和不超过 10^5".
pub(super) fn sums(pieces: &[Piece]) -> Vec<StatedSum> {
    let mut sums = Vec::new();
    for sentence in pieces.split(|piece| matches!(piece.kind, PieceKind::Sign('.' | '。' | ';'))) {
        for (at, piece) in sentence.iter().enumerate().take(MAX_CHAINS) {
            let formula_at = |start| ChainParser::parse_at(sentence, start, ChainParser::sum);
            let names_something =
                |(formula, _): &(StatedFormula, usize)| !formula.names().is_empty();
            let is_short = |start: &usize| {
                let piece = &sentence[*start];
                piece.is_in_formula
                    || matches!(&piece.kind, PieceKind::Name { name, .. } if name.len() == 1)
            };
            let term = match &piece.kind {
                PieceKind::Sign('∑') => formula_at(at + 1),
                PieceKind::Name { name, .. }
                    if SUM_WORDS.contains(&name.to_lowercase().as_str()) =>
                {
                    (at + 1..sentence.len().min(at + 6))
                        .filter(is_short)
                        .filter_map(formula_at)
                        .find(names_something)
                }
                PieceKind::Sign('和') => {
                    let before = (at.saturating_sub(8)..at).filter(is_short).filter_map(formula_at);
                    before.filter(names_something).min_by_key(|&(_, end)| at.abs_diff(end)).filter(
                        |_| matches!(sentence[at - 1].kind, PieceKind::Sign('总' | '之' | '的')),
                    )
                }
                _ => None,
            };
            let Some((term, end)) = term else { continue };
            let mut later = (end.max(at)..sentence.len()).take(MAX_PIECES).filter_map(formula_at);
            if let Some((limit, _)) = later.find(|(formula, _)| formula.value().is_some()) {
                sums.push(StatedSum { term, limit });
            }
        }
    }
    sums
}
