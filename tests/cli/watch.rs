//! `watch`, in a terminal.

use std::io::Write;
use std::process::Child;

use crate::sandbox::{Sandbox, wait_until};

const CLEAR_SCREEN: &str = "\x1b[2J";
const CTRL_C: &[u8] = b"\x03";
const WAITING: &str = "waiting for a save";

struct Terminal<'a> {
    sandbox: &'a Sandbox,
    process: Child,
}

impl<'a> Terminal<'a> {
    /// `script` gives the command a pseudo-terminal, and copies the screen to a file.
    fn open(sandbox: &'a Sandbox, arguments: &str) -> Self {
        sandbox.write(".screen", "");
        let script = format!("exec script -qefc 'exec duipai {arguments}' /dev/null >.screen");
        Self { sandbox, process: sandbox.start_with_stdin(&script) }
    }

    /// Waits until the screen, since it was last cleared, has all of `parts`.
    #[track_caller]
    fn shows(&self, parts: &[&str]) -> String {
        let mut screen = String::new();
        wait_until(&format!("the screen shows {parts:?}"), || {
            let all = std::fs::read(self.sandbox.path(".screen")).unwrap();
            screen = String::from_utf8_lossy(&all).rsplit(CLEAR_SCREEN).next().unwrap().to_owned();
            parts.iter().all(|part| screen.contains(part))
        });
        screen
    }

    fn exit_code_after_ctrl_c(mut self) -> Option<i32> {
        self.process.stdin.as_mut().unwrap().write_all(CTRL_C).unwrap();
        wait_until("it ends", || self.process.try_wait().unwrap().is_some());
        self.process.wait().unwrap().code()
    }
}

impl Drop for Terminal<'_> {
    fn drop(&mut self) {
        let _ = self.process.kill();
    }
}

fn folder(fault: &str) -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.write("sum.spec", "n: 1..9\na[n]: 0..9\n").program("a.c", fault).program("brute.c", "");
    sandbox.write("samples/1.in", "1\n5\n").write("samples/1.ans", "5\n");
    sandbox
}

#[test]
fn each_save_runs_the_samples_then_the_saved_failures_then_the_search() {
    let sandbox = folder("does not compile");
    let terminal = Terminal::open(&sandbox, "watch --seed 1 --cases 100");
    terminal.shows(&["error", WAITING]);
    sandbox.program("a.c", "sum++;");
    assert!(!terminal.shows(&["1 of 1 test fails", WAITING]).contains("seed"));
    sandbox.program("a.c", "sum += n == 3;");
    terminal.shows(&["a.c has changed", "samples/1.in", "0 0 0", "seed 1", WAITING]);
    sandbox.program("a.c", "sum -= n / 3;");
    terminal.shows(&["corpus/sum/", "1 of 2 tests fails", WAITING]);
    sandbox.program("a.c", "");
    terminal.shows(&["100 cases", WAITING]);
    assert_eq!(terminal.exit_code_after_ctrl_c(), Some(0));
}

#[test]
fn a_save_interrupts_the_search_and_an_unfinished_one_is_no_pass() {
    let sandbox = folder("");
    let terminal = Terminal::open(&sandbox, "watch --time 1h -j 1");
    terminal.shows(&["samples/1.in", " left"]);
    sandbox.write("samples/1.ans", "66\n");
    terminal.shows(&["1.ans has changed", WAITING]);
    sandbox.write("samples/1.ans", "5\n");
    terminal.shows(&[" left"]);
    assert_eq!(terminal.exit_code_after_ctrl_c(), Some(2));
}
