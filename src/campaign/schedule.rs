//! The order in which one trial's cases run.
//!
//! Both schedules open alike: the tiniest inputs, then one case of each class from small to large,
//! which shows where a slow reference gives out, then more at the upper bounds. With a number of
//! cases to run, the rest follows a fixed pattern, the same for any number of threads. With a time
//! to fill, the classes share that time, whatever their cases cost.

use std::time::Duration;

use super::inputs::Inputs;
use super::{CaseId, Settings};
use crate::input::Size;
use crate::input::sampler_v1::Class;

/// How many of the tiniest inputs come before anything else. A timed campaign goes on with them
/// until they have had `HEAD_START`.
const TINIEST: u64 = 32;
const HEAD_START: Duration = Duration::from_millis(80);
/// How many cases at the upper bounds belong to the opening.
const OPENING_AT_MAX: u64 = 4;
/// How long a batch should take, and the most cases in one.
const BATCH_TIME: Duration = Duration::from_millis(8);
const MAX_BATCH: u64 = 1024;

/// One class of cases, and how far it has got.
struct Lane {
    class: Class,
    next: u64,
    is_spent: bool,
    time: Duration,
    pace: Pace,
}

/// What a case has cost lately.
#[derive(Clone, Copy, Default)]
struct Pace {
    per_case: Duration,
    last_batch: u64,
}

impl Pace {
    /// Batches grow slowly, since one cheap case says little about the next.
    fn batch(self) -> u64 {
        let fitting = BATCH_TIME.as_nanos() / self.per_case.as_nanos().max(1);
        (fitting as u64).min(2 * self.last_batch).clamp(1, MAX_BATCH)
    }

    fn observe(&mut self, cases: usize, took: Duration) {
        *self = Pace { per_case: took / cases.max(1) as u32, last_batch: cases as u64 };
    }
}

impl Lane {
    /// Its share of a timed campaign, and its cases in a thousand of a counted one.
    fn weights(&self) -> (u32, u64) {
        match self.class {
            Class::Exhaustive => (10, 250),
            Class::Uniform | Class::Generator => (1, 1000),
            Class::Sampled(size, magnitude) => {
                (match size {
                    Size::Tiny => [(3, 50), (2, 30), (6, 110)],
                    Size::Small => [(8, 130), (4, 60), (10, 170)],
                    Size::Modest => [(5, 55), (3, 30), (7, 75)],
                    Size::Medium => [(3, 8), (2, 5), (5, 12)],
                    Size::Large => [(2, 0), (1, 0), (5, 0)],
                    Size::Huge => [(8, 0); 3],
                    Size::Max => [(18, 0); 3],
                })[magnitude as usize]
            }
        }
    }

    /// When its next case is due in the fixed pattern, in thousandths of a case. Large cases get
    /// ever rarer, so that a long campaign is not all spent on them.
    fn due(&self) -> u128 {
        let (index, opening) = (u128::from(self.next), u128::from(TINIEST));
        match (self.class, self.class.size()) {
            (Class::Exhaustive, _) if index < opening => index * 1000,
            (Class::Exhaustive, _) => opening * 1000 + (index - opening + 1) * 4000,
            (_, Size::Max) => (opening + 2 * index.pow(3)) * 1000,
            (_, Size::Huge) => (opening + 12 * index.pow(3)) * 1000,
            (_, Size::Large) => (opening + 60 * index.pow(2)) * 1000,
            _ => opening * 1000 + index * 1_000_000 / u128::from(self.weights().1),
        }
    }

    /// Whether it is still owed a case of the opening.
    fn is_opening(&self) -> bool {
        !self.is_spent && self.next < if self.class == Class::Exhaustive { TINIEST } else { 1 }
    }

    fn is_large(&self) -> bool {
        self.class.size() >= Size::Large
    }
}

/// Some cases handed to a worker.
pub(super) struct Order {
    pub cases: Vec<CaseId>,
    /// The place of each in the schedule, from 1.
    pub positions: Vec<u64>,
    /// The lane that all are from, in a timed campaign.
    lane: Option<usize>,
    pub estimate: Duration,
}

pub(super) struct Schedule {
    lanes: Vec<Lane>,
    position: u64,
    last_position: Option<u64>,
    shard: (u64, u64),
    pace: Pace,
}

impl Schedule {
    pub fn new(inputs: &Inputs, settings: &Settings) -> Self {
        let wanted = |class: &Class| settings.sizes.contains(&class.size());
        let classes = match inputs.generator {
            _ if !inputs.can_generate() => Vec::new(),
            Some(_) => vec![Class::Generator],
            None if settings.uniform => vec![Class::Uniform],
            None => {
                [Class::Exhaustive].into_iter().chain(Class::sampled()).filter(wanted).collect()
            }
        };
        let lane = |class| Lane {
            class,
            next: 0,
            is_spent: false,
            time: Duration::ZERO,
            pace: Pace::default(),
        };
        let lanes = classes.into_iter().map(lane).collect();
        Self {
            lanes,
            position: 0,
            last_position: settings.cases,
            shard: settings.shard,
            pace: Pace::default(),
        }
    }

