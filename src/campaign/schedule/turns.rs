//! Shares the threads of a search between its solutions.
//!
//! The solution that has had the least time goes next, so that a slow one starves no other. All
//! times are measured from the start of the search.

use std::time::Duration;

use super::{Batch, Scheduler};

/// A thread stays this long with one solution, whose processes it then has warm.
const TURN_TIME: Duration = Duration::from_millis(40);

/// The solution that a thread is working on.
#[derive(Clone, Copy)]
pub(in crate::campaign) struct Turn {
    pub solution: usize,
    started: Duration,
}

pub(in crate::campaign) struct Turns<'a> {
    solutions: Vec<Participant<'a>>,
    threads: u32,
    /// The time that the user gave, if any.
    budget: Option<Duration>,
    deadline: Option<Duration>,
}

struct Participant<'a> {
    scheduler: Scheduler<'a>,
    /// The time that its batches took, with an estimate for those that are still running.
    time: Duration,
    has_started: bool,
    has_ended: bool,
}

impl<'a> Turns<'a> {
    pub fn new(threads: usize, budget: Option<Duration>) -> Self {
        Self { solutions: Vec::new(), threads: threads as u32, budget, deadline: budget }
    }

    pub fn add(&mut self, scheduler: Scheduler<'a>) {
        self.solutions.push(Participant {
            scheduler,
            time: Duration::ZERO,
            has_started: false,
            has_ended: false,
        });
    }

    pub fn scheduler(&mut self, solution: usize) -> &mut Scheduler<'a> {
        &mut self.solutions[solution].scheduler
    }

    pub fn is_past_deadline(&self, now: Duration) -> bool {
        self.deadline.is_some_and(|deadline| now >= deadline)
    }

    /// The next work for a thread whose last turn was `last`. None once the search is over.
    pub fn next_batch(&mut self, last: Option<Turn>, now: Duration) -> Option<(Turn, Batch)> {
        loop {
            let turn = match last {
                Some(turn)
                    if now < turn.started + TURN_TIME && self.may_run(turn.solution, now) =>
                {
                    turn
                }
                _ => Turn { solution: self.least_served(now)?, started: now },
            };
            let budget = self.budget_of_each(now);
            let participant = &mut self.solutions[turn.solution];
            participant.has_started = true;
            match participant.scheduler.next_batch(budget) {
                Some(batch) => {
                    participant.time += batch.estimate;
                    return Some((turn, batch));
                }
                None => participant.has_ended = true,
            }
        }
    }

    pub fn finish_batch(&mut self, solution: usize, batch: &Batch, took: Duration) {
        let participant = &mut self.solutions[solution];
        participant.time = (participant.time + took).saturating_sub(batch.estimate);
        participant.scheduler.finish_batch(batch, took);
    }

    /// Ends a solution's search at `position`. Its last batch `took` this long, perhaps in waiting
    /// for a hang, which is not to come out of the other solutions' time.
    pub fn end(&mut self, solution: usize, position: u64, took: Duration) {
        self.solutions[solution].has_ended = true;
        self.solutions[solution].scheduler.stop_at(position);
        if let Some(deadline) = &mut self.deadline {
            *deadline = deadline.saturating_add(took / self.threads);
        }
    }

    fn may_run(&self, solution: usize, now: Duration) -> bool {
        let participant = &self.solutions[solution];
        // A solution that passed on tiny inputs alone would pass falsely, so its opening is run even
        // after the deadline.
        let is_owed_more = !participant.has_started || participant.scheduler.is_in_opening();
        let has_work = !participant.has_ended || participant.scheduler.has_ready_round();
        has_work && (is_owed_more || !self.is_past_deadline(now))
    }

    fn least_served(&self, now: Duration) -> Option<usize> {
        let runnable = (0..self.solutions.len()).filter(|&at| self.may_run(at, now));
        runnable.min_by_key(|&at| (self.solutions[at].has_started, self.solutions[at].time))
    }

    fn budget_of_each(&self, now: Duration) -> Duration {
        match self.budget {
            Some(budget) if !self.is_past_deadline(now) => {
                budget.saturating_mul(self.threads) / self.solutions.len() as u32
            }
            _ => Duration::ZERO,
        }
    }
}
