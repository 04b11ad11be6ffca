//! Dialogues between two scripted parties: r reads a line, w writes one, x exits with 1, s sleeps,
//! l loops and f floods. Reading at the end of input exits with 7.

use super::*;
use Ending::{Exited, OutputLimit, TimeLimit};
use Party::{Interactor, Solution};

fn talk(solution: &str, interactor: &str) -> Conversation {
    let path = fixture("special/talker.c");
    let settings = format!("c.flags = ['-DSCRIPT=\"{solution}\"']");
    let solution =
        toolchain(&settings, BuildOptions::default()).build(&path, ProgramRole::Solution).unwrap();
    let interactor_program = build(&path, ProgramRole::Tool, None);
    let request = Request { args: &[interactor.to_owned()], ..Request::default() };
    converse(
        &solution,
        &interactor_program,
        &request,
        Limits { output: MIB, ..time_limit(BRIEF_MILLISECONDS) },
        0,
    )
    .unwrap()
}

#[test]
fn the_dialogue_is_recorded_in_turns() {
    let talk = talk("rwrrw", "wrwwr");
    assert!(talk.solution.ending.is_success() && talk.interactor.ending.is_success());
    let turns: Vec<_> = talk.dialogue.iter().map(|(party, said)| (*party, text(said))).collect();
    let expected = [
        (Interactor, "question\n"),
        (Solution, "answer\n"),
        (Interactor, "question\nquestion\n"),
        (Solution, "answer\n"),
    ];
    assert_eq!(turns, expected.map(|(party, said)| (party, said.to_owned())));
}

#[test]
fn the_party_at_fault_ends_first() {
    // The two scripts, who ends first, and how each ends.
    let expectations = [
        ("rx", "wr", Solution, Exited(1), Exited(7)),
        ("rr", "wx", Interactor, Exited(7), Exited(1)),
        // Writing to a party that has gone is no crash.
        ("rwr", "wx", Interactor, Exited(7), Exited(1)),
        ("l", "r", Solution, TimeLimit, Exited(7)),
        ("s", "r", Solution, TimeLimit, Exited(7)),
        ("r", "r", Solution, TimeLimit, Exited(7)),
        ("r", "s", Interactor, Exited(7), TimeLimit),
        ("r", "l", Interactor, Exited(7), TimeLimit),
        ("f", "rx", Interactor, OutputLimit, Exited(1)),
        ("f", "f", Solution, TimeLimit, OutputLimit),
    ];
    in_parallel(
        &expectations,
        |(solution, interactor, first, solution_ending, interactor_ending)| {
            let talk = talk(solution, interactor);
            let facts = (&talk.first_to_end, &talk.solution.ending, &talk.interactor.ending);
            assert_eq!(
                facts,
                (first, solution_ending, interactor_ending),
                "{solution} against {interactor}"
            );
            assert!(talk.dialogue.iter().map(|(_, said)| said.len()).sum::<usize>() <= 64 << 10);
        },
    );
}
