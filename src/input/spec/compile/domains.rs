//! What the values of a field may be.

use super::Compiler;
use super::items::{WHOLE_LINE_CALLS, cell_count};
use super::options::OptionList;
use super::terms::FUNCTIONS;
use crate::input::compound::{Alphabet, StringRule};
use crate::input::notation::FixedPoint;
use crate::input::request::INTEGERS;
use crate::input::request::Interval;
use crate::input::spec::expr::{Expr, Operator, REALS};
use crate::input::spec::lexer::{LONG_INTEGER_HINT, MAX_DECIMALS};
use crate::input::spec::mistake::{Checked, Span, mistake, suggestion};
use crate::input::spec::plan::{Axis, Domain};
use crate::input::spec::syntax::{Form, Term, Word};

/// Each domain that is written as a call, with an example.
const CALLS: [(&str, &str); 6] = [
    ("real", "real(0, 1, 6)"),
    ("string", "string(n, \"a-z\")"),
    ("digits", "digits(1..1000)"),
    ("brackets", "brackets(2*n)"),
    ("grid", "grid(n, m, \".#\", once \"ST\")"),
    ("shuffle", "shuffle(1..n, each m)"),
];
/// The most digits that an integer of 64 bits has.
const MAX_WIDTH: i128 = 20;

