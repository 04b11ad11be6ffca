//! Seeded generation. All bias lives here, none in the formats.
//!
//! Each case switches features on and off for itself (swarm testing): every named value gets a
//! style that holds for the whole case, and every compound gets a shape.
//!
//! Replay tokens name [`VERSION`]. Whatever changes the input that a token stands for, here or in
//! a format's proposals, needs a new version, with this one kept selectable.

mod class;
mod graphs;
mod rng;
mod shuffles;
mod special;
mod strings;
mod style;
mod tiny;

use super::drivers::Driver;
use super::record::{Role, Site, simplest};
use super::{Format, Input, Invalid, Size, Source, ValueRequest};
use style::{Recipe, Style};

pub(crate) use class::{CaseId, Class, Magnitude};
pub(crate) use rng::Rng;
pub(crate) use tiny::{Exhausted, TinyInputs};
pub(super) use tiny::{MAX_ITEMS, Odometer};

pub(crate) const VERSION: u32 = 1;

/// How far the uniform baseline lets a count rise.
const UNIFORM_REACH: i128 = 19;
/// How many items a case may throw away while it looks for a legal input.
const MAX_WASTE: u64 = 4_000_000;

/// How often a generated input is drawn afresh when it breaks a rule of its format.
const ATTEMPTS: u32 = 24;

/// Generates the case that `seed` and `id` name into `input`, reusing its buffer. Returns how many
/// drafts broke a rule before it.
pub(crate) fn generate(
    format: &dyn Format,
    seed: u64,
    id: CaseId,
    input: &mut Input,
) -> Result<u32, Invalid> {
    let driver = Driver::Sample(Sampler::new(seed, id.class, id.index));
    let mut source = Source::new(driver).writing(std::mem::take(&mut input.text));
    let mut result = source.whole(|source| format.walk(source));
    let mut rejected = 0;
    while result.is_err() && rejected + 1 < ATTEMPTS && source.start_over(rejected + 1) {
        rejected += 1;
        result = source.whole(|source| format.walk(source));
    }
    *input = source.into_input();
    result.map(|()| rejected)
}

/// The seed that a user's generator is given: distinct for the cases of one campaign, and
/// fit for a C `int`.
pub(crate) fn generator_seed(seed: u64, index: u64) -> u32 {
    const SEEDS: u64 = i32::MAX as u64;
    ((Rng::new(seed, Class::Generator.id(), 0).below(SEEDS) + index % SEEDS) % SEEDS + 1) as u32
}

/// Where in the input a value is asked for.
#[derive(Clone, Copy)]
pub(crate) struct Position {
    /// The position in the innermost list, and that list's length.
    pub index: u64,
    pub length: u64,
    /// The product of the lengths of all open lists.
    pub volume: u64,
    /// How many recursive nodes are open.
    pub depth: u32,
}

impl Position {
    pub const OUTSIDE: Position = Position { index: 0, length: 0, volume: 1, depth: 0 };

    pub fn inside(self, length: u64) -> Position {
        Position { index: 0, length, volume: self.volume.saturating_mul(length.max(1)), ..self }
    }
}

/// What all the values of one case have in common.
#[derive(Clone, Copy, PartialEq, Eq)]
enum CaseProfile {
    /// Everything uniform.
    Plain,
    Highest,
    Lowest,
    /// Named values at their lower and upper bounds by turns, as in the widest queries.
    ByTurns(usize),
    Ascending,
    Descending,
    /// Indices uniform and other numbers highest: the largest weights on a random structure.
    Heavy,
    /// The classic test against hashing: two values in Thue-Morse order, in lengths that are
    /// powers of two.
    AntiHash,
    /// Each named value lowest, highest or uniform.
    Extreme,
    /// Each named value has a style of its own.
    Swarm,
}

/// The profiles of the first cases at the upper bounds, each with whether a bounded total is split
/// between as many parts as possible, rather than given to one.
const FIRST_AT_MAX: [(CaseProfile, bool); 10] = [
    (CaseProfile::Plain, false),
    (CaseProfile::Highest, false),
    (CaseProfile::Lowest, false),
    (CaseProfile::Plain, true),
    (CaseProfile::Heavy, false),
    (CaseProfile::ByTurns(0), false),
    (CaseProfile::ByTurns(1), false),
    (CaseProfile::Ascending, false),
    (CaseProfile::Descending, false),
    (CaseProfile::Highest, true),
];

/// How the first count of a huge case relates to the later ones.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Skew {
    /// Later counts and lone numbers are halfway: the worst case of what costs `k * (n - k)`.
    MostThenHalf,
    /// Such as many operations on a short array, which even a brute force can follow.
    FewThenMost,
    MostThenFew,
}

