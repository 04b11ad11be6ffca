//! The provider of one random case.

use super::counts::CountDraw;
use super::features::{CaseFeatures, CaseProfile, Skew};
use super::retries::RetryState;
use super::rng::Rng;
use super::strings::EarlierStrings;
use super::style::{RecentNumbers, Style, StyledValues};
use super::{graphs, shuffles};
use crate::input::Size;
use crate::input::class::{CaseId, Class, Magnitude, SizeLimits};
use crate::input::graph::{Edge, GraphRules};
use crate::input::provider::{Provider, Retries, RetryScope};
use crate::input::record::{Role, Site, simplest};
use crate::input::request::{Interval, Position, ValueRequest};

/// How many counts are remembered for telling indices from other numbers.
const REMEMBERED_COUNTS: usize = 8;
/// A recursive structure gets only leaves once it has this many items, or is this deep.
const MAX_NODE_ITEMS: u64 = 2000;
const MAX_NODE_DEPTH: u32 = 40;
/// How far from zero the numbers of the magnitude `Middle` go.
const MIDDLE_MAGNITUDE: u64 = 20_000;
/// A magnitude's range doubles with each retry level up to this one.
const MAX_WIDENING_LEVEL: u32 = 40;
/// One named value in this many ignores its case's shared style.
const OWN_STYLE_ODDS: u64 = 5;
/// One letter that appears once in a grid in this many is put in the first or the last cell.
const CORNER_ODDS: u64 = 4;

pub(in crate::input) struct CaseSampler {
    rng: Rng,
    id: CaseId,
    features: CaseFeatures,
    retries: RetryState,
    /// The first few counts of a skewed or heavy case. A number that goes up to one of them is
    /// probably an index.
    counts: Vec<i128>,
    styles: Vec<(Site, StyledValues)>,
    recent: RecentNumbers,
    strings: EarlierStrings,
}

impl CaseSampler {
    #[inline]
    pub(super) fn new(seed: u64, id: CaseId) -> Self {
        let mut rng = Rng::new(seed, id.class.id(), id.index);
        let features =
            CaseFeatures::scripted(id).unwrap_or_else(|| CaseFeatures::draw(&mut rng, id.class));
        Self {
            rng,
            id,
            features,
            retries: RetryState::new(id.class.size()),
            counts: Vec::new(),
            styles: Vec::new(),
            recent: RecentNumbers::default(),
            strings: EarlierStrings::default(),
        }
    }

    pub(super) fn limit_waste(&mut self, items: u64) {
        self.retries.limit_waste(items);
    }

    pub(super) fn id(&self) -> CaseId {
        self.id
    }

    pub(super) fn rng(&mut self) -> &mut Rng {
        &mut self.rng
    }

    #[inline]
    fn is_retrying(&self) -> bool {
        self.retries.level() > 0
    }

    /// The part of a range that the case's magnitude allows.
    #[inline]
    fn within_magnitude(&self, (lo, hi): Interval) -> Interval {
        let radius = match self.id.class {
            // Wide enough for any index into a list of this size.
            Class::Sampled(size, Magnitude::Low) => 2 * SizeLimits::of(size).growth + 4,
            Class::Sampled(_, Magnitude::Middle) => MIDDLE_MAGNITUDE,
            _ => return (lo, hi),
        };
        let radius = i128::from(radius) << self.retries.level().min(MAX_WIDENING_LEVEL);
        let origin = simplest(lo, hi);
        (lo.max(origin - radius), hi.min(origin + radius))
    }

    /// The style for a name that this case has not had yet.
    fn choose_style(&mut self, request: &ValueRequest) -> Style {
        // The options of a choice have no order, so "highest" or "ascending" means nothing for it.
        let is_choice = matches!(request.role, Role::Choice | Role::Available(_));
        let is_even_turn = self.styles.len().is_multiple_of(2);
        match self.features.profile {
            CaseProfile::Swarm => match self.features.shared_style {
                Some(shared) if !is_choice && !self.rng.one_in(OWN_STYLE_ODDS) => shared,
                _ => Style::draw(&mut self.rng),
            },
            CaseProfile::Extreme => {
                self.rng.choose(&[Style::LOWEST, Style::HIGHEST, Style::UNIFORM])
            }
            _ if is_choice => Style::UNIFORM,
            CaseProfile::Plain => Style::UNIFORM,
            CaseProfile::Heavy if self.is_weight(request) => Style::HIGHEST,
            CaseProfile::Heavy => Style::UNIFORM,
            CaseProfile::LowThenHigh if is_even_turn => Style::LOWEST,
            CaseProfile::HighThenLow if is_even_turn => Style::HIGHEST,
            CaseProfile::Highest | CaseProfile::LowThenHigh => Style::HIGHEST,
            CaseProfile::Lowest | CaseProfile::HighThenLow => Style::LOWEST,
            CaseProfile::AntiHash => Style::THUE_MORSE,
            CaseProfile::Ascending => Style::ASCENDING,
            CaseProfile::Descending => Style::DESCENDING,
        }
    }

