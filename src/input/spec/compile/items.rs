//! Lines of a spec: single values and arrays.

use super::Compiler;
use super::options::OptionList;
use super::restrictions::value_count;
use crate::input::compound::{ArrayOrder, Sorted};
use crate::input::request::Interval;
use crate::input::spec::expr::{Expr, Operator};
use crate::input::spec::mistake::{Checked, Span, mistake, suggestion};
use crate::input::spec::plan::{Axis, Domain, LineItem, Step, UncountedLength};
use crate::input::spec::restrictions::Restrictions;
use crate::input::spec::syntax::{Declaration, Dimension, Form, Term, Word};

/// The options of any value, and those that only an array takes.
const VALUE_OPTIONS: [&str; 10] =
    ["from", "step", "width", "prime", "factors", "in", "not in", "unique", "per", "where"];
const ARRAY_OPTIONS: [&str; 5] = ["distinct", "sorted", "descending", "lines", "joined"];
/// The calls that stand for many lines, each of which starts with two numbers.
pub(super) const WHOLE_LINE_CALLS: [&str; 5] =
    ["tree", "graph", "tournament", "intervals", "polygon"];
/// The words that can start a line without being a name, for suggesting one.
const LINE_KEYWORDS: [&str; 10] = [
    "repeat",
    "choose",
    "require",
    "tree",
    "graph",
    "else",
    "let",
    "tournament",
    "intervals",
    "polygon",
];

/// What comes before some declarations on their line.
#[derive(Clone, Copy, PartialEq, Eq)]
enum LineStart {
    Nothing,
    /// The ends of an edge, or another pair of numbers.
    Pair,
}

