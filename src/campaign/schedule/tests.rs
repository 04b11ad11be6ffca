//! Schedules played out against made-up costs, with no clock and no program.

use std::time::Duration;

use super::lane::{Lane, LaneName};
use super::shares::{all_classes, share_of};
use super::{Scheduler, Turns};
use crate::campaign::sources::{CaseRequest, NumberedSource};
use crate::input::Magnitude;
use crate::input::Size;
use crate::input::sampler_v1::{CaseId, Class};
use crate::results::Shard;

fn millis(count: u64) -> Duration {
    Duration::from_millis(count)
}

fn scheduler(case_limit: Option<u64>, shard: Option<Shard>) -> Scheduler<'static> {
    let classes = all_classes();
    let lane = |class| {
        Lane::new(LaneName::Class(class), Box::new(NumberedSource::new(class)), share_of(class))
    };
    Scheduler::new(classes.map(lane).collect(), case_limit, shard)
}

fn id_of(request: &CaseRequest) -> CaseId {
    request.case_id().expect("these lanes name only generated cases")
}

/// A case with its position, the solution that ran it, and the time at which it started.
struct Played {
    solution: usize,
    position: u64,
    id: CaseId,
    started: Duration,
}

/// Plays a search on one thread. `cost` gives the time of a solution on a class.
fn play(mut turns: Turns, cost: impl Fn(usize, Class) -> Duration) -> Vec<Played> {
    let mut played = Vec::new();
    let mut now = Duration::ZERO;
    let mut last = None;
    while let Some((turn, batch)) = turns.next_batch(last, now) {
        let batch_started = now;
        for (request, &position) in batch.requests.iter().zip(&batch.positions) {
            let id = id_of(request);
            played.push(Played { solution: turn.solution, position, id, started: now });
            now += cost(turn.solution, id.class);
        }
        turns.finish_batch(turn.solution, &batch, now - batch_started);
        last = Some(turn);
    }
    played
}

fn counted_search(shard: Option<Shard>, cost: Duration) -> Vec<(u64, CaseId)> {
    let mut turns = Turns::new(1, None);
    turns.add(scheduler(Some(3000), shard));
    play(turns, |_, _| cost).iter().map(|case| (case.position, case.id)).collect()
}

fn timed_search(solutions: usize, budget: Duration) -> Turns<'static> {
    let mut turns = Turns::new(1, Some(budget));
    for _ in 0..solutions {
        turns.add(scheduler(None, None));
    }
    turns
}

fn usual_cost(class: Class) -> Duration {
    if class.size() >= Size::Large { millis(20) } else { Duration::from_micros(100) }
}

#[test]
fn a_counted_search_has_one_order_whatever_its_cases_cost() {
    let quick = counted_search(None, Duration::from_micros(1));
    assert_eq!(quick.len(), 3000);
    assert_eq!(quick, counted_search(None, millis(100)));
}

#[test]
fn the_shards_of_a_counted_search_add_up_to_it() {
    let shard = |index| counted_search(Some(Shard { index, count: 3 }), millis(1));
    let mut all = [shard(0), shard(1), shard(2)].concat();
    all.sort_by_key(|&(position, _)| position);
    assert_eq!(all, counted_search(None, millis(1)));
}

#[test]
fn a_timed_search_shares_its_time_by_weight() {
    let played = play(timed_search(1, millis(60_000)), |_, class| usual_cost(class));
    let classes: Vec<_> = all_classes().collect();
    let all_weights: u32 = classes.iter().map(|&class| share_of(class).time_weight).sum();
    for class in classes {
        let cases = played.iter().filter(|case| case.id.class == class).count() as u32;
        let expected = millis(60_000) * share_of(class).time_weight / all_weights;
        assert!((usual_cost(class) * cases).abs_diff(expected) < expected / 10, "{class}");
    }
}

#[test]
fn small_cases_keep_a_third_of_the_time_when_large_ones_are_very_slow() {
    let cost = |class: Class| if class.size() >= Size::Large { millis(1500) } else { millis(1) };
    let played = play(timed_search(1, millis(10_000)), |_, class| cost(class));
    let small = played.iter().filter(|case| case.id.class.size() < Size::Large).count();
    assert!(small > 2500, "{small}");
}

#[test]
fn a_slow_solution_does_not_starve_a_quick_one() {
    let cost = |solution, class| usual_cost(class) * if solution == 0 { 1 } else { 20 };
    let played = play(timed_search(2, millis(20_000)), cost);
    let of_quick = played.iter().filter(|case| case.solution == 0);
    let time: Duration = of_quick.map(|case| usual_cost(case.id.class)).sum();
    assert!(time.abs_diff(millis(10_000)) < millis(500), "{time:?}");
}

