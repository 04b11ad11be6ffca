//! What a problem statement says of the input: its names, in order, and their bounds.

mod formula;
mod lexer;

use std::ops::Range;

pub(super) use formula::StatedFormula;
use formula::{Chain, ChainParser};
use lexer::{Piece, PieceKind};

/// How many names a bound is followed through, as from `d` in `d <= n` and `n <= 100`.
const MAX_BOUND_DEPTH: usize = 3;
/// No real statement comes near these. They keep the work on any text small.
const MAX_VARIABLES: usize = 300;
const MAX_MENTIONS: usize = 600;
const MAX_BOUND_BYTES: usize = 200;
/// How many words may stand between a count and what it counts, as in "n distinct positive integers".
const MAX_WORDS_AFTER_COUNT: usize = 3;
const LINE_WORDS: [&str; 3] = ["lines", "rows", "行"];
const VALUE_WORDS: [&str; 6] = ["integers", "numbers", "values", "characters", "letters", "个"];

/// How the name starts that is made up for "an integer between 1 and 100".
pub(super) const UNNAMED: char = '_';

const INPUT_HEADINGS: [&str; 7] =
    ["input", "inputformat", "inputfile", "inputspecification", "输入", "输入格式", "输入描述"];
const OUTPUT_HEADINGS: [&str; 7] =
    ["output", "outputformat", "outputfile", "outputspecification", "输出", "输出格式", "输出描述"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum BoundSide {
    Lower,
    Upper,
}

/// What a count is the number of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CountedThings {
    Lines,
    /// The values or the letters of one line.
    Values,
}

#[derive(Clone)]
pub(super) struct StatedBound {
    pub formula: StatedFormula,
    pub is_strict: bool,
}

#[derive(Default)]
pub(super) struct StatedVariable {
    pub name: String,
    /// Whether it is written with an index, as `a_i` is.
    pub is_indexed: bool,
    /// Whether its bounds are those of `|x|`: a length, or an absolute value.
    pub is_measured: bool,
    /// For each chain of comparisons that it is in, the terms below it, nearest first.
    lower: Vec<Vec<StatedBound>>,
    upper: Vec<Vec<StatedBound>>,
    /// By side. See [`Self::constant_bound`].
    constants: [Option<StatedFormula>; 2],
    /// What the statement counts by it, as in "the next n lines".
    pub counts: Vec<CountedThings>,
}

impl StatedVariable {
    pub fn bounds(&self, side: BoundSide) -> &[Vec<StatedBound>] {
        if side == BoundSide::Lower { &self.lower } else { &self.upper }
    }

    /// The loosest of its bounds on one side, with each name in it replaced by that name's own.
    /// A statement with subtasks has several.
    pub fn constant_bound(&self, side: BoundSide) -> Option<&StatedFormula> {
        self.constants[side as usize].as_ref()
    }

    pub fn is_bounded(&self) -> bool {
        !self.lower.is_empty() || !self.upper.is_empty()
    }
}

/// "The sum of `term` over all test cases does not exceed `limit`."
pub(super) struct StatedSum {
    pub term: StatedFormula,
    pub limit: StatedFormula,
}

#[derive(Default)]
pub(super) struct ProblemStatement {
    pub variables: Vec<StatedVariable>,
    /// The variables in the order that the description of the input introduces them. One that is
    /// bounded twice there comes twice.
    pub mentions: Vec<usize>,
    pub sums: Vec<StatedSum>,
    lowercase: String,
}

impl ProblemStatement {
    pub fn read(text: &str) -> Self {
        let text = lexer::plain(text);
        let pieces = lexer::pieces(&text);
        let input = input_section(&text);
        let mut statement = Self { lowercase: text.to_lowercase(), ..Self::default() };
        let chains = ChainParser::all_chains(&pieces);
        // The story and the output may use the same letters for other things.
        let (inside, outside): (Vec<_>, Vec<_>) =
            chains.iter().partition(|chain| input.contains(&chain.offset));
        inside.iter().for_each(|chain| statement.add_bounds(chain, 0));
        let bounded_inside = statement.variables.len();
        outside.iter().for_each(|chain| statement.add_bounds(chain, bounded_inside));
        statement.add_mentions(&pieces, input, &inside, &lexer::index_letters(&text));
        statement.mentions.truncate(MAX_MENTIONS);
        statement.add_counts(&pieces);
        for _ in 0..=MAX_BOUND_DEPTH {
            statement.update_constants();
        }
        statement.sums = formula::sums(&pieces);
        statement
    }

