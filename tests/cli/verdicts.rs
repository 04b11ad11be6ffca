//! What becomes of a solution that misbehaves, and of one that only seems to.

use crate::sandbox::{QUICK, Sandbox, mentions, sum_with, text};

fn run(solution: &str) -> String {
    format!("run sum.spec -r ok.c -s {solution} {QUICK}")
}

#[test]
fn each_fault_gets_its_verdict_and_its_smallest_input() {
    let faults = [
        ("wrong-answer", "sum++;"),
        ("runtime-error", "return 3;"),
        ("time-limit", "for (;;);"),
        ("memory-limit", "for (char *volatile p;;) p = malloc(1 << 20), memset(p, 1, 1 << 20);"),
        ("output-limit", "for (;;) puts(\"and on and on\");"),
    ];
    let sandbox = Sandbox::sum();
    for (verdict, fault) in faults {
        sandbox.program(&format!("class/{verdict}.c"), &format!("if (n > 2) {{ {fault} }}"));
    }
    sandbox.program("class/right.c", "").write("class/notes.txt", "not a program");
    let limits = "--time-limit 500ms --memory-limit 32M --output-limit 1M";
    let report = sandbox.report(&format!("{} {limits}", run("class")), 1);
    let findings = report["findings"].as_array().unwrap();
    assert_eq!(findings.len(), faults.len(), "{report:#}");
    for finding in findings {
        assert_eq!(finding["solution"], format!("class/{}.c", text(&finding["verdict"])));
        assert_eq!(finding["input"], "3\n0 0 0\n");
    }
    assert_eq!(report["cases"], 300);
    let table = sandbox.duipai(&format!("check sum.spec -s class {limits}")).exits(1);
    table
        .prints("class/right.c          passed")
        .prints("time-limit      1 of 1 test fails: 3 / 0 0 0");
}

#[test]
fn a_peak_of_memory_just_before_the_exit_counts() {
    let sandbox = Sandbox::sum();
    let fault = "static volatile char array[33 << 20]; \
        for (size_t i = 0; i < sizeof array; i += 4096) array[i] = 1;";
    sandbox.program("brief.c", fault).write("data/1.in", "1\n5\n").write("data/1.ans", "5\n");
    for executor in ["fresh", "fork", "auto"] {
        let check = "check sum.spec -s brief.c --tests data --memory-limit 32M --executor";
        assert_eq!(sandbox.finding(&format!("{check} {executor}"))["verdict"], "memory-limit");
    }
}

#[test]
fn a_crash_shows_its_signal_its_line_and_its_last_words() {
    let sandbox = Sandbox::sum();
    sandbox.program("crash.c", "fputs(\"last words\\n\", stderr); *(volatile int *)0 = 1;");
    let shown = sandbox.duipai(&run("crash.c")).exits(1);
    shown.prints("SIGSEGV").prints("null pointer use at crash.c:10").prints("last words");
}

#[test]
fn an_overflow_is_a_wrong_answer_with_its_line() {
    let sandbox = Sandbox::sum();
    sandbox.program("int.c", "int s = 0; for (int i = 0; i < n; i++) s += a[i]; sum = s;");
    let finding = sandbox.finding(&run("int.c"));
    assert_eq!(finding["verdict"], "wrong-answer");
    mentions(&finding["message"], "signed overflow at int.c:10");
    let swapped = sandbox.report(&format!("run sum.spec -s ok.c -r int.c {QUICK}"), 2);
    mentions(&swapped["errors"][0]["message"], "cannot be trusted: signed overflow at int.c:10");
}

#[test]
fn a_harmless_overflow_is_found_only_by_the_sanitizers() {
    let sandbox = Sandbox::sum();
    sandbox.program("hidden.c", "volatile int unused = n + 2147483646;");
    sandbox.write("sum.spec", "n: 1..2\na[n]: 0..1\n");
    sandbox.report(&run("hidden.c"), 0);
    let finding = sandbox.finding(&format!("{} --sanitize", run("hidden.c")));
    assert_eq!(finding["verdict"], "undefined-behaviour");
    mentions(&finding["message"], "signed overflow at hidden.c:10");
    sandbox.sh(text(&finding["reproduce"])).exits(1).prints("undefined-behaviour");
}