impl Compiler<'_> {
    /// The domain that `term` describes, with the least and the most that a value of it can be.
    pub(super) fn domain(
        &mut self,
        term: &Term,
        options: &OptionList,
        axes: &[Axis],
    ) -> Checked<(Domain, Interval)> {
        let cells = cell_count(axes);
        let cells = cells.as_ref();
        let is_perm = matches!(&term.form, Form::Name(name) if name == "perm");
        let is_parents = matches!(&term.form, Form::Name(name) if name == "parents" && self.find(name, term.span).is_err());
        if !is_perm
            && !is_parents
            && let Some(from) = options.get("from")
        {
            return mistake(
                from.span,
                "`from` does not apply here",
                "it follows `perm` or `parents`",
            );
        }
        if term.as_range().is_none()
            && let Some(step) = options.get("step")
        {
            return mistake(step.span, "`step` does not apply here", "it follows a range");
        }
        match &term.form {
            _ if is_perm => {
                let first =
                    options.get("from").map_or(Ok(Expr::Number(1)), |from| self.bound(from))?;
                let kinds = cells.cloned().unwrap_or(Expr::Number(0));
                self.shuffle(first, kinds, Expr::Number(1), cells, term.span)
            }
            _ if is_parents => self.parents(axes, options.get("from"), term.span),
            Form::Call(name, arguments) if !FUNCTIONS.contains(&name.text.as_str()) => {
                self.called_domain(name, arguments, cells, term.span)
            }
            _ => self.alternatives(term, options.get("step")),
        }
    }

    /// The same integers, written with leading zeros.
    pub(super) fn with_width(
        &mut self,
        domain: Domain,
        (lo, hi): Interval,
        width: &Term,
    ) -> Checked<Domain> {
        let digits = self.constant(width, 1, MAX_WIDTH)?;
        let (ranges, step) = match domain {
            Domain::Integer { lo, hi } => (vec![(lo, hi)], 1),
            Domain::Ranges { ranges, step, .. } => (ranges, step),
            _ => {
                return mistake(
                    width.span,
                    "`width` does not apply here",
                    "it follows a range of integers",
                );
            }
        };
        if lo < 0 || hi >= 10i128.pow(digits as u32) {
            let message = format!("not all of these values are written with {digits} digits");
            return mistake(width.span, message, format!("they go from {lo} to {hi}"));
        }
        Ok(Domain::Ranges { ranges, step, width: Some(digits as usize) })
    }

    fn parents(
        &mut self,
        axes: &[Axis],
        from: Option<&Term>,
        span: Span,
    ) -> Checked<(Domain, Interval)> {
        let first = from.map_or(Ok(1), |from| self.constant(from, 0, 1))?;
        let hint = "write `p[n]: parents`, or `p[i in 2..n]: parents` if vertex 1 is the root and has no value";
        let [axis] = axes else {
            return mistake(span, "only one line of values can be `parents`", hint);
        };
        let skips_root = match axis.index.as_ref().map(|index| &index.first) {
            None => false,
            Some(&Expr::Number(start)) if start == first || start == first + 1 => start > first,
            Some(_) => return mistake(span, "these indices are not those of the vertices", hint),
        };
        let last = first + self.interval(&axis.length).1 + i128::from(skips_root) - 1;
        Ok((Domain::Parents { first, skips_root }, (first - i128::from(!skips_root), last)))
    }

    fn bound(&mut self, term: &Term) -> Checked<Expr> {
        let bound = self.integer(term)?;
        let (least, most) = self.interval(&bound);
        if least > INTEGERS.1 || most < INTEGERS.0 {
            return mistake(term.span, "this is beyond 64 bits", LONG_INTEGER_HINT);
        }
        Ok(bound)
    }

    /// `lo..hi`, or one value for both.
    pub(super) fn range(&mut self, term: &Term) -> Checked<(Expr, Expr)> {
        let (lo, hi) = term.as_range().unwrap_or((term, term));
        Ok((self.bound(lo)?, self.bound(hi)?))
    }

    fn alternatives(&mut self, term: &Term, step: Option<&Term>) -> Checked<(Domain, Interval)> {
        let parts = term.alternatives();
        if parts.iter().any(|part| matches!(part.form, Form::Text(_))) {
            let words = self.words(&parts)?;
            let interval = (0, words.len() as i128 - 1);
            return Ok((Domain::Words(words), interval));
        }
        let ranges = parts.iter().map(|part| self.range(part)).collect::<Checked<Vec<_>>>()?;
        let intervals = ranges.iter().map(|(lo, hi)| self.between(lo, hi));
        let interval = intervals.fold((i128::MAX, i128::MIN), |a, b| (a.0.min(b.0), a.1.max(b.1)));
        let step = step.map_or(Ok(1), |step| self.constant(step, 1, INTEGERS.1))?;
        if let [(lo, hi)] = &ranges[..] {
            self.demand_range(lo, hi, term.span)?;
            if step == 1 {
                return Ok((Domain::Integer { lo: lo.clone(), hi: hi.clone() }, interval));
            }
        }
        Ok((Domain::Ranges { ranges, step, width: None }, interval))
    }

    fn words(&self, parts: &[&Term]) -> Checked<Vec<String>> {
        let mut words = Vec::new();
        for part in parts {
            let word = match &part.form {
                Form::Text(word) => word.clone(),
                Form::Number { .. } => self.quote(part.span).to_owned(),
                _ => {
                    return mistake(
                        part.span,
                        "tokens and ranges cannot be mixed",
                        "use `choose`, with a line for each",
                    );
                }
            };
            if word.is_empty() || word.chars().any(|c| c.is_whitespace() || c.is_control()) {
                let hint = "a token is one word: write `\"a\", \"b\"` for two";
                return mistake(part.span, "this token is empty or holds a space", hint);
            }
            if !words.contains(&word) {
                words.push(word);
            }
        }
        Ok(words)
    }

    fn called_domain(
        &mut self,
        name: &Word,
        arguments: &[Term],
        cells: Option<&Expr>,
        span: Span,
    ) -> Checked<(Domain, Interval)> {
        match (name.text.as_str(), arguments) {
            ("real", [lo, hi, digits, rest @ ..]) => {
                let padded = OptionList::new(rest, &["fixed"])?.has("fixed");
                let digits = self.constant(digits, 0, MAX_DECIMALS.into())? as u32;
                self.real(lo, hi, FixedPoint { digits, padded }, span)
            }
            ("string", [length, letters]) => {
                let alphabet = alphabet(letters, "")?;
                self.letters(length, alphabet)
            }
            ("string", [length, letters, each]) => self.even_string(length, letters, each, span),
            ("digits", [length]) => self.letters(length, number_alphabet()),
            ("brackets", [length]) => {
                self.letters(length, built_in_alphabet("()").obeying(StringRule::Balanced))
            }
            ("grid", [rows, columns, letters, rest @ ..]) if cells.is_none() => {
                let once = OptionList::new(rest, &["once"])?.get("once");
                self.grid(rows, columns, letters, once)
            }
            ("shuffle", [range, rest @ ..]) if range.as_range().is_some() => {
                let (lo, hi) = self.range(range)?;
                let each = OptionList::new(rest, &["each"])?.get("each");
                let each = each.map_or(Ok(Expr::Number(1)), |each| self.length(each))?;
                self.shuffle(lo.clone(), Expr::range_size(&lo, &hi), each, cells, span)
            }
            ("prime", _) => mistake(span, "`prime` follows a range", "write `p: 2..1e9 prime`"),
            (kind, _) if WHOLE_LINE_CALLS.contains(&kind) => mistake(
                span,
                "a tree, a graph, a polygon or a list of intervals has no name and starts its line",
                "write `tree(n), w: 1..9`",
            ),
            _ => wrong_call(name, span),
        }
    }

    fn real(
        &mut self,
        lo: &Term,
        hi: &Term,
        notation: FixedPoint,
        span: Span,
    ) -> Checked<(Domain, Interval)> {
        let lo = self.real_bound(lo, notation.digits)?;
        let hi = self.real_bound(hi, notation.digits)?;
        self.demand_range(&lo, &hi, span)?;
        let interval = self.between(&lo, &hi);
        Ok((Domain::Real { lo, hi, notation }, interval))
    }

    /// A bound as a multiple of `10^-digits`.
    fn real_bound(&mut self, term: &Term, digits: u32) -> Checked<Expr> {
        let bound = self.number(term)?;
        if bound.scale > digits {
            let message = format!("this has more than {digits} digits after the point");
            return mistake(term.span, message, "allow more digits");
        }
        let bound = bound.at_scale(digits);
        let (least, most) = self.interval(&bound);
        if least > REALS.1 || most < REALS.0 {
            let message = "this needs more than 27 digits in all";
            return mistake(term.span, message, "allow fewer digits");
        }
        Ok(bound)
    }

    /// A string that has every letter equally often.
    fn even_string(
        &mut self,
        length: &Term,
        letters: &Term,
        option: &Term,
        span: Span,
    ) -> Checked<(Domain, Interval)> {
        let alphabet = alphabet(letters, "")?;
        if alphabet.has_space() {
            return mistake(letters.span, "`each` cannot count spaces", "remove the space");
        }
        let options = OptionList::new(std::slice::from_ref(option), &["each"])?;
        let each = self.length(options.get("each").unwrap_or(option))?;
        let held = each.join(Operator::Multiply, Expr::Number(alphabet.len() as i128));
        let adds_up = self.integer(length)?.join(Operator::Equal, held);
        let hint = "it is `each` times the number of letters";
        self.demand(adds_up, span, "the letters do not add up to the length", hint)?;
        self.letters(length, alphabet.obeying(StringRule::Even))
    }

    fn letters(&mut self, length: &Term, alphabet: Alphabet) -> Checked<(Domain, Interval)> {
        let (lo, hi) = self.length_range(length)?;
        let interval = self.between(&lo, &hi);
        Ok((Domain::Letters { lo, hi, alphabet }, interval))
    }

    fn grid(
        &mut self,
        rows: &Term,
        columns: &Term,
        letters: &Term,
        once: Option<&Term>,
    ) -> Checked<(Domain, Interval)> {
        let size_span = rows.span.to(columns.span);
        let rows = self.length(rows)?;
        let columns = self.length(columns)?;
        let cells = rows.clone().join(Operator::Multiply, columns.clone());
        self.mark_counts(&cells);
        let plain = alphabet(letters, "")?;
        let once_letters = once.map_or(Ok(""), text_of)?;
        let marks = once_letters.chars().count();
        let all = alphabet(letters, once_letters)?;
        if all.len() != plain.len() + marks || all.has_space() {
            let hint = "the letters after `once` differ from each other and from the rest; none is a space";
            return mistake(once.unwrap_or(letters).span, "a grid cannot have these letters", hint);
        }
        let has_room = Expr::Number(marks as i128).at_most(cells);
        let message = "the grid is too small for the letters that appear once";
        self.demand(has_room, size_span, message, "raise its size")?;
        Ok((Domain::Grid { rows, columns, alphabet: all, marks }, (0, 0)))
    }

    fn shuffle(
        &mut self,
        first: Expr,
        kinds: Expr,
        each: Expr,
        cells: Option<&Expr>,
        span: Span,
    ) -> Checked<(Domain, Interval)> {
        let Some(cells) = cells else {
            return mistake(span, "only an array can be shuffled", "give its length: `p[n]: perm`");
        };
        let held = kinds.clone().join(Operator::Multiply, each.clone());
        if &held != cells {
            let message = "the shuffle and the array differ in size";
            let hint = "the range's size times `each` must be the array's";
            self.demand(held.join(Operator::Equal, cells.clone()), span, message, hint)?;
        }
        let last = first.clone().join(Operator::Add, kinds.clone()).plus(-1);
        let interval = self.between(&first, &last);
        Ok((Domain::Shuffle { first, kinds, each }, interval))
    }
}