    pub fn says_any(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.lowercase.contains(word))
    }

    fn find(&self, name: &str) -> Option<usize> {
        self.variables.iter().position(|it| it.name == name)
    }

    /// `None` if it is new, and there are too many.
    fn find_or_add(&mut self, name: &str) -> Option<usize> {
        if self.find(name).is_none() && self.variables.len() < MAX_VARIABLES {
            self.variables
                .push(StatedVariable { name: name.to_owned(), ..StatedVariable::default() });
        }
        self.find(name)
    }

    /// The first `settled` variables are left as they are, unless they lack a bound on some side.
    fn add_bounds(&mut self, chain: &Chain, settled: usize) {
        for (at, terms) in chain.terms.iter().enumerate() {
            for term in terms {
                let Some((name, is_measured)) = term.as_subject() else { continue };
                let Some(index) = self.find_or_add(name) else { continue };
                let variable = &mut self.variables[index];
                variable.is_measured |= is_measured;
                for (side, known) in [
                    (BoundSide::Lower, &mut variable.lower),
                    (BoundSide::Upper, &mut variable.upper),
                ] {
                    let mut bounds = chain.bounds(at, side);
                    bounds.retain(|bound| !bound.formula.names().contains(&name));
                    if at == 0 || at + 1 == chain.terms.len() {
                        // `0 <= d <= n` does not mean that `n` may be 0.
                        bounds.truncate(1);
                    }
                    if !bounds.is_empty() && (index >= settled || known.is_empty()) {
                        known.push(bounds);
                    }
                }
            }
        }
    }

    fn add_mentions(
        &mut self,
        pieces: &[Piece],
        input: Range<usize>,
        chains: &[&Chain],
        indices: &[String],
    ) {
        let mut times_bounded = vec![0; self.variables.len()];
        for piece in pieces.iter().filter(|piece| input.contains(&piece.offset)) {
            for chain in chains.iter().filter(|chain| chain.offset == piece.offset) {
                for name in chain.inner_names() {
                    let Some(index) = self.find_or_add(name) else { continue };
                    times_bounded[index] += 1;
                    if times_bounded[index] > 1 || name.starts_with(UNNAMED) {
                        self.mentions.push(index);
                    }
                }
            }
            let PieceKind::Name { name, is_indexed } = &piece.kind else { continue };
            let is_known = self.find(name).is_some();
            // Outside a formula, "a" is a word.
            let is_variable = piece.is_in_formula
                || (is_known && (*is_indexed || !["a", "A", "I"].contains(&name.as_str())));
            if is_variable && !indices.contains(name) {
                let Some(index) = self.find_or_add(name) else { continue };
                self.variables[index].is_indexed |= is_indexed;
                if !self.mentions.contains(&index) {
                    self.mentions.push(index);
                }
            }
        }
        // A description in words leaves the names to the list of bounds.
        for index in 0..times_bounded.len() {
            if !self.mentions.contains(&index) && !indices.contains(&self.variables[index].name) {
                self.mentions.push(index);
            }
        }
    }

    fn add_counts(&mut self, pieces: &[Piece]) {
        let mut latest = None;
        for piece in pieces {
            let word = match &piece.kind {
                PieceKind::Name { name, .. } => name.clone(),
                PieceKind::Sign(sign) if sign.is_alphabetic() => sign.to_string(),
                _ => continue,
            };
            let things = if LINE_WORDS.contains(&word.as_str()) {
                Some(CountedThings::Lines)
            } else {
                VALUE_WORDS.contains(&word.as_str()).then_some(CountedThings::Values)
            };
            latest = match (self.find(&word), latest, things) {
                (Some(variable), ..) => Some((variable, 0)),
                (None, Some((variable, _)), Some(things)) => {
                    self.variables[variable].counts.push(things);
                    None
                }
                (None, Some((variable, words)), None) if words < MAX_WORDS_AFTER_COUNT => {
                    Some((variable, words + 1))
                }
                _ => None,
            };
        }
    }

    /// Follows each bound through one more name than before.
    fn update_constants(&mut self) {
        let of_variable = |variable| {
            [BoundSide::Lower, BoundSide::Upper].map(|side| self.loosest_constant(variable, side))
        };
        let constants: Vec<_> = self.variables.iter().map(of_variable).collect();
        for (variable, constants) in self.variables.iter_mut().zip(constants) {
            variable.constants = constants;
        }
    }

    fn loosest_constant(
        &self,
        variable: &StatedVariable,
        side: BoundSide,
    ) -> Option<StatedFormula> {
        let of_name = |name: &str| self.variables[self.find(name)?].constant_bound(side).cloned();
        let of_chain = |chain: &Vec<StatedBound>| {
            chain.iter().find_map(|bound| bound.formula.replaced(&of_name))
        };
        let sign = if side == BoundSide::Lower { -1.0 } else { 1.0 };
        let looseness = |formula: &StatedFormula| sign * formula.value().unwrap_or(f64::NAN);
        let constants = variable.bounds(side).iter().filter_map(of_chain);
        constants
            .filter(|formula| formula.written().len() <= MAX_BOUND_BYTES)
            .max_by(|a, b| looseness(a).total_cmp(&looseness(b)))
    }
}

/// From the heading of the input to that of the output, or the whole text if it has no such headings.
fn input_section(text: &str) -> Range<usize> {
    let mut start = None;
    let mut offset = 0;
    for line in text.split_inclusive('\n') {
        let heading =
            line.chars().filter(|it| it.is_alphabetic()).collect::<String>().to_lowercase();
        match start {
            None if INPUT_HEADINGS.contains(&heading.as_str()) => start = Some(offset + line.len()),
            Some(start) if OUTPUT_HEADINGS.contains(&heading.as_str()) => return start..offset,
            _ => {}
        }
        offset += line.len();
    }
    start.unwrap_or(0)..text.len()
}
