//! Lines of a spec: single values and arrays.

use super::Compiler;
use super::options::OptionList;
use crate::input::compound::{ArrayOrder, Sorted};
use crate::input::spec::expr::{Expr, Operator};
use crate::input::spec::mistake::{Checked, Span, mistake, suggestion};
use crate::input::spec::plan::{Axis, Domain, LineItem, Step};
use crate::input::spec::syntax::{Declaration, Form, Word};

const SINGLE_OPTIONS: [&str; 2] = ["from", "step"];
const ARRAY_OPTIONS: [&str; 6] = ["distinct", "sorted", "descending", "lines", "from", "step"];
/// The words that can start a line without being a name, for suggesting one.
const LINE_KEYWORDS: [&str; 6] = ["repeat", "choose", "require", "tree", "graph", "else"];

/// What comes before some declarations on their line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LineStart {
    Nothing,
    Edge,
}

impl Compiler<'_> {
    pub(super) fn line(&mut self, items: &[Declaration]) -> Checked<Step> {
        if let [Declaration { name: None, domain, options, .. }, rest @ ..] = items
            && let Form::Call(kind, arguments) = &domain.form
            && ["tree", "graph"].contains(&kind.text.as_str())
        {
            if let Some(option) = options.first() {
                return mistake(
                    option.span,
                    "options go inside the brackets",
                    "write `graph(n, m, simple)`",
                );
            }
            return self.edges(kind, arguments, rest, domain.span);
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

    /// Every token that an item can be, if it is a fixed one or one of some words.
    pub(super) fn spellings(&self, item: &LineItem) -> Option<Vec<String>> {
        if !item.axes.is_empty() {
            return None;
        }
        let field = &self.plan.fields[item.slot];
        match (&field.domain, field.interval) {
            (Domain::Words(words), _) => Some(words.clone()),
            (Domain::Integer { .. }, (lo, hi)) if lo == hi => Some(vec![lo.to_string()]),
            _ => None,
        }
    }

    pub(super) fn items(
        &mut self,
        declarations: &[Declaration],
        start: LineStart,
    ) -> Checked<Vec<LineItem>> {
        let shares_line = start == LineStart::Edge || declarations.len() > 1;
        let mut items = Vec::new();
        for (at, declaration) in declarations.iter().enumerate() {
            let item = self.item(declaration)?;
            let field = &self.plan.fields[item.slot];
            if shares_line && !self.is_one_line(std::slice::from_ref(&item)) {
                let hint = "put it on a line of its own";
                return mistake(field.span, "this takes whole lines of the input", hint);
            }
            let ends_line =
                at + 1 == declarations.len() && (field.axes.is_empty() || item.own_lines);
            if let Domain::Letters { lo, hi, alphabet } = &field.domain
                && !ends_line
                && (alphabet.has_space() || (lo != hi && self.interval(lo).0 < 1))
            {
                let message = "a string that may be empty or hold spaces must end its line";
                let hint = "otherwise nothing shows where it ends";
                return mistake(declaration.domain.span, message, hint);
            }
            items.push(item);
        }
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
        let options = OptionList::new(
            &item.options,
            if is_array { &ARRAY_OPTIONS } else { &SINGLE_OPTIONS },
        )?;
        let visible = self.visible.len();
        let open_counts = self.open_counts.len();
        let axes = item
            .dimensions
            .iter()
            .map(|dimension| self.axis(dimension))
            .collect::<Checked<Vec<_>>>()?;
        let cells = axes
            .iter()
            .map(|axis| axis.length.clone())
            .reduce(|a, b| a.join(Operator::Multiply, b));
        let varies = axes.iter().any(|axis| axis.index.is_some());
        // A rule about each element binds nothing when there may be none. A shuffle's rules are
        // about the whole array.
        let may_be_empty = cells.as_ref().is_some_and(|cells| self.interval(cells).0 < 1);
        let is_shuffle = matches!(&item.domain.form, Form::Call(name, _) if name.text == "shuffle");
        let may_steer = std::mem::replace(&mut self.may_steer, is_shuffle || !may_be_empty);
        let (domain, interval) = self.domain(&item.domain, &options, cells.as_ref())?;
        self.may_steer = may_steer;
        self.visible.truncate(visible);
        self.open_counts.truncate(open_counts);

        let order = array_order(&options, &domain, axes.len())?;
        if !varies
            && let Some(distinct) = options.get("distinct")
            && let Some(cells) = cells
        {
            self.demand_enough_values(&domain, cells, distinct.span)?;
        }
        if is_ragged(&axes) && matches!(domain, Domain::Shuffle { .. }) {
            return mistake(
                item.domain.span,
                "a shuffled array must be a rectangle",
                "use a `repeat`",
            );
        }
        let slot = self.add_field(&name, domain, interval)?;
        self.plan.fields[slot].axes = axes.clone();
        if item.name.is_some() {
            self.visible.push(slot);
        }
        Ok(LineItem {
            slot,
            own_lines: options.has("lines") && axes.len() == 1,
            axes,
            order,
            varies,
        })
    }

    /// Demands that `domain` has a different value for each of `cells` elements.
    fn demand_enough_values(&mut self, domain: &Domain, cells: Expr, span: Span) -> Checked<()> {
        let values = match domain {
            Domain::Integer { lo, hi } | Domain::Real { lo, hi, .. } => Expr::range_size(lo, hi),
            Domain::Words(words) => Expr::Number(words.len() as i128),
            _ => return Ok(()),
        };
        let (needed, held) = self.between(&cells, &values);
        let message =
            format!("{needed} distinct values are needed, but the range holds only {held}");
        self.demand(cells.at_most(values), span, &message, "widen the range or shorten the array")
    }
}

fn array_order(options: &OptionList, domain: &Domain, axes: usize) -> Checked<ArrayOrder> {
    // A shuffle has its own rule about repeats.
    let distinct = options.has("distinct") && !matches!(domain, Domain::Shuffle { .. });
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
fn is_ragged(axes: &[Axis]) -> bool {
    let [rows, columns] = axes else { return false };
    rows.index.as_ref().is_some_and(|index| columns.length.slots().contains(&index.slot))
}
