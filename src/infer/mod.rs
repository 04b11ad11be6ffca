//! Drafts a spec from a problem's samples, and from its statement if there is one.
//!
//! | Part | Job |
//! |---|---|
//! | `layout`, `search` | which counts govern which lines: the simplest layout that fits every sample |
//! | `columns` | the values that each place of that layout has in the samples |
//! | `statement` | the names and bounds that a statement gives |
//! | `naming` | which name belongs to which column |
//! | `domains`, `write` | the text of the spec, with a comment on each line that is a guess |

mod columns;
mod domains;
mod layout;
mod naming;
pub(crate) mod samples;
mod search;
mod statement;
mod write;

use crate::error::{Cause, Error};
use crate::input::{self, spec::Spec};
use columns::Columns;
use layout::{LayoutPart, SampleLines};
use samples::Sample;
use statement::ProblemStatement;
use write::StatementUse;

/// The search looks at no more samples than this at first, and at none with more lines. A sample that
/// its layout does not fit is then added.
const SEARCHED_SAMPLES: usize = 20;
const SEARCHED_LINES: usize = 2000;
const MAX_ADDED_SAMPLES: usize = 8;

#[derive(Debug, thiserror::Error)]
enum InferError {
    #[error("the samples are empty, so there is nothing to describe")]
    Empty,
    #[error("no structure was found that fits {0}; write the spec by hand, as docs/specs.md shows")]
    NoStructure(String),
}

impl Cause for InferError {}

pub(crate) struct SpecDraft {
    /// It compiles, and accepts every sample.
    pub text: String,
    /// How many of its lines have a comment that asks for a check.
    pub lines_to_check: usize,
    has_stated_bounds: bool,
    pub doubts: Vec<DraftDoubt>,
}

/// What a user must know beyond the comments in the draft.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum DraftDoubt {
    #[error("no structure was found in the samples, so the draft takes any lines like theirs")]
    NoStructure,
    #[error("no bounds in the statement could be matched to the samples")]
    StatementNotUsed,
}

pub(crate) fn draft(samples: &[Sample], statement: Option<&str>) -> Result<SpecDraft, Error> {
    let mut lines: Vec<_> = samples.iter().map(|sample| layout::lines_of(&sample.text)).collect();
    if lines.iter().all(Vec::is_empty) {
        return Err(InferError::Empty.into());
    }
    lines.sort_by_key(Vec::len);
    let no_structure = |what: &str| InferError::NoStructure(what.to_owned());
    let parts = layout_of(&lines).ok_or_else(|| no_structure("all the samples"))?;
    let columns = Columns::new(&parts, &lines).ok_or_else(|| no_structure("all the samples"))?;
    let stated = ProblemStatement::read(statement.unwrap_or_default());

    let aligned = naming::align(&columns, &stated);
    // What a statement says may have been misread. Each attempt relies on less of it.
    let mut fault = String::new();
    for statement_use in StatementUse::ALL {
        let mut draft = write::spec(&columns, &stated, &aligned, statement_use);
        match first_fault(&draft.text, samples) {
            Some(found) => fault = found,
            None => {
                if statement.is_some() && !draft.has_stated_bounds {
                    draft.doubts.push(DraftDoubt::StatementNotUsed);
                }
                draft.doubts.extend(columns.has_no_structure().then_some(DraftDoubt::NoStructure));
                return Ok(draft);
            }
        }
    }
    Err(no_structure(&fault).into())
}

/// `samples` are sorted, shortest first.
fn layout_of(samples: &[SampleLines<'_>]) -> Option<Vec<LayoutPart>> {
    let short = samples.iter().take_while(|lines| lines.len() <= SEARCHED_LINES).count();
    let mut searched: Vec<_> = samples[..short.clamp(1, SEARCHED_SAMPLES)].iter().collect();
    for _ in 0..MAX_ADDED_SAMPLES {
        let parts = search::simplest_layout(&searched)?;
        let does_not_fit =
            |lines: &&SampleLines<'_>| Columns::new(&parts, std::slice::from_ref(lines)).is_none();
        match samples.iter().find(does_not_fit) {
            Some(unfit) => searched.push(unfit),
            None => return Some(parts),
        }
    }
    None
}

/// Completes "no structure was found that fits ...".
fn first_fault(text: &str, samples: &[Sample]) -> Option<String> {
    let spec = match Spec::new("the draft", text.as_bytes()) {
        Ok(spec) => spec,
        Err(mistake) => return Some(format!("the samples ({})", mistake.lines().next()?)),
    };
    samples.iter().find_map(|sample| {
        let invalid = input::normalize(&spec, sample.text.as_bytes()).err()?;
        Some(invalid.in_file(sample.path.display()))
    })
}
