//! A system's fast executor gives each case what a fresh process would.

use serde_json::json;

use crate::sandbox::{Sandbox, is_windows, mentions, sum_with};

const RUN: &str = "run sum.spec -r ok.c --seed 1 --cases 150 --size tiny,small";

#[track_caller]
fn passes_on_a_server(sandbox: &Sandbox, solution: &str) {
    let (flag, executor) = if is_windows() { ("", "reload") } else { ("--executor fork", "fork") };
    let report = sandbox.report(&format!("{RUN} -s {solution} {flag}"), 0);
    assert_eq!(report["solutions"][0]["executor"], executor, "{solution}: {}", report["warnings"]);
}

#[test]
fn no_state_of_a_c_program_reaches_the_next_case() {
    let sandbox = Sandbox::sum();
    let leaks = [
        "static int calls; sum += calls++;",
        "int first = rand(); srand(1); sum += first != rand();",
        "ungetc('7', stdin); sum += !malloc(100000);",
        "static char buffer[999]; setvbuf(stdout, buffer, _IOFBF, sizeof buffer);",
        "printf(\"%lld\", sum); fclose(stdin); fclose(stdout); exit(0);",
        "freopen(\"sum.in\", \"r\", stdin); freopen(\"sum.out\", \"w\", stdout);",
    ];
    for (number, leak) in leaks.iter().enumerate() {
        sandbox.program(&format!("{number}.c"), leak);
        passes_on_a_server(&sandbox, &format!("{number}.c"));
    }
}

#[test]
fn constructors_destructors_and_exceptions_run_for_each_case() {
    let sandbox = Sandbox::sum();
    let source = "#include <cstdlib>\n#include <iostream>\n#include <vector>\n\
        struct Total { std::vector<int> a; ~Total() { long long sum = 0; for (int x : a) sum += x; std::cout << sum; } } total;\n\
        struct Unwound { ~Unwound() { std::cout << 9; } };\n\
        int main() {\n  std::ios::sync_with_stdio(false);\n  int x;\n  std::cin >> x;\n  Unwound local;\n  \
        while (std::cin >> x) try { throw x; } catch (int y) { total.a.push_back(y); }\n  std::exit(0);\n}\n";
    passes_on_a_server(sandbox.write("a.cpp", source), "a.cpp");
}

#[test]
fn a_late_crash_or_wrong_answer_is_found_and_shrunk() {
    let sandbox = Sandbox::sum();
    let faults = [
        ("sum++;", "wrong-answer"),
        ("*(volatile int *)16 = 1;", "runtime-error"),
        ("_exit(0);", "wrong-answer"),
    ];
    for (number, (fault, verdict)) in faults.iter().enumerate() {
        sandbox.program(&format!("{number}.c"), &format!("if (n == 5) {fault}"));
        let finding = sandbox.finding(&format!("{RUN} -s {number}.c --corpus c{number}"));
        assert_eq!(
            [&finding["verdict"], &finding["input"]],
            [&json!(verdict), &json!("5\n0 0 0 0 0\n")]
        );
    }
}

#[test]
fn a_crash_after_main_has_returned_is_found() {
    let sandbox = Sandbox::empty();
    sandbox.write("n.spec", "n: 1..100\n");
    let start = "#include <cstdio>\n#include <cstdlib>\nint n;\n\
        void crash() { fflush(stdout); if (n == 37) *(volatile int *)16 = 1; }\n";
    let endings = [
        ("destructor", "struct Global { ~Global() { crash(); } } global;", ""),
        ("handler", "", "atexit(crash);"),
    ];
    for (name, global, call) in endings {
        let main =
            format!("int main() {{ {call} return scanf(\"%d\", &n) != 1 || puts(\"0\") < 0; }}");
        sandbox.write(&format!("{name}.cpp"), format!("{start}{global}\n{main}\n"));
        let run = format!("run n.spec -s {name}.cpp --seed 1 --cases 500 --corpus {name}");
        let finding = sandbox.finding(&run);
        assert!(finding["verdict"] == "runtime-error" && finding["input"] == "37\n", "{finding}");
    }
}

#[test]
fn a_server_that_hides_a_bug_is_caught_by_an_audit() {
    let sandbox = Sandbox::sum();
    let is_served =
        "#ifdef _WIN32\n!!getenv(\"DUIPAI_PROGRAM\")\n#else\n!!getenv(\"LD_BIND_NOW\")\n#endif\n";
    sandbox.write("a.c", sum_with(&format!("sum += 1 -\n{is_served};")));
    mentions(&sandbox.finding(&format!("{RUN} -s a.c"))["verdict"], "wrong-answer");
}
