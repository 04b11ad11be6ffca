//! Every limit is enforced, every crash is named, and no process is left.

use std::time::Duration;

use crate::sandbox::{Sandbox, is_windows, mentions, sum_with};

const SLEEP: &str = "#include <unistd.h>\n#ifdef _WIN32\n#include <windows.h>\n\
                     #define usleep(time) Sleep((time) / 1000)\n#endif\n";

fn with_one_test(fault: &str) -> Sandbox {
    let sandbox = Sandbox::sum();
    sandbox.write("t/1.in", "1\n5\n").write("t/1.ans", "5\n");
    sandbox.write("a.c", SLEEP.to_owned() + &sum_with(fault));
    sandbox
}

#[test]
fn each_limit_has_its_verdict_on_every_executor() {
    let faults = [
        ("for (volatile int i = 0;; i++);", "time-limit"),
        ("for (;;) usleep(100000);", "time-limit"),
        (
            "volatile char *p = malloc(200 << 20); for (int i = 0; i < 200 << 20; i += 4096) p[i] = 1;",
            "memory-limit",
        ),
        ("for (;;) puts(\"yes yes yes yes yes yes yes yes yes yes yes yes\");", "output-limit"),
    ];
    for (fault, verdict) in faults {
        let sandbox = with_one_test(fault);
        let time = if verdict == "time-limit" { "300ms" } else { "5s" };
        let limits = format!("--time-limit {time} --memory-limit 100M --output-limit 1M");
        assert_eq!(sandbox.finding(&format!("check t -s a.c {limits}"))["verdict"], verdict);
        let run =
            format!("run sum.spec -s a.c -r ok.c --cases 1 --seed 1 --shrink-time 1ms {limits}");
        assert_eq!(sandbox.finding(&run)["verdict"], verdict);
    }
}

#[test]
fn sleep_is_no_cpu_time_and_untouched_memory_is_not_counted() {
    let sandbox = with_one_test("static volatile char big[300 << 20]; big[n] = 1; usleep(700000);");
    sandbox.duipai("check t -s a.c --time-limit 500ms --memory-limit 100M").exits(0);
}

#[test]
fn the_stack_has_room_for_deep_recursion() {
    let sandbox = with_one_test("");
    let deep = "int deep(int n) { volatile char frame[1000]; frame[0] = 0; \
                return n ? deep(n - 1) + frame[0] : 0; }\n";
    sandbox.write("a.c", deep.to_owned() + &sum_with("sum += deep(100000);"));
    sandbox.duipai("check t -s a.c").exits(0);
}

#[test]
fn a_crash_is_named() {
    let finding = with_one_test("*(volatile int *)16 = 1;").finding("check t -s a.c");
    assert_eq!(finding["verdict"], "runtime-error");
    mentions(&finding["message"], if is_windows() { "an access violation" } else { "SIGSEGV" });
    let finding = with_one_test("abort();").finding("check t -s a.c");
    mentions(&finding["message"], if is_windows() { "abort()" } else { "SIGABRT" });
}

#[test]
fn a_process_that_a_solution_starts_is_killed_with_it() {
    let sandbox = with_one_test("");
    let log = sandbox.path("log").display().to_string();
    let source = format!(
        r#"{SLEEP}#include <stdio.h>
#ifdef _WIN32
#include <process.h>
#define is_child (argc > 1 || (_spawnl(_P_NOWAIT, argv[0], "a", "child", NULL), 0))
#else
#define is_child (fork() == 0)
#endif
int main(int argc, char **argv) {{
  if (is_child)
    for (int i = 0; i < 600; i++, usleep(20000)) {{
      FILE *log = fopen({log:?}, "a");
      fputc('x', log);
      fclose(log);
    }}
  else while (!fopen({log:?}, "r")) usleep(20000);
  puts("5");
}}"#
    );
    sandbox.write("a.c", source).duipai("check t -s a.c").exits(0);
    let at_the_end = sandbox.read("log");
    std::thread::sleep(Duration::from_millis(300));
    assert_eq!(sandbox.read("log"), at_the_end);
}
