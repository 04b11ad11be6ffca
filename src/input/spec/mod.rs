//! The spec language: a few lines that describe a problem's input. See `docs/specs.md`.
//!
//! Text goes through `lexer` and `parser` to a `syntax` tree, which `compile` checks and turns into
//! a `plan`. `walk` then runs the plan as an input format. To keep to the spec's rules, it first lets
//! `steer` narrow the range of a value, and then moves what was drawn to the nearest that is `allowed`.

mod allowed;
mod compile;
mod elements;
mod expr;
mod largest;
mod lexer;
mod members;
mod mistake;
mod narrow;
mod parser;
mod pattern;
mod plan;
mod restrictions;
mod sets;
mod steer;
mod subtask_parser;
mod symbol;
mod syntax;
mod texts;
mod walk;

use std::path::Path;
use std::sync::Arc;

use super::{Format, Invalid, Source};
use crate::error::{Cause, Error};
use crate::files;
use crate::text::decode;
use compile::PlanKind;
use lexer::{Lexeme, LexemeKind};
use mistake::{Checked, Mistake, Span, mistake};
use plan::SpecPlan;
pub(crate) use subtask_parser::{SubtaskHeading, SubtaskRule};
use syntax::SpecStatement;
pub(crate) use texts::compare_integers;

const MAX_SPEC_BYTES: u64 = 1 << 20;

pub(crate) struct Spec {
    plan: SpecPlan,
    /// See [`Format::alternate`].
    alternate: Option<SpecPlan>,
    /// A hash of what the spec says: comments, spacing and encoding do not change it.
    pub digest: blake3::Hash,
    pub subtasks: Vec<Subtask>,
}

/// A part of a problem that has narrower bounds, and is worth some points.
#[derive(Clone)]
pub(crate) struct Subtask {
    pub heading: SubtaskHeading,
    pub spec: Arc<Spec>,
}

/// A mistake in a spec, already rendered with its place and an excerpt.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct BadSpec(pub String);

impl Cause for BadSpec {}

impl Spec {
    pub fn load(path: &Path) -> Result<Self, Error> {
        let text = files::read_text_as("read the spec", path, MAX_SPEC_BYTES)?;
        Ok(Self::new(&path.display().to_string(), &text).map_err(BadSpec)?)
    }

    /// Compiles text that has no BOM or CRLF, or renders its first mistake as being in `file`.
    /// Full-width punctuation, such as `：`, counts as its ASCII twin.
    pub fn new(file: &str, text: &[u8]) -> Result<Self, String> {
        let text = decode::replace_look_alikes(&String::from_utf8_lossy(text));
        Self::compile(&text).map_err(|mistake| mistake.render(file, &text))
    }

    fn compile(text: &str) -> Checked<Self> {
        if text.len() as u64 > MAX_SPEC_BYTES {
            let hint = "is this the right file?";
            return mistake(Span::default(), "the spec is longer than 1 MiB", hint);
        }
        let lexemes = lexer::lexemes(text)?;
        let parsed = subtask_parser::parse(&lexemes)?;
        let mut spec = Self::of_statements(text, &parsed.statements, digest(lexemes))?;
        for (heading, narrowings) in parsed.subtasks {
            // A token of a subtask names other cases than one of the whole.
            let digest = blake3::keyed_hash(spec.digest.as_bytes(), heading.name.as_bytes());
            let narrow = narrow::narrowed(&parsed.statements, &narrowings)
                .and_then(|statements| Self::of_statements(text, &statements, digest))
                .map_err(|it| Mistake {
                    message: format!("in subtask {}: {}", heading.name, it.message),
                    ..it
                })?;
            spec.subtasks.push(Subtask { heading, spec: Arc::new(narrow) });
        }
        Ok(spec)
    }

    fn of_statements(
        text: &str,
        statements: &[SpecStatement],
        digest: blake3::Hash,
    ) -> Checked<Self> {
        let plan = compile::compile(text, statements, PlanKind::First)?;
        // Refuses a spec whose largest input would hold too many values.
        largest::check(&plan)?;
        let mut alternate = None;
        if plan.needs_second_plan {
            alternate = Some(compile::compile(text, statements, PlanKind::Second)?);
        }
        Ok(Self { plan, alternate, digest, subtasks: Vec::new() })
    }
}

impl Subtask {
    /// The subtask that a test belongs to: the first whose bounds it keeps.
    pub fn position_for(subtasks: &[Subtask], input: &[u8]) -> Option<usize> {
        subtasks.iter().position(|it| super::read(input, |source| it.spec.walk(source)).is_ok())
    }
}

impl Format for Spec {
    fn walk(&self, source: &mut Source<'_>) -> Result<(), Invalid> {
        self.plan.walk(source)
    }

    fn alternate(&self) -> Option<&dyn Format> {
        Some(self.alternate.as_ref()?)
    }
}

impl Format for SpecPlan {
    fn walk(&self, source: &mut Source<'_>) -> Result<(), Invalid> {
        walk::walk(self, source)
    }
}

/// Replay tokens hold the start of this hash, so it must not change for a given spec.
fn digest(mut lexemes: Vec<Lexeme>) -> blake3::Hash {
    let is_line_end = |lexeme: &Lexeme| lexeme.kind == LexemeKind::LineEnd;
    lexemes.dedup_by(|a, b| is_line_end(a) && is_line_end(b));
    let mut hasher = blake3::Hasher::new();
    for lexeme in lexemes.into_iter().skip_while(is_line_end) {
        let spelled = match lexeme.kind {
            LexemeKind::Number { digits, scale } => format!("{digits}e-{scale}"),
            LexemeKind::Long(text) | LexemeKind::Name(text) => text,
            LexemeKind::Pattern(pattern) => format!("/{pattern}"),
            // The quote tells a string from a name with the same letters.
            LexemeKind::Text(text) => format!("\"{text}"),
            LexemeKind::Symbol(symbol) => symbol.text().to_owned(),
            LexemeKind::LineEnd | LexemeKind::End => String::new(),
        };
        hasher.update(spelled.as_bytes()).update(b"\n");
    }
    hasher.finalize()
}