    /// Whether this is a number that does not look like an index.
    fn is_weight(&self, request: &ValueRequest) -> bool {
        let is_index = self.counts.iter().any(|count| (count - request.hi).abs() <= 1);
        request.role == Role::Number && !is_index
    }
}

impl Provider for CaseSampler {
    fn count(&mut self, request: &ValueRequest, position: Position) -> i128 {
        let count = CountDraw {
            request,
            position,
            class: self.id.class,
            features: &self.features,
            retry_level: self.retries.level(),
            is_first: self.counts.is_empty(),
        }
        .draw(&mut self.rng);
        let uses_counts =
            self.features.skew.is_some() || self.features.profile == CaseProfile::Heavy;
        let (lo, hi) = request.preferred;
        if uses_counts && lo < hi && !request.splits_total && self.counts.len() < REMEMBERED_COUNTS
        {
            self.counts.push(count);
        }
        count
    }

    #[inline]
    fn value(&mut self, request: &ValueRequest, position: Position, items: u64) -> i128 {
        let is_number = request.role == Role::Number;
        let (lo, hi) =
            if is_number { self.within_magnitude(request.preferred) } else { request.preferred };
        if position.depth > 0 && request.role == Role::Choice {
            // The first option of a node makes it a leaf.
            let most_items = SizeLimits::of(self.id.class.size()).volume.min(MAX_NODE_ITEMS);
            let is_leaf = items > most_items || position.depth > MAX_NODE_DEPTH;
            return if is_leaf { lo } else { self.rng.between(lo, hi) };
        }
        if self.is_retrying() {
            return self.rng.between(lo, hi);
        }
        let is_lone_number = is_number && position.length == 0;
        if is_lone_number && self.features.skew == Some(Skew::MostThenHalf) {
            return lo.midpoint(hi);
        }
        if self.features.profile == CaseProfile::Plain {
            let is_at_bound = is_lone_number && self.id.class.size() == Size::Max;
            return if is_at_bound { hi } else { self.rng.between(lo, hi) };
        }
        let at = match self.styles.iter().position(|(site, _)| *site == request.site) {
            Some(at) => at,
            None => {
                let style = self.choose_style(request);
                self.styles.push((request.site, StyledValues::new(style)));
                self.styles.len() - 1
            }
        };
        let value = self.styles[at].1.next(&mut self.rng, (lo, hi), position, &self.recent);
        if is_number {
            self.recent.add(value);
        }
        value
    }

    fn index(&mut self, bound: usize) -> usize {
        self.rng.index(bound)
    }

    fn edges(&mut self, rules: GraphRules, vertices: usize, count: usize) -> Vec<Edge> {
        graphs::edges(&mut self.rng, self.features.profile, rules, vertices as u32, count)
    }

    fn shuffle(&mut self, kinds: usize, each: usize) -> Vec<u32> {
        shuffles::shuffle(&mut self.rng, self.features.profile, self.retries.level(), kinds, each)
    }

    fn grid_cell(&mut self, cells: usize) -> usize {
        if self.rng.one_in(CORNER_ODDS) {
            self.rng.choose(&[0, cells - 1])
        } else {
            self.rng.index(cells)
        }
    }

    fn string(&mut self, length: usize, letters: u32) -> Option<Vec<u32>> {
        self.strings.decide_odds(&mut self.rng, self.features.profile);
        if self.is_retrying() {
            return None;
        }
        self.strings.derive(&mut self.rng, length, letters)
    }

    fn string_finished(&mut self, string: &[u32]) {
        self.strings.remember(&mut self.rng, string);
    }

    fn share_of_total(&mut self, spare: i128, later_terms: u64) -> Option<i128> {
        if !self.features.even_shares {
            return Some(spare);
        }
        // Below the upper bounds, draws average half their allowance, so it is doubled.
        let shared =
            if self.id.class.size() == Size::Max { spare } else { spare.checked_mul(2)? };
        let rounding = self.rng.between(0, later_terms.into());
        Some(shared.checked_add(rounding)? / (i128::from(later_terms) + 1))
    }

    #[inline]
    fn can_retry(&self) -> bool {
        true
    }

    fn allow_retry(&mut self, retries: &Retries, discarded: u64) -> bool {
        let is_allowed = self.retries.allow(retries, discarded);
        if is_allowed && retries.scope == RetryScope::Input {
            self.styles.clear();
            self.counts.clear();
            self.features = CaseFeatures::draw(&mut self.rng, self.id.class);
        }
        is_allowed
    }

    fn finish_retries(&mut self, retries: &Retries) {
        self.retries.finish(retries);
    }
}