    pub fn is_opening(&self) -> bool {
        self.lanes.iter().any(Lane::is_opening)
    }

    /// The next cases of this shard, or nothing once there are no more. `share` is the time
    /// that this trial can expect in all.
    pub fn next(&mut self, inputs: &Inputs, share: Duration) -> Option<Order> {
        let mut order = Order {
            cases: Vec::new(),
            positions: Vec::new(),
            lane: None,
            estimate: Duration::ZERO,
        };
        match self.last_position {
            Some(last) => self.fill_in_fixed_order(inputs, last, &mut order),
            None => self.fill_by_time(inputs, share, &mut order),
        }
        (!order.cases.is_empty()).then_some(order)
    }

    fn open_lanes(&self) -> impl Iterator<Item = usize> {
        (0..self.lanes.len()).filter(|&at| !self.lanes[at].is_spent)
    }

    fn fill_in_fixed_order(&mut self, inputs: &Inputs, last: u64, order: &mut Order) {
        let mut due: Vec<_> = self.lanes.iter().map(Lane::due).collect();
        while self.position < last && (order.cases.len() as u64) < self.pace.batch() {
            let Some(at) = self.open_lanes().min_by_key(|&at| due[at]) else { break };
            // A large case goes alone, so that other threads are not left waiting for its batch.
            let is_large = self.lanes[at].is_large();
            if is_large && !order.cases.is_empty() {
                break;
            }
            self.take(inputs, at, order);
            due[at] = self.lanes[at].due();
            if is_large && !order.cases.is_empty() {
                order.lane = Some(at);
                break;
            }
        }
        order.estimate = self.pace.per_case * order.cases.len() as u32;
    }

    /// `share` is the time that this trial can expect in all.
    fn neediest_lane(&self, share: Duration) -> Option<usize> {
        let head_start = HEAD_START.min(share / 12);
        let small = || self.open_lanes().filter(|&at| !self.lanes[at].is_large());
        let poverty = |&at: &usize| self.lanes[at].time / self.lanes[at].weights().0;
        let is_first = |&at: &usize| {
            let lane = &self.lanes[at];
            lane.is_opening() || (lane.class == Class::Exhaustive && lane.time < head_start)
        };
        let is_owed = |&at: &usize| {
            let lane = &self.lanes[at];
            let is_cheap_max = lane.class.size() == Size::Max && lane.time < share / 5;
            lane.is_opening() || (is_cheap_max && lane.next < OPENING_AT_MAX)
        };
        // A few large cases can take all the time there is, so the small ones keep pace with them.
        let time_of = |large| {
            self.lanes
                .iter()
                .filter(|lane| lane.is_large() == large)
                .map(|lane| lane.time)
                .sum::<Duration>()
        };
        let is_behind = time_of(false) < (head_start * 3).max(time_of(true) / 2);
        (small().find(is_first))
            .or_else(|| small().filter(|_| is_behind).min_by_key(poverty))
            .or_else(|| self.open_lanes().find(is_owed))
            .or_else(|| self.open_lanes().min_by_key(poverty))
    }

    fn fill_by_time(&mut self, inputs: &Inputs, share: Duration, order: &mut Order) {
        while order.cases.is_empty() {
            let Some(at) = self.neediest_lane(share) else { return };
            let pace = self.lanes[at].pace;
            while !self.lanes[at].is_spent && (order.cases.len() as u64) < pace.batch() {
                self.take(inputs, at, order);
            }
            (order.lane, order.estimate) = (Some(at), pace.per_case * order.cases.len() as u32);
            self.lanes[at].time += order.estimate;
        }
    }

    /// Moves a lane on by one case, which joins the order if it belongs to this shard.
    fn take(&mut self, inputs: &Inputs, at: usize, order: &mut Order) {
        let lane = &mut self.lanes[at];
        let id = CaseId { class: lane.class, index: lane.next };
        if id.class == Class::Exhaustive && !inputs.has_tiny(id.index) {
            lane.is_spent = true;
            return;
        }
        lane.next += 1;
        self.position += 1;
        if (id.index + u64::from(id.class.id())) % self.shard.1 == self.shard.0 {
            order.cases.push(id);
            order.positions.push(self.position);
        }
    }

    pub fn finish(&mut self, order: &Order, took: Duration) {
        match order.lane {
            Some(at) => {
                let lane = &mut self.lanes[at];
                lane.time = (lane.time + took).saturating_sub(order.estimate);
                lane.pace.observe(order.cases.len(), took);
            }
            None => self.pace.observe(order.cases.len(), took),
        }
    }
}
