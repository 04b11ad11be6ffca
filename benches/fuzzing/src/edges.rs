//! Counts the edges of the solvers that some inputs take.
//!
//! ```text
//! edges PROBLEM blind SEED SECONDS    a blind campaign, which also looks for the deep bug
//! edges PROBLEM corpus FOLDER         the entries that a fuzz target kept
//! ```

mod deep_bugs;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{env, fs};

use counted_solvers::solvers::game2048 as counted;
use duipai::solvers::game2048::{Move, Rules};
use duipai::{Campaign, internals};

/// One for each instrumented edge, set once it has been taken.
static FLAGS: OnceLock<&[AtomicBool]> = OnceLock::new();

/// The instrumented code calls this as the program starts.
///
/// # Safety
///
/// The two must be the ends of an array of flags that lives for ever.
#[unsafe(no_mangle)]
unsafe extern "C" fn __sanitizer_cov_bool_flag_init(
    start: *const AtomicBool,
    end: *const AtomicBool,
) {
    // SAFETY: the caller says so, and the flags are only read once the solvers have returned.
    FLAGS.get_or_init(|| unsafe {
        std::slice::from_raw_parts(start, end.offset_from_unsigned(start))
    });
}

fn run_game2048(moves: &[Move], rules: Rules) {
    use counted::Direction::{Down, Left, Right, Up};
    let copy = |&Move { row, col, tile, direction }| counted::Move {
        row,
        col,
        tile,
        direction: [Up, Down, Left, Right][direction as usize],
    };
    let rules =
        if rules == Rules::Strict { counted::Rules::Strict } else { counted::Rules::Lenient };
    counted_solvers::run_game2048(&moves.iter().map(copy).collect::<Vec<_>>(), rules);
}

fn campaign(problem: &str) -> Campaign {
    match problem {
        "2048" => Campaign::new(deep_bugs::game2048(Rules::Strict, run_game2048)),
        "2048-lenient" => Campaign::new(deep_bugs::game2048(Rules::Lenient, run_game2048)),
        "sliding" => Campaign::new(deep_bugs::sliding(counted_solvers::run_sliding)),
        "sliding-grid" => Campaign::new(deep_bugs::sliding_grid(counted_solvers::run_sliding_grid)),
        "ball" => Campaign::new(deep_bugs::ball(counted_solvers::run_ball)),
        _ => panic!("there is no problem {problem}"),
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    match &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [problem, "blind", seed, seconds] => {
            let campaign =
                campaign(problem).seed(seed.parse()?).time(Duration::from_secs(seconds.parse()?));
            let report = internals::blind(campaign).jobs(1).run()?;
            let result = if report.findings().next().is_some() { "found" } else { "missed" };
            println!("{} {} {result}", edges_taken(), report.cases());
        }
        [problem, "corpus", folder] => {
            let campaign = campaign(problem).jobs(1);
            for entry in fs::read_dir(folder)? {
                let text = internals::text_of_entry(problem, &fs::read(entry?.path())?)?;
                // The solver has run even if the input is too large to judge, which is an error here.
                let _ = campaign.shrink(str::from_utf8(&text)?);
            }
            println!("{}", edges_taken());
        }
        _ => return Err("see the top of edges.rs for the arguments".into()),
    }
    Ok(())
}

fn edges_taken() -> usize {
    let flags = FLAGS.get().expect("built through count-edges");
    flags.iter().filter(|flag| flag.load(Ordering::Relaxed)).count()
}
