//! Every command and flag of release 1 is still accepted.

use crate::fixtures;
use crate::sandbox::Sandbox;

/// Values that release 1 accepts for a flag: every choice, or every way of writing a quantity.
fn values_of(flag: &str) -> &'static [&'static str] {
    match flag {
        "--size" => &["tiny", "small", "modest", "medium", "large", "huge", "max"],
        "--sampler" => &["1", "v1", "uniform"],
        "--executor" => &["auto", "snapshot", "fork", "fork-server", "zygote", "fresh", "spawn"],
        "--time" | "--time-limit" | "--shrink-time" => &["2", "0.5s", "500ms", "1m"],
        "--memory-limit" | "--output-limit" => &["256", "256M", "1G"],
        "--tolerance" | "--abs-tolerance" | "--rel-tolerance" => &["0.5", "1e-6"],
        "--cases" | "--compare-up-to" => &["10", "1e6"],
        "--shard" => &["1/2"],
        _ => &["1"],
    }
}

/// The ways to give a flag that `flags.txt` lists as, for example, `-j --jobs VALUE`.
fn spellings(listed: &str) -> Vec<String> {
    let Some(names) = listed.strip_suffix(" VALUE") else {
        return listed.split(' ').map(str::to_owned).collect();
    };
    let with_values =
        |name| values_of(name).iter().map(move |value: &&str| format!("{name} {value}"));
    names.split(' ').flat_map(with_values).collect()
}

/// Arguments are read from left to right, so a final `--help` succeeds only if all before it are
/// accepted, and nothing is run.
#[test]
fn every_command_takes_its_flags() {
    let sandbox = Sandbox::empty();
    sandbox.duipai("run --no-such-flag --help").exits(2);
    sandbox.duipai("run --size no-such-size --help").exits(2);
    for line in fixtures::read("flags.txt").lines() {
        let (command, flags) = line.split_once(": ").unwrap();
        for spelling in flags.split(", ").flat_map(spellings) {
            let ran = sandbox.duipai(&format!("{command} {spelling} --help"));
            assert_eq!(ran.code, Some(0), "duipai {command} {spelling}\n{}", ran.stderr);
        }
    }
}

#[test]
fn help_and_version_are_there() {
    let sandbox = Sandbox::empty();
    for arguments in ["-h", "--help", "help", "help run", "-V", "--version"] {
        sandbox.duipai(arguments).exits(0).prints("duipai");
    }
}

#[test]
fn commands_without_a_json_report_do_their_jobs() {
    let folder = fixtures::user_folder();
    assert_eq!(folder.duipai("solve sum.spec given.in -s ok.c").exits(0).stdout, "903\n");
    let solved = folder.duipai("solve sliding < stored/sliding/c665a33388d0.in").exits(0);
    assert_eq!(solved.stdout, "NO\n");
    let generated = folder.duipai("gen 2048 --seed 42 --size small --index 7").exits(0);
    assert_eq!(generated.stdout, "2\n2 3 4 U\n1 1 2 U\n");
    folder.duipai("init new").exits(0);
    folder.duipai("gen new").exits(0);
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        folder.duipai(&format!("completions {shell}")).exits(0).prints("duipai");
    }
}

#[test]
fn bad_usage_exits_with_2() {
    let sandbox = Sandbox::empty();
    for arguments in ["", "no-such-command", "replay not-a-token", "check", "run --shard 1/2"] {
        sandbox.duipai(arguments).exits(2);
    }
}