#[test]
fn with_the_sanitizers_a_plain_failure_keeps_its_verdict() {
    let sandbox = Sandbox::sum();
    sandbox.program("both.c", "if (n > 1) sum += 1 + !a[1000 + n];");
    assert_eq!(
        sandbox.finding(&format!("{} --sanitize", run("both.c")))["verdict"],
        "wrong-answer"
    );
}

#[test]
fn uninitialised_memory_that_happens_to_be_zero_is_undefined_behaviour() {
    let sandbox = Sandbox::sum();
    sandbox.program("lucky.c", "volatile int *fresh = malloc(50000); sum += fresh[9000];");
    let finding = sandbox.finding(&run("lucky.c"));
    assert_eq!(finding["verdict"], "undefined-behaviour");
    assert_eq!(finding["input"], "1\n0\n");
}

#[test]
fn a_program_is_searched_by_its_language_whatever_its_extension() {
    let sandbox = Sandbox::sum();
    sandbox.program("lucky.cx", "volatile int *fresh = malloc(50000); sum += fresh[9000];");
    sandbox.write("duipai.toml", "[languages.c]\nextensions = [\"c\", \"cx\"]\n");
    let finding = sandbox.finding(&run("lucky.cx"));
    assert_eq!(finding["verdict"], "undefined-behaviour");
    assert_eq!(finding["flaky"], false);
}

#[test]
fn a_failure_that_comes_and_goes_is_flaky() {
    let sandbox = Sandbox::sum();
    let counter = sandbox.path("counter");
    let count = format!("FILE *f = fopen({counter:?}, \"a\"); fputc('x', f); fflush(f);");
    sandbox.program("moody.c", &format!("if (n == 2) {{ {count} sum += ftell(f) % 3 == 0; }}"));
    let finding = sandbox.finding(&format!("{} --jobs 1", run("moody.c")));
    assert_eq!(finding["flaky"], true);
    mentions(&finding["message"], "flaky");
    assert!(text(&finding["input"]).starts_with("2\n"));
}

#[test]
fn ordinary_habits_pass_and_leave_nothing_behind() {
    let files = "freopen(\"sum.in\", \"r\", stdin); freopen(\"sum.out\", \"w\", stdout); long long";
    let sandbox = Sandbox::sum();
    sandbox.write("habits/files.c", sum_with("").replace("long long", files));
    sandbox.program("habits/crlf.c", "printf(\"%lld \\r\\n\\r\\n\", sum); return 0;");
    sandbox.program("habits/debug.c", "\n#ifndef ONLINE_JUDGE\nputs(\"debug\");\n#endif");
    sandbox.program("habits/stack.c", "volatile char big[20 << 20]; big[n] = 0; sum += big[n];");
    sandbox.program("habits/noisy.c", "if (n == 2) fprintf(stderr, \"%200000d\", n);");
    sandbox.write("habits/题 1.c", [b"// \xc4\xe3\xba\xc3\n", sum_with("").as_bytes()].concat());
    let before = (sandbox.list(""), sandbox.list("habits"));
    let report = sandbox.report("run sum.spec -r ok.c -s habits --seed 1 --cases 40 --jobs 2", 0);
    let solutions = report["solutions"].as_array().unwrap();
    assert!(solutions.len() == 6 && solutions.iter().all(|it| it["compared"] == 40), "{report:#}");
    assert_eq!((sandbox.list(""), sandbox.list("habits")), before);

    sandbox.write("typo.c", sandbox.read("habits/files.c").replace("sum.out", "sun.out"));
    mentions(&sandbox.finding(&run("typo.c"))["message"], "did it mean sum.out?");
    let as_reference = sandbox.duipai(&format!("run sum.spec -s ok.c -r typo.c {QUICK}"));
    as_reference.exits(2).complains("the reference typo.c").complains("did it mean sum.out?");
}

