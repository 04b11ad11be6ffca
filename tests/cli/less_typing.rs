//! Files that are chosen by their names, hints for slips, and help.

use crate::sandbox::{QUICK, Sandbox, text};

fn contest_folder() -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.write("a.spec", "n: 1..9\na[n]: 0..9\n").program("a.c", "sum += n == 3;");
    sandbox.program("a_brute.c", "").write("samples/1.in", "1\n5\n").write("samples/1.ans", "5\n");
    sandbox
}

#[test]
fn the_obvious_files_are_chosen_and_named() {
    let sandbox = contest_folder();
    sandbox.duipai("test").exits(0).complains("chose: -s a.c --tests samples\n");
    let run = format!("run {QUICK}");
    sandbox.duipai(&run).exits(1).complains("chose: a.spec -s a.c -r a_brute.c --tests samples\n");
    sandbox.sh(text(&sandbox.finding(&run)["reproduce"])).exits(1);
    sandbox.duipai("test").exits(1).prints("1 of 2 tests fails");
}

#[test]
fn among_several_only_namesakes_are_chosen() {
    let sandbox = contest_folder();
    sandbox.write("b.spec", "n: 1..9\na[n]: 0..9\n").program("b.c", "").program("b_brute.c", "");
    sandbox.duipai("run").exits(2).complains("cannot choose between a.spec and b.spec");
    sandbox.duipai(&format!("run b.spec {QUICK}")).exits(0).complains("-s b.c -r b_brute.c");
}

#[test]
fn a_command_that_names_its_problem_and_solution_is_not_added_to() {
    let ran = contest_folder().duipai(&format!("run a.spec -s a.c {QUICK}")).exits(0);
    assert!(!ran.complains("add -r a_brute.c").stderr.contains("chose"));
}

#[test]
fn a_slip_gets_the_command_that_was_meant() {
    let sandbox = Sandbox::empty();
    let slips = [
        ("a.cpp b.cpp", "run -s a.cpp -r b.cpp"),
        ("gen.py brute.py main.cpp", "run --gen gen.py -r brute.py -s main.cpp"),
        ("run p.spec -s a.cpp --brute=b.cpp -t 1", "run p.spec -s a.cpp -r b.cpp --time-limit 1"),
        ("stress -g 'g.py 5' -s a.cpp", "run --gen 'g.py 5' -s a.cpp"),
        ("run a.cpp", "run -s a.cpp"),
        ("test a.cpp --spec p.spec", "test p.spec -s a.cpp"),
    ];
    for (slip, meant) in slips {
        sandbox.duipai(slip).exits(2).complains(&format!("did you mean: duipai {meant}\n"));
    }
    for hopeless in ["run --frobnicate", "run nope.spec -s a.cpp", "runn"] {
        assert!(!sandbox.duipai(hopeless).exits(2).stderr.contains("did you mean:"), "{hopeless}");
    }
}

#[test]
fn help_lists_a_commands_own_options_and_the_others_are_still_taken() {
    let sandbox = Sandbox::sum();
    let lists = |command: &str, flag: &str| {
        sandbox.duipai(&format!("{command} --help")).exits(0).stdout.contains(&format!("{flag} <"))
    };
    let options = [
        ("gen", "--gen", "--checker"),
        ("validate", "--validator", "--time-limit"),
        ("solve", "--time-limit", "--tolerance"),
        ("judge", "--compare", "--solution"),
        ("check", "--tests", "--shrink-time"),
        ("watch", "--time", "--junit"),
    ];
    for (command, own, other) in options {
        assert!(lists(command, own) && !lists(command, other), "{command}");
    }
    sandbox.duipai("gen sum.spec --seed 1 --time-limit 1s").exits(0);
}

#[test]
fn beside_the_users_files_the_built_in_solvers_are_not_run_instead() {
    for (file, reason) in [("a.c", "no spec, generator or samples"), ("a.spec", "name one with -s")]
    {
        Sandbox::empty().write(file, "").duipai("run").exits(2).complains(reason);
    }
}

#[test]
fn no_sample_is_left_out_in_silence_and_none_goes_to_the_wrong_solution() {
    let sandbox = contest_folder();
    sandbox.program("b.c", "").write("b1.in", "1\n1\n").write("b1.out", "for b\n");
    sandbox.write("a1.in", "1\n1\n").write("a1.out", "1\n");
    sandbox.duipai("test -s a.c").exits(0).complains("--tests samples --tests a1.in\n");
    sandbox.write("duipai.toml", "solutions = 'a.c'\ntests = ['a1.in', 'b1.in']\n");
    sandbox.duipai("test").complains("samples is not run");
}

#[test]
fn a_folder_whose_spec_is_not_named_gets_told_how_to_name_it() {
    let sandbox = contest_folder();
    for command in ["run .", "gen .", "validate . samples/1.in", "suite . -r a_brute.c --out set"] {
        sandbox.duipai(command).exits(2).complains("give a .spec file as the problem");
    }
}

#[test]
fn a_validator_beside_the_spec_gets_a_hint_unless_it_is_used() {
    let sandbox = contest_folder();
    sandbox.write("validator.c", "int main(void) { return 0; }\n");
    let hint = "add --validator validator.c";
    for command in ["validate a.spec samples/1.in", "run a.spec -s a_brute.c --cases 20"] {
        sandbox.duipai(command).exits(0).complains(hint);
        let with_validator = sandbox.duipai(&format!("{command} --validator validator.c")).exits(0);
        assert!(!with_validator.stderr.contains(hint), "{}", with_validator.stderr);
    }
}