impl Compiler<'_> {
    pub(super) fn line(&mut self, items: &[Declaration]) -> Checked<Step> {
        if let [Declaration { name: None, domain, options, .. }, rest @ ..] = items
            && let Form::Call(kind, arguments) = &domain.form
            && WHOLE_LINE_CALLS.contains(&kind.text.as_str())
        {
            if let Some(option) = options.first() {
                return mistake(
                    option.span,
                    "options go inside the brackets",
                    "write `graph(n, m, simple)`",
                );
            }
            return match kind.text.as_str() {
                "intervals" => self.intervals(arguments, rest, domain.span),
                "polygon" => self.polygon(arguments, rest, domain.span),
                _ => self.edges(kind, arguments, rest, domain.span),
            };
        }
        self.items(items, LineStart::Nothing).map(Step::Line)
    }

    pub(super) fn is_one_line(&self, items: &[LineItem]) -> bool {
        let is_grid =
            |item: &LineItem| matches!(self.plan.fields[item.slot].domain, Domain::Grid { .. });
        !items.iter().any(|item| item.spans_lines() || is_grid(item))
    }

    pub(super) fn may_be_empty(&self, item: &LineItem) -> bool {
        let field = &self.plan.fields[item.slot];
        let is_short_string =
            matches!(field.domain, Domain::Letters { .. }) && field.interval.0 < 1;
        is_short_string || item.axes.iter().any(|axis| self.interval(&axis.length).0 < 1)
    }

    /// What follows a pair of numbers on each of `count` lines. It is a block of its own.
    pub(super) fn rest_of_lines(
        &mut self,
        count: &Expr,
        rest: &[Declaration],
    ) -> Checked<Vec<LineItem>> {
        self.mark_counts(count);
        if let Some(joined) = rest.first().filter(|first| first.joins_previous) {
            return mistake(
                joined.domain.span,
                "this cannot be joined to the number before it",
                "use a comma",
            );
        }
        let visible = self.visible.len();
        self.open_block(Some(count.clone()));
        let items = self.items(rest, LineStart::Pair)?;
        self.path.pop();
        self.visible.truncate(visible);
        Ok(items)
    }

    fn items(&mut self, declarations: &[Declaration], start: LineStart) -> Checked<Vec<LineItem>> {
        let shares_line = start == LineStart::Pair || declarations.len() > 1;
        let mut items = Vec::new();
        for (at, declaration) in declarations.iter().enumerate() {
            let mut item = self.item(declaration)?;
            item.joins_next = declarations.get(at + 1).is_some_and(|next| next.joins_previous);
            let field = &self.plan.fields[item.slot];
            if shares_line && !self.is_one_line(std::slice::from_ref(&item)) {
                let hint = "put it on a line of its own";
                return mistake(field.span, "this takes whole lines of the input", hint);
            }
            if at + 1 < declarations.len() && item.axes.iter().any(|axis| axis.uncounted.is_some())
            {
                let hint = "otherwise nothing shows where it ends; an array with a count is `a[n]`";
                return mistake(
                    field.span,
                    "an array with a range of lengths must end its line",
                    hint,
                );
            }
            let is_joined = item.joins_previous || item.joins_next || item.is_joined;
            let ends_line =
                at + 1 == declarations.len() && (field.axes.is_empty() || item.own_lines);
            if let Domain::Letters { lo, hi, alphabet } = &field.domain
                && !ends_line
                && !is_joined
                && (alphabet.has_space() || (lo != hi && self.interval(lo).0 < 1))
            {
                let message = "a string that may be empty or hold spaces must end its line";
                let hint = "otherwise nothing shows where it ends";
                return mistake(declaration.domain.span, message, hint);
            }
            items.push(item);
        }
        self.check_joined(&items)?;
        Ok(items)
    }

    /// What to call a value that has no name: only a fixed token may have none.
    fn unnamed(&self, item: &Declaration) -> Checked<Word> {
        let span = item.domain.span;
        let word = match &item.domain.form {
            Form::Name(word) | Form::Call(Word { text: word, .. }, _) => word,
            _ => return Ok(Word { text: "the next value".to_owned(), span }),
        };
        let hint = suggestion(word, LINE_KEYWORDS.into_iter()).unwrap_or_else(|| {
            format!("give it a range, as in `{word}: 1..100`, or put a fixed token in quotes")
        });
        mistake(span, format!("`{word}` does not describe a value"), hint)
    }

    fn item(&mut self, item: &Declaration) -> Checked<LineItem> {
        let name = match &item.name {
            Some(name) => name.clone(),
            None => self.unnamed(item)?,
        };
        if let Some(third) = item.dimensions.get(2) {
            return mistake(
                third.term.span,
                "an array has at most two dimensions",
                "put it inside a `repeat`",
            );
        }
        let is_array = !item.dimensions.is_empty();
        if !is_array
            && let Some(distinct) = item
                .options
                .iter()
                .find(|it| matches!(&it.form, Form::Name(name) if name == "distinct"))
        {
            let hint = "write `unique` for a value that differs in each round of a `repeat`";
            return mistake(distinct.span, "only an array can be `distinct`", hint);
        }
        let array_options = if is_array { &ARRAY_OPTIONS[..] } else { &[] };
        let options = OptionList::new(&item.options, &[array_options, &VALUE_OPTIONS].concat())?;
        let visible = self.visible.len();
        let open_counts = self.open_counts.len();
        let axes = self.axes(&name, &item.dimensions, &options)?;
        let described = self.described(&item.domain, &options, &axes)?;
        let indices = self.visible.split_off(visible);
        self.open_counts.truncate(open_counts);

        let varies = axes.iter().any(|axis| axis.index.is_some());
        let mut order = array_order(&options, &described.domain, axes.len())?;
        if !varies
            && let Some(distinct) = options.get("distinct")
            && let Some(cells) = cell_count(&axes)
            && let Some(values) = value_count(&described.domain)
        {
            self.demand_enough_values(values, cells, distinct.span)?;
        }
        if is_ragged(&axes) && matches!(described.domain, Domain::Shuffle { .. }) {
            return mistake(
                item.domain.span,
                "a shuffled array must be a rectangle",
                "use a `repeat`",
            );
        }
        let slot = self.add_field(&name, described.domain, described.interval)?;
        let field = &mut self.plan.fields[slot];
        field.axes = axes.clone();
        field.restrictions = described.restrictions;
        field.longest_drawn = described.longest_drawn;

        self.visible.extend(indices);
        self.visible.push(slot);
        self.restrict(slot, &options)?;
        self.visible.truncate(visible);
        if order.distinct
            && order.sorted.is_none()
            && !self.plan.fields[slot].restrictions.is_empty()
        {
            order.distinct = false;
            if !options.has("unique") || options.has("per") {
                self.make_unique_in_array(slot, item.domain.span)?;
            }
        }
        self.visible.extend(axes.iter().filter_map(|axis| Some(axis.uncounted?.slot)));
        if item.name.is_some() {
            self.visible.push(slot);
        }
        Ok(LineItem {
            slot,
            own_lines: options.has("lines") && axes.len() == 1,
            axes,
            order,
            varies,
            is_joined: options.has("joined"),
            joins_previous: item.joins_previous,
            joins_next: false,
        })
    }

    fn axes(
        &mut self,
        name: &Word,
        dimensions: &[Dimension],
        options: &OptionList,
    ) -> Checked<Vec<Axis>> {
        if let [Dimension { index: None, term }] = dimensions
            && !options.has("lines")
            && let (range, step) = self.without_step(term)?
            && range.as_range().is_some()
        {
            let (lo, hi) = self.length_range(range)?;
            let interval = self.between(&lo, &hi);
            let name = Word { text: format!("len({})", name.text), span: term.span };
            let slot = self.add_field(&name, Domain::Integer { lo, hi }, interval)?;
            let length = Expr::Value(slot);
            self.mark_counts(&length);
            self.open_counts.push(slot);
            return Ok(vec![Axis {
                length,
                index: None,
                uncounted: Some(UncountedLength { slot, step }),
            }]);
        }
        dimensions.iter().map(|dimension| self.axis(dimension)).collect()
    }

    fn described(
        &mut self,
        term: &Term,
        options: &OptionList,
        axes: &[Axis],
    ) -> Checked<DescribedValues> {
        // A rule about each element binds nothing when there may be none. A shuffle's rules are
        // about the whole array.
        let may_be_empty = cell_count(axes).is_some_and(|cells| self.interval(&cells).0 < 1);
        let is_shuffle = matches!(&term.form, Form::Call(name, _) if name.text == "shuffle");
        let may_steer = std::mem::replace(&mut self.may_steer, is_shuffle || !may_be_empty);
        let mut restrictions = Restrictions::default();
        let mut term = term.clone();
        if let Form::Call(name, arguments) = &mut term.form
            && ["string", "digits", "brackets"].contains(&name.text.as_str())
        {
            let (range, step) = self.without_step(&arguments[0])?;
            arguments[0] = range.clone();
            restrictions.length_step = (step > 1).then_some(step);
        }
        let mut longest_drawn = i128::MAX;
        let (mut domain, interval) = match self.formed_string(&term)? {
            Some(formed) => {
                if let Some(option) = options.get("step").or(options.get("from")) {
                    return mistake(option.span, "this option does not apply here", "remove it");
                }
                restrictions.string_form = Some(formed.form);
                longest_drawn = formed.longest_drawn;
                (formed.domain, formed.interval)
            }
            None => self.domain(&term, options, axes)?,
        };
        if let Some(width) = options.get("width") {
            domain = self.with_width(domain, interval, width)?;
        }
        self.may_steer = may_steer;
        Ok(DescribedValues { domain, interval, restrictions, longest_drawn })
    }

    /// Demands that there are at least as many `values` as are `needed` to differ.
    pub(super) fn demand_enough_values(
        &mut self,
        values: Expr,
        needed: Expr,
        span: Span,
    ) -> Checked<()> {
        let (fewest, held) = self.between(&needed, &values);
        let message =
            format!("{fewest} distinct values are needed, but the range holds only {held}");
        self.demand(needed.at_most(values), span, &message, "widen the range or shorten the array")
    }
}

