//! Finds the nearest number that a field's restrictions allow.
//!
//! Each restriction can tell how far a search must at least move to keep it. They are asked in turn
//! until none moves the number. For `prime not in live`, with 7 in the set, a search up from 6 goes
//! to 7, 8 and 11, and stays there.

use super::expr::{Environment, Expr, Operator, Slot};
use super::members::MemberTest;
use super::restrictions::{Restrictions, rule_holds};
use super::sets::SearchDirection;
use crate::input::notation::Ranges;
use crate::input::number_theory::next_with_exponents;
use crate::input::request::Interval;

/// How many rounds a search takes before another start is tried, and how many the last one takes.
/// Both are tuned by hand and not critical.
const QUICK_ROUNDS: usize = 32;
const MAX_ROUNDS: usize = 100_000;

/// How long a search for a value goes on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effort {
    Quick,
    Thorough,
}

pub(super) struct AllowedNumbers<'a> {
    pub slot: Slot,
    pub restrictions: &'a Restrictions,
    /// The conditions that must hold, which may be more than those of the restrictions.
    pub conditions: Vec<&'a Expr>,
    /// The field's values, if they are not all those between the bounds.
    pub ranges: Option<&'a Ranges>,
    /// The latest value of the field is overwritten.
    pub values: &'a mut Environment,
    /// How many rounds its searches have taken.
    pub rounds: usize,
}

/// One search goes from its start towards `end`, which it may reach.
#[derive(Clone, Copy)]
struct Course {
    direction: SearchDirection,
    end: i128,
}

impl Course {
    fn within((lo, hi): Interval, direction: SearchDirection) -> Self {
        Self { direction, end: if direction == SearchDirection::Up { hi } else { lo } }
    }

    /// How many steps there are from `from` to the end. It is negative past the end.
    fn steps_left(self, from: i128) -> i128 {
        (self.end - from) * self.direction.step()
    }

    fn after(self, from: i128, steps: i128) -> i128 {
        from + steps * self.direction.step()
    }
}

