//! Answers a format's requests from a recipe, and notes which fields the format has.

use super::formula::{Base, Formula, Measures};
use super::{CountRule, ScaledRecipe, TreeLabels, look_up};
use crate::input::graph::{Edge, GraphRules};
use crate::input::number_theory::NotableNumber;
use crate::input::provider::{Provider, Retries, RetryScope};
use crate::input::record::{Role, Site};
use crate::input::request::{Position, ValueRequest};
use crate::input::sampler_v1::Rng;

/// A draft ends at this many list items.
const MAX_ITEMS: u64 = 12_000_000;
/// The lengths of lists in a recursive structure can multiply to any number.
const MAX_JOINED_LENGTH: u64 = 1 << 40;
/// At the full size, a recursive structure gets only leaves after this many items or this depth.
const MAX_NODE_ITEMS: f64 = 2000.0;
const MAX_NODE_DEPTH: u32 = 40;
/// How often one value or item is drawn again, and how often all the items of a list on average.
const MAX_RETRIES: u32 = 20;
const RETRIES_PER_ITEM: u64 = 3;
/// Of each field, this many first values are kept for [`Base::Earlier`].
const MAX_REMEMBERED: usize = 1 << 18;
/// A scaled count is made a multiple of this.
const ROUND_NUMBER: i128 = 16;
const MAX_NOTABLES: usize = 8;

pub(in crate::input) struct RecipeProvider {
    scaled: ScaledRecipe,
    rng: Rng,
    /// In the order in which they first came.
    pub(super) fields: Vec<RecipeField>,
    /// The largest value of each count.
    pub(super) counts: Vec<CountSeen>,
    pub(super) values_drawn: u64,
    pub(super) has_tree: bool,
    /// Whether a count has split a bounded total, so that later counts share their scale.
    has_parts: bool,
    /// How many values or items are being drawn again. They are random, as the formula has failed.
    open_retries: u32,
    /// Each sort with an upper bound, and the number that was found for it.
    notables: Vec<(NotableNumber, i128, i128)>,
}

pub(super) struct RecipeField {
    pub site: Site,
    pub name: String,
    pub role: Role,
    pub is_in_list: bool,
    /// What each phase's formula came to when it was first used.
    pub formulas: Vec<Option<Formula<i128>>>,
    /// Whether its value is the number in the text.
    pub is_plain_number: bool,
    pub latest: i128,
    drawn: u64,
    earlier: Vec<i128>,
}

pub(super) struct CountSeen {
    pub site: Site,
    pub name: String,
    pub largest: i128,
}

impl RecipeProvider {
    pub(super) fn new(scaled: ScaledRecipe) -> Self {
        Self {
            rng: Rng::new(scaled.recipe.seed, 0, 0),
            scaled,
            fields: Vec::new(),
            counts: Vec::new(),
            values_drawn: 0,
            has_tree: false,
            has_parts: false,
            open_retries: 0,
            notables: Vec::new(),
        }
    }

    fn largest_count(&self) -> i128 {
        self.counts.iter().map(|count| count.largest).max().unwrap_or(0)
    }

    /// The most that a count may be at this scale.
    fn most_at_scale(&self, request: &ValueRequest, position: Position) -> i128 {
        // A bound near an earlier count, as in `k: 1..n`, has been scaled with that count.
        if self.scaled.scale >= 1.0 || request.hi <= 2 * self.largest_count() {
            return request.hi;
        }
        let mut most = (request.hi as f64).powf(self.scaled.scale).round() as i128;
        // Upper bounds are round numbers, and a pattern may depend on how evenly its list divides.
        if most >= 4 * ROUND_NUMBER {
            most -= most % ROUND_NUMBER;
        }
        if self.has_parts { most / i128::from(position.volume) } else { most }
    }

    fn field_index(&mut self, request: &ValueRequest) -> usize {
        let known = self.fields.iter().position(|field| field.site == request.site);
        known.unwrap_or_else(|| {
            self.fields.push(RecipeField {
                site: request.site,
                name: request.name.to_owned(),
                role: request.role,
                is_in_list: false,
                is_plain_number: request.role == Role::Number && !request.is_encoded,
                formulas: vec![None; self.scaled.recipe.phases.len().max(1)],
                drawn: 0,
                latest: 0,
                earlier: Vec::new(),
            });
            self.fields.len() - 1
        })
    }

