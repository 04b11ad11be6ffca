//! The runtime: that it goes on where it can, and says why where it cannot.

use super::*;

/// Runs more cases than the first audits cover, and checks their sums.
#[track_caller]
fn check_sums(program: &Arc<Program>) {
    let (input, sum) = case(3);
    let runs = run_batch(program, &[stdin(&input); 6], Limits::default());
    assert_eq!(outputs(&runs), [sum.as_str(); 6]);
}

/// Starts a C fork server by hand, sends it `order`, and returns its last line on stderr.
fn complaint_about(order: &[u8]) -> String {
    let program = build(&fixture("ordinary/stdio.c"), ProgramRole::Tool, None);
    let mut command = program.server(Flavor::Plain).unwrap().launch.command(Limits::default());
    let (mut socket, servers_end) = os::ServerSocket::pair(Duration::from_secs(60)).unwrap();
    let (descriptor, servers_end) = servers_end.pass_to(&mut command);
    command.env(runtime::protocol::SERVER_VARIABLE, descriptor);
    let server = command.stdin(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    drop(servers_end);
    socket.receive(&mut [0]).unwrap();
    socket.send(order).unwrap();
    drop(socket);
    let output = server.wait_with_output().unwrap();
    text(&output.stderr).lines().last().unwrap_or_default().to_owned()
}

#[test]
fn a_fork_server_refuses_arguments_that_do_not_fit() {
    let order = |text: &[u8]| [&(text.len() as u64).to_ne_bytes(), text].concat();
    assert_eq!(complaint_about(&order(&[b'x'; 20_000])), "the arguments are too long");
    assert_eq!(complaint_about(&order(&[0; 257])), "there are too many arguments");
    assert_eq!(complaint_about(&order(b"a\0b")), "the last argument has no end");
}

#[test]
fn a_signal_does_not_end_a_fork_server() {
    let program = build(&fixture("special/early_timer.c"), ProgramRole::Tool, Some(Executor::Fork));
    check_sums(&program);
    assert_eq!((program.executor(), program.notes()), (Executor::Fork, vec![]));
}

#[test]
#[cfg(target_arch = "x86_64")]
fn a_snapshot_server_says_why_it_does_not_start() {
    let path = fixture("special/writable_code.c");
    let program = build(&path, ProgramRole::Solution, Some(Executor::Snapshot));
    check_sums(&program);
    assert_eq!(program.executor(), Executor::Fork);
    assert_noted(&program, "(the program has memory that is both writable and executable)");
}

#[test]
fn a_failed_call_is_reported_with_the_systems_words() {
    let folder = tempfile::tempdir().unwrap();
    // The runtime calls this `fork` in place of libc's.
    let source = "#include <errno.h>\nint fork(void) { errno = ENOMEM; return -1; }\nint main() {}";
    let program =
        build(&write(folder.path(), "a.c", source), ProgramRole::Tool, Some(Executor::Fork));
    assert!(run_batch(&program, &[stdin("")], Limits::default())[0].ending.is_success());
    assert_noted(&program, "its server failed (cannot fork: Cannot allocate memory");
}

#[test]
fn the_python_server_says_why_it_does_not_start() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "struct.py", "");
    let path = write(folder.path(), "a.py", "input()\nprint(sum(map(int, input().split())))");
    let program = build(&path, ProgramRole::Solution, Some(Executor::Fork));
    check_sums(&program);
    assert_noted(&program, "(struct beside the script hides a module that the server needs)");
}

#[test]
fn a_dead_server_costs_no_case() {
    let program =
        build(&fixture("special/kills_group.c"), ProgramRole::Solution, Some(Executor::Fork));
    let runs = run_batch(&program, &["1 1", TRIGGER, "1 2"].map(stdin), Limits::default());
    assert_eq!(runs[1].ending, signalled("SIGKILL"));
    assert_eq!(text(&runs[2].stdout), "2\n");
    assert_eq!(program.executor(), Executor::Fresh);
    assert_noted(&program, "its server failed (it was killed by SIGKILL)");
}

#[test]
fn a_users_strict_warnings_do_not_apply_to_the_runtime() {
    let strict = "-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wpadded -Werror";
    let settings = format!("c.compiler = 'gcc {strict}'\ncpp.compiler = 'g++ {strict}'");
    let toolchain = toolchain(&settings, BuildOptions::default());
    let folder = tempfile::tempdir().unwrap();
    for name in ["a.c", "a.cpp"] {
        let path = write(folder.path(), name, "int main(void) { return 0; }\n");
        let program = toolchain.build(&path, ProgramRole::Solution).unwrap();
        assert_eq!(run_batch(&program, &[stdin(""); 4], Limits::default()).len(), 4);
        assert_eq!((program.executor(), program.notes()), (BEST, vec![]), "{name}");
    }
}
