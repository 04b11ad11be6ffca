//! Parses a whole spec: the lines of the input, and then its subtasks.
//!
//! ```text
//! subtask large, 40 points, sum, after small tiny { n <= 1000, s: string(n, "ab") }
//! ```

use super::lexer::{Lexeme, LexemeKind};
use super::mistake::{Checked, mistake};
use super::parser::SpecParser;
use super::symbol::Symbol;
use super::syntax::{Declaration, SpecStatement, Term, Word};

const MAX_SUBTASKS: usize = 100;
const HINT: &str = "write `subtask small, 30 points { n <= 1000 }`";

/// How the points of a subtask follow from those of its tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SubtaskRule {
    Min,
    Sum,
    Max,
    Product,
}

const RULES: [(&str, SubtaskRule); 4] = [
    ("min", SubtaskRule::Min),
    ("sum", SubtaskRule::Sum),
    ("max", SubtaskRule::Max),
    ("product", SubtaskRule::Product),
];

#[derive(Clone)]
pub(crate) struct SubtaskHeading {
    pub name: String,
    pub points: f64,
    pub rule: SubtaskRule,
    /// The earlier subtasks that must be passed for this one to count.
    pub after: Vec<String>,
}

pub(super) enum Narrowing {
    Condition(Term),
    /// It takes the place of the spec's own.
    Declaration(Declaration),
}

pub(super) struct ParsedSpec {
    pub statements: Vec<SpecStatement>,
    pub subtasks: Vec<(SubtaskHeading, Vec<Narrowing>)>,
}

/// `lexemes` must end with [`LexemeKind::End`].
pub(super) fn parse(lexemes: &[Lexeme]) -> Checked<ParsedSpec> {
    let mut parser = SpecParser::new(lexemes);
    let mut spec = ParsedSpec { statements: parser.statements(0)?, subtasks: Vec::new() };
    while parser.is_at_subtask() {
        let keyword = parser.advance();
        if spec.subtasks.len() == MAX_SUBTASKS {
            return mistake(
                keyword,
                format!("there are more than {MAX_SUBTASKS} subtasks"),
                "join some",
            );
        }
        let earlier: Vec<_> = spec.subtasks.iter().map(|(it, _)| it.name.as_str()).collect();
        let heading = heading(&mut parser, &earlier)?;
        spec.subtasks.push((heading, narrowings(&mut parser)?));
        parser.skip_line_ends();
    }
    match parser.next().kind {
        LexemeKind::End => Ok(spec),
        LexemeKind::Symbol(Symbol::CloseBrace) => {
            mistake(parser.next().span, "this `}` closes nothing", "remove it")
        }
        _ => parser.expected("another subtask", "subtasks come last, after the lines of the input"),
    }
}

/// A word or a whole number.
fn take_name(parser: &mut SpecParser) -> Option<Word> {
    match parser.next().kind {
        LexemeKind::Number { digits, scale: 0 } => {
            Some(Word { text: digits.to_string(), span: parser.advance() })
        }
        _ => parser.take_word(),
    }
}

fn heading(parser: &mut SpecParser, earlier: &[&str]) -> Checked<SubtaskHeading> {
    let Some(name) = take_name(parser) else { return parser.expected("a name", HINT) };
    if earlier.contains(&name.text.as_str()) {
        return mistake(name.span, "there is a subtask of this name already", "rename one");
    }
    parser.expect(Symbol::Comma, HINT)?;
    let LexemeKind::Number { digits, scale } = parser.next().kind else {
        return parser.expected("its points", HINT);
    };
    parser.advance();
    if parser.take_keyword("points").or_else(|| parser.take_keyword("point")).is_none() {
        return parser.expected("`points`", HINT);
    }
    let points = digits as f64 / 10f64.powi(scale as i32);
    let mut heading =
        SubtaskHeading { name: name.text, points, rule: SubtaskRule::Min, after: Vec::new() };
    while parser.take(Symbol::Comma).is_some() {
        if let Some(&(_, rule)) = RULES.iter().find(|(word, _)| parser.take_keyword(word).is_some())
        {
            heading.rule = rule;
            continue;
        }
        if parser.take_keyword("after").is_none() {
            return parser
                .expected("min, sum, max, product or after", "as in `after small medium`");
        }
        while let Some(needed) = take_name(parser) {
            if !earlier.contains(&needed.text.as_str()) {
                return mistake(
                    needed.span,
                    "no earlier subtask has this name",
                    "list the easier ones first",
                );
            }
            heading.after.push(needed.text);
        }
    }
    Ok(heading)
}

/// A subtask without braces has the bounds of the whole problem.
fn narrowings(parser: &mut SpecParser) -> Checked<Vec<Narrowing>> {
    let mut narrowings = Vec::new();
    parser.skip_line_ends_before(|kind| *kind == LexemeKind::Symbol(Symbol::OpenBrace));
    if parser.next().kind == LexemeKind::LineEnd {
        return Ok(narrowings);
    }
    parser.expect(Symbol::OpenBrace, HINT)?;
    loop {
        parser.skip_line_ends();
        if parser.take(Symbol::CloseBrace).is_some() {
            return Ok(narrowings);
        }
        parser.take_keyword("require");
        narrowings.push(if parser.is_at_declared_name() {
            Narrowing::Declaration(parser.declaration()?)
        } else {
            Narrowing::Condition(parser.condition()?)
        });
        let has_ended =
            parser.next().kind == LexemeKind::LineEnd || parser.next_is(Symbol::CloseBrace);
        if parser.take(Symbol::Comma).is_none() && !has_ended {
            return parser.expected("`,` or `}`", HINT);
        }
    }
}
