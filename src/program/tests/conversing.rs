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

/// The endings of the solution and of the interactor, and whether they came from the snapshot.
#[cfg(target_arch = "x86_64")]
fn guess(solution: &Program, interactor: &Program, secret: u32) -> (Ending, Ending, bool) {
    let secret = secret.to_string();
    let files = &[("input", secret.as_bytes())];
    let request = Request { args: &["input".to_owned()], files, ..Request::default() };
    let limits = time_limit(BRIEF_MILLISECONDS);
    match converse_quickly(solution, interactor, &request, limits, 0).unwrap() {
        ServedConversation::OnSnapshot(it) => (it.solution.ending, it.interactor.ending, true),
        ServedConversation::Fresh(it) => (it.solution.ending, it.interactor.ending, false),
    }
}

#[test]
#[cfg(target_arch = "x86_64")]
fn a_dialogue_on_the_snapshot_ends_as_in_fresh_processes() {
    let interactor = build(&fixture("special/guessing.c"), ProgramRole::Tool, None);
    let solution = solution("special/guessing.c");
    let mut served = 0;
    for secret in (1..40).chain([0, 500, 999]) {
        let (own, interactors, is_served) = guess(&solution, &interactor, secret);
        served += usize::from(is_served);
        match secret {
            0 => assert_eq!((own, is_served), (Ending::TimeLimit, false)),
            13 => assert_eq!(interactors, Ending::Exited(1)),
            _ => assert!(own.is_success() && interactors.is_success(), "{secret}"),
        }
    }
    assert!(served > 20, "{served}");
    assert_eq!((solution.executor(), solution.notes()), (BEST, vec![]));
}

#[test]
#[cfg(target_arch = "x86_64")]
fn an_audit_catches_a_dialogue_that_differs_on_the_snapshot() {
    let folder = tempfile::tempdir().unwrap();
    let source =
        "import os\ninput()\nprint(5 if 'LD_BIND_NOW' in os.environ else 6, flush=True)\ninput()";
    let solution = build(&write(folder.path(), "a.py", source), ProgramRole::Solution, None);
    let interactor = build(&fixture("special/guessing.c"), ProgramRole::Tool, None);
    assert_eq!(guess(&solution, &interactor, 5), (Ending::Exited(0), Ending::Exited(1), false));
    assert_noted(&solution, "a fresh process gave a different result");
}

#[test]
#[cfg(target_arch = "x86_64")]
fn lines_that_are_sent_one_after_the_other_arrive_at_once() {
    let folder = tempfile::tempdir().unwrap();
    let party = |name, body: &str, role| {
        let source =
            format!("#include <unistd.h>\nint main(void) {{ char text[9] = \"1\\n\"; {body} }}");
        build(&write(folder.path(), name, &source), role, None)
    };
    let writes = "write(1, text, 2); write(1, text, 2); read(0, text, 9);";
    let interactor = party("writes.c", writes, ProgramRole::Tool);
    // Through pipes it may get either size, so only the snapshot's answer can be tested.
    let reads = "int size = read(0, text, 9); write(2, text, size);";
    let solution = party("reads.c", reads, ProgramRole::Solution);
    let served = (0..30).filter_map(|_| {
        match converse_quickly(&solution, &interactor, &stdin(""), Limits::default(), 0).unwrap() {
            ServedConversation::OnSnapshot(it) => Some(it.solution.stderr.len()),
            ServedConversation::Fresh(_) => None,
        }
    });
    let sizes: Vec<_> = served.collect();
    assert!(!sizes.is_empty() && sizes.iter().all(|&size| size == 4), "{sizes:?}");
}