/// The mistake for a call that is no domain, or has the wrong arguments.
fn wrong_call<T>(name: &Word, span: Span) -> Checked<T> {
    let called = name.text.as_str();
    if let Some((_, example)) = CALLS.iter().find(|(known, _)| *known == called) {
        let message = format!("`{called}` cannot be used like this");
        return mistake(span, message, format!("write `x: {example}`"));
    }
    let hint = suggestion(called, CALLS.iter().map(|(known, _)| *known));
    let all = "write a range, a /pattern/, perm, parents, real, string, digits, brackets, grid or shuffle";
    mistake(name.span, format!("unknown domain `{called}`"), hint.as_deref().unwrap_or(all))
}

pub(super) fn number_alphabet() -> Alphabet {
    built_in_alphabet("0-9").obeying(StringRule::Number)
}

fn built_in_alphabet(letters: &str) -> Alphabet {
    Alphabet::new(letters).expect("a constant that is a legal alphabet")
}

fn text_of(term: &Term) -> Checked<&str> {
    match &term.form {
        Form::Text(text) => Ok(text),
        _ => mistake(term.span, "expected letters in quotes", "write \"a-z\" or \".#\""),
    }
}

pub(super) fn alphabet(term: &Term, more: &str) -> Checked<Alphabet> {
    Alphabet::with_more(text_of(term)?, more)
        .or_else(|rule| mistake(term.span, rule, "write \"a-z0-9\" or \"+*-\""))
}
