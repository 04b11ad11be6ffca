//! Turns the syntax of a spec into a [`SpecPlan`], finding every mistake that shows without running it.

mod domains;
mod edges;
mod items;
mod options;
mod rules;
mod terms;

use super::expr::{Expr, Operator, Slot};
use super::mistake::{Checked, Span, mistake};
use super::plan::{Axis, AxisIndex, Block, BlockId, Domain, Field, SpecPlan, Step, Times, Until};
use super::syntax::{Dimension, Form, SpecStatement, Term, Word};
use crate::input::record::site_of;
use crate::input::request::Interval;
use options::OptionList;

const MAX_FIELDS: usize = 2000;

/// What to do with a bound on a total that only some inputs must keep, as in
/// `if op == 1 { require sum(a) <= 10 }`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ConditionalTotals {
    /// Generate every input within the bound, which reaches the inputs that must keep it.
    Steer,
    /// Generate without regard to it, which reaches the others.
    OnlyCheck,
}

struct Compiler<'t> {
    conditional_totals: ConditionalTotals,
    text: &'t str,
    plan: SpecPlan,
    /// The open blocks, outermost first.
    path: Vec<BlockId>,
    /// The fields whose names can be used here.
    visible: Vec<Slot>,
    /// The counts of the open loops.
    open_counts: Vec<Slot>,
    /// For each block, the count of the repeat that it is the body of, if it is one.
    repeats: Vec<Option<Expr>>,
    /// Branches that no first token tells from their siblings: a line might fit several.
    ambiguous: Vec<BlockId>,
    totals: Vec<rules::Total>,
    /// Inside `sum`, where arrays and the names of closed blocks can be used.
    is_in_sum: bool,
    /// Whether what is demanded here holds in every legal input, and so may steer.
    may_steer: bool,
    /// Where the spec said that the input ends.
    end_of_file: Option<Span>,
}

pub(super) fn compile(
    text: &str,
    statements: &[SpecStatement],
    conditional_totals: ConditionalTotals,
) -> Checked<SpecPlan> {
    let mut compiler = Compiler {
        conditional_totals,
        text,
        plan: SpecPlan::default(),
        path: Vec::new(),
        visible: Vec::new(),
        open_counts: Vec::new(),
        repeats: Vec::new(),
        ambiguous: Vec::new(),
        totals: Vec::new(),
        is_in_sum: false,
        may_steer: true,
        end_of_file: None,
    };
    compiler.block(statements, None)?;
    if compiler.plan.blocks[0].steps.iter().all(|step| matches!(step, Step::Require { .. })) {
        let hint = "write a line for each line of the input, such as `n: 1..100`";
        return mistake(Span::default(), "the spec describes no input", hint);
    }
    compiler.plan.totals = compiler.totals.len();
    Ok(compiler.plan)
}

