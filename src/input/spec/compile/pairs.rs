//! The lines `intervals(...)` and `polygon(...)`.

use std::cmp::Ordering;

use super::Compiler;
use super::options::OptionList;
use crate::input::compound::{IntervalRules, PairShape};
use crate::input::polygon::{MAX_COORDINATE, PolygonRules};
use crate::input::spec::expr::{Expr, Operator};
use crate::input::spec::mistake::{Checked, Span, mistake};
use crate::input::spec::plan::Step;
use crate::input::spec::syntax::{Declaration, Term};

const INTERVAL_OPTIONS: [&str; 3] = ["sorted", "strict", "touching"];
const POLYGON_OPTIONS: [&str; 4] = ["convex", "strict", "clockwise", "counterclockwise"];

impl Compiler<'_> {
    /// `rest` is what follows on the same line.
    pub(super) fn intervals(
        &mut self,
        arguments: &[Term],
        rest: &[Declaration],
        span: Span,
    ) -> Checked<Step> {
        let [count, range, options @ ..] = arguments else {
            return mistake(
                span,
                "intervals need their number and a range",
                "write `intervals(n, 1..1e9)`",
            );
        };
        let options = OptionList::new(options, &INTERVAL_OPTIONS)?;
        let rules = IntervalRules {
            sorted: options.has("sorted"),
            min_length: options.has("strict").into(),
            min_gap: (!options.has("touching")).into(),
        };
        let count = self.length(count)?;
        let (lo, hi) = self.range(range)?;
        let each = Expr::Number(rules.min_length + rules.min_gap);
        let needed = count.clone().join(Operator::Multiply, each).plus(-rules.min_gap);
        let fits = needed.at_most(hi.clone().join(Operator::Subtract, lo.clone()));
        self.demand(fits, span, "so many intervals do not fit in this range", "widen the range")?;
        let rest = self.rest_of_lines(&count, rest)?;
        let bounds = [(lo.clone(), hi.clone()), (lo, hi)];
        Ok(Step::Pairs { shape: PairShape::Intervals(rules), count, bounds, rest, span })
    }

    pub(super) fn polygon(
        &mut self,
        arguments: &[Term],
        rest: &[Declaration],
        span: Span,
    ) -> Checked<Step> {
        let (count, x, y, options) = match arguments {
            [count, x, y, options @ ..] if y.as_range().is_some() => (count, x, y, options),
            [count, both, options @ ..] => (count, both, both, options),
            _ => {
                let message = "a polygon needs its number of vertices and their range";
                return mistake(span, message, "write `polygon(n, -1000..1000)`");
            }
        };
        let options = OptionList::new(options, &POLYGON_OPTIONS)?;
        let orientation = match (options.get("clockwise"), options.has("counterclockwise")) {
            (Some(both), true) => {
                return mistake(
                    both.span,
                    "a polygon goes only one way",
                    "for either way, leave both out",
                );
            }
            (Some(_), false) => Some(Ordering::Less),
            (None, true) => Some(Ordering::Greater),
            (None, false) => None,
        };
        let rules = PolygonRules {
            convex: options.has("convex"),
            strict: options.has("strict"),
            orientation,
        };
        let count = self.length(count)?;
        let has_enough = Expr::Number(3).at_most(count.clone());
        self.demand(has_enough, span, "a polygon has at least 3 vertices", "raise their number")?;
        let bounds = [self.coordinates(x)?, self.coordinates(y)?];
        let rest = self.rest_of_lines(&count, rest)?;
        Ok(Step::Pairs { shape: PairShape::Polygon(rules), count, bounds, rest, span })
    }

    fn coordinates(&mut self, range: &Term) -> Checked<(Expr, Expr)> {
        let (lo, hi) = self.range(range)?;
        let (least, most) = self.between(&lo, &hi);
        if least < -MAX_COORDINATE || most > MAX_COORDINATE {
            return mistake(
                range.span,
                "this range is too wide for a polygon",
                "keep it within -1e18..1e18",
            );
        }
        let has_width = lo.clone().plus(1).at_most(hi.clone());
        self.demand(
            has_width,
            range.span,
            "a polygon does not fit in this range",
            "widen the range",
        )?;
        Ok((lo, hi))
    }
}