#[test]
fn every_program_of_many_gets_its_opening_after_the_deadline() {
    let played = play(timed_search(50, millis(1000)), |_, class| usual_cost(class));
    assert!(played.last().unwrap().started > millis(1000));
    for solution in 0..50 {
        let is_largest =
            |case: &Played| case.solution == solution && case.id.class.size() == Size::Max;
        assert!(played.iter().any(is_largest), "{solution}");
    }
}

#[test]
fn waiting_for_a_hang_does_not_use_up_the_other_solutions_time() {
    let mut turns = timed_search(2, millis(1000));
    turns.end(0, 1, millis(4000));
    assert!(!turns.is_past_deadline(millis(4999)));
    assert!(turns.is_past_deadline(millis(5000)));
}

#[test]
fn the_largest_size_and_extreme_values_come_within_ten_cases_in_either_order() {
    let timed = play(timed_search(1, millis(1000)), |_, class| usual_cost(class));
    let timed: Vec<_> = timed.iter().map(|case| (case.position, case.id)).collect();
    for cases in [timed, counted_search(None, millis(1))] {
        for class in [Class::Extreme(Size::Small), Class::Extreme(Size::Max)] {
            assert!(
                cases.iter().any(|&(position, id)| position <= 10 && id.class == class),
                "{class}"
            );
        }
    }
}

#[test]
fn a_program_that_is_slower_than_the_whole_budget_still_runs_every_size() {
    let played = play(timed_search(1, millis(100)), |_, _| millis(1500));
    for size in Size::ALL {
        assert!(played.iter().any(|case| case.id.class.size() == size), "{size:?}");
    }
    assert!(played.len() < 15);
}

#[test]
fn a_quick_program_runs_small_cases_before_the_large_ones_of_its_opening() {
    let played = play(timed_search(1, millis(10_000)), |_, class| usual_cost(class));
    let first_large = played.iter().position(|case| case.id.class.size() >= Size::Large).unwrap();
    assert!(first_large > 500 && played[first_large].started < millis(100));
    let mut positions: Vec<_> = played.iter().map(|case| case.position).collect();
    positions.sort_unstable();
    assert!(positions.into_iter().eq(1..=played.len() as u64));
}

/// A search of 1,000 cases, with a lane that is taken for a guided one.
fn search_with_guided_lane() -> Turns<'static> {
    let class = Class::Sampled(Size::Small, Magnitude::Full);
    let lane = |name| Lane::new(name, Box::new(NumberedSource::new(class)), share_of(class));
    let lanes = vec![lane(LaneName::Class(class)), lane(LaneName::Mutation)];
    let mut turns = Turns::new(2, None);
    turns.add(Scheduler::new(lanes, Some(1000), None));
    turns
}

/// The positions of the guided lane's rounds, if the first of them is still running when all other
/// cases are done and the search has been ended at `stop`.
fn rounds_after_a_slow_one(stop: Option<u64>) -> Vec<Vec<u64>> {
    let mut turns = search_with_guided_lane();
    let mut running = Vec::new();
    while let Some((_, batch)) = turns.next_batch(None, Duration::ZERO) {
        match batch.lane {
            Some(1) => running.push(batch),
            _ => turns.finish_batch(0, &batch, millis(1)),
        }
    }
    assert_eq!(running.len(), 1);
    if let Some(position) = stop {
        turns.end(0, position, Duration::ZERO);
    }
    let mut rounds = Vec::new();
    while let Some(batch) = running.pop() {
        turns.finish_batch(0, &batch, millis(1));
        rounds.push(batch.positions);
        running.extend(turns.next_batch(None, Duration::ZERO).map(|(_, next)| next));
    }
    rounds
}

#[test]
fn guided_rounds_wait_for_one_another_and_keep_their_positions() {
    let all = rounds_after_a_slow_one(None);
    let on_one_thread = play(search_with_guided_lane(), |_, _| millis(1));
    let has_started_round = |round: &Vec<u64>| {
        let case = on_one_thread.iter().find(|case| case.position == round[0]).unwrap();
        case.id.index.is_multiple_of(all[0].len() as u64)
    };
    assert!(all.len() > 5 && all.iter().all(has_started_round));
    assert_eq!(rounds_after_a_slow_one(Some(all[3][0] - 1)), all[..3]);
}