    fn by_formula(&mut self, request: &ValueRequest, position: Position) -> i128 {
        let (lo, hi) = request.preferred;
        let at = self.field_index(request);
        self.fields[at].is_in_list |= position.length > 1;
        let recipe = &self.scaled.recipe;
        let (index, length) = if position.length == 0 {
            (0, self.largest_count() as u64)
        } else if recipe.joins_lists && position.volume > position.length {
            let volume = position.volume.min(MAX_JOINED_LENGTH);
            (self.fields[at].drawn % volume, volume)
        } else {
            (position.index, position.length)
        };
        let (phase, index) = recipe.locate(index, length);
        let formula = recipe.phases.get(phase).and_then(|it| look_up(&it.formulas, request.site));
        let measures = Measures { length, row: position.length, range: hi - lo };
        let formula = formula.unwrap_or(Formula::RANDOM).resolve(measures);
        // Whole turns around the range would only confuse a reader.
        let size = request.hi - request.lo + 1;
        let shown = || Formula {
            offset: reduced(formula.offset, size),
            step: reduced(formula.step, size),
            ..formula
        };
        self.fields[at].formulas[phase].get_or_insert_with(shown);

        let mut distance = formula.distance(index);
        if formula.noise > 0 {
            distance = distance.wrapping_add(self.rng.between(0, formula.noise));
        }
        let base = self.base(formula.base, request);
        let mut value =
            if formula.falls { base.wrapping_sub(distance) } else { base.wrapping_add(distance) };
        if self.open_retries > 0 {
            value = self.rng.between(lo, hi);
        } else if value < lo || value > hi {
            value = lo + value.wrapping_sub(lo).rem_euclid(hi - lo + 1);
        }

        self.values_drawn += 1;
        let field = &mut self.fields[at];
        field.drawn += 1;
        field.latest = value;
        if field.earlier.len() < MAX_REMEMBERED {
            field.earlier.push(value);
        }
        value
    }

    fn base(&mut self, base: Base, request: &ValueRequest) -> i128 {
        let (lo, hi) = request.preferred;
        let field_at = |site| self.fields.iter().find(|it| it.site == site && it.drawn > 0);
        match base {
            Base::Lowest => lo,
            Base::Highest => hi,
            Base::Zero => 0,
            Base::Scaled => self.most_at_scale(request, Position::OUTSIDE).clamp(lo, hi),
            Base::Notable(sort) => self.notable(sort, hi),
            Base::Latest(site) => field_at(site).map_or(lo, |field| field.latest),
            Base::Earlier(site) => {
                field_at(site).map_or(lo, |field| self.rng.choose(&field.earlier))
            }
        }
    }

    /// These are slow to find, so where the range differs from item to item, only the first get one.
    fn notable(&mut self, sort: NotableNumber, hi: i128) -> i128 {
        if let Some(&(.., number)) = self.notables.iter().find(|it| (it.0, it.1) == (sort, hi)) {
            return number;
        }
        if self.notables.len() == MAX_NOTABLES {
            return hi;
        }
        let number = sort.up_to(hi);
        self.notables.push((sort, hi, number));
        number
    }

    /// The value of a field that the format does not ask for by itself, in `1..=most`.
    fn implied_value(&mut self, name: &str, most: usize, index: usize, length: usize) -> u32 {
        let request = ValueRequest::new(name, Role::Vertex, 1, most as i128);
        let position = Position { index: index as u64, ..Position::OUTSIDE.inside(length as u64) };
        self.by_formula(&request, position) as u32
    }

    fn tree(&mut self, vertices: usize) -> Vec<Edge> {
        self.has_tree = true;
        let labels: Vec<u32> = match self.scaled.recipe.tree_labels {
            TreeLabels::AsBuilt => (0..vertices as u32).collect(),
            TreeLabels::Reversed => (0..vertices as u32).rev().collect(),
            TreeLabels::Shuffled => self.rng.permutation(vertices),
        };
        let edge_to = |child: usize| {
            let parent = self.implied_value("parent", child, child - 1, vertices - 1) - 1;
            (labels[parent as usize], labels[child])
        };
        (1..vertices).map(edge_to).collect()
    }
}