impl AllowedNumbers<'_> {
    /// An allowed number within `bounds`, near `proposed` if there is one.
    ///
    /// If many proposals are the same and the values must differ, a search from there has to pass all
    /// the earlier results. So a search from the `previous` result is tried too.
    pub fn near(
        &mut self,
        proposed: i128,
        previous: i128,
        bounds: Interval,
        effort: Effort,
    ) -> Option<i128> {
        let last_rounds = if effort == Effort::Thorough { MAX_ROUNDS } else { 4 * QUICK_ROUNDS };
        for (start, rounds) in
            [(proposed, QUICK_ROUNDS), (previous, QUICK_ROUNDS), (proposed, last_rounds)]
        {
            let start = start.max(bounds.0).min(bounds.1);
            for direction in [SearchDirection::Up, SearchDirection::Down] {
                if let Some(found) = self.search(start, Course::within(bounds, direction), rounds) {
                    return Some(found);
                }
            }
        }
        None
    }

    /// The first allowed number from `from` on, if a short search finds one.
    pub fn next(
        &mut self,
        from: i128,
        direction: SearchDirection,
        bounds: Interval,
    ) -> Option<i128> {
        self.search(from, Course::within(bounds, direction), QUICK_ROUNDS)
    }

    fn search(&mut self, mut number: i128, course: Course, rounds: usize) -> Option<i128> {
        for _ in 0..rounds {
            self.rounds += 1;
            let moved = self.round(number, course)?;
            if moved == number {
                return Some(number);
            }
            number = moved;
        }
        None
    }

    /// `None` once the search is past its end.
    fn round(&mut self, mut number: i128, course: Course) -> Option<i128> {
        let Course { direction, end } = course;
        let on_course = |number: i128| (course.steps_left(number) >= 0).then_some(number);
        number = on_course(number)?;
        if let Some(ranges) = self.ranges {
            number = on_course(ranges.next_value(number, direction.step())?)?;
        }
        for at in 0..self.conditions.len() {
            number = on_course(self.next_holding(self.conditions[at], number, course)?)?;
        }
        for membership in &self.restrictions.memberships {
            number =
                self.values.sets[membership.set].next(number, membership.is_member, direction)?;
        }
        if let Some(unique) = &self.restrictions.unique {
            let shift = unique.shift(self.values);
            number = self.values.sets[unique.set].next_gap(number + shift, direction) - shift;
        }
        number = on_course(number)?;
        if let Some(factors) = &self.restrictions.factors {
            number = next_with_exponents(&factors.exponents, number, end, direction.step())?;
        }
        on_course(number)
    }

    /// `from` if the condition holds there, or else a later number before which it does not.
    fn next_holding(&mut self, condition: &Expr, from: i128, course: Course) -> Option<i128> {
        self.values.latest[self.slot] = from;
        if rule_holds(condition, self.values) {
            return Some(from);
        }
        if let Expr::MemberTest(test) = condition {
            return self.next_by_membership(test, from, course);
        }
        let Expr::Binary(operator, left, right) = condition else { return None };
        match operator {
            Operator::And => {
                let number = self.next_holding(left, from, course)?;
                (course.steps_left(number) >= 0).then_some(())?;
                self.next_holding(right, number, course)
            }
            Operator::Or => {
                let either = [left, right].map(|part| self.next_holding(part, from, course));
                either.into_iter().flatten().max_by_key(|&number| course.steps_left(number))
            }
            _ if !condition.depends_on_latest(self.slot, self.values) => None,
            Operator::Equal
                if let Some(steps) = self.steps_to_remainder(left, right, from, course) =>
            {
                Some(course.after(from, steps))
            }
            _ if condition.uses(Operator::Remainder) || condition.uses(Operator::Gcd) => {
                Some(course.after(from, 1))
            }
            Operator::Unequal => self.end_of_failing_run(condition, from, course),
            _ => self.next_crossing(left, right, from, course),
        }
    }

    /// The first number past those from `from` on at which the condition fails, as a million do for
    /// `x / 1000000 != 5`. The steps double, so a condition that never holds is soon given up.
    fn end_of_failing_run(&mut self, condition: &Expr, from: i128, course: Course) -> Option<i128> {
        let mut holds = |steps: i128| {
            self.values.latest[self.slot] = course.after(from, steps);
            rule_holds(condition, self.values)
        };
        let steps_left = course.steps_left(from);
        let mut far = steps_left.min(1);
        while !holds(far) {
            if far == steps_left {
                return None;
            }
            far = steps_left.min(far.saturating_mul(2));
        }
        Some(course.after(from, first_true(far, holds)))
    }

    fn next_by_membership(&self, test: &MemberTest, from: i128, course: Course) -> Option<i128> {
        if test.member.field() != Some(self.slot) {
            let may_change = test.number()?.depends_on_latest(self.slot, self.values);
            return may_change.then(|| course.after(from, 1));
        }
        self.values.sets[test.set].next(from, test.is_member, course.direction)
    }

    /// For `x % k == r`, how far it is to the next `x` that is congruent to `r`.
    fn steps_to_remainder(
        &mut self,
        left: &Expr,
        right: &Expr,
        from: i128,
        course: Course,
    ) -> Option<i128> {
        let Expr::Binary(Operator::Remainder, dividend, modulus) = left else { return None };
        let is_fixed = |expr: &Expr| !expr.depends_on_latest(self.slot, self.values);
        if !is_fixed(modulus) || !is_fixed(right) {
            return None;
        }
        let modulus = modulus.eval(self.values).filter(|&modulus| modulus > 0)?;
        let wanted = right.eval(self.values)?;
        let here = self.eval_at(dividend, from)?;
        let slope = self.eval_at(dividend, course.after(from, 1))?.checked_sub(here)?;
        if slope.abs() != 1 {
            return None;
        }
        // A negative number has a negative remainder, and so may be congruent without a match.
        let steps = (wanted.checked_sub(here)? * slope).rem_euclid(modulus);
        Some(if steps == 0 { modulus } else { steps })
    }

    /// The first number at which `left - right` is zero or has changed its sign. The difference is
    /// taken to be monotone, or to fall and then rise, as that of `abs(x - y) <= k` does.
    fn next_crossing(
        &mut self,
        left: &Expr,
        right: &Expr,
        from: i128,
        course: Course,
    ) -> Option<i128> {
        let mut difference = |steps: i128| {
            let number = course.after(from, steps);
            self.eval_at(left, number)?.checked_sub(right.eval(self.values)?)
        };
        let first = difference(0)?;
        // How far it still is from a crossing. An overflow counts as very far.
        let mut gap =
            |steps| difference(steps).map_or(i128::MAX, |it| it.saturating_mul(first.signum()));
        let steps_left = course.steps_left(from);
        let start_gap = gap(0);
        let fall = start_gap.saturating_sub(gap(1));
        if fall > 0 {
            // Most conditions are linear.
            let steps = (start_gap - 1) / fall + 1;
            if steps <= steps_left && gap(steps) <= 0 && gap(steps - 1) > 0 {
                return Some(course.after(from, steps));
            }
        }
        let mut far = steps_left;
        if gap(far) > 0 && fall > 0 {
            far = first_true(steps_left, |steps| gap(steps + 1) >= gap(steps));
        }
        (gap(far) <= 0).then(|| course.after(from, first_true(far, |steps| gap(steps) <= 0)))
    }

    fn eval_at(&mut self, expr: &Expr, number: i128) -> Option<i128> {
        self.values.latest[self.slot] = number;
        expr.eval(self.values)
    }
}

/// The least of `0..=last` from which on `holds` does, or `last` if there is none.
fn first_true(last: i128, mut holds: impl FnMut(i128) -> bool) -> i128 {
    let mut lo = 0;
    let mut hi = last;
    while lo < hi {
        let middle = lo + (hi - lo) / 2;
        if holds(middle) {
            hi = middle;
        } else {
            lo = middle + 1;
        }
    }
    lo
}
