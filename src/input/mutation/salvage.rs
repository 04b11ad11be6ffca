//! Rescues an input that a validator rejects, by drawing again or dropping the items that offend.
//!
//! A guarantee such as "every deleted element is present" is broken by nearly every long random
//! input, but holds for each prefix of a legal one. So the input is built up again from its start,
//! in ever longer steps for as long as the validator agrees.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::input::edit::{Edit, Family, Recorder, Reselect};
use crate::input::record::{Record, Role};
use crate::input::sampler_v1::Rng;
use crate::input::{Format, Input};

/// The most candidates that the validator is asked about, and the most bytes in all of them.
const MAX_CANDIDATES: usize = 80;
const MAX_BYTES: usize = 8 << 20;
/// It gives up if this many candidates have brought no legal one.
const MAX_CANDIDATES_IN_VAIN: usize = 12;
/// How often an item is drawn again before it is dropped.
const REDRAWS: usize = 3;
/// The list to rebuild is chosen among those of this many first counts.
const COUNTS_CONSIDERED: usize = 4;

/// The longest legal input that is found, if any.
pub(crate) fn salvage<E>(
    format: &dyn Format,
    text: &[u8],
    rng: &mut Rng,
    mut is_legal: impl FnMut(&Input) -> Result<bool, E>,
) -> Result<Option<Input>, E> {
    let recorder = Recorder::new(format);
    let Ok(parsed) = recorder.parse(text) else { return Ok(None) };
    let record = &parsed.record;
    let starts = Family::starts(record).take(COUNTS_CONSIDERED);
    let mut families: Vec<_> =
        starts.filter_map(|at| Family::find(&recorder, record, at)).collect();
    families.retain(|family| family.units > 1);
    if families.is_empty() {
        return Ok(None);
    }
    let family = &families[rng.index(families.len())];

    let mut rebuild = Rebuild { record, family, dropped: Vec::new(), redrawn: BTreeMap::new() };
    let mut best = None;
    // The units before this one are settled.
    let mut settled = 0;
    let mut step = 1;
    let mut redraws = 0;
    let mut bytes = 0;
    for candidates in 0..MAX_CANDIDATES {
        let is_in_vain = best.is_none() && candidates == MAX_CANDIDATES_IN_VAIN;
        if settled == family.units || is_in_vain || bytes > MAX_BYTES {
            break;
        }
        let end = family.units.min(settled + step);
        let candidate = recorder.repair(&rebuild.up_to(end), Reselect::SameOption);
        // A repair that fails may have read the whole input first.
        bytes += candidate.as_ref().map_or(text.len(), |parsed| parsed.text.len());
        if let Ok(input) = candidate.map(|parsed| parsed.into_input())
            && is_legal(&input)?
        {
            best = Some(input);
            settled = end;
            step *= 2;
            redraws = 0;
        } else if step > 1 {
            step /= 2;
        } else if redraws < REDRAWS {
            rebuild.redraw(settled, rng);
            redraws += 1;
        } else {
            rebuild.dropped.push(settled..settled + 1);
            settled += 1;
            redraws = 0;
        }
    }
    Ok(best)
}

struct Rebuild<'a> {
    record: &'a Record,
    family: &'a Family,
    /// Units.
    dropped: Vec<Range<usize>>,
    /// New values by position. They are kept in order, as an edit is slow to take them in any other.
    redrawn: BTreeMap<usize, i128>,
}

impl<'a> Rebuild<'a> {
    fn spans(&self, units: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        self.family.lists.iter().map(move |list| list.span(units.clone(), self.family.units))
    }

    /// The input with only the units before `end`.
    fn up_to(&self, end: usize) -> Edit<'a> {
        let later = end..self.family.units;
        let removed = self.dropped.len() + later.len();
        let units = self.dropped.iter().cloned().chain([later]);
        let mut edit = Edit::cut(self.record, units.flat_map(|units| self.spans(units)));
        self.family.lower_count(&mut edit, removed);
        for (&at, &value) in &self.redrawn {
            edit.set(at, value);
        }
        edit
    }

    /// Gives each value of a unit a random one, or one that the input had just before.
    fn redraw(&mut self, unit: usize, rng: &mut Rng) {
        /// How many entries count as "just before".
        const LOOK_BACK: usize = 200;
        /// A unit can be long, or be spread over many lists, as the column of a grid is.
        const MAX_LISTS: usize = 500;
        const MAX_VALUES_PER_LIST: usize = 200;
        let mut values = Vec::new();
        for span in self.spans(unit..unit + 1).take(MAX_LISTS) {
            let before = self.record.entries(span.start.saturating_sub(LOOK_BACK)..span.start);
            let before: Vec<_> = before.cells().map(|(_, cell)| cell).collect();
            let cells = self.record.entries(span).cells().take(MAX_VALUES_PER_LIST);
            for (at, cell) in cells.filter(|(_, cell)| cell.role != Role::Count) {
                let fitting = before.iter().filter(|it| it.role == cell.role && it.hi == cell.hi);
                let fitting: Vec<_> = fitting.map(|it| it.value).collect();
                let copies = !fitting.is_empty() && !rng.one_in(3);
                let value =
                    if copies { rng.choose(&fitting) } else { rng.between(cell.lo, cell.hi) };
                values.push((at, value));
            }
        }
        self.redrawn.extend(values);
    }
}
