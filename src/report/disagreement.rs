//! Who disagrees with whom, as a person reads it.

use std::fmt::{self, Formatter};

use super::finding::{write_how_to_repeat, write_input};
use super::style::{Palette, Presentation};
use crate::results::{Disagreement, ProblemResult};
use crate::text::{counted, excerpt, listed, printable};

const MAX_DETAILED_DISAGREEMENTS: usize = 3;
const MAX_SHOWN_GROUPS: usize = 5;
const MAX_NAMES_IN_GROUP: usize = 10;

pub(super) fn write_disagreements(
    f: &mut Formatter<'_>,
    problem: &ProblemResult,
    presentation: Presentation,
) -> fmt::Result {
    let Some(cross_check) = &problem.cross_check else { return Ok(()) };
    for disagreement in cross_check.disagreements.iter().take(MAX_DETAILED_DISAGREEMENTS) {
        write_disagreement(f, problem, disagreement, presentation)?;
    }
    Ok(())
}

/// What the summary says of a problem's cross-check.
pub(super) fn cross_check_fact(problem: &ProblemResult) -> Option<String> {
    let cross_check = problem.cross_check.as_ref()?;
    Some(match cross_check.disagreements.len() {
        0 => format!("no disagreement on {}", counted(cross_check.inputs, "input")),
        count => counted(count as u64, "disagreement"),
    })
}

fn write_disagreement(
    f: &mut Formatter<'_>,
    problem: &ProblemResult,
    disagreement: &Disagreement,
    presentation: Presentation,
) -> fmt::Result {
    let Palette { caution, title, .. } = presentation.palette;
    let Disagreement { finding, groups } = disagreement;
    writeln!(f, "{caution}disagreement{caution:#} on {}", printable(problem.name.as_bytes()))?;
    if finding.failure.flaky {
        writeln!(f, "  flaky: they differ on this input only some of the time")?;
    }
    write_input(f, finding, presentation.palette)?;
    for group in groups.iter().take(MAX_SHOWN_GROUPS) {
        let names = printable(listed(&group.solutions, MAX_NAMES_IN_GROUP).as_bytes());
        let other = if std::ptr::eq(group, &groups[0]) { &groups[1] } else { &groups[0] };
        let difference = first_difference(&group.output, &other.output);
        writeln!(f, "  {title}{names}{title:#}")?;
        f.write_str(&excerpt::around_difference(&group.output, difference))?;
    }
    if groups.len() > MAX_SHOWN_GROUPS {
        writeln!(f, "  and {}", counted((groups.len() - MAX_SHOWN_GROUPS) as u64, "more answer"))?;
    }
    // The command for a disagreement names all the solutions, whichever it is asked for.
    write_how_to_repeat(f, problem, &problem.solutions[0], finding, presentation)?;
    writeln!(f)
}

/// The offset in `output` of its first token that `other` does not have in that place.
fn first_difference(output: &[u8], other: &[u8]) -> Option<usize> {
    let mismatch = crate::evaluation::compare::Comparison::default().mismatch(other, output)?;
    mismatch.difference.map(|(_, in_output)| in_output)
}
