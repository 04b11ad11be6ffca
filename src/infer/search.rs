//! Finds the cheapest layout that fits some samples, by a best-first search that reads all of them
//! in step.
//!
//! The body of a block is built on its first round. Closing the block then tries it on the others.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::layout::{
    ArrayLength, GovernedLength, LayoutCost, LayoutPart, LayoutReader, LineKind, LineLayout,
    Rounds, SampleLines, SeenLine, line_layouts, row_layout,
};

// These costs are on the scale of those in `layout`, and are tuned with them.
const REPEAT_COST: LayoutCost = 3;
const BLOCK_COST: LayoutCost = 4;
/// For a count that never asks for a second round.
const SINGLE_ROUND_COST: LayoutCost = 4;
/// For a count that governs something already.
const REUSE_COST: LayoutCost = 1;
const UNTIL_LINE_COST: LayoutCost = 10;
const UNTIL_END_COST: LayoutCost = 28;

const MAX_BLOCK_PARTS: usize = 7;
const MAX_SINGLE_VALUES: usize = 24;
/// How many lines the search may look at. It takes a few seconds.
const MAX_WORK: usize = 3_000_000;
/// Passing over a line costs this many times less than looking at it.
const LINES_READ_PER_WORK: usize = 32;
const MAX_COSTED_ROWS: usize = 2000;

/// A layout for the first lines of every sample.
#[derive(Clone)]
struct PartialLayout<'s> {
    cost: LayoutCost,
    parts: Vec<LayoutPart>,
    readers: Vec<LayoutReader<'s>>,
    used_counts: Vec<usize>,
    open_block: Option<OpenBlock<'s>>,
}

#[derive(Clone)]
struct OpenBlock<'s> {
    rounds: Rounds,
    /// The index of its first part.
    start: usize,
    readers_before: Vec<LayoutReader<'s>>,
}

pub(super) fn simplest_layout<'s>(samples: &[&'s SampleLines<'s>]) -> Option<Vec<LayoutPart>> {
    let readers = samples.iter().map(|lines| LayoutReader::new(lines)).collect();
    let start = PartialLayout {
        cost: 0,
        parts: Vec::new(),
        readers,
        used_counts: Vec::new(),
        open_block: None,
    };
    // By cost, and then in the order they were made, so that earlier counts win a tie.
    let mut pending = BTreeMap::from([((0, 0), start)]);
    let mut made = 0;
    let mut visited = HashSet::default();
    let mut work = 0;
    while let Some((_, layout)) = pending.pop_first() {
        if layout.open_block.is_none() {
            if layout.readers.iter().all(LayoutReader::is_at_end) {
                return Some(layout.parts);
            }
            let places: Vec<_> = layout.readers.iter().map(|reader| reader.at).collect();
            if !visited.insert((places, layout.value_count())) {
                continue;
            }
        }
        if work > MAX_WORK {
            continue;
        }
        for next in layout.extensions(&mut work) {
            made += 1;
            pending.insert((next.cost, made), next);
        }
    }
    None
}

impl<'s> PartialLayout<'s> {
    fn value_count(&self) -> usize {
        self.readers[0].values.len()
    }

    fn extensions(&self, work: &mut usize) -> Vec<Self> {
        let mut extensions = Vec::from_iter(self.with_block_closed(work));
        let block_parts =
            self.open_block.as_ref().map_or(0, |block| self.parts.len() - block.start);
        if block_parts == MAX_BLOCK_PARTS || self.value_count() > MAX_SINGLE_VALUES {
            return extensions;
        }
        let lines: Vec<_> = self.readers.iter().map(LayoutReader::next_line).collect();
        for (cost, layout) in line_layouts(&lines, LineKind::Single) {
            let mut next = self.with(LayoutPart::Line(layout), cost);
            if next.readers.iter_mut().all(|reader| reader.line(layout).is_some()) {
                extensions.push(next);
            }
        }
        for (cost, rounds) in self.possible_rounds() {
            extensions.extend(self.with_rows(&rounds, cost, work));
            extensions.extend(self.with_block_opened(rounds, cost));
        }
        // Each extension is a copy of the whole layout.
        *work += (1 + extensions.len()) * (self.parts.len() + self.readers.len());
        extensions
    }

    fn with(&self, part: LayoutPart, cost: LayoutCost) -> Self {
        let mut next = self.clone();
        next.cost += cost;
        for count in counts_of(&part) {
            if next.used_counts.contains(&count) {
                next.cost += REUSE_COST;
            }
            next.used_counts.push(count);
        }
        next.parts.push(part);
        next
    }