const FIRST_HUGE: [(CaseProfile, Skew); 6] = [
    (CaseProfile::Lowest, Skew::MostThenHalf),
    (CaseProfile::Heavy, Skew::FewThenMost),
    (CaseProfile::Heavy, Skew::MostThenFew),
    (CaseProfile::Plain, Skew::MostThenHalf),
    (CaseProfile::Plain, Skew::FewThenMost),
    (CaseProfile::Highest, Skew::MostThenHalf),
];

pub(crate) struct Sampler {
    pub rng: Rng,
    pub index: u64,
    class: Class,
    profile: CaseProfile,
    many_parts: bool,
    skew: Option<Skew>,
    /// The first few counts. A number that goes up to one of them is probably an index.
    counts: Vec<i128>,
    /// Whether the parts of a bounded total get equal shares, rather than whatever is left.
    pub even_shares: bool,
    /// Above zero while a draw is being redone: styles are then set aside, since they may be
    /// what breaks the rule.
    pub retry_level: u32,
    /// A recipe that most named values of this case follow together.
    shared: Option<Recipe>,
    styles: Vec<(Site, Style)>,
    recent: style::Recent,
    strings: strings::Earlier,
    wasted: u64,
}

impl Sampler {
    #[inline]
    pub(super) fn new(seed: u64, class: Class, index: u64) -> Self {
        let mut sampler = Self {
            rng: Rng::new(seed, class.id(), index),
            index,
            class,
            profile: CaseProfile::Plain,
            many_parts: false,
            skew: None,
            counts: Vec::new(),
            even_shares: true,
            retry_level: 0,
            shared: None,
            styles: Vec::new(),
            recent: style::Recent::default(),
            strings: strings::Earlier::default(),
            wasted: 0,
        };
        let index = index.min(99) as usize;
        match (class.size(), FIRST_AT_MAX.get(index), FIRST_HUGE.get(index)) {
            (Size::Max, Some(&first), _) => (sampler.profile, sampler.many_parts) = first,
            (Size::Huge, _, Some(&(profile, skew))) => {
                (sampler.profile, sampler.skew) = (profile, Some(skew))
            }
            _ => sampler.draw_profile(),
        }
        sampler
    }

    fn draw_profile(&mut self) {
        if !self.is_biased() {
            return;
        }
        let large = self.size() >= Size::Large;
        self.profile = match self.rng.below(if large { 24 } else { 40 }) {
            0..=3 => CaseProfile::Plain,
            4 if large || self.rng.one_in(4) => {
                self.rng.choose(&[CaseProfile::Highest, CaseProfile::Lowest])
            }
            4..=6 => CaseProfile::Extreme,
            7 => CaseProfile::Heavy,
            10 if self.size() == Size::Large => CaseProfile::AntiHash,
            8 | 9 if large => self.rng.choose(&[CaseProfile::Highest, CaseProfile::Lowest]),
            _ => CaseProfile::Swarm,
        };
        let flags = self.rng.below(16);
        (self.many_parts, self.even_shares) = (flags & 1 == 0, flags & 2 == 0);
        self.shared = (flags < 4).then(|| Recipe::roll(&mut self.rng));
    }

    pub fn size(&self) -> Size {
        self.class.size()
    }

    pub fn is_biased(&self) -> bool {
        self.class != Class::Uniform
    }

    /// Counts work that was thrown away. Returns whether there is patience left.
    pub(super) fn waste(&mut self, items: u64) -> bool {
        self.wasted += items;
        self.wasted < MAX_WASTE.min(self.size().reach().1.saturating_mul(500))
    }

    pub(super) fn start_over(&mut self, attempt: u32, wasted: u64) -> bool {
        self.styles.clear();
        self.counts.clear();
        self.skew = None;
        self.draw_profile();
        self.retry_level = attempt / 4;
        self.waste(wasted)
    }

    /// One side of a grid that a proposal makes, in `1..=most`; `other` is the other side.
    pub fn side(&mut self, most: usize, other: usize) -> usize {
        let ask = ValueRequest {
            beside: other as u64,
            ..ValueRequest::new("", Role::Count, 1, most as i128)
        };
        self.count(&ask, Position::OUTSIDE) as usize
    }

