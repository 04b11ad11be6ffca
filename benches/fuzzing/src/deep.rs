//! Fuzzes the deep bug of the problem that `PROBLEM` names.
#![no_main]

mod deep_bugs;

use duipai::macro_support::Fuzzed;
use duipai::solvers::game2048::Rules;

fn problem() -> Fuzzed {
    match std::env::var("PROBLEM").expect("PROBLEM is set").as_str() {
        "2048" => deep_bugs::game2048(Rules::Strict, |_, _| ()).into(),
        "2048-lenient" => deep_bugs::game2048(Rules::Lenient, |_, _| ()).into(),
        "sliding" => deep_bugs::sliding(|_| ()).into(),
        "sliding-grid" => deep_bugs::sliding_grid(|_, _, _| ()).into(),
        "ball" => deep_bugs::ball(|_| ()).into(),
        other => panic!("there is no problem {other}"),
    }
}

duipai::fuzz_target!(problem());
