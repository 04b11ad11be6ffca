//! Every public shrinking challenge reaches its minimum from each of 100 seeds.

#[path = "../../benches/shrinking/challenges.rs"]
#[expect(dead_code, reason = "only the benchmark prints the figures of other libraries")]
mod definitions;

/// How many more evaluations a challenge may take from a random failure than from its minimum.
const MAX_MEAN_EVALUATIONS_TO_MINIMUM: f64 = 500.0;

#[test]
fn all_reach_their_minimum_in_few_evaluations() {
    for challenge in definitions::all() {
        let measured = challenge.measure(100);
        assert!(measured.misses.is_empty(), "{}: {:?}", challenge.name, measured.misses);
        let to_minimum = measured.mean_evaluations - measured.evaluations_from_minimum as f64;
        assert!(to_minimum < MAX_MEAN_EVALUATIONS_TO_MINIMUM, "{}: {to_minimum}", challenge.name);
    }
}
