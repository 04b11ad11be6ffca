//! What `/proc` tells about a running process and its descendants. See proc(5) for the formats.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

use libc::pid_t;

use crate::program::os::exit::ResourceUsage;
use crate::program::os::unix::sys;

/// Bounds the cost of looking at a program that forks without end.
const MAX_PROCESSES: usize = 256;

/// Whether this kernel lists a process's children. Otherwise we cannot watch a case of a fork server.
pub fn lists_children() -> bool {
    static LISTS_CHILDREN: LazyLock<bool> =
        LazyLock::new(|| Path::new("/proc/thread-self/children").exists());
    *LISTS_CHILDREN
}

/// The children of a process's first thread.
pub fn children(pid: pid_t) -> Vec<pid_t> {
    children_of_thread(Path::new(&format!("/proc/{pid}/task/{pid}")))
}

/// Kills a process and all that descend from it, even those in other groups.
pub fn kill_tree(root: pid_t) {
    for process in with_descendants(vec![root]) {
        sys::kill_group(process.pid);
    }
}

/// The total CPU time of these processes and their descendants, and the memory of the largest.
pub fn usage(roots: Vec<pid_t>) -> ResourceUsage {
    let mut usage = ResourceUsage::default();
    let mut ticks = 0;
    for process in with_descendants(roots) {
        ticks += cpu_ticks(&process.folder);
        usage.memory = usage.memory.max(peak_resident_bytes(&process.folder));
        usage.is_runnable |= process.threads.iter().any(|thread| is_runnable(thread));
    }
    usage.cpu = Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second());
    usage
}

/// Whether some thread is blocked reading stdin; `None` if the system does not tell.
pub fn is_reading_stdin(root: pid_t) -> Option<bool> {
    // A thread's `syscall` file starts with the number of the call and its first argument.
    let reads_of_stdin = [libc::SYS_read, libc::SYS_readv].map(|number| format!("{number} 0x0 "));
    let mut is_known = false;
    for thread in with_descendants(vec![root]).iter().flat_map(|process| &process.threads) {
        let call = read(thread, "syscall");
        if reads_of_stdin.iter().any(|start| call.starts_with(start)) {
            return Some(true);
        }
        is_known |= !call.is_empty();
    }
    is_known.then_some(false)
}

/// A process, with its folder in `/proc` and those of its threads.
struct ProcessFolders {
    pid: pid_t,
    folder: PathBuf,
    threads: Vec<PathBuf>,
}

fn with_descendants(roots: Vec<pid_t>) -> Vec<ProcessFolders> {
    let mut pending = roots;
    let mut found = Vec::new();
    while found.len() < MAX_PROCESSES
        && let Some(pid) = pending.pop()
    {
        let folder = PathBuf::from(format!("/proc/{pid}"));
        let threads: Vec<_> = match fs::read_dir(folder.join("task")) {
            Ok(entries) => entries.flatten().map(|entry| entry.path()).collect(),
            Err(_) => Vec::new(),
        };
        pending.extend(threads.iter().flat_map(|thread| children_of_thread(thread)));
        found.push(ProcessFolders { pid, folder, threads });
    }
    found
}

fn children_of_thread(thread: &Path) -> Vec<pid_t> {
    read(thread, "children").split(' ').flat_map(str::parse).collect()
}

/// The user and system time of a process, and of the children that it has waited for.
fn cpu_ticks(process: &Path) -> u64 {
    // The four are `utime`, `stime`, `cutime` and `cstime`.
    const FIELDS_BEFORE_TIMES: usize = 11;
    let fields = stat_after_name(process);
    fields.split(' ').skip(FIELDS_BEFORE_TIMES).take(4).flat_map(str::parse::<u64>).sum()
}

/// Whether a thread's state is running (R) or waiting for the disk (D).
fn is_runnable(thread: &Path) -> bool {
    stat_after_name(thread).starts_with(['R', 'D'])
}

fn peak_resident_bytes(process: &Path) -> u64 {
    let status = read(process, "status");
    let Some(value) = status.lines().find_map(|line| line.strip_prefix("VmHWM:")) else { return 0 };
    let kibibytes: u64 = value.trim_end_matches("kB").trim().parse().unwrap_or(0);
    kibibytes * 1024
}

/// The fields of `stat` after the name, which may itself hold spaces and brackets.
fn stat_after_name(folder: &Path) -> String {
    read(folder, "stat").rsplit_once(") ").map_or_else(String::new, |(_, rest)| rest.to_owned())
}

/// Empty if the process is gone.
fn read(folder: &Path, name: &str) -> String {
    String::from_utf8_lossy(&fs::read(folder.join(name)).unwrap_or_default()).into_owned()
}