#[test]
fn a_compile_error_does_not_stop_the_others() {
    let sandbox = Sandbox::sum();
    sandbox.program("broken.c", "undeclared++;");
    let report = sandbox.report(&run("broken.c -s wrong.c -s ok.c"), 2);
    mentions(&report["errors"][0]["message"], "broken.c:10");
    let statuses = report["solutions"].as_array().unwrap().iter().map(|it| text(&it["status"]));
    assert_eq!(statuses.collect::<Vec<_>>(), ["failed", "passed", "error"]);
}

#[test]
fn a_hang_late_in_a_batch_is_not_put_off() {
    let sandbox = Sandbox::sum();
    let count = format!("FILE *f = fopen({:?}, \"a\"); fputc('x', f);", sandbox.path("hangs"));
    sandbox.program("hang.c", &format!("if (n == 3 && a[1]) {{ {count} fflush(f); for (;;); }}"));
    let options = "--jobs 1 --time-limit 1s --shrink-time 0s --executor fork";
    assert_eq!(sandbox.finding(&format!("{} {options}", run("hang.c")))["verdict"], "time-limit");
    // Once each to find, confirm and diagnose it. Another would mean that the first was dropped.
    assert_eq!(sandbox.read("hangs"), "xxx");
}

#[test]
fn a_hang_in_a_large_input_shrinks() {
    let sandbox = Sandbox::sum();
    sandbox.program("hang.c", "for (int i = 0; i < n; i++) while (a[i] == -1);");
    sandbox.write("big.in", format!("1000\n{}-1{}\n", "5 ".repeat(700), " 6".repeat(299)));
    let finding = sandbox.finding("shrink sum.spec big.in -s hang.c -r ok.c --time-limit 200ms");
    assert_eq!((text(&finding["verdict"]), text(&finding["input"])), ("time-limit", "1\n-1\n"));
}

#[test]
fn a_slow_program_shrinks_only_as_far_as_it_stays_too_slow() {
    let sandbox = Sandbox::sum();
    // It burns CPU time by the clock, so the machine's speed does not matter.
    sandbox.program("slow.c", "long clock(void); while (clock() < 100L * n * n);");
    sandbox.write("big.in", format!("1000\n{}\n", "0 ".repeat(1000)));
    let finding = sandbox.finding("shrink sum.spec big.in -s slow.c -r ok.c --time-limit 200ms");
    let n: u32 = text(&finding["input"]).lines().next().unwrap().parse().unwrap();
    assert!((60..=250).contains(&n), "{n}");
}

#[test]
fn python_rust_and_java_are_tested_alike() {
    let python = "input()\na = list(map(int, input().split()))\nprint(sum(a) + (max(a) >= 7))\n";
    let rust = "fn main() {
        let text = std::io::read_to_string(std::io::stdin()).unwrap();
        let a: Vec<i64> = text.split_whitespace().skip(1).map(|x| x.parse().unwrap()).collect();
        println!(\"{}\", a.iter().sum::<i64>() + a.iter().any(|&x| x >= 7) as i64);
    }";
    let java = "public class Main { public static void main(String[] args) {
        System.out.println(new java.util.Scanner(System.in).nextInt() / 0);
    } }";
    let sandbox = Sandbox::sum();
    sandbox.write("a.py", python).write("a.rs", rust).write("a.java", java);
    for solution in ["a.py", "a.rs"] {
        let finding = sandbox.finding(&format!("{} --corpus {solution}.d", run(solution)));
        assert_eq!(finding["input"], "1\n7\n");
    }
    let finding = sandbox.finding(&run("a.java"));
    assert_eq!(finding["verdict"], "runtime-error");
    mentions(&finding["details"], "ArithmeticException");
}

#[test]
fn a_language_is_added_and_a_missing_compiler_is_named() {
    let sandbox = Sandbox::sum();
    let awk = "[languages.awk]\nextensions = [\"awk\"]\nrun = \"awk -f {source}\"\n";
    sandbox.write("duipai.toml", format!("{awk}[languages.cpp]\ncompiler = \"no-such-cxx\"\n"));
    sandbox.write("first.awk", "NR == 2 { print $1 }\n").write("a.cpp", "int main() {}");
    assert_eq!(sandbox.finding(&run("first.awk"))["input"], "2\n0 1\n");
    sandbox.duipai(&run("a.cpp")).exits(2).complains("cannot find `no-such-cxx`");
}
