//! Safe wrappers for the system calls that `std` lacks.

use std::io::{self, PipeWriter, Write};
use std::mem::zeroed;
use std::os::fd::{AsRawFd, BorrowedFd};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::Duration;

use libc::{c_int, pid_t};

use crate::program::os::conventions::IS_MACOS;

/// Turns C's convention of -1 and `errno` into a `Result`.
fn check(result: c_int) -> io::Result<c_int> {
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result) }
}

pub fn set_status_flags(fd: BorrowedFd, flags: c_int) -> io::Result<()> {
    // SAFETY: takes no pointers.
    check(unsafe { libc::fcntl(fd.as_raw_fd(), libc::F_SETFL, flags) }).map(drop)
}

/// Waits until one of `fds` is readable or closed, and says which are.
pub fn poll<const N: usize>(fds: [Option<BorrowedFd>; N], timeout: Duration) -> [bool; N] {
    let mut entries = fds.map(|fd| libc::pollfd {
        fd: fd.map_or(-1, |fd| fd.as_raw_fd()),
        events: libc::POLLIN,
        revents: 0,
    });
    let milliseconds = c_int::try_from(timeout.as_millis()).unwrap_or(c_int::MAX);
    // SAFETY: `entries` has N elements. After an error every `revents` is still zero.
    unsafe { libc::poll(entries.as_mut_ptr(), N as libc::nfds_t, milliseconds) };
    entries.map(|entry| entry.revents != 0)
}

/// Kills a process, and the group that it leads if there is one.
pub fn kill_group(leader: pid_t) {
    // SAFETY: takes no pointers.
    unsafe {
        libc::kill(-leader, libc::SIGKILL);
        libc::kill(leader, libc::SIGKILL);
    }
}

/// Whether a child has ended. It is not reaped, so its number cannot be reused yet.
pub fn has_ended(pid: pid_t) -> bool {
    let flags = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT;
    // SAFETY: all zeros is a valid `siginfo_t`, and `waitid` leaves `si_pid` zero or sets it.
    unsafe {
        let mut info: libc::siginfo_t = zeroed();
        libc::waitid(libc::P_PID, pid as libc::id_t, &mut info, flags) < 0 || info.si_pid() != 0
    }
}

/// Waits for a child, and returns its wait status and what it used.
pub fn reap(pid: pid_t) -> io::Result<(c_int, libc::rusage)> {
    loop {
        let mut status = 0;
        // SAFETY: all zeros is a valid `rusage`.
        let mut usage = unsafe { zeroed() };
        // SAFETY: both pointers are to locals.
        match check(unsafe { libc::wait4(pid, &mut status, 0, &mut usage) }) {
            Ok(_) => return Ok((status, usage)),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
}

pub fn peak_kibibytes(usage: &libc::rusage) -> u64 {
    // macOS counts bytes.
    usage.ru_maxrss as u64 / if IS_MACOS { 1024 } else { 1 }
}

/// Has the command write to `pipe`, just before `exec`, how many KiB it has resident. That memory
/// is a copy of ours, and the kernel counts it towards the program's peak.
pub fn report_memory_at_spawn(command: &mut Command, mut pipe: PipeWriter) {
    let report = move || {
        // SAFETY: all zeros is a valid `rusage`.
        let mut usage: libc::rusage = unsafe { zeroed() };
        // SAFETY: the pointer is to a local.
        check(unsafe { libc::getrusage(libc::RUSAGE_SELF, &mut usage) })?;
        pipe.write_all(&peak_kibibytes(&usage).to_ne_bytes())
    };
    // SAFETY: between fork and exec the closure only makes system calls, and does not allocate.
    unsafe { command.pre_exec(report) };
}

/// Lets the command inherit `fd`, which must stay open until it is spawned. Returns its number.
pub fn let_inherit(command: &mut Command, fd: BorrowedFd) -> c_int {
    let fd = fd.as_raw_fd();
    // SAFETY: between fork and exec the closure only makes a system call, without pointers.
    unsafe { command.pre_exec(move || check(libc::fcntl(fd, libc::F_SETFD, 0)).map(drop)) };
    fd
}

/// How many descriptors this process may have open.
pub fn descriptor_limit() -> u64 {
    // The usual limit stays in place if the call fails.
    let mut limit = libc::rlimit { rlim_cur: 1024, rlim_max: 0 };
    // SAFETY: the pointer is to a local.
    unsafe { libc::getrlimit(libc::RLIMIT_NOFILE, &mut limit) };
    limit.rlim_cur as _
}

/// A limit that the kernel enforces.
#[derive(Clone, Copy)]
pub enum ResourceLimit {
    CoreBytes(u64),
    StackBytes(u64),
    FileBytes(u64),
    CpuSeconds(u64),
}

/// Only an `errno` comes back from between fork and exec. This bit, which no `errno` has, marks one
/// that is from setting a limit and not from `exec`.
const LIMIT_ERROR_BIT: c_int = 1 << 16;

/// Has the command start under these limits. One that is above the hard limit is lowered to that.
/// If one cannot be set the spawn fails, with an error to pass through `explain_spawn_error`.
pub fn set_limits_at_spawn<const N: usize>(command: &mut Command, limits: [ResourceLimit; N]) {
    let set_all = move || {
        limits.into_iter().try_for_each(set_soft_limit).map_err(|error| {
            io::Error::from_raw_os_error(error.raw_os_error().unwrap_or(0) | LIMIT_ERROR_BIT)
        })
    };
    // SAFETY: between fork and exec the closure only makes system calls, and does not allocate.
    unsafe { command.pre_exec(set_all) };
}

pub fn explain_spawn_error(error: io::Error) -> io::Error {
    match error.raw_os_error() {
        Some(code) if code & LIMIT_ERROR_BIT != 0 => {
            let cause = io::Error::from_raw_os_error(code & !LIMIT_ERROR_BIT);
            io::Error::other(format!("its resource limits cannot be set: {cause}"))
        }
        _ => error,
    }
}

fn set_soft_limit(wanted: ResourceLimit) -> io::Result<()> {
    let (resource, value) = match wanted {
        ResourceLimit::CoreBytes(value) => (libc::RLIMIT_CORE, value),
        ResourceLimit::StackBytes(value) => (libc::RLIMIT_STACK, value),
        ResourceLimit::FileBytes(value) => (libc::RLIMIT_FSIZE, value),
        ResourceLimit::CpuSeconds(value) => (libc::RLIMIT_CPU, value),
    };
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: the pointer is to a local.
    check(unsafe { libc::getrlimit(resource, &mut limit) })?;
    limit.rlim_cur = limit.rlim_max.min(value as libc::rlim_t);
    // SAFETY: the pointer is to a local.
    let result = check(unsafe { libc::setrlimit(resource, &limit) }).map(drop);
    // macOS may refuse a larger stack. There the linker gives one to the programs that we build.
    if IS_MACOS && resource == libc::RLIMIT_STACK { Ok(()) } else { result }
}
