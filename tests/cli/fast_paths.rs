//! What makes a search fast must not change its result: servers, the search build and the cache.

use crate::sandbox::{Sandbox, mentions, sum_with, text};

/// A fresh block holds zeros as a judge runs it, and large numbers in the search build.
const UNSET: &str = "volatile int *unset = malloc(100000);";

#[test]
fn a_bug_that_only_one_build_shows_is_found_on_its_only_input() {
    let sandbox = Sandbox::sum();
    sandbox.write("few.spec", "n: 2..2\na[n]: 1..30\n");
    for (name, comparison, verdict) in
        [("plain.c", "==", "wrong-answer"), ("filled.c", "!=", "undefined-behaviour")]
    {
        let fault =
            format!("{UNSET} if (a[0] == 7 && a[1] == 9 && unset[999] {comparison} 0) sum++;");
        sandbox.program(name, &fault);
        for options in ["-j 1", "-j 3", "--executor fork"] {
            let command = format!("run few.spec -s {name} -r ok.c --seed 1 --cases 3000 {options}");
            sandbox.sh("rm -rf corpus").exits(0);
            let finding = sandbox.finding(&command);
            assert_eq!(finding["verdict"], verdict, "{finding:#}");
        }
    }
}

/// Prints two words in the order of their set.
const IN_SET_ORDER: &str = "input()\nprint(*{'left', 'right'})\n";

fn sandbox_with_sets() -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.write("n.spec", "n: 1..40\n").write("set.py", IN_SET_ORDER);
    sandbox.write("sorted.py", "print('left right')\n");
    sandbox
}

#[test]
fn a_python_program_that_depends_on_set_order_fails_and_is_given_its_hash_seed() {
    let sandbox = sandbox_with_sets();
    for executor in ["fork", "fresh"] {
        let report = sandbox.sh(&format!(
            "PYTHONHASHSEED= duipai run n.spec -s set.py -r sorted.py --seed 1 --cases 40 --json \
             --corpus {executor} --executor {executor}"
        ));
        let finding = &report.exits(1).json()["findings"][0];
        assert_ne!(finding["flaky"], true, "{finding:#}");
        let mut words = text(&finding["message"]).split(' ');
        let setting = words.find(|word| word.starts_with("PYTHONHASHSEED=")).unwrap();
        sandbox.sh(&format!("echo 1 | {setting} python3 set.py")).prints("right left");
    }
}

#[test]
fn a_solution_and_its_reference_share_a_hash_seed_only_if_the_user_sets_it() {
    let sandbox = sandbox_with_sets();
    sandbox.write("a.py", "print(hash('a'))\n").write("b.py", "print(hash('a') + 0)\n");
    let command = "duipai run n.spec -s a.py -r b.py --seed 1 --cases 8";
    sandbox.sh(&format!("PYTHONHASHSEED= {command}")).exits(1);
    sandbox.sh(&format!("PYTHONHASHSEED=77 {command}")).exits(0);
}

#[test]
fn only_a_module_beside_a_python_program_costs_it_its_server() {
    let sandbox = Sandbox::sum();
    sandbox.write("sum.py", "input()\nprint(sum(map(int, input().split())))\n");
    for name in ["os.cpp", "struct.spec", "types/1.in", "abc.py"] {
        sandbox.write(name, "");
    }
    let command = "run sum.spec -s sum.py -r ok.c --seed 1 --cases 6 --size tiny";
    let best = if cfg!(target_arch = "x86_64") { "snapshot" } else { "fork" };
    assert_eq!(sandbox.report(command, 0)["solutions"][0]["executor"], best);
    sandbox.write("struct/__init__.py", "");
    assert_eq!(sandbox.report(command, 0)["solutions"][0]["executor"], "fresh");
}

#[test]
fn a_damaged_cache_is_rebuilt() {
    let sandbox = Sandbox::sum();
    sandbox.program("mine.c", "/* Another text. */");
    let run = "DUIPAI_CACHE=cache duipai run sum.spec -s mine.c -r ok.c --seed 1 --cases 20 \
               --size tiny --json";
    let whole = sandbox.sh(run).exits(0).json();
    sandbox.sh("find cache -type f -exec truncate -s 0 {} +").exits(0);
    let rebuilt = sandbox.sh(run).exits(0).json();
    assert_eq!(rebuilt["warnings"], whole["warnings"]);
    assert_eq!(rebuilt["solutions"][0]["executor"], whole["solutions"][0]["executor"]);
}

#[test]
fn a_missing_input_file_is_pointed_out() {
    let sandbox = Sandbox::sum();
    let opening = |line: &str| {
        sum_with("sum++;").replace("long long sum = 0;", &format!("long long sum = 0;\n{line}\n"))
    };
    let freopen = r#"freopen("in.txt", "r", stdin);"#;
    sandbox.write("opens.c", opening(freopen));
    sandbox
        .write("local.c", opening(&format!("#ifndef ONLINE_JUDGE\n{freopen}\n#endif\nreturn 0;")));
    sandbox.write("opens.py", "print(open('data/1.in').read())\n");
    let message = |name: &str| {
        let command =
            format!("run sum.spec -s {name} -r ok.c --seed 1 --cases 5 --corpus {name}.corpus");
        sandbox.finding(&command)["message"].clone()
    };
    mentions(&message("opens.c"), "opens the file \"in.txt\", which does not exist");
    mentions(&message("opens.py"), "opens the file \"data/1.in\", which does not exist");
    assert!(!text(&message("local.c")).contains("in.txt"));
}

/// A compiler that goes on only once the user has been shown what should come first.
const PATIENT_COMPILER: &str = r#"#!/bin/sh
case "$*" in
  *-fsanitize=*) wanted='saved corpus' ;;
  *overflow.c*) wanted='building.*overflow.c' ;;
  *) exec cc "$@" ;;
esac
for _ in $(seq 600); do grep -q "$wanted" "$SCREEN" && exec cc "$@"; sleep 0.1; done
echo "$wanted" >> "$SCREEN.missing"
"#;

#[test]
fn a_build_is_named_while_it_runs_and_a_finding_does_not_wait_for_the_sanitizers() {
    let sandbox = Sandbox::sum();
    sandbox.program("overflow.c", "volatile int big = a[0] + 2147483647; sum += big < 0;");
    sandbox.write("patient", PATIENT_COMPILER);
    sandbox.write("sum.py", "input()\nprint(sum(map(int, input().split())))\n");
    let in_terminal = "python3 -c 'import pty, sys; pty.spawn(sys.argv[1:])'";
    sandbox.sh(&format!(
        "chmod +x patient; TERM=xterm NO_COLOR=1 SCREEN=$PWD/screen CC=$PWD/patient DUIPAI_CACHE=cache \
         {in_terminal} duipai run sum.spec -s overflow.c -r sum.py --seed 1 > screen"
    ));
    let screen = sandbox.read("screen");
    assert_eq!(std::fs::read_to_string(sandbox.path("screen.missing")).ok(), None);
    let (_, after_finding) = screen.split_once("saved corpus").unwrap();
    assert!(after_finding.contains("sanitizer: signed"), "{after_finding}");
}
