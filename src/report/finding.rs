//! One finding, as a person reads it.

use std::fmt::{self, Formatter};

use super::style::{Palette, Presentation};
use crate::evaluation::{ExhibitKind, Failure, Verdict};
use crate::results::{Finding, ProblemResult, RecipeNote, Shrinking, SolutionResult};
use crate::text::{counted, excerpt, grouped, printable, printable_path};

const MAX_MESSAGE_LINES: usize = 12;
/// An input up to this long says more than the recipe that it was shrunk from.
const MAX_READABLE_BYTES: usize = 200;

/// The reason for a failure, with all that was learned afterwards.
pub(super) fn full_message(finding: &Finding) -> String {
    let message = message_with_notes(finding);
    match new_diagnosis(finding) {
        Some(diagnosis) => format!("{message}\nsanitizer: {diagnosis}"),
        None => message,
    }
}

fn new_diagnosis(finding: &Finding) -> Option<&str> {
    let failure = &finding.failure;
    failure.diagnosis.as_deref().filter(|&diagnosis| !failure.message.contains(diagnosis))
}

fn message_with_notes(finding: &Finding) -> String {
    let failure = &finding.failure;
    let mut message = failure.message.clone();
    if failure.flaky {
        message.push_str("\nflaky: it fails on this input only some of the time");
    }
    if let Some(caveat) = &finding.caveat {
        message.push_str(&format!("\nnote: {caveat}"));
    }
    message
}

/// [`write_end_of_finding`] must follow.
pub(super) fn write_finding(
    f: &mut Formatter<'_>,
    problem: &ProblemResult,
    solution: &SolutionResult,
    finding: &Finding,
    presentation: Presentation,
) -> fmt::Result {
    let palette = presentation.palette;
    let Palette { bad, title, .. } = palette;
    writeln!(
        f,
        "{bad}{}{bad:#}: {title}{}{title:#} on {}",
        finding.verdict(),
        printable(solution.name.as_bytes()),
        printable(problem.name.as_bytes())
    )?;
    for line in printable(message_with_notes(finding).as_bytes()).lines().take(MAX_MESSAGE_LINES) {
        writeln!(f, "  {line}")?;
    }
    if presentation.shows_original && finding.was_shrunk() && finding.generators_file.is_none() {
        writeln!(f, "  {title}generated input{title:#}")?;
        f.write_str(&excerpt::first_lines(&finding.original))?;
    }
    write_input(f, finding, palette)?;
    write!(f, "{}", Evidence { failure: &finding.failure, palette })?;
    if let Some(recipe) =
        finding.recipe.as_ref().filter(|_| finding.input.len() > MAX_READABLE_BYTES)
    {
        let heading = if finding.was_shrunk() { "before shrinking, built as" } else { "built as" };
        write_recipe(f, heading, recipe, palette)?;
    }
    write_how_to_repeat(f, problem, solution, finding, presentation)
}

pub(super) fn write_input(
    f: &mut Formatter<'_>,
    finding: &Finding,
    palette: Palette,
) -> fmt::Result {
    let title = palette.title;
    writeln!(f, "  {title}input{title:#}{}", history(finding))?;
    f.write_str(&match &finding.drawing {
        Some(drawing) => excerpt::with_drawing(&finding.input, drawing),
        None => excerpt::first_lines(&finding.input),
    })
}

/// The files that hold the input, and the command that runs it again.
pub(super) fn write_how_to_repeat(
    f: &mut Formatter<'_>,
    problem: &ProblemResult,
    solution: &SolutionResult,
    finding: &Finding,
    presentation: Presentation,
) -> fmt::Result {
    let title = presentation.palette.title;
    if let Some(file) = &finding.file {
        let label = if finding.file == finding.original_file { "file" } else { "saved" };
        writeln!(f, "  {title}{label}{title:#} {}", printable_path(file))?;
    }
    if let Some(file) = &finding.generators_file {
        let why =
            "it fails too; use it if shrinking broke a guarantee that the spec does not state";
        writeln!(f, "  {title}generated input{title:#} ({why})")?;
        f.write_str(&excerpt::first_lines(&finding.original))?;
        writeln!(f, "  {title}saved{title:#} {}", printable_path(file))?;
    }
    if let Some(command) = (presentation.reproduce)(problem, solution, finding) {
        writeln!(f, "  {title}reproduce{title:#} {}", printable(command.as_bytes()))?;
    }
    Ok(())
}

