//! Prints how the shrinker does on the public shrinking challenge.

mod challenges;

const SEEDS: u64 = 100;
const MISSES_SHOWN: usize = 3;

fn main() {
    println!(
        "| Challenge | At the minimum | Mean evaluations | From the minimum | Best reported |"
    );
    println!("|---|--:|--:|--:|--:|");
    for challenge in challenges::all() {
        let measured = challenge.measure(SEEDS);
        println!(
            "| {} | {} of {SEEDS} | {:.0} | {} | {} |",
            challenge.name,
            SEEDS - measured.misses.len() as u64,
            measured.mean_evaluations,
            measured.evaluations_from_minimum,
            challenge.best_reported.map_or("none".to_owned(), |best| best.to_string()),
        );
        for miss in measured.misses.iter().take(MISSES_SHOWN) {
            eprintln!("  ended at {miss}");
        }
    }
}
