//! Turns the syntax of a spec into a [`SpecPlan`], finding every mistake that shows without running it.

mod aggregates;
mod choose;
mod conditions;
mod domains;
mod edges;
mod items;
mod joined;
mod options;
mod pairs;
mod restrictions;
mod rules;
mod set_sizes;
mod state;
mod strings;
mod terms;
mod totals;

use foldhash::{HashMap, HashSet};

use super::expr::{Expr, Operator, Slot};
use super::mistake::{Checked, Span, mistake};
use super::plan::{Axis, AxisIndex, Block, BlockId, Domain, Field, SpecPlan, Step, Times, Until};
use super::restrictions::Restrictions;
use super::syntax::{Dimension, Form, SpecLine, SpecStatement, Term, Word};
use crate::input::record::site_of;
use crate::input::request::Interval;
use options::OptionList;

const MAX_FIELDS: usize = 2000;

/// Sampler 1 must steer as release 1 did, and that keeps it from some legal inputs of some specs.
/// Those are compiled a second time, and half of their cases follow each plan.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PlanKind {
    /// Every input is generated within a bound on a total, even one that only some must keep, as in
    /// `if op == 1 { require sum(a) <= 10 }`. Sampler 1 ignores a bound on `sum(a) + sum(b)`.
    First,
    /// The first kind of bound is only checked, and the second steers.
    Second,
}

struct Compiler<'t> {
    kind: PlanKind,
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
    totals: Vec<totals::Total>,
    /// Inside `sum`, where arrays and the names of closed blocks can be used.
    is_in_sum: bool,
    /// Whether what is demanded here holds in every legal input, and so may steer.
    may_steer: bool,
    /// Where the spec said that the input ends.
    end_of_file: Option<Span>,
    /// The array whose `where` this is, in which its name stands for one element.
    own_array: Option<Slot>,
    /// The names that are changed anywhere in the spec.
    assigned: HashSet<&'t str>,
    /// For each variable, the fields that have gone into it.
    variable_sources: HashMap<Slot, Vec<Slot>>,
    /// How many fields there were at the last change to a variable or a set.
    fields_at_last_update: usize,
    /// For each set, whether it holds texts, once that is known.
    set_holds_texts: Vec<Option<bool>>,
}

pub(super) fn compile<'t>(
    text: &'t str,
    statements: &'t [SpecStatement],
    kind: PlanKind,
) -> Checked<SpecPlan> {
    let mut assigned = HashSet::default();
    statements.iter().for_each(|statement| statement.collect_assigned(&mut assigned));
    let mut compiler = Compiler {
        kind,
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
        own_array: None,
        assigned,
        variable_sources: HashMap::default(),
        fields_at_last_update: 0,
        set_holds_texts: Vec::new(),
    };
    compiler.block(statements, None)?;
    let reads_nothing = |step: &Step| matches!(step, Step::Require { .. } | Step::Update(_));
    if compiler.plan.blocks[0].steps.iter().all(reads_nothing) {
        let hint = "write a line for each line of the input, such as `n: 1..100`";
        return mistake(Span::default(), "the spec describes no input", hint);
    }
    compiler.plan.totals = compiler.totals.iter().map(|total| total.fold).collect();
    compiler.plan.sets = compiler.set_holds_texts.len();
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
        self.block_of(repeats, |compiler| {
            statements.iter().try_for_each(|it| compiler.statement(it))
        })
    }

    /// A block whose steps `fill` adds.
    fn block_of(
        &mut self,
        repeats: Option<Expr>,
        fill: impl FnOnce(&mut Self) -> Checked<()>,
    ) -> Checked<BlockId> {
        let id = self.open_block(repeats);
        let visible = self.visible.len();
        fill(self)?;
        self.path.pop();
        self.visible.truncate(visible);
        Ok(id)
    }

    fn innermost_block(&mut self) -> &mut Block {
        &mut self.plan.blocks[self.path[self.path.len() - 1]]
    }

    fn statement(&mut self, statement: &SpecStatement) -> Checked<()> {
        if let Some(span) = self.end_of_file
            && !matches!(
                statement,
                SpecStatement::Require(_) | SpecStatement::Let(_) | SpecStatement::Assign(_)
            )
        {
            let hint = "only `require` can follow it; a closing line is written `until \"0 0\"`";
            return mistake(span, "more input follows `until eof`", hint);
        }
        let step = match statement {
            SpecStatement::Line(SpecLine { guard: Some(guard), .. }) => {
                let hint = "write `if ... { ... }` around the line, or `where ...` after a value";
                return mistake(guard.span, "only a branch of `choose` can end with `if`", hint);
            }
            SpecStatement::Line(line) => return self.line_with_updates(line),
            SpecStatement::Let(assignment) => return self.definition(assignment),
            SpecStatement::Assign(assignment) => self.update(assignment)?,
            SpecStatement::Repeat { dimension, options, body } => {
                self.repeat(dimension, options, body)?
            }
            SpecStatement::Choose { keyword, branches } => self.choose(*keyword, branches)?,
            SpecStatement::If { condition, then, otherwise } => {
                let condition = self.condition(condition)?;
                let then = self.block(then, None)?;
                let otherwise = self.block(otherwise, None)?;
                Step::If { condition, then, otherwise }
            }
            SpecStatement::Require(term) => self.require(term)?,
        };
        self.innermost_block().steps.push(step);
        Ok(())
    }

    fn line_with_updates(&mut self, line: &SpecLine) -> Checked<()> {
        let step = self.line(&line.declarations)?;
        if let (Step::Edges { .. } | Step::Pairs { .. }, [first, ..]) =
            (&step, &line.assignments[..])
        {
            let hint = "it stands for many lines; add their values up with `sum`";
            return mistake(first.target.span, "`then` cannot follow this", hint);
        }
        self.innermost_block().steps.push(step);
        for assignment in &line.assignments {
            let update = self.update(assignment)?;
            self.innermost_block().steps.push(update);
        }
        Ok(())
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
        if let Times::Counted(axis) = &times {
            self.demand_enough_unique_values(body, &axis.length)?;
        }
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
        let (range, step) = self.without_step(&dimension.term)?;
        let (lo, hi) = self.length_range(range)?;
        Ok(Until { lo, hi, step, closing })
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
                Axis { length, index: Some(AxisIndex { slot, first }), uncounted: None }
            }
            (Some(_), None) => {
                return mistake(term.span, "an index needs a range", "write `i in 1..n`");
            }
            (None, Some(_)) => {
                let hint = "write a count such as `n`, an index such as `i in 1..n`, \
                            or, for a repeat with no count in the input, add `until eof`";
                return mistake(term.span, "a range is not a length", hint);
            }
            (None, None) => Axis { length: self.length(term)?, index: None, uncounted: None },
        };
        let counts = self.mark_counts(&axis.length);
        self.open_counts.extend(counts);
        Ok(axis)
    }

    /// Marks the fields of `length` as counts, and notes which of them multiply with each other.
    fn mark_counts(&mut self, length: &Expr) -> Vec<Slot> {
        let fields = &mut self.plan.fields;
        let mut counts = length.slots();
        let sources = counts.iter().filter_map(|slot| self.variable_sources.get(slot));
        counts.extend(sources.flatten().copied().collect::<Vec<_>>());
        counts.retain(|&slot| fields[slot].domain.is_in_input());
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
            letter_counts: Vec::new(),
            keeps_text: false,
            restrictions: Restrictions::default(),
            longest_drawn: i128::MAX,
        });
        Ok(self.plan.fields.len() - 1)
    }
}
