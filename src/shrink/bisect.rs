//! The two searches that passes share: over ever shorter runs of items, and for a least number.

use std::ops::Range;

use super::MAX_ONE_BY_ONE;
use super::shrinker::Shrinker;

/// A long list is given up once it was cut into this many runs and none could be edited. The cause
/// of its failure is then spread all over it.
const RUNS_BEFORE_GIVING_UP: usize = 16;

/// Up to here, the search for a least number squares its guess.
const MAX_SQUARED: i128 = 1 << 16;

/// What a pass has worked out about the best input, and how many units it can edit there.
pub(super) struct Survey<T> {
    pub target: T,
    pub units: usize,
}

/// Tries an edit on all units, then on each half, each quarter and so on, the last run first.
/// `survey` is called again after each success, since positions have then changed.
pub(super) fn edit_in_halving_runs<T>(
    shrinker: &mut Shrinker<'_>,
    survey: impl Fn(&mut Shrinker<'_>) -> Option<Survey<T>>,
    try_run: impl Fn(&mut Shrinker<'_>, &T, Range<usize>) -> bool,
) {
    let Some(mut current) = survey(shrinker) else { return };
    let mut run_length = current.units.next_power_of_two();
    while run_length > 0 && current.units > 0 {
        let mut improved = false;
        let mut end = current.units;
        while end > 0 {
            if shrinker.is_stopped() {
                return;
            }
            let start = end.saturating_sub(run_length);
            if try_run(shrinker, &current.target, start..end) {
                improved = true;
                // A survey can be large, so two are not held at once.
                drop(current);
                let Some(next) = survey(shrinker) else { return };
                current = next;
            }
            end = start.min(current.units);
        }
        let is_long = current.units > MAX_ONE_BY_ONE;
        if !improved && is_long && current.units / run_length >= RUNS_BEFORE_GIVING_UP {
            return;
        }
        run_length = run_length.min(current.units.next_power_of_two()) / 2;
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Thoroughness {
    /// Gives up on a number that cannot drop by 1, by 2 or by half. That keeps a pass cheap when it
    /// runs again on numbers that it has already lowered.
    Quick,
    /// Bisects anyway, and tries more small numbers and some round ones.
    Thorough,
}

/// Looks for the least number in `0..start` that `try_number` accepts.
pub(super) fn find_least(
    start: i128,
    thoroughness: Thoroughness,
    mut try_number: impl FnMut(i128) -> bool,
) {
    let mut accepts = |number: i128| (0..start).contains(&number) && try_number(number);
    let mut smallest = match thoroughness {
        Thoroughness::Quick => 0..2,
        Thoroughness::Thorough => 0..8,
    };
    if smallest.any(&mut accepts) {
        return;
    }
    let nearby = [start - 1, start - 2, start / 2].into_iter().find(|&number| accepts(number));
    if nearby.is_none() && thoroughness == Thoroughness::Quick {
        return;
    }
    let mut accepted = nearby.unwrap_or(start);
    let mut refused = 1;
    while accepted - refused > 1 {
        let guess = guess_between(refused, accepted);
        if accepts(guess) {
            accepted = guess;
        } else {
            refused = guess;
        }
    }
    if accepted == start && start > 10 {
        let power_of_ten = 10i128.pow((start - 1).ilog10());
        let power_of_two = 1 << (start - 1).ilog2();
        [power_of_ten, power_of_two, start / 10].into_iter().any(accepts);
    }
}

/// Most least numbers are small, so this first finds the number of digits, from below.
fn guess_between(refused: i128, accepted: i128) -> i128 {
    if accepted <= 4 * refused {
        return refused.midpoint(accepted);
    }
    if refused <= MAX_SQUARED {
        let squared = refused * refused.max(4);
        if squared < accepted / 2 {
            return squared;
        }
    }
    1 << refused.ilog2().midpoint(accepted.ilog2())
}
