//! One case source in a schedule: its share of the search, and how far it has got.

use std::collections::VecDeque;
use std::ops::Range;
use std::time::Duration;

use crate::campaign::sources::{CaseSource, Objective};
use crate::input::Class;

/// A batch should take about this long: enough to make its overhead small, and little enough for
/// a failure or an interrupt to end the search promptly.
const BATCH_TIME: Duration = Duration::from_millis(8);
const MAX_BATCH_CASES: u64 = 1024;

pub(in crate::campaign) struct Lane<'a> {
    pub(super) name: LaneName,
    pub(super) source: Box<dyn CaseSource + 'a>,
    pub(super) share: Share,
    /// How many cases it has named, for this shard or another.
    pub(super) taken: u64,
    pub(super) is_spent: bool,
    /// The time that its cases took, with an estimate for those that are still running.
    pub(super) time: Duration,
    pub(super) pace: Pace,
    /// It is spent once it has named this many cases.
    pub(super) case_limit: u64,
    /// The positions of its rounds that are due, but must wait for the one that is running.
    pub(super) waiting_rounds: VecDeque<Range<u64>>,
    pub(super) has_running_round: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LaneName {
    /// Cases that tokens name.
    Class(Class),
    TinySets,
    Mutation,
    Recipes(Objective),
}

#[derive(Clone, Copy)]
pub(super) struct Share {
    pub kind: LaneKind,
    /// Its part of a timed search, relative to the other lanes' weights.
    pub time_weight: u32,
    pub spacing: Spacing,
    /// The shard that gets its first case. Lanes differ in this, so that the costly first cases of
    /// the large classes do not all go to one shard.
    pub first_shard: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LaneKind {
    /// All tiny inputs, in order.
    Exhaustive,
    /// Cases that are cheap enough to run many at a time.
    Small,
    Large,
    /// Cases at the upper bounds.
    Largest,
}

/// How often a lane's cases come in a search with a number of cases to run.
#[derive(Clone, Copy)]
pub(super) enum Spacing {
    /// This many of every thousand cases.
    PerThousand(u64),
    /// Case `i` comes after `factor * i^power` cases, and so ever more rarely.
    Growing { factor: u64, power: u32 },
}

impl<'a> Lane<'a> {
    pub(super) fn new(name: LaneName, source: Box<dyn CaseSource + 'a>, share: Share) -> Self {
        Self {
            name,
            source,
            share,
            taken: 0,
            is_spent: false,
            time: Duration::ZERO,
            pace: Pace::default(),
            case_limit: u64::MAX,
            waiting_rounds: VecDeque::new(),
            has_running_round: false,
        }
    }

    pub(super) fn class(&self) -> Option<Class> {
        match self.name {
            LaneName::Class(class) => Some(class),
            LaneName::TinySets | LaneName::Mutation | LaneName::Recipes(_) => None,
        }
    }

    /// Whether what it names next depends on how its earlier cases went.
    pub(super) fn is_guided(&self) -> bool {
        matches!(self.name, LaneName::Mutation | LaneName::Recipes(_))
    }

    pub(super) fn is_large(&self) -> bool {
        matches!(self.share.kind, LaneKind::Large | LaneKind::Largest)
    }
}

/// What cases cost in the last batch.
#[derive(Clone, Copy, Default)]
pub(super) struct Pace {
    per_case: Duration,
    cases: u64,
}

impl Pace {
    pub fn of(cases: usize, took: Duration) -> Self {
        Self { per_case: took / cases.max(1) as u32, cases: cases as u64 }
    }

    /// A batch is at most twice the last, since one cheap case says little about the next.
    pub fn next_batch_size(self) -> usize {
        let fitting = BATCH_TIME.as_nanos() / self.per_case.as_nanos().max(1);
        (fitting as u64).min(2 * self.cases).clamp(1, MAX_BATCH_CASES) as usize
    }

    pub fn estimate(self, cases: usize) -> Duration {
        self.per_case * cases as u32
    }
}
