//! What macOS tells about a running process and its descendants. `procfs` documents each function.

use std::mem::zeroed;
use std::time::Duration;

use libc::{c_int, pid_t};

use crate::program::os::exit::ResourceUsage;
use crate::program::os::unix::sys;

/// Bounds the cost of looking at a program that forks without end.
const MAX_PROCESSES: usize = 256;

#[repr(C)]
struct TickLength {
    numerator: u32,
    denominator: u32,
}

unsafe extern "C" {
    /// The `libc` crate has deprecated its own declaration.
    safe fn mach_timebase_info(nanoseconds: &mut TickLength) -> c_int;
}

pub fn lists_children() -> bool {
    true
}

pub fn children(pid: pid_t) -> Vec<pid_t> {
    let mut pids = [0; MAX_PROCESSES];
    // SAFETY: the size is that of the buffer, in bytes.
    unsafe { libc::proc_listchildpids(pid, pids.as_mut_ptr().cast(), size_of_val(&pids) as c_int) };
    pids.into_iter().take_while(|&child| child > 0).collect()
}

pub fn kill_tree(root: pid_t) {
    with_descendants(vec![root]).into_iter().for_each(sys::kill_group);
}

/// The memory is what is resident now. The caller keeps the peak, and gets the true one at the end.
pub fn usage(roots: Vec<pid_t>) -> ResourceUsage {
    let mut usage = ResourceUsage::default();
    for task in with_descendants(roots).into_iter().filter_map(task_of) {
        usage.cpu += duration_of(task.pti_total_user + task.pti_total_system);
        usage.memory = usage.memory.max(task.pti_resident_size);
        usage.is_runnable |= task.pti_numrunning > 0;
    }
    usage
}

fn with_descendants(roots: Vec<pid_t>) -> Vec<pid_t> {
    let mut pending = roots;
    let mut found = Vec::new();
    while found.len() < MAX_PROCESSES
        && let Some(pid) = pending.pop()
    {
        pending.extend(children(pid));
        found.push(pid);
    }
    found
}

/// `None` if the process is gone.
fn task_of(pid: pid_t) -> Option<libc::proc_taskinfo> {
    let size = size_of::<libc::proc_taskinfo>() as c_int;
    // SAFETY: all zeros is a valid `proc_taskinfo`, and the size is its own.
    unsafe {
        let mut task: libc::proc_taskinfo = zeroed();
        let filled =
            libc::proc_pidinfo(pid, libc::PROC_PIDTASKINFO, 0, (&raw mut task).cast(), size);
        (filled == size).then_some(task)
    }
}

/// A tick is a nanosecond on Intel, and about 42 on ARM.
fn duration_of(ticks: u64) -> Duration {
    let mut tick = TickLength { numerator: 1, denominator: 1 };
    mach_timebase_info(&mut tick);
    Duration::from_nanos(ticks) * tick.numerator / tick.denominator
}
