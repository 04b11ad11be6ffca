//! Seeded generation. All bias lives here, none in the formats.
//!
//! Each case switches features on and off for itself (swarm testing): every named value gets a
//! style that holds for the whole case, and every compound gets a shape.
//!
//! Replay tokens name [`VERSION`]. Whatever changes the input that a token stands for, here or in
//! a format's proposals, needs a new version, with this one kept selectable.

mod class;
mod dice;
mod graphs;
mod shuffles;
mod special;
mod strings;
mod style;
mod tiny;

use super::drivers::Driver;
use super::record::{Role, Site, simplest};
use super::{Ask, Format, Input, Invalid, Size, Source};
use style::{Recipe, Style};

pub(crate) use class::{CaseId, Class, Magnitude};
pub(crate) use dice::Dice;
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
    ((Dice::new(seed, Class::Generator.id(), 0).below(SEEDS) + index % SEEDS) % SEEDS + 1) as u32
}

/// Where in the input a value is asked for.
#[derive(Clone, Copy)]
pub(crate) struct Spot {
    /// The position in the innermost list, and that list's length.
    pub index: u64,
    pub length: u64,
    /// The product of the lengths of all open lists.
    pub volume: u64,
    /// How many recursive nodes are open.
    pub depth: u32,
}

impl Spot {
    pub const OUTSIDE: Spot = Spot { index: 0, length: 0, volume: 1, depth: 0 };

    pub fn inside(self, length: u64) -> Spot {
        Spot { index: 0, length, volume: self.volume.saturating_mul(length.max(1)), ..self }
    }
}

/// What all the values of one case have in common.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mood {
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