impl Provider for RecipeProvider {
    fn count(&mut self, request: &ValueRequest, position: Position) -> i128 {
        let (lo, hi) = request.preferred;
        let most = self.most_at_scale(request, position).clamp(lo, hi);
        let usual = if request.splits_total { CountRule::Few(0) } else { CountRule::Most };
        let mut rule = look_up(&self.scaled.recipe.counts, request.site).unwrap_or(usual);
        if position.depth > 0 || self.open_retries > 0 {
            rule = CountRule::Random;
        }
        let count = match rule {
            CountRule::Most => most,
            CountRule::Short(less) => most - i128::from(less),
            CountRule::Part(parts) => most / i128::from(parts),
            CountRule::SquareRoot => most.max(0).isqrt(),
            CountRule::Few(more) => lo.max(1) + i128::from(more),
            CountRule::UpTo(count) => count,
            CountRule::Random => self.rng.between(lo, most),
        }
        .clamp(lo, most);

        self.values_drawn += 1;
        self.has_parts |= request.splits_total;
        match self.counts.iter_mut().find(|known| known.site == request.site) {
            Some(known) => known.largest = known.largest.max(count),
            None => {
                let name = request.name.to_owned();
                self.counts.push(CountSeen { site: request.site, name, largest: count });
            }
        }
        count
    }

    fn value(&mut self, request: &ValueRequest, position: Position, items: u64) -> i128 {
        if position.depth > 0 && request.role == Role::Choice {
            // The first option of a node makes it a leaf.
            let is_full = items as f64 > MAX_NODE_ITEMS.powf(self.scaled.scale);
            if is_full || position.depth > MAX_NODE_DEPTH {
                return request.lo;
            }
        }
        self.by_formula(request, position)
    }

    fn index(&mut self, bound: usize) -> usize {
        self.rng.index(bound)
    }

    fn edges(&mut self, rules: GraphRules, vertices: usize, count: usize) -> Vec<Edge> {
        if rules.connected && count + 1 == vertices {
            return self.tree(vertices);
        }
        let mut end = |name, index| self.implied_value(name, vertices, index, count) - 1;
        (0..count).map(|index| (end("from", index), end("to", index))).collect()
    }

    /// The places are ranked by a formula.
    fn shuffle(&mut self, kinds: usize, each: usize) -> Vec<u32> {
        let length = kinds * each;
        let mut ranked: Vec<_> =
            (0..length).map(|at| (self.implied_value("rank", length, at, length), at)).collect();
        ranked.sort_unstable();
        let mut values = vec![0; length];
        for (rank, (_, at)) in ranked.into_iter().enumerate() {
            values[at] = (rank / each) as u32;
        }
        values
    }

    fn grid_cell(&mut self, cells: usize) -> usize {
        let anywhere = self.rng.index(cells);
        self.rng.choose(&[0, cells - 1, anywhere])
    }

    fn share_of_total(&mut self, spare: i128, later_terms: u64) -> Option<i128> {
        Some(spare / (i128::from(later_terms) + 1))
    }

    fn allow_items(&mut self, items: u64) -> bool {
        items <= MAX_ITEMS
    }

    fn can_retry(&self) -> bool {
        true
    }

    fn gives_up_early(&self) -> bool {
        true
    }

    fn allow_retry(&mut self, retries: &Retries, _: u64) -> bool {
        let is_allowed = retries.scope != RetryScope::Input
            && retries.current < MAX_RETRIES
            && retries.total < u64::from(MAX_RETRIES) + RETRIES_PER_ITEM * retries.finished
            && self.values_drawn < MAX_ITEMS;
        self.open_retries += u32::from(is_allowed && retries.current == 0);
        is_allowed
    }

    fn finish_retries(&mut self, _: &Retries) {
        self.open_retries -= 1;
    }
}

/// `amount` without whole turns around a range of this size. A narrow range may be
/// wider for the next item.
fn reduced(amount: i128, size: i128) -> i128 {
    const NARROW: i128 = 16;
    if size > NARROW { amount % size } else { amount }
}