impl Compiler<'_> {
    fn quote(&self, span: Span) -> &str {
        &self.text[span.start..span.end]
    }

    fn interval(&self, expr: &Expr) -> Interval {
        expr.interval(&|slot| self.plan.fields[slot].interval)
    }

    /// The least that `lo` and the most that `hi` can be.
    fn between(&self, lo: &Expr, hi: &Expr) -> Interval {
        (self.interval(lo).0, self.interval(hi).1)
    }

    /// `repeats` is how often the block runs, if it is the body of a loop.
    fn open_block(&mut self, repeats: Option<Expr>) -> BlockId {
        self.path.push(self.plan.blocks.len());
        self.plan.blocks.push(Block::default());
        self.repeats.push(repeats);
        self.plan.blocks.len() - 1
    }

    fn block(&mut self, statements: &[SpecStatement], repeats: Option<Expr>) -> Checked<BlockId> {
        let id = self.open_block(repeats);
        let visible = self.visible.len();
        for statement in statements {
            let step = self.statement(statement)?;
            self.plan.blocks[id].steps.push(step);
        }
        self.path.pop();
        self.visible.truncate(visible);
        Ok(id)
    }

    fn statement(&mut self, statement: &SpecStatement) -> Checked<Step> {
        if let Some(span) = self.end_of_file
            && !matches!(statement, SpecStatement::Require(_))
        {
            let hint = "only `require` can follow it; a closing line is written `until \"0 0\"`";
            return mistake(span, "more input follows `until eof`", hint);
        }
        match statement {
            SpecStatement::Line(items) => self.line(items),
            SpecStatement::Repeat { dimension, options, body } => {
                self.repeat(dimension, options, body)
            }
            SpecStatement::Choose { keyword, branches } => self.choose(*keyword, branches),
            SpecStatement::If { condition, then, otherwise } => {
                let condition = self.condition(condition)?;
                let then = self.block(then, None)?;
                let otherwise = self.block(otherwise, None)?;
                Ok(Step::If { condition, then, otherwise })
            }
            SpecStatement::Require(term) => self.require(term),
        }
    }

    fn repeat(
        &mut self,
        dimension: &Dimension,
        options: &[Term],
        body: &[SpecStatement],
    ) -> Checked<Step> {
        let options = OptionList::new(options, &["distinct", "until"])?;
        let visible = self.visible.len();
        let open_counts = self.open_counts.len();
        let times = match options.get("until") {
            Some(until) => Times::Until(self.until(dimension, until)?),
            None => Times::Counted(self.axis(dimension)?),
        };
        let most = match &times {
            Times::Until(until) => until.hi.clone(),
            Times::Counted(axis) => axis.length.clone(),
        };
        let body = self.block(body, Some(most))?;
        self.visible.truncate(visible);
        self.open_counts.truncate(open_counts);
        if matches!(times, Times::Until(Until { closing: None, .. })) {
            self.end_of_file = options.get("until").map(|until| until.span);
        }
        Ok(Step::Repeat {
            times,
            distinct: options.has("distinct"),
            body,
            span: dimension.term.span,
        })
    }

    fn until(&mut self, dimension: &Dimension, until: &Term) -> Checked<Until> {
        let closing = match &until.form {
            Form::Name(name) if name.eq_ignore_ascii_case("eof") && self.path.len() == 1 => None,
            Form::Text(line) if !line.trim().is_empty() => {
                Some(line.split_whitespace().map(str::to_owned).collect())
            }
            _ => {
                let hint =
                    "write `until eof` outside all blocks, or a closing line: `until \"0 0\"`";
                return mistake(until.span, "this cannot end a repeat here", hint);
            }
        };
        if let Some(index) = &dimension.index {
            return mistake(index.span, "a repeat with `until` has no index", "remove it");
        }
        let (lo, hi) = self.length_range(&dimension.term)?;
        Ok(Until { lo, hi, closing })
    }

    fn choose(&mut self, span: Span, lines: &[SpecStatement]) -> Checked<Step> {
        let mut branches = Vec::new();
        // A line's first token shows its branch if each branch starts with tokens of its own.
        let mut first_tokens = foldhash::HashSet::default();
        let mut is_ambiguous = false;
        for line in lines {
            let branch = self.block(std::slice::from_ref(line), None)?;
            let items = match &self.plan.blocks[branch].steps[..] {
                [Step::Line(items)] if self.is_one_line(items) => items,
                _ => {
                    let hint = "for longer branches, read a token and follow it with `if op == \"x\" { ... }`";
                    return mistake(
                        span,
                        "each branch of `choose` must be one line of input",
                        hint,
                    );
                }
            };
            if items.iter().all(|item| self.may_be_empty(item)) {
                let hint = "start it with a fixed token, or an empty line could not be told from a missing one";
                return mistake(
                    self.plan.fields[items[0].slot].span,
                    "this branch may be an empty line",
                    hint,
                );
            }
            match self.spellings(&items[0]) {
                Some(tokens) => {
                    for token in tokens {
                        is_ambiguous |= !first_tokens.insert(token);
                    }
                }
                None => is_ambiguous = true,
            }
            branches.push(branch);
        }
        if is_ambiguous {
            self.ambiguous.extend(&branches);
        }
        Ok(Step::Choose { name: format!("choice {}", branches[0]), branches })
    }

    /// Compiles a dimension and opens it. Its index becomes visible, and its counts multiply with
    /// those inside it, until the caller truncates `visible` and `open_counts`.
    fn axis(&mut self, dimension: &Dimension) -> Checked<Axis> {
        let term = &dimension.term;
        let axis = match (&dimension.index, term.as_range()) {
            (Some(name), Some((first, last))) => {
                let first = self.integer(first)?;
                let last = self.integer(last)?;
                let interval = self.between(&first, &last);
                let length = Expr::range_size(&first, &last).join(Operator::Max, Expr::Number(0));
                let slot = self.add_field(name, Domain::Index, interval)?;
                self.visible.push(slot);
                Axis { length, index: Some(AxisIndex { slot, first }) }
            }
            (Some(_), None) => {
                return mistake(term.span, "an index needs a range", "write `i in 1..n`");
            }
            (None, Some(_)) => {
                let hint = "write a count such as `n`, an index such as `i in 1..n`, \
                            or, for a repeat with no count in the input, add `until eof`";
                return mistake(term.span, "a range is not a length", hint);
            }
            (None, None) => Axis { length: self.length(term)?, index: None },
        };
        let counts = self.mark_counts(&axis.length);
        self.open_counts.extend(counts);
        Ok(axis)
    }

    /// Marks the fields of `length` as counts, and notes which of them multiply with each other.
    fn mark_counts(&mut self, length: &Expr) -> Vec<Slot> {
        let fields = &mut self.plan.fields;
        let mut counts = length.slots();
        counts.retain(|&slot| !matches!(fields[slot].domain, Domain::Index));
        // The counts of `n*m` multiply with each other, and those of `n+m` do not.
        let factors = if length.uses(Operator::Multiply) { &counts[..] } else { &[] };
        for &count in &counts {
            fields[count].is_count = true;
            for &other in self.open_counts.iter().chain(factors) {
                let earlier = count.min(other);
                let later = count.max(other);
                let are_siblings = earlier < later && fields[earlier].path == fields[later].path;
                if are_siblings && !fields[later].multiplied_with.contains(&earlier) {
                    fields[later].multiplied_with.push(earlier);
                }
            }
        }
        counts
    }

    fn add_field(&mut self, name: &Word, domain: Domain, interval: Interval) -> Checked<Slot> {
        if self.plan.fields.len() == MAX_FIELDS {
            let message = format!("the spec has more than {MAX_FIELDS} values");
            return mistake(name.span, message, "use arrays and `repeat`");
        }
        if self.visible.iter().any(|&slot| self.plan.fields[slot].name == name.text)
            && name.text != "_"
        {
            return mistake(
                name.span,
                format!("`{}` is already defined", name.text),
                "choose another name",
            );
        }
        self.plan.fields.push(Field {
            name: name.text.clone(),
            span: name.span,
            site: site_of(&name.text),
            domain,
            interval,
            path: self.path.clone(),
            axes: Vec::new(),
            is_count: false,
            splits_total: false,
            multiplied_with: Vec::new(),
            is_indexed: false,
            bounds: Vec::new(),
            filters: Vec::new(),
            total_bounds: Vec::new(),
            adds: Vec::new(),
        });
        Ok(self.plan.fields.len() - 1)
    }
}