/// What the sanitizers say comes last, so that the rest can be shown while they are being built.
pub(super) fn write_end_of_finding(
    f: &mut Formatter<'_>,
    finding: &Finding,
    palette: Palette,
) -> fmt::Result {
    if let Some(diagnosis) = new_diagnosis(finding) {
        let title = palette.title;
        writeln!(f, "  {title}sanitizer{title:#}: {}", printable(diagnosis.as_bytes()))?;
    }
    writeln!(f)
}

pub(super) fn write_recipe(
    f: &mut Formatter<'_>,
    heading: &str,
    recipe: &RecipeNote,
    palette: Palette,
) -> fmt::Result {
    let title = palette.title;
    writeln!(f, "  {title}{heading}{title:#}")?;
    for line in &recipe.lines {
        writeln!(f, "    {}", printable(line.as_bytes()))?;
    }
    match &recipe.growth {
        Some(growth) => {
            writeln!(
                f,
                "  {title}time grows as{title:#} {}",
                printable(growth.to_string().as_bytes())
            )
        }
        None => Ok(()),
    }
}

/// The expected and the actual output, and whatever else shows a failure.
pub(crate) struct Evidence<'a> {
    pub failure: &'a Failure,
    pub palette: Palette,
}

impl fmt::Display for Evidence<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let failure = self.failure;
        let title = self.palette.title;
        let mut block = |name: &str, text: String| write!(f, "  {title}{name}{title:#}\n{text}");
        let (in_expected, in_actual) = failure.difference.unzip();
        if let Some(expected) = &failure.expected {
            block("expected", excerpt::around_difference(expected, in_expected))?;
        }
        match (&failure.actual, failure.verdict) {
            (None, _) => {}
            (Some(actual), Verdict::WrongAnswer | Verdict::UndefinedBehaviour) => {
                block("actual", excerpt::around_difference(actual, in_actual))?;
            }
            (Some(printed), _) => block("printed before that", excerpt::last_lines(printed))?,
        }
        for exhibit in &failure.exhibits {
            let text = match exhibit.kind {
                ExhibitKind::Stderr => excerpt::last_lines(&exhibit.text),
                ExhibitKind::Value | ExhibitKind::Diff => excerpt::first_debug_lines(&exhibit.text),
                ExhibitKind::Dialogue | ExhibitKind::Picture(_) => {
                    excerpt::first_lines(&exhibit.text)
                }
            };
            block(exhibit.kind.title(), text)?;
        }
        Ok(())
    }
}

/// Where the input came in the search and how far it was shrunk, in brackets.
fn history(finding: &Finding) -> String {
    let mut facts = Vec::new();
    if let Some(position) = finding.position {
        facts.push(format!("case {}", grouped(position)));
    }
    match finding.shrinking {
        Shrinking::NotTried => {}
        Shrinking::NeedsSpec if finding.position.is_some() => {
            facts.push("the smallest failure seen; a spec would shrink it".to_owned());
        }
        Shrinking::NeedsSpec => facts.push("a spec would shrink it".to_owned()),
        Shrinking::Shrunk { evaluations, finished } => {
            if finding.was_shrunk() {
                let before = counted(finding.original.len() as u64, "byte");
                facts.push(format!("shrunk from {before} in {}", counted(evaluations, "run")));
            }
            if !finished {
                facts.push("shrinking was stopped early".to_owned());
            }
        }
    }
    if facts.is_empty() { String::new() } else { format!(" ({})", facts.join(", ")) }
}
