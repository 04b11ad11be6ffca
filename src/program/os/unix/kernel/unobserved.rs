//! A system on which we cannot look at a running process.

use libc::pid_t;

use crate::program::os::exit::ResourceUsage;
use crate::program::os::unix::sys;

pub fn lists_children() -> bool {
    false
}

pub fn children(_pid: pid_t) -> Vec<pid_t> {
    Vec::new()
}

pub fn kill_tree(root: pid_t) {
    sys::kill_group(root);
}

pub fn usage(_roots: Vec<pid_t>) -> ResourceUsage {
    ResourceUsage { is_runnable: true, ..ResourceUsage::default() }
}