/// What the part of a declaration after its colon says, without the options that need the field.
struct DescribedValues {
    domain: Domain,
    interval: Interval,
    restrictions: Restrictions,
    longest_drawn: i128,
}

/// How many elements an array with these axes has, or `None` for a single value.
pub(super) fn cell_count(axes: &[Axis]) -> Option<Expr> {
    axes.iter().map(|axis| axis.length.clone()).reduce(|a, b| a.join(Operator::Multiply, b))
}

fn array_order(options: &OptionList, domain: &Domain, axes: usize) -> Checked<ArrayOrder> {
    // A shuffle has its own rule about repeats.
    let distinct = options.has("distinct") && !matches!(domain, Domain::Shuffle { .. });
    if let (Domain::Parents { .. }, Some(option)) = (domain, options.get("distinct")) {
        return mistake(option.span, "`distinct` does not apply to `parents`", "remove it");
    }
    let Some(option) = options.get("descending").or(options.get("sorted")) else {
        return Ok(ArrayOrder { distinct, sorted: None });
    };
    let is_one_range = match domain {
        Domain::Ranges { ranges, .. } => ranges.len() == 1,
        _ => matches!(domain, Domain::Integer { .. } | Domain::Real { .. }),
    };
    if !is_one_range || axes > 1 {
        let hint =
            "it applies to one line of numbers from one range; use a `repeat` for several lines";
        return mistake(option.span, "these values cannot be sorted", hint);
    }
    let direction = if options.has("descending") { Sorted::Descending } else { Sorted::Ascending };
    Ok(ArrayOrder { distinct, sorted: Some(direction) })
}

/// Whether the length of a row depends on the row's index.
pub(super) fn is_ragged(axes: &[Axis]) -> bool {
    let [rows, columns] = axes else { return false };
    rows.index.as_ref().is_some_and(|index| columns.length.slots().contains(&index.slot))
}
