//! The list of our children's process groups, so that all can be killed at once.
//!
//! duipai itself may be killed with no chance to clean up. For that case the list is also kept in a
//! file, and a small shell script waits for duipai to end. It then kills the listed groups and
//! removes the temporary folder.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;

use libc::pid_t;

use super::kernel;
use crate::sync::lock;

/// `$1` is the temporary folder. `read` returns when duipai ends, as that closes its stdin.
/// A dying process may still add a file, so a removal that fails is tried again.
const CLEANUP_SCRIPT: &str =
    r#"read _; kill -9 $(cat "$1/groups"); rm -rf "$1" || { sleep 1; rm -rf "$1"; }"#;

/// Every line of the file is padded to this width, so that one can be rewritten in place. It
/// fits a minus sign and any process id.
const LINE_WIDTH: usize = 15;

pub struct ChildRegistry {
    /// The leader of each group, or `None` for a free slot. The file has a line for each slot.
    slots: Mutex<Vec<Option<pid_t>>>,
    file: File,
    /// `None` on a system without a shell.
    cleanup_shell: Option<Child>,
}

impl ChildRegistry {
    pub fn start(scratch: &Path) -> io::Result<ChildRegistry> {
        let file = File::create(scratch.join("groups"))?;
        let shell = Command::new("/bin/sh")
            .args(["-c", CLEANUP_SCRIPT, "duipai-cleanup"])
            .arg(scratch)
            .current_dir("/")
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn();
        Ok(ChildRegistry { slots: Mutex::default(), file, cleanup_shell: shell.ok() })
    }

    pub fn kill_all(&self) {
        for &leader in lock(&self.slots).iter().flatten() {
            kernel::kill_tree(leader);
        }
    }

    pub(super) fn add(&self, leader: pid_t) {
        let mut slots = lock(&self.slots);
        let slot = slots.iter().position(Option::is_none).unwrap_or(slots.len());
        if slot == slots.len() {
            slots.push(None);
        }
        slots[slot] = Some(leader);
        // To `kill`, a negative number means a whole group.
        self.write_line(slot, &format!("-{leader}"));
    }

    /// Call this before reaping the leader, after which its number may be someone else's.
    pub(super) fn remove(&self, leader: pid_t) {
        let mut slots = lock(&self.slots);
        if let Some(slot) = slots.iter().position(|&group| group == Some(leader)) {
            slots[slot] = None;
            self.write_line(slot, "");
        }
    }

    fn write_line(&self, slot: usize, text: &str) {
        let line = format!("{text:LINE_WIDTH$}\n");
        // On a full disk only the clean-up after a kill is lost.
        let _ = self.file.write_all_at(line.as_bytes(), (slot * line.len()) as u64);
    }
}

/// After a normal end there is nothing left for the cleanup shell to do.
impl Drop for ChildRegistry {
    fn drop(&mut self) {
        if let Some(shell) = &mut self.cleanup_shell {
            let _ = shell.kill();
            let _ = shell.wait();
        }
    }
}