    pub(super) fn count(&mut self, ask: &ValueRequest, position: Position) -> i128 {
        let (lo, hi) = ask.aim;
        let slip = if self.retry_level == 0 {
            0
        } else {
            self.rng.any_scale(1 << self.retry_level.min(20))
        };
        let rng = &mut self.rng;
        let count = match self.class.size() {
            _ if self.class == Class::Uniform => rng.between(lo, hi.min(lo + UNIFORM_REACH)),
            Size::Max | Size::Huge if ask.divides && !self.many_parts => lo.max(1) + slip,
            Size::Huge if let Some(skew) = self.skew => match (skew, self.counts.is_empty()) {
                (Skew::FewThenMost, true) | (Skew::MostThenFew, false) => lo + rng.between(2, 8),
                (Skew::MostThenHalf, false) => hi / 2 - slip,
                _ => hi - slip,
            },
            Size::Max => hi - slip,
            Size::Huge => match rng.below(11) {
                0..=2 => hi - slip,
                3 => hi - rng.between(1, 3),
                4 => lo + rng.between(0, 2),
                5 => hi.max(0).isqrt() * rng.between(1, 2),
                6 => special::near_power_of_two(rng, hi),
                7 => lo + rng.any_scale(hi - lo),
                8 => hi / 2,
                _ => rng.between(lo, hi),
            },
            size => {
                let (reach, volume) = size.reach();
                let room = volume / position.volume.saturating_mul(ask.beside).max(1);
                let top = hi.min(lo + i128::from(reach.min(room)) + slip);
                match rng.below(8) {
                    _ if ask.divides && !self.many_parts => lo.max(1) + rng.between(0, 1),
                    0 => top,
                    1 => lo + rng.any_scale(top - lo),
                    2 if size > Size::Small => special::near_power_of_two(rng, top),
                    3 | 4 => rng.between((lo + top) / 2, top),
                    _ => rng.between(lo, top),
                }
            }
        };
        let count =
            if self.profile == CaseProfile::AntiHash { 1 << count.max(1).ilog2() } else { count };
        let count = count.clamp(lo, hi);
        let is_wanted = self.skew.is_some() || self.profile == CaseProfile::Heavy;
        if is_wanted && lo < hi && !ask.divides && self.counts.len() < 8 {
            self.counts.push(count);
        }
        count
    }

    /// Any value but a count. `items` is how large the input has grown.
    #[inline]
    pub(super) fn value(&mut self, ask: &ValueRequest, position: Position, items: u64) -> i128 {
        let (lo, hi) =
            if ask.role == Role::Number { self.within_magnitude(ask.aim) } else { ask.aim };
        if position.depth > 0 && ask.role == Role::Choice {
            let volume = self.size().reach().1.min(2000);
            let is_leaf = items > volume || position.depth > 40;
            return if is_leaf { lo } else { self.rng.between(lo, hi) };
        }
        if self.retry_level > 0 {
            return self.rng.between(lo, hi);
        }
        if self.skew == Some(Skew::MostThenHalf) && position.length == 0 && ask.role == Role::Number
        {
            return lo.midpoint(hi);
        }
        if self.profile == CaseProfile::Plain {
            let is_bound =
                position.length == 0 && ask.role == Role::Number && self.size() == Size::Max;
            return if is_bound { hi } else { self.rng.between(lo, hi) };
        }
        let at = match self.styles.iter().position(|(site, _)| *site == ask.site) {
            Some(at) => at,
            None => self.add_style(ask),
        };
        let value = self.styles[at].1.draw(&mut self.rng, (lo, hi), position, &self.recent);
        if ask.role == Role::Number {
            self.recent.add(value);
        }
        value
    }

    #[inline]
    fn within_magnitude(&self, (lo, hi): (i128, i128)) -> (i128, i128) {
        let reach = match self.class {
            // Wide enough for any index into a list of this size.
            Class::Sampled(size, Magnitude::Low) => 2 * size.reach().0 + 4,
            Class::Sampled(_, Magnitude::Middle) => 20_000,
            _ => return (lo, hi),
        };
        let (origin, reach) = (simplest(lo, hi), i128::from(reach) << self.retry_level.min(40));
        (lo.max(origin - reach), hi.min(origin + reach))
    }

    fn add_style(&mut self, ask: &ValueRequest) -> usize {
        let is_kind = matches!(ask.role, Role::Choice | Role::Available(_));
        let recipe = match self.profile {
            CaseProfile::Swarm => match self.shared {
                Some(shared) if !is_kind && !self.rng.one_in(5) => shared,
                _ => Recipe::roll(&mut self.rng),
            },
            CaseProfile::Extreme => {
                self.rng.choose(&[Recipe::LOWEST, Recipe::HIGHEST, Recipe::UNIFORM])
            }
            _ if is_kind => Recipe::UNIFORM,
            CaseProfile::Plain => Recipe::UNIFORM,
            CaseProfile::Heavy
                if ask.role != Role::Number
                    || self.counts.iter().any(|count| (count - ask.hi).abs() <= 1) =>
            {
                Recipe::UNIFORM
            }
            CaseProfile::Highest | CaseProfile::Heavy => Recipe::HIGHEST,
            CaseProfile::Lowest => Recipe::LOWEST,
            CaseProfile::AntiHash => Recipe::THUE_MORSE,
            CaseProfile::ByTurns(first) => {
                [Recipe::LOWEST, Recipe::HIGHEST][(first + self.styles.len()) % 2]
            }
            CaseProfile::Ascending => Recipe::ASCENDING,
            CaseProfile::Descending => Recipe::DESCENDING,
        };
        self.styles.push((ask.site, Style::new(recipe)));
        self.styles.len() - 1
    }
}
