//! Proof that the harness can fail: a seeded campaign and bolero each catch every planted bug.
//! `make fuzz-planted` does the same with libFuzzer.

mod bugs;
#[path = "../properties/seeded.rs"]
mod seeded;

use std::panic::AssertUnwindSafe;

use duipai::{Campaign, Report, Size};

fn campaign_for(bug: &str) -> Campaign {
    let (_, campaign, ..) = bugs::all().into_iter().find(|(name, ..)| *name == bug).unwrap();
    campaign
}

/// The number of tokens in the smallest input that shows `bug`.
fn fewest_tokens(bug: &str) -> usize {
    const TOKENS_PER_MOVE: usize = 4;
    match bug {
        "2048-merges-twice" | "2048-merges-from-the-far-side" => 1 + 3 * TOKENS_PER_MOVE,
        "2048-skips-the-last-game-over-test" => 1 + 16 * TOKENS_PER_MOVE,
        "sliding-forgets-the-blank" | "sliding-counts-the-blank" => 16,
        // These start with two sizes.
        "grid-trusts-parity-on-a-line" => 2 + 4,
        "grid-treats-all-widths-as-even" => 2 + 6,
        "ball-assumes-a-first-move" | "ball-joins-moves-too-eagerly" => 2 + 4,
        _ => panic!("the smallest input for {bug} is not listed"),
    }
}

/// The input of the report's only finding.
fn shrunk_input(bug: &str, report: &Report) -> String {
    let inputs: Vec<_> = report.findings().map(|finding| finding.input().into_owned()).collect();
    let [input] = &inputs[..] else { panic!("{bug} should give one finding: {report}") };
    input.clone()
}

fn assert_has_fewest_tokens(bug: &str, input: &str) {
    assert_eq!(input.split_whitespace().count(), fewest_tokens(bug), "{bug}:\n{input}");
}

#[test]
fn a_campaign_catches_every_bug_and_its_token_replays_it() {
    for (bug, campaign, ..) in bugs::all() {
        let campaign =
            campaign.sizes([Size::Tiny, Size::Small, Size::Modest]).seed(1).cases(20_000);
        let report = campaign.run().unwrap();
        let input = shrunk_input(bug, &report);
        let token = report.findings().next().unwrap().replay_token().unwrap();
        assert_eq!(shrunk_input(bug, &campaign.replay(&token).unwrap()), input, "{bug}");
    }
}

#[test]
fn bolero_catches_every_bug_and_its_bytes_become_a_shrunk_input() {
    for (bug, campaign, fuzz, _) in bugs::all() {
        let fuzz = AssertUnwindSafe(fuzz);
        let property = |bytes: &[u8]| _ = (*fuzz)(bytes);
        let failing_bytes = seeded::target(20_000).for_each(property);
        let bytes = failing_bytes.unwrap_or_else(|| panic!("{bug} was not caught"));
        let input = shrunk_input(bug, &campaign.shrink_artifact(&bytes).unwrap());
        assert_has_fewest_tokens(bug, &input);
        // As text it is legal, and still shows the bug.
        assert_eq!(shrunk_input(bug, &campaign.shrink(&input).unwrap()), input, "{bug}");
    }
}

#[test]
fn any_game_that_ends_on_a_full_board_shrinks_to_16_moves() {
    let bug = "2048-skips-the-last-game-over-test";
    for (seed, size) in (0..12).zip([Size::Modest, Size::Medium, Size::Large].into_iter().cycle()) {
        let report = campaign_for(bug).sizes([size]).seed(seed).cases(2000).run().unwrap();
        assert_has_fewest_tokens(bug, &shrunk_input(bug, &report));
    }
}

/// What `bug` shrinks to from a medium case, for each of a few seeds.
fn shrunk_from_medium_cases(bug: &str) -> impl Iterator<Item = String> {
    (0..5).map(move |seed| {
        shrunk_input(bug, &campaign_for(bug).sizes([Size::Medium]).seed(seed).run().unwrap())
    })
}

#[test]
fn medium_failures_shrink_to_the_fewest_tokens() {
    for bug in [
        "2048-merges-twice",
        "2048-merges-from-the-far-side",
        "grid-trusts-parity-on-a-line",
        "grid-treats-all-widths-as-even",
    ] {
        for input in shrunk_from_medium_cases(bug) {
            assert_has_fewest_tokens(bug, &input);
        }
    }
}

#[test]
fn medium_failures_shrink_to_the_known_minimum() {
    for (bug, minimum) in [
        ("sliding-forgets-the-blank", "1 2 3 4\n5 6 7 8\n9 10 11 0\n12 13 14 15\n"),
        ("ball-assumes-a-first-move", "2 2\n1 1\n2 2\n"),
    ] {
        for input in shrunk_from_medium_cases(bug) {
            assert_eq!(input, minimum, "{bug}");
        }
    }
}
