//! Passes that make lists shorter.

use std::ops::Range;

use super::family::Family;
use super::{ONE_BY_ONE, Shrinker, cut, set};
use crate::input::record::{Entry, ListKind, Role, item_bounds};

/// Careful deletion costs several runs an item, so it is kept for lists this short.
const SHORT: usize = 24;

impl Shrinker<'_> {
    /// Deletes runs of items from all the lists of a count, and lowers the count to match.
    pub(super) fn delete_items(&mut self) {
        self.each_family(|shrinker, at| {
            let survey = |shrinker: &mut Self| {
                let family = shrinker.family(at)?;
                // The edges of a tree go by contraction instead.
                let is_vertex = |&(at, _): &(usize, i128)| {
                    shrinker.cell(at).is_some_and(|c| c.role == Role::Vertex)
                };
                let units = family.units;
                (!family.indices.iter().any(is_vertex)).then_some((family, units))
            };
            shrinker.in_halving_runs(survey, Self::delete_units);
        });
    }

    fn delete_units(&mut self, family: &Family, run: Range<usize>) -> bool {
        let run = run.start.max(run.end.saturating_sub(family.removable()))..run.end;
        let mut delete = |shift| self.attempt(&family.without(&self.best.record, &run, shift));
        delete(true) || (!family.indices.is_empty() && delete(false))
    }

    /// Lowers each count on its own, which cuts its lists at their ends. This finds the exact
    /// length at which a failure begins, where deletion gives up on a long list.
    pub(super) fn truncate_lists(&mut self) {
        self.each_family(|shrinker, at| match shrinker.cell(at) {
            Some(count) => {
                let lower =
                    |shrinker: &mut Self, excess| shrinker.try_values([(at, count.lo + excess)]);
                shrinker.descend(count.value - count.lo, false, lower);
            }
            None => {
                let length = item_bounds(&shrinker.best.record, at).len() - 1;
                shrinker.descend(length as i128, false, |shrinker, length| {
                    let bounds = item_bounds(&shrinker.best.record, at);
                    let tail =
                        bounds[(length as usize).min(bounds.len() - 1)]..bounds[bounds.len() - 1];
                    shrinker.attempt(&cut(&shrinker.best.record, Vec::from([tail])))
                });
            }
        });
    }

    /// Deletes single items in the ways that plain deletion misses.
    pub(super) fn delete_with_care(&mut self) {
        self.each_family(|shrinker, at| {
            let Some(family) = shrinker.family(at).filter(|family| family.units <= SHORT) else {
                return;
            };
            (0..family.units).any(|unit| {
                shrinker.delete_askew(&family, unit)
                    || (unit + 2 <= family.units && shrinker.delete_units(&family, unit..unit + 2))
            });
        });
    }

    /// Deletes runs of items and adds their last numbers to a neighbour's, which keeps their sum.
    pub(super) fn fold_items(&mut self) {
        self.each_family(|shrinker, at| {
            let survey = |shrinker: &mut Self| {
                let family = shrinker.family(at).filter(|family| family.units <= ONE_BY_ONE)?;
                let foldable = family.units.checked_sub(1)?;
                Some((family, foldable))
            };
            shrinker.in_halving_runs(survey, Self::fold_into_next);
        });
    }

    fn fold_into_next(&mut self, family: &Family, run: Range<usize>) -> bool {
        let last_number = |unit: usize| {
            let entries = family.lists.first()?.entries(&(unit..unit + 1), family.units);
            entries
                .rev()
                .find_map(|at| Some((at, self.cell(at).filter(|c| c.role == Role::Number)?)))
        };
        let Some((at, kept)) = last_number(run.end) else { return false };
        let gone: i128 = run.clone().filter_map(last_number).map(|(_, cell)| cell.value).sum();
        let mut record = self.best.record.clone();
        set(&mut record, at, kept.wrapped(kept.value + gone));
        gone.abs() > 1 && self.attempt(&family.without(&record, &run, true))
    }

    /// Deletes an item from one list, while the count's other lists lose their last.
    fn delete_askew(&mut self, family: &Family, unit: usize) -> bool {
        (2..=3).contains(&family.lists.len())
            && family.lists.iter().any(|list| {
                let mut record = self.best.record.clone();
                family.lower_count(&mut record, 1);
                self.attempt(&cut(
                    &record,
                    Vec::from([list.entries(&(unit..unit + 1), family.units)]),
                ))
            })
    }

    /// Moves the items of a list to the front of the next list of its kind, so that one of
    /// several nested lists can become empty and go.
    pub(super) fn join_lists(&mut self) {
        let mut from = 0;
        for _ in 0..ONE_BY_ONE {
            let record = &self.best.record;
            let counted_list = |at: usize| {
                let count = record[at].cell().filter(|cell| cell.role == Role::Count)?;
                let is_list = matches!(record.get(at + 1), Some(Entry::Open(ListKind::Counted)));
                let bounds = is_list.then(|| item_bounds(record, at + 1))?;
                (bounds.len() as i128 - 1 == count.value).then_some((at, *count, bounds))
            };
            let Some((at, count, bounds)) = (from..record.len()).find_map(counted_list) else {
                return;
            };
            from = at + 1;
            let close = bounds[bounds.len() - 1];
            let is_twin =
                |&at: &usize| record[at].cell().is_some_and(|cell| cell.site == count.site);
            let twin = (close..record.len()).find(is_twin).and_then(counted_list);
            let Some((twin_at, twin, twin_bounds)) = twin else { continue };
            let moved = (count.value - count.lo.max(0)).min(twin.hi - twin.value);
            let start = bounds[bounds.len() - 1 - moved as usize];
            let mut edited = record.clone();
            set(&mut edited, at, count.value - moved);
            set(&mut edited, twin_at, twin.value + moved);
            edited[start..twin_bounds[0]].rotate_left(close - start);
            if moved > 0 {
                self.attempt(&edited);
            }
        }
    }
}