    fn possible_rounds(&self) -> Vec<(LayoutCost, Rounds)> {
        let mut possible = Vec::new();
        for (cost, length) in GovernedLength::all(self.value_count()) {
            let fitting = |reader: &LayoutReader<'_>| {
                length.eval(|index| reader.values[index]).filter(|&it| it <= reader.lines_left())
            };
            let lengths: Option<Vec<_>> = self.readers.iter().map(fitting).collect();
            match lengths.and_then(|lengths| lengths.into_iter().max()) {
                None | Some(0) => {}
                Some(1) => possible.push((cost + SINGLE_ROUND_COST, Rounds::Governed(length))),
                Some(_) => possible.push((cost, Rounds::Governed(length))),
            }
        }
        if self.open_block.is_none() {
            possible
                .extend(self.closing_line().map(|line| (UNTIL_LINE_COST, Rounds::UntilLine(line))));
            possible.push((UNTIL_END_COST, Rounds::UntilEnd));
        }
        possible
    }

    /// The line that all samples end with, if it is one that commonly marks the end.
    fn closing_line(&self) -> Option<String> {
        let line = self.readers[0].last_line()?;
        let is_mark =
            |token: &str| ["0", "-1", "#", "*", "end"].contains(&token.to_lowercase().as_str());
        let is_shared =
            self.readers.iter().all(|reader| reader.last_line().as_ref() == Some(&line));
        (is_shared && line.split(' ').all(is_mark)).then_some(line)
    }

    fn with_rows(&self, rounds: &Rounds, cost: LayoutCost, work: &mut usize) -> Option<Self> {
        let mut next = self.with(LayoutPart::Rows(rounds.clone()), cost + REPEAT_COST);
        let mut rows = Vec::new();
        next.readers.iter_mut().try_for_each(|reader| reader.rows(rounds, &mut rows))?;
        next.cost += cost_of_rows(&rows, work)?;
        Some(next)
    }

    fn with_block_opened(&self, rounds: Rounds, cost: LayoutCost) -> Option<Self> {
        let has_first_round =
            |reader: &LayoutReader<'s>| reader.clone().has_round(&rounds, 0) == Some(true);
        if self.open_block.is_some() || !self.readers.iter().all(has_first_round) {
            return None;
        }
        let block =
            OpenBlock { rounds, start: self.parts.len(), readers_before: self.readers.clone() };
        Some(Self { cost: self.cost + cost + BLOCK_COST, open_block: Some(block), ..self.clone() })
    }

    fn with_block_closed(&self, work: &mut usize) -> Option<Self> {
        let OpenBlock { rounds, start, readers_before } = self.open_block.clone()?;
        let (outside, body) = self.parts.split_at(start);
        // A block of one line is a list of rows.
        if matches!(body, [] | [LayoutPart::Line(_)]) {
            return None;
        }
        let block = LayoutPart::Block(rounds, body.to_vec());
        let mut readers = readers_before;
        let mut seen = vec![Vec::new(); body.len()];
        let has_read = readers
            .iter_mut()
            .all(|it| it.parts(std::slice::from_ref(&block), &mut seen).is_some());
        *work += seen.iter().map(Vec::len).sum::<usize>() / LINES_READ_PER_WORK;
        if !has_read {
            return None;
        }
        // The first round may have made its rows look simpler than all of them are.
        let mut cost = self.cost;
        let mut first_rounds = self.open_block.as_ref()?.readers_before.clone();
        let mut first_seen = vec![Vec::new(); body.len()];
        first_rounds.iter_mut().try_for_each(|reader| reader.parts(body, &mut first_seen))?;
        for (part, (all, first)) in body.iter().zip(seen.iter().zip(&first_seen)) {
            if matches!(part, LayoutPart::Rows(_)) {
                cost += cost_of_rows(all, work)?.saturating_sub(cost_of_rows(first, work)?);
            }
        }
        let mut used_counts = self.used_counts.clone();
        used_counts.retain(|&count| count < readers[0].values.len());
        used_counts.extend(counts_of(&block));
        Some(Self {
            cost,
            parts: [outside, &[block]].concat(),
            readers,
            used_counts,
            open_block: None,
        })
    }
}

/// Of many rows, only those at the two ends are looked at. A count that is wrong by a few lines
/// shows there, as it takes in lines of the part before or after.
fn cost_of_rows(rows: &[SeenLine<'_>], work: &mut usize) -> Option<LayoutCost> {
    let some = if rows.len() > MAX_COSTED_ROWS {
        let half = MAX_COSTED_ROWS / 2;
        [&rows[..half], &rows[rows.len() - half..]].concat()
    } else {
        rows.to_vec()
    };
    *work += some.len() + rows.len() / LINES_READ_PER_WORK;
    Some(row_layout(&some)?.0)
}

fn counts_of(part: &LayoutPart) -> Vec<usize> {
    match part {
        LayoutPart::Line(LineLayout { array: Some(ArrayLength::Governed(length)), .. })
        | LayoutPart::Rows(Rounds::Governed(length))
        | LayoutPart::Block(Rounds::Governed(length), _) => length.counts(),
        _ => Vec::new(),
    }
}
