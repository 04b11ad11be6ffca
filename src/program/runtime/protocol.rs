//! duipai's side of `protocol.h`, which explains each constant. The tests below check that the
//! header and the servers in other languages agree with this file.

pub const SERVER_VARIABLE: &str = "DUIPAI_SERVER";
pub const LEFTOVERS_VARIABLE: &str = "DUIPAI_LEFTOVERS";
pub const PROGRAM_VARIABLE: &str = "DUIPAI_PROGRAM";
/// Names the build of `interpreter.c` for the Python server.
pub const LIBRARY_VARIABLE: &str = "DUIPAI_SNAPSHOT_LIBRARY";
/// `trace.c` writes this file.
pub const TRACE_FILE: &str = "duipai.trace";
pub const ERRNO_MARKER: &str = ": errno ";

/// Defines the constants, and lists them for the test so that none can be left out of it.
macro_rules! numbers {
    ($($name:ident = $value:expr,)*) => {
        $(pub const $name: usize = $value;)*

        #[cfg(all(test, target_os = "linux"))]
        const NUMBERS: &[(&str, usize)] = &[$((stringify!($name), $name)),*];
    };
}

numbers! {
    READY_BYTE = b'!' as usize,
    QUIT_EXIT_CODE = 70,
    MAX_ARGUMENT_BYTES = 16384,
    MAX_ARGUMENT_COUNT = 256,

    FORK_WAIT_STATUS = 0,
    FORK_CPU_MICROSECONDS = 1,
    FORK_PEAK_KIBIBYTES = 2,
    FORK_HAS_LEFT_PROCESSES = 3,
    FORK_REPORT_WORDS = 4,
    MAX_RELOAD_GROWTH = 32 << 20,

    BATCH_BYTES = 4 << 20,
    RESULT_BYTES = 32 << 20,
    MAX_GIVEN_FILES = 8,

    ORDER_CASE_OFFSET = 0,
    ORDER_CASE_COUNT = 1,
    ORDER_WORDS = 2,

    REPLY_NEXT_CASE_OFFSET = 0,
    REPLY_RESULTS_SIZE = 1,
    REPLY_RESIDENT_BYTES = 2,
    REPLY_WORDS = 3,

    RESULT_STATUS = 0,
    RESULT_WRITTEN_BYTES = 1,
    RESULT_RUNNING_NANOSECONDS = 2,
    RESULT_OVERHEAD_NANOSECONDS = 3,
    RESULT_SKIPPED_NANOSECONDS = 4,
    RESULT_OPEN_CALL = 5,
    RESULT_WORDS = 6,
    DECLINED = 256,
    NO_CALL = 65535,
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::fmt::Write;
    use std::process::Command;

    use super::*;
    use crate::program::run::Run;

    #[test]
    fn the_header_has_the_same_constants() {
        let stderr_sizes = [
            ("STDERR_START_BYTES", Run::STDERR_START_BYTES),
            ("STDERR_END_BYTES", Run::STDERR_BYTES),
        ];
        let mut program = String::from(include_str!("protocol.h"));
        for (name, value) in NUMBERS.iter().chain(&stderr_sizes) {
            writeln!(program, "_Static_assert({name} == {value}, \"{name} differs\");").unwrap();
        }
        program += "#include <stdio.h>\n";
        program += "int main(void) { puts(SERVER_VARIABLE LEFTOVERS_VARIABLE ERRNO_MARKER); }\n";

        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("check.c"), program).unwrap();
        let mut command = Command::new("sh");
        command.args(["-c", "cc check.c -o check && ./check"]).current_dir(folder.path());
        let output = command.output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let expected = format!("{SERVER_VARIABLE}{LEFTOVERS_VARIABLE}{ERRNO_MARKER}\n");
        assert_eq!(output.stdout, expected.as_bytes());
    }

    #[test]
    fn the_jvm_server_has_the_same_constants() {
        for definition in [
            format!("SERVER_VARIABLE = {SERVER_VARIABLE:?};"),
            format!("READY_BYTE = {READY_BYTE};"),
            format!("QUIT_EXIT_CODE = {QUIT_EXIT_CODE};"),
            format!("FORK_REPORT_WORDS = {FORK_REPORT_WORDS};"),
        ] {
            assert!(include_str!("JvmServer.java").contains(&definition), "{definition}");
        }
    }

    #[test]
    fn the_python_server_has_the_same_constants() {
        let print = "from python_server import *\n\
                     print(SERVER_VARIABLE, READY_BYTE, QUIT_EXIT_CODE, FORK_REPORT_WORDS)\n\
                     print(LIBRARY_VARIABLE, MAX_ARGUMENT_BYTES)";
        let mut command = Command::new("python3");
        command.args(["-B", "-c", print]);
        command.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src/program/runtime"));
        let printed = String::from_utf8(command.output().unwrap().stdout).unwrap();
        let expected = format!(
            "{SERVER_VARIABLE} {READY_BYTE} {QUIT_EXIT_CODE} {FORK_REPORT_WORDS}\n{LIBRARY_VARIABLE} {MAX_ARGUMENT_BYTES}"
        );
        assert_eq!(printed.trim(), expected);
    }
}