/// The moods of the first cases at the upper bounds, each with whether a bounded total is split
/// between as many parts as possible, rather than given to one.
const FIRST_AT_MAX: [(Mood, bool); 10] = [
    (Mood::Plain, false),
    (Mood::Highest, false),
    (Mood::Lowest, false),
    (Mood::Plain, true),
    (Mood::Heavy, false),
    (Mood::ByTurns(0), false),
    (Mood::ByTurns(1), false),
    (Mood::Ascending, false),
    (Mood::Descending, false),
    (Mood::Highest, true),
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

const FIRST_HUGE: [(Mood, Skew); 6] = [
    (Mood::Lowest, Skew::MostThenHalf),
    (Mood::Heavy, Skew::FewThenMost),
    (Mood::Heavy, Skew::MostThenFew),
    (Mood::Plain, Skew::MostThenHalf),
    (Mood::Plain, Skew::FewThenMost),
    (Mood::Highest, Skew::MostThenHalf),
];

pub(crate) struct Sampler {
    pub dice: Dice,
    pub index: u64,
    class: Class,
    mood: Mood,
    many_parts: bool,
    skew: Option<Skew>,
    /// The first few counts. A number that goes up to one of them is probably an index.
    counts: Vec<i128>,
    /// Whether the parts of a bounded total get equal shares, rather than whatever is left.
    pub even_shares: bool,
    /// Above zero while a draw is being redone: styles are then set aside, since they may be
    /// what breaks the rule.
    pub shaken: u32,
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
            dice: Dice::new(seed, class.id(), index),
            index,
            class,
            mood: Mood::Plain,
            many_parts: false,
            skew: None,
            counts: Vec::new(),
            even_shares: true,
            shaken: 0,
            shared: None,
            styles: Vec::new(),
            recent: style::Recent::default(),
            strings: strings::Earlier::default(),
            wasted: 0,
        };
        let index = index.min(99) as usize;
        match (class.size(), FIRST_AT_MAX.get(index), FIRST_HUGE.get(index)) {
            (Size::Max, Some(&first), _) => (sampler.mood, sampler.many_parts) = first,
            (Size::Huge, _, Some(&(mood, skew))) => {
                (sampler.mood, sampler.skew) = (mood, Some(skew))
            }
            _ => sampler.roll_mood(),
        }
        sampler
    }

    fn roll_mood(&mut self) {
        if !self.is_biased() {
            return;
        }
        let large = self.size() >= Size::Large;
        self.mood = match self.dice.below(if large { 24 } else { 40 }) {
            0..=3 => Mood::Plain,
            4 if large || self.dice.one_in(4) => self.dice.choose(&[Mood::Highest, Mood::Lowest]),
            4..=6 => Mood::Extreme,
            7 => Mood::Heavy,
            10 if self.size() == Size::Large => Mood::AntiHash,
            8 | 9 if large => self.dice.choose(&[Mood::Highest, Mood::Lowest]),
            _ => Mood::Swarm,
        };
        let flags = self.dice.below(16);
        (self.many_parts, self.even_shares) = (flags & 1 == 0, flags & 2 == 0);
        self.shared = (flags < 4).then(|| Recipe::roll(&mut self.dice));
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
        self.roll_mood();
        self.shaken = attempt / 4;
        self.waste(wasted)
    }

    /// One side of a grid that a proposal makes, in `1..=most`; `other` is the other side.
    pub fn side(&mut self, most: usize, other: usize) -> usize {
        let ask = Ask { beside: other as u64, ..Ask::new("", Role::Count, 1, most as i128) };
        self.count(&ask, Spot::OUTSIDE) as usize
    }

    pub(super) fn count(&mut self, ask: &Ask, spot: Spot) -> i128 {
        let (lo, hi) = ask.aim;
        let slip = if self.shaken == 0 { 0 } else { self.dice.any_scale(1 << self.shaken.min(20)) };
        let dice = &mut self.dice;
        let count = match self.class.size() {
            _ if self.class == Class::Uniform => dice.between(lo, hi.min(lo + UNIFORM_REACH)),
            Size::Max | Size::Huge if ask.divides && !self.many_parts => lo.max(1) + slip,
            Size::Huge if let Some(skew) = self.skew => match (skew, self.counts.is_empty()) {
                (Skew::FewThenMost, true) | (Skew::MostThenFew, false) => lo + dice.between(2, 8),
                (Skew::MostThenHalf, false) => hi / 2 - slip,
                _ => hi - slip,
            },
            Size::Max => hi - slip,
            Size::Huge => match dice.below(11) {
                0..=2 => hi - slip,
                3 => hi - dice.between(1, 3),
                4 => lo + dice.between(0, 2),
                5 => hi.max(0).isqrt() * dice.between(1, 2),
                6 => special::near_power_of_two(dice, hi),
                7 => lo + dice.any_scale(hi - lo),
                8 => hi / 2,
                _ => dice.between(lo, hi),
            },
            size => {
                let (reach, volume) = size.reach();
                let room = volume / spot.volume.saturating_mul(ask.beside).max(1);
                let top = hi.min(lo + i128::from(reach.min(room)) + slip);
                match dice.below(8) {
                    _ if ask.divides && !self.many_parts => lo.max(1) + dice.between(0, 1),
                    0 => top,
                    1 => lo + dice.any_scale(top - lo),
                    2 if size > Size::Small => special::near_power_of_two(dice, top),
                    3 | 4 => dice.between((lo + top) / 2, top),
                    _ => dice.between(lo, top),
                }
            }
        };
        let count = if self.mood == Mood::AntiHash { 1 << count.max(1).ilog2() } else { count };
        let count = count.clamp(lo, hi);
        let is_wanted = self.skew.is_some() || self.mood == Mood::Heavy;
        if is_wanted && lo < hi && !ask.divides && self.counts.len() < 8 {
            self.counts.push(count);
        }
        count
    }

    /// Any value but a count. `items` is how large the input has grown.
    #[inline]
    pub(super) fn value(&mut self, ask: &Ask, spot: Spot, items: u64) -> i128 {
        let (lo, hi) =
            if ask.role == Role::Number { self.within_magnitude(ask.aim) } else { ask.aim };
        if spot.depth > 0 && ask.role == Role::Choice {
            let volume = self.size().reach().1.min(2000);
            let is_leaf = items > volume || spot.depth > 40;
            return if is_leaf { lo } else { self.dice.between(lo, hi) };
        }
        if self.shaken > 0 {
            return self.dice.between(lo, hi);
        }
        if self.skew == Some(Skew::MostThenHalf) && spot.length == 0 && ask.role == Role::Number {
            return lo.midpoint(hi);
        }
        if self.mood == Mood::Plain {
            let is_bound = spot.length == 0 && ask.role == Role::Number && self.size() == Size::Max;
            return if is_bound { hi } else { self.dice.between(lo, hi) };
        }
        let at = match self.styles.iter().position(|(site, _)| *site == ask.site) {
            Some(at) => at,
            None => self.add_style(ask),
        };
        let value = self.styles[at].1.draw(&mut self.dice, (lo, hi), spot, &self.recent);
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
        let (origin, reach) = (simplest(lo, hi), i128::from(reach) << self.shaken.min(40));
        (lo.max(origin - reach), hi.min(origin + reach))
    }

    fn add_style(&mut self, ask: &Ask) -> usize {
        let is_kind = matches!(ask.role, Role::Choice | Role::Available(_));
        let recipe = match self.mood {
            Mood::Swarm => match self.shared {
                Some(shared) if !is_kind && !self.dice.one_in(5) => shared,
                _ => Recipe::roll(&mut self.dice),
            },
            Mood::Extreme => self.dice.choose(&[Recipe::LOWEST, Recipe::HIGHEST, Recipe::UNIFORM]),
            _ if is_kind => Recipe::UNIFORM,
            Mood::Plain => Recipe::UNIFORM,
            Mood::Heavy
                if ask.role != Role::Number
                    || self.counts.iter().any(|count| (count - ask.hi).abs() <= 1) =>
            {
                Recipe::UNIFORM
            }
            Mood::Highest | Mood::Heavy => Recipe::HIGHEST,
            Mood::Lowest => Recipe::LOWEST,
            Mood::AntiHash => Recipe::THUE_MORSE,
            Mood::ByTurns(first) => {
                [Recipe::LOWEST, Recipe::HIGHEST][(first + self.styles.len()) % 2]
            }
            Mood::Ascending => Recipe::ASCENDING,
            Mood::Descending => Recipe::DESCENDING,
        };
        self.styles.push((ask.site, Style::new(recipe)));
        self.styles.len() - 1
    }
}
